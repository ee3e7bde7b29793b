//! Results in, decisions out: who is better, what everyone misses, what got worse.

mod answers;
mod case_change;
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

pub use answers::{Answer, AnswerCounts, Answers};
pub use compare::{CompareOptions, Comparison, compare};
pub use gap::Gap;
pub use paired::{Difference, Judgement};
pub use runs::{NamedResult, RunSet, by_kind, by_suites, check_one_kind};
pub use standing::LeaderboardRow;
