//! Semgrep's JSON report, which Opengrep and RealVuln's results share.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::format::Format;
use super::source::Source;
use super::{loose, scan_errors};
use crate::domain::{Failure, Finding, Report, Scanned};

pub const FORMAT: Format = Format {
    name: "semgrep",
    covers: "Semgrep JSON",
    fits: |shape| shape.lists("results", "check_id") || shape.lists("results", "start"),
    read,
};

/// By default, Semgrep gives a file up when this many rules have timed out on it.
const TIMEOUT_THRESHOLD: usize = 3;

/// The reasons for skipping a file that are not a choice of the user's or of the rules.
const UNABLE: [&str; 4] =
    ["analysis_failed_parser_or_internal_error", "exceeded_size_limit", "insufficient_permissions", "too_big"];

#[derive(Deserialize)]
struct Document {
    #[serde(default, deserialize_with = "loose::text")]
    version: Option<String>,
    results: Vec<Match>,
    #[serde(default, deserialize_with = "loose::or_default")]
    errors: Vec<Value>,
    #[serde(default, deserialize_with = "loose::or_default")]
    paths: Paths,
}

#[derive(Default, Deserialize)]
struct Paths {
    scanned: Option<Vec<String>>,
    /// Only with `--verbose`.
    #[serde(default, deserialize_with = "loose::or_default")]
    skipped: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Match {
    #[serde(deserialize_with = "loose::text")]
    check_id: Option<String>,
    #[serde(deserialize_with = "loose::text")]
    path: Option<String>,
    #[serde(deserialize_with = "loose::or_default")]
    start: Start,
    #[serde(deserialize_with = "loose::or_default")]
    extra: Extra,
}

#[derive(Default, Deserialize)]
struct Start {
    #[serde(default, deserialize_with = "loose::line")]
    line: Option<NonZeroU32>,
}

#[derive(Default, Deserialize)]
struct Extra {
    #[serde(default, deserialize_with = "loose::or_default")]
    metadata: loose::Properties,
    dataflow_trace: Option<Box<Value>>,
}

fn read(source: &Source) -> Result<Report> {
    let Document { version, results, errors, paths } = source.json()?;
    let mut failures: Vec<_> = errors.iter().filter_map(|error| failure(error, !results.is_empty())).collect();
    failures.extend(given_up(&errors).chain(paths.skipped.iter().filter_map(|skipped| unread(skipped, &errors))));
    let findings = results.into_iter().map(|found| {
        let finding = Finding {
            rule: found.check_id.map(Into::into),
            // With repeats, since RealVuln counts each CWE that is listed.
            cwes: found.extra.metadata.listed.into(),
            file: found.path.map(Into::into),
            line: found.start.line,
            detail: None,
        };
        let trace = found.extra.dataflow_trace.map(|trace| loose::places_in(&trace, "path", "/start/line"));
        finding.with_flow(Vec::new(), trace.unwrap_or_default())
    });
    Ok(Report {
        tool: Some("semgrep".to_owned()),
        version,
        findings: findings.collect(),
        failures,
        scanned: paths.scanned.map(|files| files.into_iter().map(Scanned::File).collect()),
        ..Report::default()
    })
}

/// Semgrep only warns of a file that it cannot parse. Trouble with one rule leaves the others.
fn failure(error: &Value, has_results: bool) -> Option<Failure> {
    let reason = ["message", "long_msg"].iter().find_map(|field| error[field].as_str()).unwrap_or("an error");
    let is_warning = matches!(error["level"].as_str(), Some("warn" | "warning" | "info"));
    match (error["path"].as_str(), is_warning) {
        (Some(file), false) => Some(Failure::on(file, reason)),
        (Some(file), true) if error["rule_id"].is_null() => scan_errors::unread(file, reason),
        (None, false) if !has_results => Some(Failure::of_scan(reason)),
        _ => None,
    }
}

fn given_up(errors: &[Value]) -> impl Iterator<Item = Failure> {
    let mut timeouts = BTreeMap::<_, usize>::new();
    for file in errors.iter().filter(|error| error["type"] == "Timeout").filter_map(|error| error["path"].as_str()) {
        *timeouts.entry(file).or_default() += 1;
    }
    let files = timeouts.into_iter().filter(|(_, rules)| *rules >= TIMEOUT_THRESHOLD);
    files.filter_map(|(file, rules)| scan_errors::unread(file, &format!("{rules} rules timed out")))
}

/// A file with any error is listed as skipped too, and then the error says more.
fn unread(skipped: &Value, errors: &[Value]) -> Option<Failure> {
    let reason = skipped["reason"].as_str().filter(|reason| UNABLE.contains(reason))?;
    let file = skipped["path"].as_str().filter(|file| errors.iter().all(|error| error["path"] != *file))?;
    scan_errors::unread(file, reason)
}
