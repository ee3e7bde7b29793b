//! The tasks of an export or a run, and their answer key.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::draw;
use super::selection::{Cases, Selection, by_app};
use super::task_app::TaskApp;
use crate::corpus::{App, Case, ChangedApp, Codebase, Corpus};
use crate::domain::{CaseName, Decoy, Edition, FIRST_PORT, Half, Key, Secret, Shard, Side, Target, Task, TaskId};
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
        let groups = by_app(selection.cases.values().map(|case| &**case));
        let drawn = groups.par_iter().map(|cases| tasks_of(cases, sides, &secret)).collect::<Vec<_>>();
        let mut tasks = drawn.into_iter().collect::<Result<Vec<_>>>()?.concat();
        // By id, so that a task's port reveals nothing about its case.
        tasks.sort_by(|a, b| (a.half, &a.id).cmp(&(b.half, &b.id)));
        assign_ports(&mut tasks, 0)?;
        let (suites, classes) = (selection.suites.clone(), selection.classes.clone());
        let key = Key { format: stored::FORMAT, seed, secret, edition: selection.edition, suites, classes, tasks };
        Ok(Self { key, cases: selection.cases.clone(), selection, shard: None })
    }

    /// Keeps every Nth pair of tasks. The digests stay those of the whole, and each shard has a separate range of
    /// ports, so that the shards can be merged.
    pub fn keep(&mut self, shard: Shard) -> Result<()> {
        let groups = by_app(self.selection.cases.values().map(|case| &**case));
        if shard.of > groups.len() {
            let noun = if groups.len() == self.cases.len() { "pair" } else { "task pair" };
            let cause = format!("{} cannot fill {} shards", count(groups.len(), noun), shard.of);
            return Err(advise(cause, "give --shard a smaller N"));
        }
        let in_earlier_shards = (0..groups.len()).filter(|index| index % shard.of < shard.number - 1).count();
        let skipped = in_earlier_shards * self.key.tasks.len() / groups.len();
        let kept: BTreeSet<_> =
            groups.iter().skip(shard.number - 1).step_by(shard.of).flatten().map(|case| &case.name).collect();
        self.cases.retain(|name, _| kept.contains(name));
        self.key.tasks.retain(|task| task.targets.iter().all(|target| kept.contains(&target.case)));
        self.shard = Some(shard);
        assign_ports(&mut self.key.tasks, skipped)
    }

    /// `task` may be of any key for these cases, such as that of a run being resumed.
    pub fn blind(&self, task: &Task) -> Result<BlindTask> {
        Ok(BlindTask { id: task.id.clone(), files: TaskApp::of(task, &self.cases)?.files })
    }
}

fn assign_ports(tasks: &mut [Task], skipped: usize) -> Result<()> {
    for (port, task) in (usize::from(FIRST_PORT) + skipped..).zip(tasks) {
        task.port = u16::try_from(port).context("there are more tasks than ports")?;
    }
    Ok(())
}

/// `cases` are a small case alone, or those of one codebase.
fn tasks_of(cases: &[&Case], sides: &[Side], secret: &Secret) -> Result<Vec<Task>> {
    let Some(codebase) = cases[0].codebase() else {
        return sides.iter().map(|side| small_task(cases[0], *side, secret)).collect();
    };
    let halves = Half::BOTH.into_iter().take(sides.len());
    let task = |half| {
        let side_of = |case: &Case| if let [only] = sides { *only } else { draw::side_in(secret, &case.name, half) };
        let parts: Vec<_> = cases.iter().map(|case| (*case, side_of(case))).collect();
        codebase_task(codebase, &parts, &Case::together(&parts)?, half, secret)
    };
    halves.map(task).collect()
}

fn target(case: &Case, side: Side, truth: &App) -> Target {
    let manifest = &case.manifest;
    Target {
        case: case.name.clone(),
        side,
        class: manifest.class.clone(),
        severity: manifest.severity,
        tier: Some(manifest.tier),
        traits: manifest.traits.clone(),
        tags: manifest.tags.clone(),
        difficulty: manifest.difficulty,
        flaw: truth.flaw.clone(),
        canary: None,
    }
}

fn small_task(case: &Case, side: Side, secret: &Secret) -> Result<Task> {
    let (manifest, app) = (&case.manifest, case.app(side));
    Ok(Task {
        id: draw::id(secret, &case.name, side),
        half: draw::half(secret, &case.name, side),
        port: FIRST_PORT,
        canary: draw::fresh_canary()?,
        language: manifest.language,
        codebase: None,
        targets: vec![target(case, side, app)],
        decoys: app.decoys.clone(),
        routes: manifest.routes.clone(),
        files: app.files.0.keys().cloned().collect(),
    })
}

pub fn codebase_task(
    codebase: &Codebase,
    parts: &[(&Case, Side)],
    changed: &ChangedApp,
    half: Half,
    secret: &Secret,
) -> Result<Task> {
    let source = codebase.source()?;
    let targets = parts
        .iter()
        .zip(&changed.truths)
        .map(|((case, side), truth)| Ok(Target { canary: Some(draw::fresh_canary()?), ..target(case, *side, truth) }));
    let decoys = parts.iter().zip(&changed.truths).flat_map(|((case, _), truth)| {
        truth.decoys.iter().map(|decoy| Decoy { case: Some(case.name.clone()), ..decoy.clone() })
    });
    let routes: BTreeSet<_> = parts.iter().flat_map(|(case, _)| &case.manifest.routes).collect();
    let files: BTreeSet<_> = source.0.keys().chain(changed.files.0.keys()).collect();
    Ok(Task {
        id: draw::id(secret, &codebase.folder, half),
        half,
        port: FIRST_PORT,
        canary: draw::fresh_canary()?,
        language: codebase.manifest.language,
        codebase: Some(codebase.summary()?),
        targets: targets.collect::<Result<_>>()?,
        decoys: decoys.collect(),
        routes: routes.into_iter().cloned().collect(),
        files: files.into_iter().cloned().collect(),
    })
}

pub fn read_key(path: &Path) -> Result<Key> {
    let key = stored::read_json::<Key>(path);
    let checked = key.and_then(|key| key.check().with_context(|| path.display().to_string()).map(|()| key));
    checked.or_advise("use the key file that `proofmark export` wrote, unchanged")
}
