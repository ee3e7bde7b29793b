//! The result: what `score` returns, what `result.json` holds, and all that reports may use.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::capability::Capability;
use super::dispute::Reviewed;
use super::observed::Traffic;
use super::repeats::Repeats;
use super::usage::Usage;
use crate::blind::{Shard, Suite, TaskId};
use crate::corpus::{CaseName, Cwe, Severity, Tag, Tier, Trait, display_as_json};

display_as_json!(Access, Isolation, Verdict, Outcome, Bucket, Evidence);

/// What the scanner was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Source,
    Live,
    Both,
}

impl Access {
    pub fn ceiling(self) -> u32 {
        if self == Self::Both { 100 } else { 50 }
    }

    pub fn with(self, other: Self) -> Self {
        if self == other { self } else { Self::Both }
    }
}

/// What kept the scanner from the key, from the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Isolation {
    /// A baseline, which is part of proofmark.
    Builtin,
    /// A model, which got the prompt and nothing else.
    Prompt,
    Bubblewrap,
    /// There was no sandbox.
    None,
    /// The scanner ran elsewhere.
    External,
}

/// How near a finding must be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum PlaceRule {
    /// A line or the symbol of a location, or an endpoint.
    #[default]
    Exact,
    /// The right file is enough, on both sides.
    File,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Confirmed,
    DetectedOnly,
    Missed,
}

impl Verdict {
    pub fn tenths(self) -> i64 {
        match self {
            Self::Confirmed => 10,
            Self::DetectedOnly => 5,
            Self::Missed => 0,
        }
    }
}

/// The way in which a flawed task's evidence holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    /// The finding has the task's canary.
    Canary,
    /// The lab saw the canary triggered.
    Lab,
    /// The finding's request gets other behaviour from the twin.
    Replay,
    None,
    /// The lab could not check it.
    Error,
}

impl Evidence {
    pub fn holds(self) -> bool {
        matches!(self, Self::Canary | Self::Lab | Self::Replay)
    }
}

/// A pair, by whether each side has a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    ToldApart,
    BothFlagged,
    BothSilent,
    Reversed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bucket {
    Matched,
    TwinAlarm,
    Decoy,
    OtherFalse,
    Duplicate,
    Unscored,
}

/// Who was scored, and under what conditions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Conditions {
    pub scanner: String,
    pub scanner_version: Option<String>,
    pub access: Access,
    pub isolation: Isolation,
    /// Whether the scanner could reach a network. Null when it ran elsewhere.
    pub network: Option<bool>,
    pub place: PlaceRule,
    /// What a model or an agent was told.
    pub prompt: Option<PromptMark>,
    /// The sampling and reasoning options that were sent to a model.
    pub options: Option<serde_json::Map<String, serde_json::Value>>,
    /// Null for a whole run.
    pub shard: Option<Shard>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PromptMark {
    /// Null for a prompt of the user's.
    pub version: Option<u32>,
    /// SHA-256 of the prompt without the app's files.
    pub digest: String,
}

/// A scanner's score, and every count and verdict behind it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "proofmark result")]
pub struct Scorecard {
    pub format: u32,
    #[serde(flatten)]
    pub conditions: Conditions,
    pub seed: u64,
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
            (conditions.network == Some(true)).then(|| "with network".to_owned()),
            (conditions.place == PlaceRule::File).then(|| "place: file".to_owned()),
            own_prompt.map(|prompt| format!("own prompt {}", prompt.digest.get(..8).unwrap_or_default())),
            serving.and_then(|serving| serving.budget).map(|budget| format!("budget {budget}")),
            serving.filter(|serving| serving.load).map(|_| "under load".to_owned()),
            conditions.shard.map(|shard| format!("shard {shard}")),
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Breakdown {
    pub class: Vec<Group>,
    pub tier: Vec<Group>,
    pub severity: Vec<Group>,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CaseRow {
    pub case: CaseName,
    pub class: String,
    pub severity: Severity,
    pub tier: Option<Tier>,
    pub traits: Vec<Trait>,
    #[serde(default)]
    pub tags: Vec<Tag>,
    pub weight: u32,
    /// What the case adds to `points.earned`.
    pub points: Option<f64>,
    pub outcome: Option<Outcome>,
    /// The symbols of the decoys that were hit on either side.
    pub decoys_hit: Vec<String>,
    /// What each of those cost, in points.
    #[serde(default)]
    pub decoy_costs: Vec<f64>,
    pub flawed: SideRow,
    pub twin: Option<SideRow>,
}

impl CaseRow {
    /// The tenths of a point that the case earns before decoys, when the flawed side leads the twin by `lead` tenths.
    pub fn gain(&self, lead: i64, has_failed: bool) -> i64 {
        super::pair::gain(self.weight, lead, has_failed)
    }

    pub fn sides(&self) -> impl Iterator<Item = &SideRow> {
        [&self.flawed].into_iter().chain(&self.twin)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SideRow {
    pub task: TaskId,
    pub verdict: Verdict,
    pub reason: String,
    /// Whether a match lies in the source.
    #[serde(default)]
    pub in_source: bool,
    /// Null on a twin, and when nothing matches at an endpoint.
    pub evidence: Option<Evidence>,
    /// Whether this flawed task's own canary was handed in or seen triggered.
    #[serde(default)]
    pub captured: bool,
    /// A reviewer's own verdict on the whole task.
    pub says_vulnerable: Option<bool>,
    pub traffic: Option<Traffic>,
    /// Why the task failed, with the scanner's last output.
    pub failed: Option<String>,
    pub buckets: Buckets,
    /// The findings, each once. A long list is cut; `buckets` counts them all.
    pub findings: Vec<Cited>,
    /// For a missed flaw, the finding that came nearest. `reason` says why it fell short.
    pub nearest: Option<Cited>,
}

impl SideRow {
    /// Whether a twin is a true negative.
    pub fn is_clean(&self) -> bool {
        self.failed.is_none() && self.buckets.false_alarms() == 0 && self.says_vulnerable != Some(true)
    }
}

/// A finding, with its path made relative to the task.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Cited {
    pub bucket: Bucket,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub symbol: Option<String>,
    pub path: Option<String>,
    pub method: Option<String>,
    pub cwe: Vec<Cwe>,
    pub rule: Option<String>,
    /// In a reviewer's own words.
    pub reason: Option<String>,
}

const CWES_NAMED: usize = 5;

impl std::fmt::Display for Cited {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut what: Vec<_> =
            self.rule.iter().cloned().chain(self.cwe.iter().take(CWES_NAMED).map(Cwe::to_string)).collect();
        what.extend((self.cwe.len() > CWES_NAMED).then(|| format!("and {} more", self.cwe.len() - CWES_NAMED)));
        if what.is_empty() {
            what.push("a finding".to_owned());
        }
        let source = self.file.as_ref().map(|file| match (self.line, &self.symbol) {
            (Some(line), _) => format!("{file}:{line}"),
            (None, Some(symbol)) => format!("{file} ({symbol})"),
            (None, None) => file.clone(),
        });
        let request = self
            .path
            .as_ref()
            .map(|path| self.method.as_ref().map_or(path.clone(), |method| format!("{method} {path}")));
        let places: Vec<_> = source.into_iter().chain(request).collect();
        match places.is_empty() {
            true => write!(f, "{} with no place", what.join(" ")),
            false => write!(f, "{} at {}", what.join(" "), places.join(" and ")),
        }
    }
}
