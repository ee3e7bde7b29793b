//! Bearer's JSON report, grouped by severity or, as `jsonv2`, in one list.

use std::num::NonZeroU32;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::format::Format;
use super::shape::Shape;
use super::source::Source;
use super::{loose, scan_errors};
use crate::domain::{Finding, Report};

pub const FORMAT: Format = Format { name: "bearer", covers: "Bearer JSON and jsonv2", fits, read };

fn fits(shape: &Shape) -> bool {
    let lists = |key| shape.lists(key, "cwe_ids") || shape.lists(key, "full_filename");
    ["critical", "high", "medium", "low", "warning"].into_iter().any(lists)
        || (lists("findings") && shape.has("source"))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Document {
    critical: Option<Vec<Issue>>,
    high: Option<Vec<Issue>>,
    medium: Option<Vec<Issue>>,
    low: Option<Vec<Issue>>,
    warning: Option<Vec<Issue>>,
    findings: Option<Vec<Issue>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Issue {
    id: Option<String>,
    cwe_ids: Value,
    /// Relative to where Bearer was run; `filename` is relative to the folder that it scanned.
    full_filename: Option<String>,
    filename: Option<String>,
    #[serde(deserialize_with = "loose::line")]
    line_number: Option<NonZeroU32>,
}

fn read(source: &Source) -> Result<Report> {
    // Every field is optional, so any other JSON would pass for a clean scan. Bearer's own is `{}`, or has its name.
    let shape = Shape::of(source)?;
    let is_clean = (!shape.is_list && shape.object.is_empty()) || (shape.has("source") && shape.has("findings"));
    ensure!(is_clean || fits(&shape), "it has none of Bearer's lists of findings");
    let Document { critical, high, medium, low, warning, findings } = source.json()?;
    let issues = [critical, high, medium, low, warning, findings].into_iter().flatten().flatten();
    let finding = |issue: Issue| {
        Finding::of(issue.id, loose::cwes_in(&issue.cwe_ids))
            .in_file(issue.full_filename.or(issue.filename), issue.line_number)
    };
    Ok(scan_errors::with_stated_error(Report::by("bearer", issues.map(finding).collect()), source))
}
