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

pub use compare::{CompareOptions, Comparison, compare};
pub use gap::Gap;
pub use paired::{Difference, Judgement};
pub use runs::{NamedResult, RunSet, by_suites};
pub use standing::LeaderboardRow;
