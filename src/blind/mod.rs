//! Turns cases into opaque tasks and their key.

mod digest;
mod draw;
pub mod edition;
mod export;
mod selection;
mod task_set;

pub use draw::{fresh_canary, fresh_seed, sample, turn};
pub use export::{export, resolved};
pub use selection::{Cases, cases_named, cases_of};
pub use task_set::{BlindTask, TaskSet, read_key};
