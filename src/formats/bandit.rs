//! Bandit's JSON report.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::format::Format;
use super::loose;
use super::shape::Shape;
use super::source::Source;
use crate::domain::{Failure, Finding, Report, Scanned};

pub const FORMAT: Format = Format { name: "bandit", covers: "Bandit JSON", fits, read };

fn fits(shape: &Shape) -> bool {
    let is_empty = shape.lists("results", "check_id");
    shape.lists("results", "test_id") && (!is_empty || shape.has("generated_at") || shape.has("metrics"))
}

#[derive(Deserialize)]
struct Document {
    #[serde(default, deserialize_with = "loose::or_default")]
    errors: Vec<Skipped>,
    metrics: Option<Metrics>,
    results: Vec<Issue>,
}

/// An entry for each file that was scanned, and `_totals`. Bandit's SARIF has it too.
#[derive(Deserialize)]
pub struct Metrics(BTreeMap<String, Value>);

impl Metrics {
    /// `None` when the totals count lines and the files were cut out.
    pub fn files(mut self) -> Option<Vec<Scanned>> {
        let has_lines = self.0.remove("_totals").is_some_and(|totals| totals["loc"].as_u64() > Some(0));
        (!self.0.is_empty() || !has_lines).then(|| self.0.into_keys().map(Scanned::File).collect())
    }
}

#[derive(Deserialize)]
struct Skipped {
    filename: Option<String>,
    reason: String,
}

#[derive(Deserialize)]
struct Issue {
    test_id: String,
    filename: String,
    #[serde(default, deserialize_with = "loose::line")]
    line_number: Option<NonZeroU32>,
    #[serde(default)]
    issue_cwe: Value,
}

fn read(source: &Source) -> Result<Report> {
    let Document { errors, metrics, results } = source.json()?;
    // Bandit exits with 0 on a file that does not parse and on a folder with nothing in it.
    let failures = errors.into_iter().map(|error| Failure { file: error.filename, reason: error.reason }).collect();
    let scanned = metrics.and_then(Metrics::files);
    let finding = |issue: Issue| {
        Finding::of(Some(issue.test_id), loose::cwes_in(&issue.issue_cwe))
            .in_file(Some(issue.filename), issue.line_number)
    };
    Ok(Report { failures, scanned, ..Report::by("bandit", results.into_iter().map(finding).collect()) })
}
