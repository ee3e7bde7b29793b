//! The counts and partial scores of a result.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fixes::Fixes;
use super::rows::{CaseRow, Outcome};
use crate::domain::terms::Cwe;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Points {
    /// Null without twins.
    pub earned: Option<f64>,
    /// What `dual_evidence` counts.
    pub earned_on_flawed: f64,
    pub possible: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Counts {
    pub tp: usize,
    /// Patched twins that have a false positive or that failed. An unsupported twin is neither this nor `tn`.
    pub fp: usize,
    pub r#fn: usize,
    pub tn: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verdicts {
    pub confirmed: usize,
    pub detected_only: usize,
    pub missed: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pairs {
    /// Found, and silent on the patch.
    pub told_apart: usize,
    pub both_flagged: usize,
    pub both_silent: usize,
    /// Missed on the vulnerable side, and flagged on the patched twin.
    pub reversed: usize,
}

impl Pairs {
    pub fn of(rows: &[&CaseRow]) -> Self {
        let with = |outcome| rows.iter().filter(|row| row.outcome == Some(outcome)).count();
        Self {
            told_apart: with(Outcome::ToldApart),
            both_flagged: with(Outcome::BothFlagged),
            both_silent: with(Outcome::BothSilent),
            reversed: with(Outcome::Reversed),
        }
    }

    /// The twins on which the patched vulnerability itself is still reported.
    pub fn patches_flagged(&self) -> usize {
        self.both_flagged + self.reversed
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tasks {
    pub total: usize,
    pub failed: usize,
    #[serde(default)]
    pub unsupported: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Supported {
    pub cases: usize,
    pub score: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub detection: Option<f64>,
    pub precision: Option<f64>,
    pub recall: f64,
    pub true_negative_rate: Option<f64>,
}

/// The links of all chains, on their vulnerable sides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Links {
    pub total: usize,
    pub found: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Breakdown {
    pub class: Vec<Group>,
    pub tier: Vec<Group>,
    pub severity: Vec<Group>,
    #[serde(default)]
    pub language: Vec<Group>,
    #[serde(default)]
    pub suite: Vec<Group>,
    /// A case is counted under each of its traits, or under `plain`.
    pub r#trait: Vec<Group>,
    /// This and `codebase` are over the cases in real codebases, and absent without any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub difficulty: Vec<Group>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub codebase: Vec<Group>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Group {
    pub name: String,
    pub cases: usize,
    /// Fewer than ten cases: too small to compare.
    pub too_small: bool,
    pub score: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub detection: Option<f64>,
    pub precision: Option<f64>,
    /// Vulnerabilities with a match.
    pub found: usize,
    pub decoy_hits: usize,
    pub pairs: Pairs,
    /// Only for `fix` tasks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixes: Option<Fixes>,
}

/// A known error in the CWEs of one of a tool's rules, and what they were changed to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Correction {
    pub tool: String,
    pub rule: String,
    pub from: Vec<Cwe>,
    pub to: Vec<Cwe>,
    pub why: String,
    /// How many findings it changed.
    pub findings: usize,
}
