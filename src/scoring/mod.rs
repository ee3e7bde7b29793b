//! A key and findings in; a result, a comparison or a ruling out. It uses no file, clock or network, and the order of
//! findings never matters.

mod capability;
pub mod comparison;
mod coverage;
mod credit;
mod dispute;
mod evidence;
mod failures;
mod fixes;
mod interval;
mod matching;
mod metric;
pub mod other_benchmarks;
mod pair;
mod repeats;
mod scorecard;
mod summary;
#[cfg(test)]
mod tests;
mod triage;
mod verdict;
mod warnings;

pub use credit::{disregard_unsupported, recredit};
pub use dispute::{has_false_positive, is_near_miss, reviewed};
pub use failures::UNREACHED;
pub use fixes::score_fixes;
pub use matching::{TaskIndex, split_url};
pub use repeats::with_repeats;
pub use scorecard::{score, unproven};
pub use summary::{Context, breakdown, summarize};
