//! Reports from a scanner that ran elsewhere: finding them, and keeping them as a run.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::folder::{RunFolder, RunRecord, StoredReport};
use crate::domain::{Access, Finding, Key, Report, Scorecard, SubmittedReport, TaskId};
use crate::error::advise;
use crate::formats;
use crate::formats::ParseOptions;
use crate::proof::EvidenceCollector;
use crate::scoring::TaskIndex;

/// The user's reports, and how they were parsed.
pub struct ImportedReports {
    pub reports: Vec<SubmittedReport>,
    /// One for each of `reports`.
    files: Vec<(PathBuf, ParseOptions)>,
}

impl ImportedReports {
    /// Each argument is a report, a folder of reports, or `ID=FILE`.
    pub fn read(key: &Key, arguments: &[PathBuf], parse_options_for: impl Fn(&Path) -> ParseOptions) -> Result<Self> {
        let directory = TaskIndex::new(key);
        let id_in = |text: &str| directory.named_in(text).map(|(task, _)| key.tasks[task].id.clone());
        let mut imported = Self { reports: Vec::new(), files: Vec::new() };
        for argument in arguments {
            let (named, root) = split_owner(argument, id_in)?;
            for path in formats::files_under(&root)? {
                let owner = named.clone().or_else(|| id_in(&std::path::absolute(&path).ok()?.to_string_lossy()));
                let parse_options = parse_options_for(&path).for_kind(key.task);
                let report = parse_options.read_corrected(&path)?;
                imported.reports.push(SubmittedReport { name: path.display().to_string(), owner, report });
                imported.files.push((path, parse_options));
            }
        }
        Ok(imported)
    }

    /// One for each of `reports`.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }

    /// The least access that explains the findings. A static tool may name an endpoint, so that alone is not `live`,
    /// unless it sent requests or never names a file.
    pub fn inferred_access(&self, sent_requests: bool) -> Access {
        let reports = || self.reports.iter().map(|entry| &entry.report);
        let with_files = reports().filter(|report| report.findings.iter().any(|finding| finding.file.is_some()));
        let static_tools: BTreeSet<_> = with_files.map(|report| (report.format, &report.tool)).collect();
        let saw_source = !static_tools.is_empty();
        let saw_app = reports().any(|report| {
            let is_dynamic = sent_requests || !static_tools.contains(&(report.format, &report.tool));
            let mut details = report.findings.iter().map(Finding::detail);
            details.any(|detail| detail.url.is_some() && (is_dynamic || detail.evidence.is_some()))
        });
        match (saw_source, saw_app) {
            (true, true) => Access::Both,
            (false, true) => Access::Live,
            (false, false) if sent_requests || reports().any(Report::is_dynamic_scanners) => Access::Live,
            (_, false) => Access::Source,
        }
    }

    /// Fills a run folder with all but the result.
    pub fn keep(&self, path: &Path, key: &Key, evidence: &EvidenceCollector, result: &Scorecard) -> Result<RunFolder> {
        if let Some((pipe, _)) = self.files.iter().find(|(source, _)| !source.is_file()) {
            return Err(advise(
                format!("{} is not a file, so a run cannot keep it", pipe.display()),
                "save the report first",
            ));
        }
        let stored_reports =
            (1..).zip(&self.files).zip(&self.reports).map(|((number, (source, parse_options)), entry)| {
                let (owner, name) =
                    (entry.owner.as_ref().map(|id| format!("{id}-")), source.file_name().unwrap_or_default());
                StoredReport {
                    file: format!("reports/{number}-{}{}", owner.unwrap_or_default(), name.display()),
                    task: entry.owner.clone(),
                    parse_options: parse_options.clone(),
                }
            });
        let record = RunRecord::of_import(&result.conditions.scanner, key, stored_reports.collect());
        let folder = RunFolder::open_for_copy(path, &record, key)?;
        for ((source, _), stored_report) in self.files.iter().zip(&record.reports) {
            folder.keep(File::open(source)?, &path.join(&stored_report.file))?;
        }
        if result.conditions.access != Access::Source {
            evidence.save_traffic(key, &folder.traffic().join("imported"))?;
            evidence.save_replays(&folder.replays())?;
        }
        Ok(folder)
    }
}

pub fn split_owner(argument: &Path, id_in: impl Fn(&str) -> Option<TaskId>) -> Result<(Option<TaskId>, PathBuf)> {
    match argument.to_str().and_then(|text| text.split_once('=')).filter(|_| !argument.exists()) {
        None => Ok((None, argument.to_owned())),
        Some((id, file)) => {
            let cause = format!("in `{}`: the key has no task `{id}`", argument.display());
            let id = id_in(id)
                .ok_or_else(|| advise(cause, "use the name of a task's folder in the export that this key is for"))?;
            Ok((Some(id), file.into()))
        }
    }
}
