//! A key and findings in, a result out. No files, clock or network, and the order of findings never matters.

mod attribute;
mod classify;
mod failures;
mod interval;
mod pair;
mod place;
mod result;
mod sorting;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod verdict;
mod warnings;

use std::collections::BTreeMap;

use anyhow::Result;

pub use attribute::{Directory, split_url};
pub use result::*;

use crate::blind::{Key, Task, TaskId};
use crate::error::advise;
use crate::findings::Report;
use crate::text::count;
use sorting::{Addressed, Sorted};

/// One report as it was handed in.
pub struct Submitted {
    /// What to call it in a message.
    pub name: String,
    /// The task that it is for, when it is for one.
    pub owner: Option<TaskId>,
    pub report: Report,
}

/// `failed` holds the tasks that are known to have failed, with the reason. The reports may add to it.
pub fn score(
    key: &Key,
    reports: &[Submitted],
    failed: BTreeMap<TaskId, String>,
    mut conditions: Conditions,
) -> Result<Scorecard> {
    let directory = Directory::new(key);
    let addressed = Addressed::new(key, &directory, reports);
    let Sorted { tallies, findings, reached, stray } = addressed.sort(conditions.place);
    if let Some(example) = stray.as_ref().filter(|_| findings.unattributed == findings.read) {
        return Err(for_another_export(key, findings.read, example));
    }

    let mut all_failed = failures::from_reports(key, &directory, reports, &reached);
    all_failed.extend(failed);
    let by_id: BTreeMap<_, _> = tallies.iter().map(|tally| (&tally.task.id, tally)).collect();
    let tally = |task: &Task| by_id[&task.id];
    let pairs = key.pairs().into_iter();
    let scored: Vec<_> =
        pairs.map(|pair| pair::score_pair(tally(pair.flawed), pair.twin.map(tally), &all_failed)).collect();

    let mut warnings = warnings::collect(key, reports, &tallies, &findings, stray.as_deref());
    if conditions.access != Access::Both && scored.iter().any(|case| case.row.flawed.verdict == Verdict::Confirmed) {
        warnings.push(format!(
            "access is `both`, not `{}`: a flaw is placed in the source and shown by its canary",
            conditions.access
        ));
        conditions.access = Access::Both;
    }
    let left_out = reports.iter().map(|entry| entry.report.left_out).sum();
    Ok(summary::summarize(key, conditions, scored, findings, left_out, warnings))
}

fn for_another_export(key: &Key, read: usize, example: &str) -> anyhow::Error {
    let id = &key.tasks[0].id;
    advise(
        format!("read {}, and no task of this key owns any; for example, {example}", count(read, "finding")),
        format!(
            "use the key of the export that was scanned. Its paths hold a task's id, as in `{}/{id}/app.py`; \
             for a report on one task, put the id in the file's name or write `{id}=FILE`",
            key.tasks[0].half
        ),
    )
}
