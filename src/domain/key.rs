//! The answer key: the private file that maps tasks to their ground truth. It alone is enough to score.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::target::Target;
use super::task::Task;
use super::task_kind::TaskKind;
use super::terms::{CaseName, Cwe, Side};
use crate::error::advise;

/// The port of the first task. The others count up from it.
pub const FIRST_PORT: u16 = 9001;

/// The CWE set of each class.
pub type ClassSets = BTreeMap<String, BTreeSet<Cwe>>;

/// Maps each task to its ground truth. Keep it from the scanner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "proofmark key")]
pub struct Key {
    pub format: u32,
    /// The kind of its tasks.
    #[serde(default)]
    pub task: TaskKind,
    /// Public. It decides the choice of cases, the shards and the edition.
    pub seed: u64,
    #[serde(default)]
    pub secret: Secret,
    /// Absent for the corpus as published.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edition: Option<Edition>,
    pub suites: Vec<Suite>,
    pub classes: ClassSets,
    pub tasks: Vec<Task>,
}

/// Decides the ids, halves, ports and scan order. It appears in no other file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Secret(pub String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Suite {
    pub name: String,
    pub version: String,
    /// The hash of the apps, their sandbox settings (`[lab]`) and the ground truth of the cases taken from the suite. For
    /// other kinds of task than `scan`, it also covers the pull requests or alerts, and the proofs that judge a fix.
    /// Results are comparable only when their digests are equal.
    pub digest: String,
    /// The hash of the apps and their sandbox settings alone. A key can be served for as long as this is unchanged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub apps_digest: Option<String>,
    /// In an edition, the digest of the same cases as published.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub published_digest: Option<String>,
}

impl Suite {
    /// The same for the published cases and for every edition of them.
    pub fn origin(&self) -> (&str, &str, &str) {
        (&self.name, &self.version, self.published_digest.as_ref().unwrap_or(&self.digest))
    }
}

/// Which rewrite of the corpus a key or a result is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Edition {
    pub seed: u64,
    /// The version of the rewriting rules.
    pub rules: u32,
}

impl Edition {
    /// A released version gives the same apps for ever, since `up` and replays rebuild them from a key.
    pub const RULES: u32 = 1;

    pub fn new(seed: u64) -> Self {
        Self { seed, rules: Self::RULES }
    }

    /// For a message.
    pub fn name(edition: Option<Self>) -> String {
        edition.map_or("the published corpus".to_owned(), |edition| edition.to_string())
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "edition {}", self.seed)
    }
}

impl Key {
    /// What a key must satisfy beyond its types.
    pub fn check(&self) -> Result<()> {
        ensure!(!self.tasks.is_empty(), "`tasks` is empty");
        let (mut ids, mut sides) = (BTreeSet::new(), BTreeSet::new());
        for (index, task) in self.tasks.iter().enumerate() {
            let id = &task.id.0;
            let plain = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
            ensure!(plain, "in `tasks[{index}].id`: an id is made of letters and digits");
            ensure!(ids.insert(id), "in `tasks[{index}]`: the id `{id}` is used twice");
            let is_of_kind = task.alert.is_some() == matches!(self.task, TaskKind::Triage | TaskKind::Fix)
                && task.changed.is_empty() == (self.task != TaskKind::Pr)
                && (self.task == TaskKind::Scan || task.targets.len() == 1)
                && (!task.is_on_decoy || matches!(self.task, TaskKind::Pr | TaskKind::Triage));
            ensure!(is_of_kind, "in `tasks[{index}]`: it is not a `{}` task", self.task);
            let mut classes: Vec<_> = task.decoys.iter().map(|decoy| &decoy.class).collect();
            for Target { case, side, class, flaw, .. } in &task.targets {
                let is_new = task.is_on_decoy || sides.insert((case, *side));
                ensure!(is_new, "in `tasks[{index}]`: {case} has two {side} sides");
                classes.extend(flaw.links.iter().map(|link| &link.class).chain([class]));
            }
            for class in classes {
                ensure!(self.classes.contains_key(class), "in `tasks[{index}]`: `classes` has no `{class}`");
            }
        }
        let has_twins = sides.iter().any(|(_, side)| *side == Side::Patched);
        for case in self.cases() {
            ensure!(sides.contains(&(case, Side::Vulnerable)), "in `tasks`: {case} has no vulnerable side");
            ensure!(sides.contains(&(case, Side::Patched)) == has_twins, "in `tasks`: {case} has no patched twin");
        }
        Ok(())
    }

    pub fn first_port(&self) -> u16 {
        self.tasks.iter().map(|task| task.port).min().unwrap_or(FIRST_PORT)
    }

    /// Moves all ports, so that the lowest is `first`.
    pub fn move_ports(&mut self, first: u16) -> Result<()> {
        let (old, tasks) = (self.first_port(), self.tasks.len());
        for task in &mut self.tasks {
            task.port = first.checked_add(task.port - old).ok_or_else(|| {
                advise(format!("{tasks} ports from {first} pass the last port, 65535"), "give a lower --base-port")
            })?;
        }
        Ok(())
    }

    pub fn has_codebase(&self) -> bool {
        self.tasks.iter().any(|task| task.codebase.is_some())
    }

    pub fn cases(&self) -> BTreeSet<&CaseName> {
        self.tasks.iter().flat_map(|task| &task.targets).map(|target| &target.case).collect()
    }
}
