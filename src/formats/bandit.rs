//! Bandit's JSON report.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::format::Format;
use super::loose;
use super::shape::Shape;
use super::source::Source;
use crate::domain::{Failure, Finding, Report};

pub const FORMAT: Format = Format { name: "bandit", covers: "Bandit JSON", fits, read };

fn fits(shape: &Shape) -> bool {
    let is_empty = shape.lists("results", "check_id");
    shape.lists("results", "test_id") && (!is_empty || shape.has("generated_at") || shape.has("metrics"))
}

#[derive(Deserialize)]
struct Document {
    #[serde(default, deserialize_with = "loose::or_default")]
    errors: Vec<Skipped>,
    /// An entry for each file that was scanned, and `_totals`.
    metrics: Option<BTreeMap<String, IgnoredAny>>,
    results: Vec<Issue>,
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
    let mut failures: Vec<_> =
        errors.into_iter().map(|error| Failure { file: error.filename, reason: error.reason }).collect();
    let scanned_nothing = metrics.is_some_and(|metrics| metrics.keys().eq(["_totals"]));
    if scanned_nothing && results.is_empty() && failures.is_empty() {
        failures.push(Failure { file: None, reason: "Bandit found no file to scan".to_owned() });
    }
    let finding = |issue: Issue| {
        Finding::of(Some(issue.test_id), loose::cwes_in(&issue.issue_cwe))
            .in_file(Some(issue.filename), issue.line_number)
    };
    Ok(Report { failures, ..Report::by("bandit", results.into_iter().map(finding).collect()) })
}
