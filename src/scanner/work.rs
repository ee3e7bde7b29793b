//! Takes one scanner through its unfinished tasks, several at once, and saves each as it ends.

use std::fs::File;
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::Scanner;
use super::app::App;
use super::consult::Consultation;
use super::folder::RunFolder;
use super::launch::Launcher;
use super::purse::Purse;
use super::recipe::Recipe;
use super::run::Options;
use super::scan::{prepare, scan};
use super::status::Status;
use crate::blind::{BlindTask, TaskSet};
use crate::corpus::Corpus;
use crate::domain::{Access, Isolation, Key, Task};
use crate::error::advise;
use crate::lab::{Bubblewrap, Lab};
use crate::live::Gateway;
use crate::text::count;
use crate::{progress, stored};

/// A model waits on its provider and not on our cores. This many suits a new account's rate limits.
const USUAL_REQUESTS: usize = 4;

/// Gives `None` for a task that it leaves unfinished.
type Scan<'a> = Box<dyn Fn(&Task, &BlindTask) -> Result<Option<(Status, Option<File>)>> + Sync + 'a>;

pub struct Work<'a> {
    pub scanner: &'a Scanner,
    pub task_set: &'a TaskSet,
    pub key: &'a Key,
    pub folder: &'a RunFolder,
    pub options: &'a Options,
    pub purse: &'a Purse,
}

impl<'a> Work<'a> {
    pub fn scan(&self, tasks: &[&Task]) -> Result<()> {
        let (name, scan_one, left) = (self.scanner.name(), self.prepare()?, AtomicUsize::new(tasks.len()));
        let jobs = self.options.jobs.map(usize::from).or(self.scanner.model().map(|_| USUAL_REQUESTS));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0).min(tasks.len())).build()?;
        let bar = progress::bar(
            &format!("Scanning {} with {}", count(tasks.len(), "task"), self.scanner.title()),
            tasks.len(),
        );
        let scanned = pool.install(|| {
            tasks.iter().par_bridge().try_for_each(|task| {
                let Some((status, report)) = scan_one(task, &self.task_set.blind(task)?)? else { return Ok(()) };
                bar.inc(1);
                left.fetch_sub(1, Ordering::Relaxed);
                self.folder.save(&name, &task.id, &status, report)
            })
        });
        bar.finish_and_clear();
        scanned?;
        match left.into_inner() {
            0 => Ok(()),
            left => Err(advise(
                format!(
                    "stopped at --max-tokens-total, with {} tokens spent and {} left",
                    self.purse.spent(),
                    count(left, "task")
                ),
                format!(
                    "run it again with a higher limit; the replies in {} are not paid for twice",
                    self.folder.path.display()
                ),
            )),
        }
    }

    fn prepare(&self) -> Result<Scan<'a>> {
        let Self { scanner, key, folder, options, purse, .. } = *self;
        Ok(match scanner {
            Scanner::Baseline(baseline) => Box::new(|_, task| {
                let mut report = tempfile::tempfile()?;
                report.write_all(stored::to_json(&baseline.report(task, key)?)?.as_bytes())?;
                Ok(Some((Status::of(None, Isolation::Builtin, 0.0), Some(report))))
            }),
            Scanner::Model(model) => {
                let consultation = Consultation::open(model, options.timeout, options.retries, purse)?;
                Box::new(move |_, task| consultation.review(task, folder, &scanner.name()))
            }
            Scanner::Recipe(recipe) => self.prepare_recipe(recipe)?,
        })
    }

    fn prepare_recipe(&self, recipe: &'a Recipe) -> Result<Scan<'a>> {
        let Self { task_set, key, folder, options, .. } = *self;
        let gateway = (recipe.access != Access::Source).then(|| {
            let lab = Lab::open(&Corpus::open(options.corpus.as_deref())?, task_set.cases.keys())?;
            Gateway::new(&lab, key, task_set.cases.clone(), options.rules.clone(), Vec::new())
        });
        let gateway = gateway.transpose()?;
        let bubblewrap = Bubblewrap::find().inspect_err(|error| {
            let name = &recipe.name;
            progress::warn(&format!("{error:#}. {name} runs without one, and the result records `isolation: none`"));
        });
        let secrets =
            [Some(folder.path.clone()), options.corpus.clone(), dirs::home_dir(), std::env::current_exe().ok()];
        let secrets: Vec<_> = secrets.into_iter().filter_map(|secret| secret?.canonicalize().ok()).collect();
        let mut launcher = Launcher::new(recipe, bubblewrap.ok().as_ref(), &secrets, &options.model.prompt)?;
        let seconds = options.timeout.unwrap_or(recipe.timeout);
        prepare(&mut launcher, seconds)?;
        Ok(Box::new(move |truth, task| {
            if !recipe.supports(truth.language) {
                return Ok(Some((Status::unsupported(), None)));
            }
            let app =
                gateway.as_ref().map(|gateway| App { gateway, task: truth, logs: folder.traffic().join(&recipe.name) });
            let scanned = scan(&launcher, task, seconds, app);
            scanned.map(Some).with_context(|| format!("cannot scan the task {}", task.id))
        }))
    }
}
