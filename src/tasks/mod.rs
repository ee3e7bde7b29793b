//! Turns cases into opaque tasks and their answer key.

mod digest;
mod draw;
mod export;
mod export_draft;
mod selection;
mod task_app;
mod task_set;

pub use digest::{class_sets, of_each_side};
pub use draw::{fresh_canary, fresh_secret, fresh_seed, half, sample, scan_order, side_in};
pub use export::export;
pub use export_draft::{COMPOSE_FILE, ExportDraft, WRITE_ADVICE, private_folder_for, resolved};
pub use selection::{Cases, Selection, by_app};
pub use task_app::TaskApp;
pub use task_set::{BlindTask, TaskSet, codebase_task, read_key};
