//! The types that all other folders share. Nothing here reads a file, a clock or a network.

mod canary;
mod endpoint;
mod finding;
mod fix;
mod key;
mod observation;
mod report_access;
mod result;
mod shard;
mod target;
mod task;
mod task_kind;
mod terms;
mod usage;

pub use canary::{Canary, Trigger};
pub use endpoint::Endpoint;
pub use finding::{Detail, Failure, Finding, OtherPlace, Report, Scanned, SubmittedReport, cwe_set};
pub use fix::{FixOutcome, Judgement};
pub use key::{ClassSets, Edition, FIRST_PORT, Key, Secret, Suite};
pub use observation::{FirstTrigger, Observed, Replay, ReportedRequest, ServingSettings, TargetTraffic, Traffic};
pub use result::{
    Access, Breakdown, Bucket, Buckets, Capability, CaseRow, CitedFinding, ClassTrigger, Conditions, Correction,
    Counts, Evidence, FixRow, Fixes, Group, Isolation, LinkRow, Links, NoEffect, Outcome, Pairs, PerLines, PlaceRule,
    Points, PromptId, Repeats, Reviewed, SCORING, Scorecard, SideRow, Supported, Tasks, Verdict, Verdicts,
};
pub use shard::Shard;
pub use target::{Decoy, Link, Target, Vulnerability};
pub use task::{Half, TargetId, Task, TaskCodebase, TaskId};
pub use task_kind::{Alert, Assignment, ChangedLines, PullRequest, TaskKind};
pub(crate) use terms::display_as_json;
pub use terms::{CaseName, Cwe, Difficulty, Language, Location, Severity, Side, Tag, Tier, Trait};
pub use usage::{BYTES_PER_TOKEN, Prices, ReadBudget, Tokens, Usage};
