//! The tasks of an export or a run, and their answer key.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::blind_task::BlindTask;
use super::selection::{Cases, Selection, by_app};
use super::{case_tasks, draw};
use crate::corpus::{Case, Corpus};
use crate::domain::{CaseName, Edition, FIRST_PORT, Key, Shard, Side, Task, TaskKind};
use crate::error::{OrAdvise, advise};
use crate::stored;
use crate::text::count;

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
        kind: TaskKind,
        corpus: &Corpus,
        names: &[CaseName],
        seed: u64,
        edition: Option<Edition>,
        sides: &[Side],
    ) -> Result<Self> {
        let (selection, secret) = (Selection::load(kind, corpus, names, edition)?, draw::fresh_secret()?);
        let sides = if kind == TaskKind::Fix { &[Side::Vulnerable] } else { sides };
        let tasks_of = |cases: &Vec<&Case>| match kind {
            TaskKind::Scan => case_tasks::to_scan(cases, sides, &secret),
            _ => case_tasks::one_by_one(kind, cases[0], sides, &corpus.classes, &secret),
        };
        let drawn = sharing_tasks(kind, &selection.cases).par_iter().map(tasks_of).collect::<Vec<_>>();
        let mut tasks = drawn.into_iter().collect::<Result<Vec<_>>>()?.concat();
        // By id, so that a task's port reveals nothing about its case.
        tasks.sort_by(|a, b| (a.half, &a.id).cmp(&(b.half, &b.id)));
        assign_ports(&mut tasks, 0)?;
        let (suites, classes) = (selection.suites.clone(), selection.classes.clone());
        let key = Key {
            format: stored::FORMAT,
            task: kind,
            seed,
            secret,
            edition: selection.edition,
            suites,
            classes,
            tasks,
        };
        Ok(Self { key, cases: selection.cases.clone(), selection, shard: None })
    }

    /// Keeps every Nth pair of tasks. The digests stay those of the whole, and each shard has a separate range of
    /// ports, so that the shards can be merged.
    pub fn keep(&mut self, shard: Shard) -> Result<()> {
        let groups = sharing_tasks(self.key.task, &self.selection.cases);
        if shard.of > groups.len() {
            let noun = if groups.len() == self.cases.len() { "pair" } else { "task pair" };
            let cause = format!("{} cannot fill {} shards", count(groups.len(), noun), shard.of);
            return Err(advise(cause, "give --shard a smaller N"));
        }
        let cases_of = |index: usize| groups.iter().skip(index).step_by(shard.of).flatten().map(|case| &case.name);
        let earlier: BTreeSet<_> = (0..shard.number - 1).flat_map(cases_of).collect();
        let skipped = self.key.tasks.iter().filter(|task| earlier.contains(&task.targets[0].case)).count();
        let kept: BTreeSet<_> = cases_of(shard.number - 1).collect();
        self.cases.retain(|name, _| kept.contains(name));
        self.key.tasks.retain(|task| task.targets.iter().all(|target| kept.contains(&target.case)));
        self.shard = Some(shard);
        assign_ports(&mut self.key.tasks, skipped)
    }

    /// `task` may be of any key for these cases, such as that of a run being resumed.
    pub fn blind(&self, task: &Task) -> Result<BlindTask> {
        BlindTask::of(self.key.task, task, &self.cases)
    }
}

/// Only a scan has several cases in one task.
fn sharing_tasks(kind: TaskKind, cases: &Cases) -> Vec<Vec<&Case>> {
    let cases = cases.values().map(|case| &**case);
    if kind == TaskKind::Scan { by_app(cases) } else { cases.map(|case| vec![case]).collect() }
}

fn assign_ports(tasks: &mut [Task], skipped: usize) -> Result<()> {
    for (port, task) in (usize::from(FIRST_PORT) + skipped..).zip(tasks) {
        task.port = u16::try_from(port).context("there are more tasks than ports")?;
    }
    Ok(())
}

pub fn read_key(path: &Path) -> Result<Key> {
    let key = stored::read_json::<Key>(path);
    let checked = key.and_then(|key| key.check().with_context(|| path.display().to_string()).map(|()| key));
    checked.or_advise("use the key file that `proofmark export` wrote, unchanged")
}
