//! Which tasks failed, because a report says so or because they have none.

use std::collections::{BTreeMap, BTreeSet};

use super::matching::TaskIndex;
use crate::domain::{Half, Key, Language, Observed, SubmittedReport, TaskId};

/// The tasks that have no finished scan.
pub struct Unscanned {
    /// With the reason.
    pub failed: BTreeMap<TaskId, String>,
    pub unsupported: BTreeSet<TaskId>,
}

impl Unscanned {
    /// `languages` are those that the scanner supports. A task in another cannot fail.
    pub fn new(key: &Key, mut failed: BTreeMap<TaskId, String>, languages: Option<&BTreeSet<Language>>) -> Self {
        let others = key.tasks.iter().filter(|task| languages.is_some_and(|named| !named.contains(&task.language)));
        let unsupported: BTreeSet<_> = others.map(|task| task.id.clone()).collect();
        failed.retain(|task, _| !unsupported.contains(task));
        Self { failed, unsupported }
    }
}

pub const UNREACHED: &str = "the scanner reached no route: it got no successful reply beyond /health";

pub fn unreached(observed: &Observed) -> impl Iterator<Item = (TaskId, String)> {
    let untouched = observed.traffic.iter().filter(|(_, traffic)| traffic.successful == 0);
    untouched.map(|(task, _)| (task.clone(), UNREACHED.to_owned()))
}

/// `reached` holds, for each report, the halves in which it has findings.
pub fn from_reports(
    key: &Key,
    directory: &TaskIndex,
    reports: &[SubmittedReport],
    reached: &[BTreeSet<Half>],
) -> BTreeMap<TaskId, String> {
    let mut failed = BTreeMap::<TaskId, BTreeSet<String>>::new();
    let successful_reports =
        reports.iter().zip(reached).filter(|(entry, _)| entry.owner.is_none() && entry.report.failures.is_empty());
    let scanned: BTreeSet<_> = successful_reports.flat_map(|(_, halves)| halves).collect();
    for (entry, halves) in reports.iter().zip(reached) {
        for failure in &entry.report.failures {
            let named = failure.file.as_deref().and_then(|file| directory.named_in(file));
            let failed_task = named.map(|(task, _)| &key.tasks[task].id).or(entry.owner.as_ref());
            // A scan that failed as a whole fails the halves that it was for: those it reached, or that no other did.
            let was_for = |half| if halves.is_empty() { !scanned.contains(half) } else { halves.contains(half) };
            let affected = key
                .tasks
                .iter()
                .filter(|task| failed_task.map_or(failure.file.is_none() && was_for(&task.half), |id| *id == task.id));
            for task in affected {
                failed.entry(task.id.clone()).or_default().insert(failure.to_string());
            }
        }
    }
    if reports.iter().all(|entry| entry.owner.is_some()) {
        let reported: BTreeSet<_> = reports.iter().filter_map(|entry| entry.owner.as_ref()).collect();
        for task in key.tasks.iter().filter(|task| !reported.contains(&task.id)) {
            failed.entry(task.id.clone()).or_default().insert("it has no report".to_owned());
        }
    }
    failed.into_iter().map(|(task, reasons)| (task, Vec::from_iter(reasons).join("\n"))).collect()
}
