//! The tasks of an export or a run, and their answer key.

use std::path::Path;

use anyhow::{Context, Result};

use super::draw;
use super::selection::{Cases, Selection};
use crate::corpus::{Case, Corpus};
use crate::domain::{CaseName, Edition, FIRST_PORT, Key, Secret, Shard, Side, Target, Task, TaskId};
use crate::error::{OrAdvise, advise};
use crate::stored;
use crate::text::count;
use crate::tree::Tree;

/// All that a scanner gets. It has no field for the case or the side.
pub struct BlindTask {
    pub id: TaskId,
    pub files: Tree,
}

pub struct TaskSet {
    pub key: Key,
    /// The cases of the key's tasks. No scanner gets these.
    pub cases: Cases,
    /// The cases of all shards, which the digests cover.
    pub selection: Selection,
    pub shard: Option<Shard>,
}

impl TaskSet {
    /// Each call draws a new secret, so one seed gives the same apps under other ids.
    pub fn draw(
        corpus: &Corpus,
        names: &[CaseName],
        seed: u64,
        edition: Option<Edition>,
        sides: &[Side],
    ) -> Result<Self> {
        let (selection, secret) = (Selection::load(corpus, names, edition)?, draw::fresh_secret()?);
        let all = selection.cases.values().flat_map(|case| sides.iter().map(|side| task(case, *side, &secret)));
        let mut tasks = all.collect::<Result<Vec<_>>>()?;
        // By id, so that a task's port reveals nothing about its case.
        tasks.sort_by(|a, b| (a.half, &a.id).cmp(&(b.half, &b.id)));
        assign_ports(&mut tasks, 0)?;
        let (suites, classes) = (selection.suites.clone(), selection.classes.clone());
        let key = Key { format: stored::FORMAT, seed, secret, edition: selection.edition, suites, classes, tasks };
        Ok(Self { key, cases: selection.cases.clone(), selection, shard: None })
    }

    /// Keeps every Nth pair. The digests stay those of the whole, and each shard has a separate range of ports, so
    /// that the shards can be merged.
    pub fn keep(&mut self, shard: Shard) -> Result<()> {
        if shard.of > self.cases.len() {
            let cause = format!("{} cannot fill {} shards", count(self.cases.len(), "pair"), shard.of);
            return Err(advise(cause, "give --shard a smaller N"));
        }
        let in_earlier_shards = (0..self.cases.len()).filter(|index| index % shard.of < shard.number - 1).count();
        let skipped = in_earlier_shards * self.key.tasks.len() / self.cases.len();
        self.cases = std::mem::take(&mut self.cases).into_iter().skip(shard.number - 1).step_by(shard.of).collect();
        self.key.tasks.retain(|task| self.cases.contains_key(&task.target().case));
        self.shard = Some(shard);
        assign_ports(&mut self.key.tasks, skipped)
    }

    /// `task` may be of any key for these cases, such as that of a run being resumed.
    pub fn blind(&self, task: &Task) -> Result<BlindTask> {
        let Target { case, side, .. } = task.target();
        let case =
            self.cases.get(case).with_context(|| format!("the key has the case {case}, and the run does not"))?;
        Ok(BlindTask { id: task.id.clone(), files: case.app(*side).files.clone() })
    }
}

fn assign_ports(tasks: &mut [Task], skipped: usize) -> Result<()> {
    for (port, task) in (usize::from(FIRST_PORT) + skipped..).zip(tasks) {
        task.port = u16::try_from(port).context("there are more tasks than ports")?;
    }
    Ok(())
}

fn task(case: &Case, side: Side, secret: &Secret) -> Result<Task> {
    let (manifest, app) = (&case.manifest, case.app(side));
    let target = Target {
        case: case.name.clone(),
        side,
        class: manifest.class.clone(),
        severity: manifest.severity,
        tier: Some(manifest.tier),
        traits: manifest.traits.clone(),
        tags: manifest.tags.clone(),
        difficulty: None,
        flaw: app.flaw.clone(),
        canary: None,
    };
    Ok(Task {
        id: draw::id(secret, &case.name, side),
        half: draw::half(secret, &case.name, side),
        port: FIRST_PORT,
        canary: draw::fresh_canary()?,
        language: manifest.language,
        codebase: None,
        targets: vec![target],
        decoys: app.decoys.clone(),
        routes: manifest.routes.clone(),
        files: app.files.0.keys().cloned().collect(),
    })
}

pub fn read_key(path: &Path) -> Result<Key> {
    let key = stored::read_json::<Key>(path);
    let checked = key.and_then(|key| key.check().with_context(|| path.display().to_string()).map(|()| key));
    checked.or_advise("use the key file that `proofmark export` wrote, unchanged")
}
