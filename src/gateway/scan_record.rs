//! The record, beside the logs, of where scans ended: at a `reset --traffic`, or with a report that was scored.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::traffic::now;

const FILE: &str = "scans.jsonl";
/// In milliseconds. A file's time is read from a clock that lags by one tick, or is kept in steps of two seconds.
const CLOCK_LAG: u64 = 10;
const COARSEST_STEP: u64 = 2000;

/// Times are in seconds since 1970.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ScanEnd {
    pub until: f64,
    /// Absent for a reset.
    pub report: Option<ScoredReport>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ScoredReport {
    pub path: String,
    /// Of its findings.
    pub digest: String,
    pub tool: Option<String>,
    /// Whether it could as well be a review of the source.
    pub may_be_review: bool,
    /// The file's time in milliseconds, which JSON keeps exactly. It is a whole second only if the file's time is.
    pub written: u64,
}

impl ScoredReport {
    /// At the latest.
    pub fn written_at(&self) -> f64 {
        (self.written + if self.written.is_multiple_of(1000) { COARSEST_STEP } else { CLOCK_LAG }) as f64 / 1000.0
    }
}

impl ScanEnd {
    pub fn reset() -> Self {
        Self { until: now(), report: None }
    }

    pub fn is_of(&self, report: &ScoredReport) -> bool {
        self.report.as_ref().is_some_and(|known| (&known.path, &known.digest) == (&report.path, &report.digest))
    }

    /// The latest for each report, in the order of their times. A line that a full disk cut short is passed over.
    pub fn read_all(traffic: &Path) -> Result<Vec<Self>> {
        let (file, mut ends) = (traffic.join(FILE), Vec::<Self>::new());
        let bytes = file.exists().then(|| fs::read(&file)).transpose().with_context(|| file.display().to_string())?;
        for end in bytes.unwrap_or_default().split(|byte| *byte == b'\n').flat_map(serde_json::from_slice::<Self>) {
            ends.retain(|earlier| end.report.as_ref().is_none_or(|report| !earlier.is_of(report)));
            ends.push(end);
        }
        ends.sort_by(|a, b| a.until.total_cmp(&b.until));
        Ok(ends)
    }

    pub fn append(&self, traffic: &Path) -> Result<()> {
        let (file, line) = (traffic.join(FILE), format!("\n{}", serde_json::to_string(self)?));
        let written = File::options().create(true).append(true).open(&file);
        let written = written.and_then(|mut record| record.write_all(line.as_bytes()));
        written.with_context(|| format!("cannot write {}", file.display()))
    }
}
