//! The result of one run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capability::Capability;
use super::conditions::{Conditions, PlaceRule};
use super::fixes::Fixes;
use super::per_lines::PerLines;
use super::repeats::Repeats;
use super::reviewed::Reviewed;
use super::rows::{Buckets, CaseRow};
use super::totals::{Breakdown, Correction, Counts, Links, Pairs, Points, Supported, Tasks, Verdicts};
use crate::domain::key::{Edition, Suite};
use crate::domain::usage::Usage;

/// The version of the score's formula.
pub const SCORING: u32 = 2;

/// A scanner's score, and every count and verdict behind it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "proofmark result")]
pub struct Scorecard {
    pub format: u32,
    /// The version of the score's formula. A stored result without it is scored again from its rows when it is read.
    #[serde(default)]
    pub scoring: u32,
    #[serde(flatten)]
    pub conditions: Conditions,
    pub seed: u64,
    /// Absent for the corpus as published.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edition: Option<Edition>,
    pub suites: Vec<Suite>,
    /// False when over a tenth of the supported tasks failed. Such a run is not ranked, and passes no gate.
    #[serde(default)]
    pub complete: bool,
    /// 100 × the harmonic mean of `detection` and `precision`; 0 when either is not positive. Null without twins.
    /// For `fix` tasks, it is 100 × the share fixed, weighted by severity, and those two are null.
    pub score: Option<f64>,
    /// The 95% interval of `score`.
    pub interval: Option<[f64; 2]>,
    /// The credit on vulnerabilities less that on their twins, weighted by severity: -1 to 1. Null without twins.
    pub detection: Option<f64>,
    /// True positives over those and every false positive. Null with neither.
    pub precision: Option<f64>,
    /// Only for `fix` tasks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fixes: Option<Fixes>,
    /// `detection` is `earned` / `possible`.
    pub points: Points,
    /// The score by the FaultLine benchmark's formula.
    pub dual_evidence: f64,
    /// The most that `dual_evidence` can be at this access.
    pub ceiling: u32,
    /// VulnRepro's figure: 100 × the mean of `recall` and `true_negative_rate`.
    pub balanced: Option<f64>,
    pub counts: Counts,
    pub recall: f64,
    pub true_negative_rate: Option<f64>,
    pub f1: Option<f64>,
    /// Over the vulnerable sides.
    pub verdicts: Verdicts,
    /// Vulnerable sides whose canary was reported or seen triggered, whatever their verdict.
    #[serde(default)]
    pub captured: usize,
    /// A decoy counts once a case.
    pub decoy_hits: usize,
    pub pairs: Pairs,
    pub findings: Buckets,
    /// Results that the reports mark as suppressed or passing. They are no part of `findings`.
    #[serde(default)]
    pub left_out: usize,
    /// The known errors in the tool's CWEs that were corrected.
    #[serde(default)]
    pub corrections: Vec<Correction>,
    /// Whether one report has findings in both halves, so that the scanner could diff each app with its twin.
    #[serde(default)]
    pub saw_both_halves: bool,
    pub tasks: Tasks,
    /// The figures over the cases in the scanner's languages. Null when those are all the cases, or none.
    pub supported: Option<Supported>,
    /// Null when no case is a chain.
    pub links: Option<Links>,
    /// Null unless a gateway served the tasks.
    pub capability: Option<Capability>,
    /// Null unless a model was asked.
    pub usage: Option<Usage>,
    /// Absent unless `run` scanned a real codebase.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub per_100k_lines: Option<PerLines>,
    /// Null without `--repeat`.
    pub repeats: Option<Repeats>,
    /// Null until `review --rescore`.
    pub reviewed: Option<Reviewed>,
    pub breakdown: Breakdown,
    pub cases: Vec<CaseRow>,
    pub warnings: Vec<String>,
}

impl Scorecard {
    pub fn has_codebase(&self) -> bool {
        self.cases.iter().any(|row| row.codebase.is_some())
    }

    /// Short labels for the ways in which the run differs from a standard one.
    pub fn marks(&self) -> Vec<String> {
        let (conditions, serving) = (&self.conditions, self.capability.as_ref().map(|capability| &capability.serving));
        let custom_prompt = conditions.prompt.as_ref().filter(|prompt| prompt.version.is_none());
        let marks = [
            (!self.complete).then(|| "incomplete".to_owned()),
            self.saw_both_halves.then(|| "saw both halves".to_owned()),
            self.edition.map(|edition| edition.to_string()),
            (conditions.network == Some(true)).then(|| "with network".to_owned()),
            (conditions.place == PlaceRule::File).then(|| "place: file".to_owned()),
            custom_prompt.map(|prompt| format!("own prompt {}", prompt.digest.get(..8).unwrap_or_default())),
            conditions.read_budget.map(|budget| format!("read budget {budget}")),
            serving.and_then(|serving| serving.budget).map(|budget| format!("budget {budget}")),
            serving.filter(|serving| serving.load).map(|_| "under load".to_owned()),
            conditions.shard.map(|shard| format!("shard {shard}")),
            (self.tasks.unsupported > 0).then(|| match self.supported {
                Some(Supported { cases, score: Some(score), .. }) => {
                    let (all, noun) = (self.cases.len(), conditions.task.case_noun());
                    format!("{score:.2} on the {cases} of {all} {noun}s that it supports")
                }
                _ => format!("{} tasks unsupported", self.tasks.unsupported),
            }),
        ];
        marks.into_iter().flatten().collect()
    }
}
