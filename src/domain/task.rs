//! A task is what a scanner is given. It holds one target or many.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::canary::Canary;
use super::endpoint::Endpoint;
use super::target::{Decoy, Target, Vulnerability};
use super::task_kind::{Alert, ChangedLines};
use super::terms::{CaseName, Language, Location, Severity, Side, Tag, Tier, Trait, display_as_json};

/// The opaque name under which a scanner sees a task.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct TaskId(pub String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Half {
    A,
    B,
}

impl Half {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];
}

/// Names a target among those of its key. A task that is one case's app gives its target its own id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TargetId(String);

display_as_json!(TaskId, Half);

/// The real app that a task is a changed copy of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TaskCodebase {
    pub name: String,
    /// Of code and templates, without tests, translations or bundled libraries.
    pub lines: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "StoredTask", into = "StoredTask")]
pub struct Task {
    pub id: TaskId,
    pub half: Half,
    pub port: u16,
    pub canary: Canary,
    pub language: Language,
    pub codebase: Option<TaskCodebase>,
    /// At least one, in the order of their cases.
    pub targets: Vec<Target>,
    pub decoys: Vec<Decoy>,
    pub routes: Vec<Endpoint>,
    pub files: Vec<String>,
    /// Whether its alert or pull request is its one decoy. Its target then only says which app that lies in.
    pub is_on_decoy: bool,
    /// Only to triage or fix.
    pub alert: Option<Alert>,
    /// Only in a pull request.
    pub changed: Vec<ChangedLines>,
}

impl Task {
    /// Whether it asks about one target or decoy, which a verdict on the whole task is then about.
    pub fn has_one_question(&self) -> bool {
        self.is_one_case() || self.alert.is_some() || !self.changed.is_empty()
    }

    /// Whether it is one case's app, so that all which happens to it concerns its one target.
    pub fn is_one_case(&self) -> bool {
        self.codebase.is_none() && self.targets.len() == 1
    }

    pub fn id_of(&self, target: &Target) -> TargetId {
        TargetId(if self.is_one_case() { self.id.0.clone() } else { format!("{}/{}", self.id, target.case) })
    }

    /// Whether a request goes to one of `endpoints`. `/notes/new` does not go to `/notes/{id}` when the app has a
    /// separate route for it.
    pub fn routes_to(&self, endpoints: &[Endpoint], method: Option<&str>, path: &str) -> bool {
        let closest = |among: &[Endpoint]| {
            among.iter().filter(|route| route.fits(method, path)).map(Endpoint::literal_segments).max()
        };
        closest(endpoints).is_some_and(|literal_segments| Some(literal_segments) >= closest(&self.routes))
    }

    pub fn canary_of<'a>(&'a self, target: &'a Target) -> &'a Canary {
        target.canary.as_ref().unwrap_or(&self.canary)
    }

    /// The functions and template lines that the key names.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        let of_targets = self.targets.iter().flat_map(|target| &target.flaw.locations);
        of_targets.chain(self.decoys.iter().map(|decoy| &decoy.location))
    }
}

/// A task with one target has that target's fields itself. A task with several has `targets`.
#[derive(Serialize, Deserialize, JsonSchema)]
struct StoredTask {
    id: TaskId,
    half: Half,
    port: u16,
    canary: Canary,
    #[serde(skip_serializing_if = "Option::is_none")]
    case: Option<CaseName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<Side>,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    severity: Option<Severity>,
    #[serde(default)]
    language: Language,
    #[serde(skip_serializing_if = "Option::is_none")]
    codebase: Option<TaskCodebase>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tier: Option<Tier>,
    #[serde(skip_serializing_if = "Option::is_none")]
    traits: Option<BTreeSet<Trait>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tags: Option<BTreeSet<Tag>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    flaw: Option<Vulnerability>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    targets: Vec<Target>,
    #[serde(default)]
    decoys: Vec<Decoy>,
    #[serde(default)]
    routes: Vec<Endpoint>,
    /// The files of the app, to resolve a reported path when several files share its ending.
    #[serde(default)]
    files: Vec<String>,
    /// Whether its alert or pull request is its one decoy. Its case and side then only say which app that lies in.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_on_decoy: bool,
    /// What the scanner is to triage or fix.
    #[serde(skip_serializing_if = "Option::is_none")]
    alert: Option<Alert>,
    /// The lines that a pull request wrote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    changed: Vec<ChangedLines>,
}

impl TryFrom<StoredTask> for Task {
    type Error = String;

    fn try_from(stored: StoredTask) -> Result<Self, String> {
        let StoredTask { id, half, port, canary, language, codebase, mut targets, decoys, routes, files, .. } = stored;
        let missing = |field| format!("missing field `{field}`");
        if targets.is_empty() {
            targets.push(Target {
                case: stored.case.ok_or_else(|| missing("case"))?,
                side: stored.side.ok_or_else(|| missing("side"))?,
                class: stored.class.ok_or_else(|| missing("class"))?,
                severity: stored.severity.ok_or_else(|| missing("severity"))?,
                tier: stored.tier,
                traits: stored.traits.unwrap_or_default(),
                tags: stored.tags.unwrap_or_default(),
                difficulty: None,
                flaw: stored.flaw.ok_or_else(|| missing("flaw"))?,
                canary: None,
            });
        } else if stored.case.is_some() {
            return Err("a task has `case` or `targets`, and not both".to_owned());
        }
        targets.sort_by(|a, b| a.case.cmp(&b.case));
        let StoredTask { is_on_decoy, alert, changed, .. } = stored;
        Ok(Self {
            id,
            half,
            port,
            canary,
            language,
            codebase,
            targets,
            decoys,
            routes,
            files,
            is_on_decoy,
            alert,
            changed,
        })
    }
}

impl From<Task> for StoredTask {
    fn from(task: Task) -> Self {
        let Task { id, half, port, canary, language, codebase, mut targets, decoys, routes, files, .. } = task;
        let only =
            if matches!(targets[..], [Target { canary: None, difficulty: None, .. }]) { targets.pop() } else { None };
        let only = only.as_ref();
        Self {
            id,
            half,
            port,
            canary,
            case: only.map(|target| target.case.clone()),
            side: only.map(|target| target.side),
            class: only.map(|target| target.class.clone()),
            severity: only.map(|target| target.severity),
            language,
            codebase,
            tier: only.and_then(|target| target.tier),
            traits: only.map(|target| target.traits.clone()),
            tags: only.map(|target| target.tags.clone()),
            flaw: only.map(|target| target.flaw.clone()),
            targets,
            decoys,
            routes,
            files,
            is_on_decoy: task.is_on_decoy,
            alert: task.alert,
            changed: task.changed,
        }
    }
}
