//! Finds the traffic that the scanner of some imported reports sent.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::folder::record_in;
use super::imported_reports::ImportedReports;
use crate::domain::{Finding, Key, Report, SubmittedReport};
use crate::error::advise;
use crate::gateway::{self, LiveReport, Logs, ScanEnd, ScoredReport};
use crate::progress;
use crate::scoring::TaskIndex;

/// Scanners that write each finding as they come to it.
const STREAMED_FORMATS: [&str; 2] = ["nuclei", "sqlmap"];

/// What the user says of the traffic.
#[derive(Default)]
pub struct TrafficChoice {
    /// Without it, the folder beside the key.
    pub folder: Option<PathBuf>,
    pub user_agents: Vec<String>,
    pub takes_all: bool,
}

#[derive(Default)]
pub struct OwnTraffic {
    pub logs: Logs,
    /// Whether the reports are those that a stored run keeps with these logs.
    pub is_stored_run: bool,
    /// In the log, whoever sent them. Not counted when all are the scanner's.
    pub requests_in_log: usize,
    ends: Vec<ScanEnd>,
    folder: PathBuf,
}

impl TrafficChoice {
    /// `was_live` is the user's word that the scanner had the running apps.
    pub fn find(&self, key_file: &Path, key: &Key, imported: &ImportedReports, was_live: bool) -> Result<OwnTraffic> {
        let folder = self.folder.clone().unwrap_or_else(|| gateway::folder_for(key_file));
        let (of_run, is_served) = (Logs::of_run(&folder, key), !Logs::served(&folder, key).is_empty());
        if self.folder.is_some() && of_run.is_empty() {
            let cause = format!("{} holds no log of this key's tasks", folder.display());
            return Err(advise(cause, "give --traffic the folder that `up` wrote beside this key"));
        }
        let is_stored_run = is_run_of(key_file, imported);
        if is_stored_run || (!is_served && (self.takes_all || self.folder.is_some())) {
            return Ok(OwnTraffic { logs: of_run, is_stored_run, ..OwnTraffic::default() });
        }
        if self.takes_all || !is_served {
            return Ok(OwnTraffic { logs: Logs::since_reset(&folder, key), ..OwnTraffic::default() });
        }
        let all = || imported.reports.iter().zip(imported.paths());
        let takes_any = was_live && !all().any(|(entry, _)| entry.report.may_be_live());
        let live = all().filter(|(entry, _)| takes_any || entry.report.may_be_live());
        let index = TaskIndex::new(key);
        let live: Vec<_> = live.map(|(entry, path)| describe(entry, path, key, &index, was_live)).collect();
        let found = gateway::attribute(&folder, key, &live, &self.user_agents)?;
        Ok(OwnTraffic {
            logs: found.logs,
            is_stored_run: false,
            requests_in_log: found.requests,
            ends: found.ends,
            folder,
        })
    }
}

impl OwnTraffic {
    /// Marks the traffic as these reports', so that the next scanner gets none of it. A log on a full or read-only
    /// disk must still score, and gets no more traffic there.
    pub fn record(&self) {
        if let Err(error) = self.ends.iter().try_for_each(|end| end.append(&self.folder)) {
            progress::warn(&format!("where this scan ended is not recorded: {error:#}"));
        }
    }
}

fn is_run_of(key_file: &Path, imported: &ImportedReports) -> bool {
    let folder = key_file.canonicalize().ok().and_then(|key| Some(key.parent()?.to_owned()));
    folder.filter(|folder| matches!(record_in(folder), Ok(Some(_)))).is_some_and(|run| {
        imported.paths().all(|path| path.canonicalize().is_ok_and(|path| path.starts_with(run.join("reports"))))
    })
}

fn describe(entry: &SubmittedReport, path: &Path, key: &Key, index: &TaskIndex, was_live: bool) -> LiveReport {
    let report = &entry.report;
    let owner = entry.owner.as_ref().and_then(|id| Some(index.named_in(&id.0)?.0));
    let task_of = |finding: &Finding| {
        let in_path = finding.file.as_deref().and_then(|file| Some(index.named_in(file)?.0));
        Some(key.tasks[index.task_of(finding, in_path, owner)?].id.clone())
    };
    let at_endpoints = report.findings.iter().filter(|finding| finding.detail().url.is_some());
    LiveReport {
        file: ScoredReport {
            path: path.canonicalize().as_deref().unwrap_or(path).display().to_string(),
            digest: digest(report),
            tool: report.tool.clone(),
            may_be_review: !was_live && report.may_be_review(),
            written: written(path),
        },
        is_streamed: STREAMED_FORMATS.contains(&report.format),
        tasks: at_endpoints.filter_map(task_of).collect(),
    }
}

fn digest(report: &Report) -> String {
    let mut digest = Sha256::new().chain_update(report.tool.as_deref().unwrap_or_default());
    for finding in &report.findings {
        let detail = finding.detail();
        let texts =
            [detail.app_id.as_deref(), finding.file.as_deref(), detail.url.as_deref(), detail.request.as_deref()];
        texts.into_iter().for_each(|text| digest.update([text.unwrap_or_default(), "\0"].concat()));
    }
    hex::encode(digest.finalize())
}

/// In milliseconds since 1970. A pipe is written now.
fn written(path: &Path) -> u64 {
    let modified = path.metadata().ok().filter(|file| file.is_file()).and_then(|file| file.modified().ok());
    let time = modified.unwrap_or_else(SystemTime::now).duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    time.as_secs() * 1000 + u64::from(time.subsec_nanos().div_ceil(1_000_000).min(999))
}
