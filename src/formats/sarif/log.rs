//! The outline of a SARIF log: its runs, and whether they finished.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::invocations::Invocation;
use super::places::{Address, Artifact, Paths};
use super::results::Results;
use super::rules::{Component, Rules, Tool};
use super::{places, results, results_stream};
use crate::domain::{Failure, Finding, OtherPlace, Report, Scanned, cwe_set};
use crate::formats::bandit::Metrics;
use crate::formats::format::Format;
use crate::formats::loose;
use crate::formats::source::Source;
use crate::languages;
use anyhow::{Result, ensure};
use serde::Deserialize;

pub const FORMAT: Format = Format { name: "sarif", covers: "SARIF 2.1", fits: |shape| shape.has("runs"), read };

#[derive(Deserialize)]
struct Log {
    #[serde(default, deserialize_with = "loose::text")]
    version: Option<String>,
    #[serde(deserialize_with = "Option::deserialize")]
    runs: Option<Vec<Run>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a run, which is an object")]
struct Run {
    tool: Tool,
    results: Option<Results>,
    #[serde(deserialize_with = "loose::or_default")]
    invocations: Vec<Invocation>,
    #[serde(deserialize_with = "loose::or_default")]
    artifacts: Vec<Artifact>,
    #[serde(deserialize_with = "loose::or_default")]
    original_uri_base_ids: HashMap<Box<str>, Address>,
    #[serde(deserialize_with = "loose::or_default")]
    taxonomies: Vec<Component>,
    properties: serde_json::Value,
}

fn read(source: &Source) -> Result<Report> {
    // Only the unbatched parser knows the line and column of an error.
    let log = in_batches(source).or_else(|_| source.json())?;
    let version = log.version.unwrap_or_else(|| "2.1.0".to_owned());
    ensure!(version.starts_with("2.1"), "in `version`: this is SARIF {version}, and proofmark reads 2.1");
    let mut runs = log.runs.unwrap_or_default();
    let mut report = Report::default();
    if runs.is_empty() {
        report.failures.push(Failure::of_scan("`runs` has no run"));
        return Ok(report);
    }
    let mut lists = Vec::new();
    for run in &mut runs {
        let first = report.findings.len();
        add_run(run, &mut report);
        lists.push(scanned(run, &report.findings[first..]));
    }
    report.scanned = lists.into_iter().collect::<Option<Vec<_>>>().map(|lists| lists.concat());
    Ok(report)
}

fn in_batches(source: &Source) -> Result<Log> {
    let (mut log, extracted): (Log, _) = results_stream::split(source.text()?)?;
    for (run, results) in log.runs.iter_mut().flatten().zip(extracted) {
        if !results.occurrences.is_empty() || results.left_out > 0 {
            run.results = Some(results);
        }
    }
    Ok(log)
}

fn add_run(run: &mut Run, report: &mut Report) {
    let driver = &run.tool.driver;
    if report.tool.is_none() {
        report.tool = driver.name.clone();
        report.version = driver.version.clone().or_else(|| driver.semantic_version.clone());
    } else {
        report.other_tools.extend(driver.name.clone());
    }
    let paths = Paths { artifacts: &run.artifacts, bases: &run.original_uri_base_ids };
    let has_results =
        run.results.as_ref().is_some_and(|results| !results.occurrences.is_empty() || results.left_out > 0);
    report.failures.extend(run.invocations.iter().flat_map(|invocation| invocation.failures(&paths, has_results)));
    let Some(results) = run.results.take() else {
        report.failures.push(Failure::of_scan("a run has no `results`"));
        return;
    };

    let rules = Rules::new(&run.tool, &run.taxonomies);
    let kinds = results.kinds.iter().map(|kind| rules.describe(kind));
    let kinds: Vec<_> = kinds.map(|(id, cwes)| (id.map(Arc::<str>::from), cwe_set(cwes))).collect();
    let places: Vec<_> =
        results.addresses.into_iter().map(|address| paths.resolve(&address).map(Arc::<str>::from)).collect();
    let tags = results
        .kinds
        .iter()
        .zip(&kinds)
        .filter_map(|(kind, (id, _))| Some((id.as_deref()?.to_owned(), rules.tags(kind))));
    report.rule_tags.extend(tags);
    report.left_out += results.left_out;
    report.findings.extend(results.occurrences.into_iter().map(|occurrence| {
        let (rule, cwes) = kinds[occurrence.kind].clone();
        let mut finding = Finding {
            rule,
            cwes,
            file: places[occurrence.address].clone(),
            line: occurrence.line,
            detail: occurrence.detail,
        };
        if let Some(url) = finding.file.take_if(|place| places::is_web(place)) {
            finding.detail.get_or_insert_default().url = Some(url.to_string());
            finding.line = None;
        }
        let resolved = |lines: Vec<results::Line>| {
            let place = |(address, line): results::Line| Some(OtherPlace { file: places[address].clone()?, line });
            lines.into_iter().filter_map(place).collect()
        };
        let Some([flow, related]) = occurrence.other_places.map(|lines| lines.map(resolved)) else { return finding };
        finding.with_flow(flow, related)
    }));
}

/// The files that a run analysed, if it lists them all. `findings` are its own.
fn scanned(run: &Run, findings: &[Finding]) -> Option<Vec<Scanned>> {
    let paths = Paths { artifacts: &run.artifacts, bases: &run.original_uri_base_ids };
    let metrics = &run.properties["metrics"];
    if metrics["_totals"].is_object() {
        return Metrics::deserialize(metrics).ok()?.files();
    }
    let mut files: Vec<_> = run.invocations.iter().flat_map(|invocation| invocation.extracted_files(&paths)).collect();
    if files.is_empty() {
        // Most tools list only the artifacts that their results are in, and some name the folder that they were given.
        files = paths.analysis_targets();
        let with_findings: HashSet<_> = findings.iter().filter_map(|finding| finding.file.as_deref()).collect();
        let is_clean_code = |file: &String| languages::of_file(file).is_some() && !with_findings.contains(&**file);
        if !files.iter().any(is_clean_code) {
            return None;
        }
    }
    Some(files.into_iter().map(Scanned::File).collect())
}
