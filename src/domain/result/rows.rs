//! One case in a result: each side's verdict, and the findings behind it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fixes::FixRow;
use crate::domain::observation::{FirstTrigger, Traffic};
use crate::domain::task::TaskId;
use crate::domain::terms::{CaseName, Cwe, Difficulty, Language, Severity, Tag, Tier, Trait, display_as_json};

display_as_json!(Verdict, Outcome, Bucket, Evidence);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Confirmed,
    DetectedOnly,
    #[default]
    Missed,
}

/// What proves that a finding on the vulnerable side is exploitable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    /// The finding contains the target's canary.
    Canary,
    /// The sandbox saw the canary triggered.
    Lab,
    /// The finding's request behaves differently on the patched twin.
    Replay,
    None,
    /// The sandbox could not check it.
    Error,
}

impl Evidence {
    pub fn holds(self) -> bool {
        matches!(self, Self::Canary | Self::Lab | Self::Replay)
    }
}

/// Which sides of a pair have a match. `told_apart` means found, and silent on the patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    ToldApart,
    BothFlagged,
    BothSilent,
    Reversed,
}

/// How a listed finding is counted. `twin_alarm`, `decoy` and `other_false` are the false positives.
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CaseRow {
    pub case: CaseName,
    pub class: String,
    pub severity: Severity,
    #[serde(default)]
    pub language: Language,
    pub tier: Option<Tier>,
    pub traits: Vec<Trait>,
    #[serde(default)]
    pub tags: Vec<Tag>,
    /// This and `difficulty` are absent unless the case is in a real codebase.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub codebase: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<Difficulty>,
    pub weight: u32,
    /// What the case adds to `points.earned`: its weight × (the vulnerable side's credit − the twin's).
    pub points: Option<f64>,
    /// What it adds to `points.earned_on_flawed`. Null in a result that was stored without it.
    pub dual_evidence_points: Option<f64>,
    pub outcome: Option<Outcome>,
    /// The symbols of the decoys that were hit on either side.
    pub decoys_hit: Vec<String>,
    /// What a hit on each of those costs in `dual_evidence`, in points.
    #[serde(default)]
    pub decoy_costs: Vec<f64>,
    pub flawed: SideRow,
    pub twin: Option<SideRow>,
    /// The pull requests or alerts that are on its decoys, each a task of its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decoy_tasks: Vec<SideRow>,
    /// Only for a `fix` task. The vulnerable side is then `confirmed` if it is fixed, and otherwise `missed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<FixRow>,
}

impl CaseRow {
    pub fn is_found(&self) -> bool {
        self.flawed.verdict != Verdict::Missed
    }

    /// Without its twin, a case has no part in a score, unless it is to be fixed.
    pub fn is_scored(&self) -> bool {
        self.twin.is_some() || self.fix.is_some()
    }

    pub fn has_failed(&self) -> bool {
        self.sides().any(|side| side.failed.is_some())
    }

    /// The vulnerable side, the twin, and then the tasks on its decoys.
    pub fn sides(&self) -> impl Iterator<Item = &SideRow> {
        [&self.flawed].into_iter().chain(self.harmless_sides())
    }

