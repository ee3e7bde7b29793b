//! Which tasks failed, because a report says so or because none shows that they were scanned.

use std::collections::{BTreeMap, BTreeSet};

use super::coverage;
use super::coverage::{ReportCoverage, Shown};
use super::matching::TaskIndex;
use crate::domain::{Conditions, Isolation, Key, Language, Observed, Scanned, SubmittedReport, Target, Task, TaskId};

/// The tasks that have no finished scan.
pub struct Unscanned {
    /// With the reason.
    pub failed: BTreeMap<TaskId, String>,
    pub unsupported: BTreeSet<TaskId>,
    unread: UnreadFiles,
}

/// The files of real codebases that a scanner could not read, by task, each with the reason.
pub type UnreadFiles = BTreeMap<TaskId, BTreeMap<String, String>>;

impl Unscanned {
    /// `languages` are those that the scanner supports. A task in another cannot fail.
    pub fn new(
        key: &Key,
        mut failed: BTreeMap<TaskId, String>,
        mut unread: UnreadFiles,
        languages: Option<&BTreeSet<Language>>,
    ) -> Self {
        let others = key.tasks.iter().filter(|task| languages.is_some_and(|named| !named.contains(&task.language)));
        let unsupported: BTreeSet<_> = others.map(|task| task.id.clone()).collect();
        failed.retain(|task, _| !unsupported.contains(task));
        unread.retain(|task, _| !unsupported.contains(task));
        Self { failed, unsupported, unread }
    }

    /// A real codebase nearly always has a file that some parser rejects. That fails only the targets in it.
    pub fn failure_of(&self, task: &TaskId, target: &Target) -> Option<String> {
        let in_unread_file =
            || target.flaw.locations.iter().find_map(|location| self.unread.get(task)?.get(&location.file));
        self.failed.get(task).or_else(in_unread_file).cloned()
    }
}

const NOT_LISTED: &str = "the reports list what was scanned, and it is not there";

pub const UNREACHED: &str = "the scanner reached no route: it got no successful reply beyond /health";

pub fn unreached(observed: &Observed) -> impl Iterator<Item = (TaskId, String)> {
    let untouched = observed.traffic.iter().filter(|(_, traffic)| traffic.successful == 0);
    untouched.map(|(task, _)| (task.clone(), UNREACHED.to_owned()))
}

/// Where the user named no languages for a scanner that ran elsewhere, its reports may show them, and `conditions`
/// then gets them: the tasks of a language that it passed over are unsupported, and have not failed.
pub fn from_reports(
    key: &Key,
    directory: &TaskIndex,
    reports: &[SubmittedReport],
    conditions: &mut Conditions,
) -> (BTreeMap<TaskId, String>, UnreadFiles) {
    let coverage = coverage::coverage(key, directory, reports);
    let (mut failed, unread) = stated(key, directory, reports, &coverage);
    // A running app can be scanned whatever it is written in.
    let mut listed = reports.iter().flat_map(|entry| entry.report.scanned.iter().flatten());
    let lists_apps = listed.any(|scanned| matches!(scanned, Scanned::Url(_)));
    if conditions.isolation == Isolation::External && conditions.languages.is_none() && !lists_apps {
        // A scanner that broke on a task did try to read it.
        let tried = failed.keys().map(|task| key.tasks[*task].language);
        let read = coverage::languages_read(key, &coverage).map(|read| read.into_iter().chain(tried).collect());
        conditions.languages =
            read.filter(|read: &BTreeSet<_>| key.tasks.iter().any(|task| !read.contains(&task.language)));
    }
    let has_lists = reports.iter().any(|entry| entry.report.scanned.is_some());
    for (index, task) in key.tasks.iter().enumerate() {
        let reason = match coverage.iter().map(|report| report.tasks[index]).max().unwrap_or(Shown::Nothing) {
            Shown::Scanned | Shown::Possible => continue,
            Shown::Nothing if coverage.iter().all(|report| report.owner.is_some()) => "it has no report".to_owned(),
            Shown::Nothing if !has_lists => {
                format!("no report is for half {}; give one, even if it has no findings", task.half)
            }
            Shown::Nothing | Shown::NotListed => NOT_LISTED.to_owned(),
        };
        failed.entry(index).or_insert_with(|| [reason].into());
    }
    (
        failed
            .into_iter()
            .map(|(task, reasons)| (key.tasks[task].id.clone(), Vec::from_iter(reasons).join("\n")))
            .collect(),
        unread,
    )
}

/// The errors in the reports, by the index of each task that they concern.
fn stated(
    key: &Key,
    directory: &TaskIndex,
    reports: &[SubmittedReport],
    coverage: &[ReportCoverage],
) -> (BTreeMap<usize, BTreeSet<String>>, UnreadFiles) {
    let is_scanned: Vec<_> =
        (0..key.tasks.len()).map(|task| coverage.iter().any(|report| report.tasks[task] == Shown::Scanned)).collect();
    let (mut failed, mut unread) = (BTreeMap::<_, BTreeSet<_>>::new(), UnreadFiles::new());
    for (SubmittedReport { report, .. }, covered) in reports.iter().zip(coverage) {
        // A scan that failed as a whole fails the halves that it was for, or else what no other report has.
        let was_for = |task: &usize| match covered.halves.is_empty() {
            true => !is_scanned[*task],
            false => covered.halves.contains(&key.tasks[*task].half),
        };
        // An error in a file of no task, such as the rules, is that of the scan if the report has nothing else.
        let has_only_errors = report.findings.is_empty() && report.scanned.as_ref().is_none_or(Vec::is_empty);
        for failure in report.failures.iter().filter(|failure| !failure.is_empty_scan()) {
            let named = failure.file.as_deref().and_then(|file| Some(directory.named_in(file)?.0));
            let tasks = match named.or(covered.owner) {
                Some(task) => vec![task],
                None if failure.file.is_none() || has_only_errors => (0..key.tasks.len()).filter(was_for).collect(),
                None => Vec::new(),
            };
            for task in tasks {
                let (Task { id, codebase, files, .. }, reason) = (&key.tasks[task], failure.to_string());
                let file =
                    failure.file.as_deref().filter(|_| codebase.is_some()).map(|file| directory.file_in(task, file));
                match file.filter(|file| files.contains(file)) {
                    Some(file) => drop(unread.entry(id.clone()).or_default().insert(file, reason)),
                    None => drop(failed.entry(task).or_default().insert(reason)),
                }
            }
        }
    }
    (failed, unread)
}
