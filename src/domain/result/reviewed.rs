//! The second score, after someone has ruled on disputes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::task::TaskId;
use crate::domain::terms::CaseName;

/// The figures with the accepted disputes. They rest on someone's judgement, so they are not comparable across runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reviewed {
    pub score: Option<f64>,
    pub detection: Option<f64>,
    pub precision: Option<f64>,
    pub balanced: Option<f64>,
    pub recall: f64,
    pub true_negative_rate: Option<f64>,
    /// Vulnerable tasks whose nearest finding counts as a match.
    pub accepted_misses: Vec<TaskId>,
    /// Patched twins whose false positives are waived. Decoys still cost, since they are proved safe.
    pub accepted_alarms: Vec<TaskId>,
    /// Patched twins that have the same finding as an accepted miss, which then counts there too.
    pub mirrored: Vec<TaskId>,
    /// Accepted rulings that leave the score, or their case's points, as they were.
    #[serde(default)]
    pub no_effect: Vec<NoEffect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NoEffect {
    pub case: CaseName,
    pub task: TaskId,
    pub why: String,
}
