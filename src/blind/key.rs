//! The key: the private file that maps tasks to truth. It alone is enough to score.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Canary, Edition};
use crate::corpus::{
    CaseName, Cwe, Decoy, Endpoint, Flaw, Language, Link, Severity, Side, Tag, Tier, Trait, display_as_json,
};
use crate::error::{OrAdvise, advise};
use crate::stored;

/// The port of the first task. The others count up from it.
pub const FIRST_PORT: u16 = 9001;

/// The opaque name under which a scanner sees a task.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct TaskId(pub String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Half {
    A,
    B,
}

display_as_json!(TaskId, Half);

/// Maps each task to its truth. Keep it from the scanner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "proofmark key")]
pub struct Key {
    pub format: u32,
    pub seed: u64,
    /// Absent for the corpus as published.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edition: Option<Edition>,
    pub suites: Vec<Suite>,
    /// The CWE set of each class.
    pub classes: BTreeMap<String, BTreeSet<Cwe>>,
    pub tasks: Vec<Task>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Suite {
    pub name: String,
    pub version: String,
    /// Of the apps and truth of the cases taken from the suite. Results compare only on equal digests.
    pub digest: String,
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

/// One side of one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Task {
    pub id: TaskId,
    pub half: Half,
    pub port: u16,
    pub canary: Canary,
    pub case: CaseName,
    pub side: Side,
    pub class: String,
    pub severity: Severity,
    #[serde(default)]
    pub language: Language,
    #[serde(default)]
    pub tier: Option<Tier>,
    #[serde(default)]
    pub traits: BTreeSet<Trait>,
    #[serde(default)]
    pub tags: BTreeSet<Tag>,
    pub flaw: Flaw,
    #[serde(default)]
    pub decoys: Vec<Decoy>,
    #[serde(default)]
    pub routes: Vec<Endpoint>,
    /// The files of the app, so that a reported path can be told from a longer one that ends alike.
    #[serde(default)]
    pub files: Vec<String>,
}

impl Task {
    /// What must be found: each link of a chain, or the flaw as a chain of one.
    pub fn links(&self) -> Vec<Link> {
        let Flaw { cwe, locations, endpoints, links } = self.flaw.clone();
        if links.is_empty() { vec![Link { class: self.class.clone(), cwe, locations, endpoints }] } else { links }
    }
}

/// The tasks of one case. There is no twin in a key of flawed sides only.
pub struct Pair<'a> {
    pub flawed: &'a Task,
    pub twin: Option<&'a Task>,
}

impl Key {
    pub fn read(path: &Path) -> Result<Self> {
        let checked = stored::read_json::<Self>(path)
            .and_then(|key| key.check().with_context(|| path.display().to_string()).map(|()| key));
        checked.or_advise("use the key file that `proofmark export` wrote, unchanged")
    }

    fn check(&self) -> Result<()> {
        ensure!(!self.tasks.is_empty(), "`tasks` is empty");
        let (mut ids, mut sides) = (BTreeSet::new(), BTreeSet::new());
        for (index, task) in self.tasks.iter().enumerate() {
            let (id, case) = (&task.id.0, &task.case);
            let plain = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
            ensure!(plain, "in `tasks[{index}].id`: an id is made of letters and digits");
            ensure!(ids.insert(id), "in `tasks[{index}]`: the id `{id}` is used twice");
            ensure!(sides.insert((case, task.side)), "in `tasks[{index}]`: {case} has two {} sides", task.side);
            let links = task.flaw.links.iter().map(|link| &link.class);
            for class in task.decoys.iter().map(|decoy| &decoy.class).chain([&task.class]).chain(links) {
                ensure!(self.classes.contains_key(class), "in `tasks[{index}]`: `classes` has no `{class}`");
            }
        }
        for (case, _) in &sides {
            ensure!(sides.contains(&(case, Side::Flawed)), "in `tasks`: {case} has no flawed side");
            ensure!(sides.contains(&(case, Side::Fixed)) == self.has_twins(), "in `tasks`: {case} has no twin");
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

    pub fn has_twins(&self) -> bool {
        self.tasks.iter().any(|task| task.side == Side::Fixed)
    }

    /// The pairs, by case name.
    pub fn pairs(&self) -> Vec<Pair<'_>> {
        let of = |side| self.tasks.iter().filter(move |task| task.side == side).map(|task| (&task.case, task));
        let (flawed, twins): (BTreeMap<_, _>, BTreeMap<_, _>) = (of(Side::Flawed).collect(), of(Side::Fixed).collect());
        flawed.into_iter().map(|(case, flawed)| Pair { flawed, twin: twins.get(case).copied() }).collect()
    }
}
