//! Results in, decisions out: who is better, what everyone misses, what got worse.

mod combination;
mod compare;
mod exact;
mod gap;
pub mod gate;
mod overlap;
mod paired;
mod rates;
mod runs;
#[cfg(test)]
mod simulation;
mod standing;

pub use compare::{Comparison, Questions, compare};
pub use gap::Gap;
pub use paired::{Difference, Judgement};
pub use runs::{Named, RunSet, by_suites};
pub use standing::Standing;
