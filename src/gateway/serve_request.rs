//! What `up` does: makes or checks the key, chooses the tasks, and leaves a gateway running.

use std::path::Path;

use anyhow::Result;

use super::control::{DaemonCommand, DaemonPlan};
use super::settings::TrafficLimits;
use super::{admission, control};
use crate::corpus::{CaseFilter, Corpus};
use crate::domain::{Edition, Half, Key, Side, Task, TaskId, TaskKind};
use crate::error::advise;
use crate::sandbox::AppHost;
use crate::tasks::TaskSet;
use crate::{stored, tasks};

pub struct ServeRequest<'a> {
    /// Written if it is new.
    pub key_file: &'a Path,
    pub filter: CaseFilter<'a>,
    pub seed: Option<u64>,
    pub half: Option<Half>,
    pub base_port: Option<u16>,
    pub allowed_hosts: &'a [String],
    pub idle_seconds: u64,
    pub limits: TrafficLimits,
}

impl ServeRequest<'_> {
    /// Returns each served task with its URL.
    pub fn serve(&self, corpus: &Corpus) -> Result<Vec<(TaskId, String)>> {
        let (address, is_new) = (admission::bind_host()?, !self.key_file.exists());
        let mut key = if is_new { self.new_key(corpus)? } else { self.existing_key()? };
        key.move_ports(self.base_port.unwrap_or(key.first_port()))?;
        let tasks = self.narrowed(corpus, &key)?;
        let plan = DaemonPlan {
            key: tasks::resolved(self.key_file)?,
            corpus: corpus.folder.as_deref().map(std::path::absolute).transpose()?,
            tasks: tasks.iter().map(|task| task.id.clone()).collect(),
            address,
            base_port: key.first_port(),
            allowed_hosts: self.allowed_hosts.to_vec(),
            idle_seconds: self.idle_seconds,
            limits: self.limits.clone(),
        };
        match control::running()?.iter().find(|record| record.plan.key == plan.key) {
            Some(record) if record.plan == plan && !is_new => {
                drop(record.send(&DaemonCommand::Status)?.unless_stopped()?)
            }
            Some(_) => {
                let cause = format!("{} is being served already, with other settings", self.key_file.display());
                return Err(advise(
                    cause,
                    format!("stop that first: proofmark down --key {}", self.key_file.display()),
                ));
            }
            None => {
                tasks.iter().try_for_each(|task| admission::listen(address, task.port).map(drop))?;
                // Here, so that a first installation shows its progress.
                AppHost::prepare(corpus, key.cases())?;
                if is_new {
                    stored::create(self.key_file, stored::to_json(&key)?.as_bytes())?;
                }
                control::start(&plan)?;
            }
        }
        Ok(tasks.iter().map(|task| (task.id.clone(), plan.url(task))).collect())
    }

    fn new_key(&self, corpus: &Corpus) -> Result<Key> {
        let names = self.filter.select(corpus)?;
        let seed = self.seed.map_or_else(tasks::fresh_seed, Ok)?;
        Ok(TaskSet::draw(
            TaskKind::Scan,
            corpus,
            &names,
            seed,
            self.filter.is_edition.then(|| Edition::new(seed)),
            &Side::BOTH,
        )?
        .key)
    }

    fn existing_key(&self) -> Result<Key> {
        let key = tasks::read_key(self.key_file)?;
        if key.task != TaskKind::Scan {
            let cause = format!("{} is for `{}` tasks, and only scans are served", self.key_file.display(), key.task);
            return Err(advise(cause, "give --key a new file name, or the key of an export without --task"));
        }
        if self.seed.is_some_and(|seed| seed != key.seed) {
            let cause = format!("{} exists, and has the seed {}", self.key_file.display(), key.seed);
            return Err(advise(cause, "leave out --seed to serve it, or give --key a new file name"));
        }
        if self.filter.is_edition && key.edition.is_none() {
            let cause = format!("{} exists, and is for the corpus as published", self.key_file.display());
            return Err(advise(cause, "leave out --edition to serve it, or give --key a new file name"));
        }
        Ok(key)
    }

    fn narrowed<'k>(&self, corpus: &Corpus, key: &'k Key) -> Result<Vec<&'k Task>> {
        let (filter, in_key) = (CaseFilter { is_edition: key.edition.is_some(), ..self.filter }, key.cases());
        let names = (!filter.is_empty()).then(|| filter.select(corpus)).transpose()?;
        if let Some(missing) = names.iter().flatten().find(|name| !in_key.contains(name)) {
            let cause = format!("{} exists, and does not have {missing}", self.key_file.display());
            return Err(advise(cause, "leave out --suite and --case to serve it, or give --key a new file name"));
        }
        let is_wanted = |task: &&Task| {
            self.half.is_none_or(|half| half == task.half)
                && names.as_ref().is_none_or(|names| task.targets.iter().any(|target| names.contains(&target.case)))
        };
        let tasks: Vec<_> = key.tasks.iter().filter(is_wanted).collect();
        if tasks.is_empty() {
            return Err(advise("the key has no task in that half", "leave out --half"));
        }
        Ok(tasks)
    }
}
