//! Decides what each finding is about: a target, a decoy or neither.

mod attribute;
mod classify;
mod dispatch;
mod matcher;
mod place;
mod tally;
mod unlabelled;

pub use attribute::{TaskIndex, split_url};
pub use dispatch::{Attributed, Tallied};
pub use tally::{LinkTally, MissReason, Tally};