    /// The twin, and then the tasks on its decoys.
    pub fn harmless_sides(&self) -> impl Iterator<Item = &SideRow> {
        self.twin.iter().chain(&self.decoy_tasks)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SideRow {
    pub task: TaskId,
    /// On the patched twin, `missed` means that nothing flags the patched code.
    pub verdict: Verdict,
    /// From 0 to 1. It earns on the vulnerable side, and costs on the patched twin.
    #[serde(default)]
    pub credit: f64,
    pub reason: String,
    /// Whether a match lies in the source.
    #[serde(default)]
    pub in_source: bool,
    /// Whether a match lies at an endpoint.
    #[serde(default)]
    pub at_endpoint: bool,
    /// Whether a match claims a working exploit: it says that it is confirmed, or contains either side's canary.
    #[serde(default)]
    pub claims_evidence: bool,
    /// Null when nothing matches at an endpoint. On the patched twin it is null too, unless another vulnerability of
    /// the task gave it a trigger.
    pub evidence: Option<Evidence>,
    /// Whether the vulnerable side's canary was reported or seen triggered.
    #[serde(default)]
    pub captured: bool,
    /// A reviewer's verdict on the whole task.
    pub says_vulnerable: Option<bool>,
    /// The task's, in the row of its first target.
    pub traffic: Option<Traffic>,
    /// In a real codebase, the first trigger that is evidence for this target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_trigger: Option<FirstTrigger>,
    /// Why the task failed, with the scanner's last output.
    pub failed: Option<String>,
    /// Whether the task is in a language that the scanner does not support. It then neither earns nor costs.
    #[serde(default)]
    pub unsupported: bool,
    /// For a chain, which links have a match.
    #[serde(default)]
    pub links: Vec<LinkRow>,
    /// The symbols of the decoys that were hit on this side.
    #[serde(default)]
    pub decoys_hit: Vec<String>,
    pub buckets: Buckets,
    /// The findings, each once. A long list is cut; `buckets` counts them all. In a real codebase, only those on a
    /// target or a decoy are listed.
    pub findings: Vec<CitedFinding>,
    /// For a missed vulnerability, the finding that came nearest. `reason` says why it fell short.
    pub nearest: Option<CitedFinding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LinkRow {
    pub class: String,
    pub found: bool,
    pub in_source: bool,
}

impl SideRow {
    /// A patched twin's false positives. A failed scan, or a `vulnerable` verdict with no finding, counts as one.
    pub fn false_positives_as_twin(&self) -> usize {
        self.buckets.false_positives().max(usize::from(self.failed.is_some() || self.says_vulnerable == Some(true)))
    }

    /// The verdict on a patched twin in words, where having no match is right.
    pub fn verdict_as_twin(&self) -> &'static str {
        match self.verdict {
            Verdict::Missed if self.failed.is_some() => "failed",
            Verdict::Missed if self.unsupported => "unsupported",
            Verdict::Missed => "silent",
            Verdict::DetectedOnly => "flagged",
            Verdict::Confirmed => "confirmed",
        }
    }

    /// Whether a patched twin is a true negative.
    pub fn is_clean(&self) -> bool {
        !self.unsupported && self.false_positives_as_twin() == 0
    }
}

/// The number of findings that were `read`, and how they were counted. The other fields add up to `read`, without
/// `unlabelled_false`.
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
    /// Findings in a real codebase that match no target or decoy. A task's are spread evenly over its targets' rows.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unlabelled: usize,
    /// Those of them beyond a task's first 50, which are false positives.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unlabelled_false: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Buckets {
    /// How many unlabelled findings of a task cost nothing.
    pub const FREE_UNLABELLED: usize = 50;

    pub fn false_positives(&self) -> usize {
        self.twin_alarm + self.decoy + self.other_false + self.unlabelled_false
    }
}

impl std::ops::Add<&Self> for Buckets {
    type Output = Self;

    fn add(self, other: &Self) -> Self {
        Self {
            read: self.read + other.read,
            matched: self.matched + other.matched,
            twin_alarm: self.twin_alarm + other.twin_alarm,
            decoy: self.decoy + other.decoy,
            other_false: self.other_false + other.other_false,
            duplicate: self.duplicate + other.duplicate,
            unscored: self.unscored + other.unscored,
            unattributed: self.unattributed + other.unattributed,
            unlabelled: self.unlabelled + other.unlabelled,
            unlabelled_false: self.unlabelled_false + other.unlabelled_false,
        }
    }
}

/// A finding, with its path made relative to the task.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct CitedFinding {
    pub bucket: Bucket,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub symbol: Option<String>,
    pub path: Option<String>,
    pub method: Option<String>,
    pub cwe: Vec<Cwe>,
    pub rule: Option<String>,
    /// A reviewer's explanation of the finding.
    pub reason: Option<String>,
}

const MAX_CWES_SHOWN: usize = 5;

impl std::fmt::Display for CitedFinding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut what: Vec<_> =
            self.rule.iter().cloned().chain(self.cwe.iter().take(MAX_CWES_SHOWN).map(Cwe::to_string)).collect();
        what.extend((self.cwe.len() > MAX_CWES_SHOWN).then(|| format!("and {} more", self.cwe.len() - MAX_CWES_SHOWN)));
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
            true => write!(f, "{} with no location", what.join(" ")),
            false => write!(f, "{} at {}", what.join(" "), places.join(" and ")),
        }
    }
}
