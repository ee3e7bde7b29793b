//! Decides a run's folder, seed and prompt, so that repeating a command resumes what it began.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use super::folder::{has_work, is_finished, record_in};
use super::migration;
use crate::corpus::Corpus;
use crate::domain::{Access, CaseName, Edition, Shard, Side, TaskKind};
use crate::error::advise;
use crate::scanners::{ModelSettings, Prompt, ScannerGroup, fits_one_prompt};
use crate::tasks;
use crate::tasks::TaskSet;

/// Where runs go without `--run-dir`.
const RUNS: &str = "proofmark-runs";

/// The flags of `run` that decide its tasks and folders.
pub struct RunRequest<'a> {
    pub groups: &'a [ScannerGroup],
    pub kind: TaskKind,
    pub run_dir: Option<&'a Path>,
    pub seed: Option<u64>,
    pub is_edition: bool,
    pub limit: Option<usize>,
    pub shard: Option<Shard>,
    pub retry_failed: bool,
    pub has_own_prompt: bool,
    /// That of the run's models.
    pub access: Access,
}

impl RunRequest<'_> {
    /// Also completes `model`, since the tasks decide how a model gets them.
    pub fn task_set(&self, corpus: &Corpus, cases: &[CaseName], model: &mut ModelSettings) -> Result<TaskSet> {
        let draw = |seed| {
            let cases = tasks::sample(seed, cases, self.limit.unwrap_or(usize::MAX));
            TaskSet::draw(self.kind, corpus, &cases, seed, self.is_edition.then(|| Edition::new(seed)), &Side::BOTH)
        };
        let mut task_set = match (self.seed, self.run_dir) {
            (Some(seed), _) => draw(seed)?,
            (None, Some(_)) => draw(self.stored_seed()?.map_or_else(tasks::fresh_seed, Ok)?)?,
            (None, None) => self.latest_unfinished(draw).map_or_else(|| draw(tasks::fresh_seed()?), Ok)?,
        };
        // From the tasks of all shards, so that the shards agree.
        if self.groups.iter().flat_map(|group| &group.0).any(|scanner| scanner.prompt().is_some()) {
            self.fit_to_tasks(model, &task_set)?;
        }
        self.shard.map(|shard| task_set.keep(shard)).transpose()?;
        Ok(task_set)
    }

    fn fit_to_tasks(&self, model: &mut ModelSettings, task_set: &TaskSet) -> Result<()> {
        let fits = task_set.key.tasks.par_iter().map(|task| Ok(fits_one_prompt(&task_set.blind(task)?)));
        let fits = fits.collect::<Result<Vec<_>>>()?;
        model.is_agent |= !fits.contains(&true);
        if model.is_agent || fits.contains(&false) {
            model.read_budget.get_or_insert_default();
        } else if model.read_budget.is_some() {
            let cause = "--read-budget acts on a model with tools, and each task of this run fits in one prompt";
            return Err(advise(cause, "add --agent, or leave it out"));
        }
        if !self.has_own_prompt {
            model.prompt = self.stored_prompt(task_set.key.seed).unwrap_or_else(|| model.shipped_prompt());
        }
        Ok(())
    }

    pub fn folder(&self, group: &ScannerGroup, seed: u64) -> PathBuf {
        let name = group.folder_name();
        let shard = self.shard.map(|shard| format!("-shard-{}-of-{}", shard.number, shard.of)).unwrap_or_default();
        let edition = if self.is_edition { "edition-" } else { "" };
        let kind = if self.kind == TaskKind::Scan { String::new() } else { format!("{}-", self.kind) };
        let is_live_model =
            self.access != Access::Source && group.0.iter().any(|scanner| scanner.model_options().is_some());
        let access = if is_live_model { format!("{}-", self.access) } else { String::new() };
        match self.run_dir {
            Some(folder) if self.groups.len() == 1 => folder.to_owned(),
            Some(folder) => folder.join(name),
            None => Path::new(RUNS).join(format!("{name}-{kind}{access}{edition}{seed}{shard}")),
        }
    }

    /// The tasks of the latest run that the same command started in the default place, and that has work left.
    fn latest_unfinished(&self, draw: impl Fn(u64) -> Result<TaskSet>) -> Option<TaskSet> {
        let mut folders: Vec<_> = std::fs::read_dir(RUNS).ok()?.flatten().map(|entry| entry.path()).collect();
        folders
            .sort_by_cached_key(|folder| std::cmp::Reverse(folder.metadata().and_then(|found| found.modified()).ok()));
        folders.iter().filter(|folder| self.retry_failed || !is_finished(folder)).find_map(|folder| {
            let record = record_in(folder).ok()??;
            let is_same_command = self
                .groups
                .iter()
                .any(|group| group.name() == record.name && self.folder(group, record.seed) == *folder);
            let has_cases = |drawn: &TaskSet| {
                drawn.key.suites == record.suites || migration::was_released_as(&drawn.selection, &record.suites)
            };
            is_same_command.then(|| draw(record.seed).ok())?.filter(has_cases)
        })
    }

    /// The shipped prompt that the run being resumed began with.
    fn stored_prompt(&self, seed: u64) -> Option<Prompt> {
        let folders = self.groups.iter().map(|group| self.folder(group, seed)).filter(|folder| has_work(folder));
        let records = folders.filter_map(|folder| record_in(&folder).ok()?);
        Prompt::shipped_with(&records.flat_map(|record| record.scanners).find_map(|scanner| scanner.prompt)?)
    }

    fn stored_seed(&self) -> Result<Option<u64>> {
        let records = self.groups.iter().filter_map(|group| record_in(&self.folder(group, 0)).transpose());
        Ok(records.collect::<Result<Vec<_>>>()?.first().map(|record| record.seed))
    }
}
