//! The result: what `score` returns, what `result.json` holds, and all that reports may use.

mod conditions;
mod rows;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use conditions::*;
pub use rows::*;

use super::capability::Capability;
use super::dispute::Reviewed;
use super::repeats::Repeats;
use super::usage::Usage;
use crate::blind::{Edition, Suite};

/// A scanner's score, and every count and verdict behind it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "proofmark result")]
pub struct Scorecard {
    pub format: u32,
    #[serde(flatten)]
    pub conditions: Conditions,
    pub seed: u64,
    /// Absent for the corpus as published.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edition: Option<Edition>,
    pub suites: Vec<Suite>,
    /// The headline. Null without twins.
    pub score: Option<f64>,
    /// The 95% interval of `score`.
    pub interval: Option<[f64; 2]>,
    /// The most that this access allows.
    pub ceiling: u32,
    /// `score` is 100 × `earned` / `possible`.
    pub points: Points,
    /// The same sum over flawed tasks alone.
    pub dual_evidence: f64,
    /// 100 × the mean of `recall` and `true_negative_rate`.
    pub balanced: Option<f64>,
    pub counts: Counts,
    pub recall: f64,
    pub true_negative_rate: Option<f64>,
    pub precision: Option<f64>,
    pub f1: Option<f64>,
    /// Over flawed tasks.
    pub verdicts: Verdicts,
    /// Flawed tasks whose own canary was handed in or seen triggered, whatever was said of them.
    #[serde(default)]
    pub captured: usize,
    /// A decoy counts once a case.
    pub decoy_hits: usize,
    pub pairs: Pairs,
    pub findings: Buckets,
    /// Results that the reports mark as suppressed or passing. They are no part of `findings`.
    #[serde(default)]
    pub left_out: usize,
    pub tasks: Tasks,
    /// The figures over the cases in the scanner's languages. Null when those are all the cases, or none.
    pub supported: Option<Supported>,
    /// Null when no case is a chain.
    pub links: Option<Links>,
    /// Null unless a gateway served the tasks.
    pub capability: Option<Capability>,
    /// Null unless a model was asked.
    pub usage: Option<Usage>,
    /// Null without `--repeat`.
    pub repeats: Option<Repeats>,
    /// Null until `review --rescore`.
    pub reviewed: Option<Reviewed>,
    pub breakdown: Breakdown,
    pub cases: Vec<CaseRow>,
    pub warnings: Vec<String>,
}

impl Scorecard {
    /// What sets it apart from one made in the usual way.
    pub fn marks(&self) -> Vec<String> {
        let (conditions, serving) = (&self.conditions, self.capability.as_ref().map(|own| &own.serving));
        let own_prompt = conditions.prompt.as_ref().filter(|prompt| prompt.version.is_none());
        let marks = [
            self.edition.map(|edition| edition.to_string()),
            (conditions.network == Some(true)).then(|| "with network".to_owned()),
            (conditions.place == PlaceRule::File).then(|| "place: file".to_owned()),
            own_prompt.map(|prompt| format!("own prompt {}", prompt.digest.get(..8).unwrap_or_default())),
            serving.and_then(|serving| serving.budget).map(|budget| format!("budget {budget}")),
            serving.filter(|serving| serving.load).map(|_| "under load".to_owned()),
            conditions.shard.map(|shard| format!("shard {shard}")),
            (self.tasks.unsupported > 0).then(|| match self.supported {
                Some(Supported { cases, score: Some(score), .. }) => {
                    format!("{score:.2} on the {cases} of {} pairs that it supports", self.cases.len())
                }
                _ => format!("{} tasks unsupported", self.tasks.unsupported),
            }),
        ];
        marks.into_iter().flatten().collect()
    }
}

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
    pub told_apart: usize,
    pub both_flagged: usize,
    pub both_silent: usize,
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
}

/// `read`, and its parts, which add up to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Buckets {
    pub read: usize,
    pub matched: usize,
    pub twin_alarm: usize,
    pub decoy: usize,
    pub other_false: usize,
    pub duplicate: usize,
    pub unscored: usize,
    pub unattributed: usize,
}

impl Buckets {
    pub fn false_alarms(&self) -> usize {
        self.twin_alarm + self.decoy + self.other_false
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
    pub recall: f64,
    pub true_negative_rate: Option<f64>,
}

/// The links of all chains, on their flawed sides. They earn nothing by themselves.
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
    /// A case stands under each of its traits, or under `plain`.
    pub r#trait: Vec<Group>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Group {
    pub name: String,
    pub cases: usize,
    /// Fewer than ten cases: too small to compare.
    pub too_small: bool,
    pub score: Option<f64>,
    /// Flawed tasks with a match.
    pub found: usize,
    pub decoy_hits: usize,
    pub pairs: Pairs,
}
