//! Semgrep's JSON report, which Opengrep and RealVuln's results share.

use std::num::NonZeroU32;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::format::Format;
use super::loose;
use super::source::Source;
use crate::domain::{Failure, Finding, Report};

pub const FORMAT: Format = Format {
    name: "semgrep",
    covers: "Semgrep JSON",
    fits: |shape| shape.lists("results", "check_id") || shape.lists("results", "start"),
    read,
};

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
    scanned: Option<Vec<IgnoredAny>>,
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
    // A partly parsed file or a rule that timed out is only a warning, and an error in one rule leaves the others.
    let failure = |error: &Value| {
        let file = error["path"].as_str().map(str::to_owned);
        let reason = ["message", "long_msg"].iter().find_map(|field| error[field].as_str()).unwrap_or("an error");
        (error["level"] == "error" && (file.is_some() || results.is_empty()))
            .then(|| Failure { file, reason: reason.to_owned() })
    };
    let mut failures: Vec<_> = errors.iter().filter_map(failure).collect();
    if failures.is_empty() && results.is_empty() && paths.scanned.is_some_and(|files| files.is_empty()) {
        failures.push(Failure { file: None, reason: "Semgrep found no file that its rules apply to".to_owned() });
    }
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
        ..Report::default()
    })
}
