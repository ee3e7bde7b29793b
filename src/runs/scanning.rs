//! Takes one scanner through its unfinished tasks, several at once, and saves each as it ends.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rayon::prelude::*;

use super::folder::{RunFolder, status_in};
use super::options::RunOptions;
use crate::domain::{Key, Task};
use crate::error::advise;
use crate::scanners::{ScanContext, ScanOutcome, ScanRequest, Scanner, Status, TokenBudget};
use crate::tasks::TaskSet;
use crate::text::count;
use crate::{progress, tasks};

/// The tasks that are still to be scanned, shuffled by the answer key's secret.
pub(super) fn pending<'k>(
    scanner: &dyn Scanner,
    key: &'k Key,
    path: &Path,
    options: &RunOptions,
) -> Result<Vec<&'k Task>> {
    let mut pending = Vec::new();
    for task in &key.tasks {
        let status = status_in(path, &scanner.name(), &task.id)?;
        let is_due = |ending| match ending {
            ScanOutcome::Finished => false,
            // The recipe may name more languages by now.
            ScanOutcome::Unsupported => scanner.supports(task.language),
            _ => options.retry_failed,
        };
        if status.is_none_or(|status| is_due(status.ending)) {
            pending.push(task);
        }
    }
    pending.sort_by_cached_key(|task| tasks::scan_order(&key.secret, task));
    Ok(pending)
}

pub struct Scanning<'a> {
    pub scanner: &'a dyn Scanner,
    pub task_set: &'a TaskSet,
    pub key: &'a Key,
    pub folder: &'a RunFolder,
    pub options: &'a RunOptions,
    pub tokens: &'a TokenBudget,
}

impl<'a> Scanning<'a> {
    pub fn scan(&self, tasks: &[&Task]) -> Result<()> {
        let (name, scan_one, left) =
            (self.scanner.name(), self.scanner.start(self.context())?, AtomicUsize::new(tasks.len()));
        let jobs = self.options.jobs.map(usize::from).or(self.scanner.default_jobs());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0).min(tasks.len())).build()?;
        let bar = progress::bar(
            &format!("Scanning {} with {}", count(tasks.len(), "task"), self.scanner.title()),
            tasks.len(),
        );
        let scanned = pool.install(|| {
            tasks.iter().par_bridge().try_for_each(|task| {
                let scanned = if self.scanner.supports(task.language) {
                    let earlier = self.folder.status(&name, &task.id)?;
                    scan_one(ScanRequest { blind: &self.task_set.blind(task)?, task, earlier })?
                } else {
                    Some((Status::unsupported(), None))
                };
                let Some((status, report)) = scanned else { return Ok(()) };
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
                    self.tokens.spent(),
                    count(left, "task")
                ),
                format!(
                    "run it again with a higher limit; the replies in {} are not paid for twice",
                    self.folder.path.display()
                ),
            )),
        }
    }

    fn context(&self) -> ScanContext<'a> {
        let Self { scanner, task_set, key, folder, options, tokens } = *self;
        ScanContext {
            key,
            cases: &task_set.cases,
            corpus: options.corpus.as_deref(),
            run_folder: &folder.path,
            traffic: folder.traffic().join(scanner.name()),
            replies: folder.replies(&scanner.name()),
            timeout: options.timeout,
            retries: options.retries,
            limits: &options.limits,
            tokens,
        }
    }
}
