//! The result: what `score` returns, what `result.json` holds, and all that reports may use.

mod capability;
mod conditions;
mod fixes;
mod per_lines;
mod repeats;
mod reviewed;
mod rows;
mod scorecard;
mod totals;

pub use capability::{Capability, ClassTrigger};
pub use conditions::{Access, Conditions, Isolation, PlaceRule, PromptId};
pub use fixes::{FixRow, Fixes};
pub use per_lines::PerLines;
pub use repeats::Repeats;
pub use reviewed::{NoEffect, Reviewed};
pub use rows::{Bucket, Buckets, CaseRow, CitedFinding, Evidence, LinkRow, Outcome, SideRow, Verdict};
pub use scorecard::{SCORING, Scorecard};
pub use totals::{Breakdown, Correction, Counts, Group, Links, Pairs, Points, Supported, Tasks, Verdicts};
