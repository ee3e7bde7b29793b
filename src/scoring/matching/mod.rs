//! Decides what each finding is about: a target, a decoy or neither.

mod attribute;
mod classify;
mod matcher;
mod place;
mod sorting;
mod tally;

pub use attribute::{Directory, split_url};
pub use sorting::{Addressed, Sorted};
pub use tally::{LinkTally, Shortfall, Tally};
