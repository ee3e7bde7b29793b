//! The outline of a SARIF log: its runs, and whether they finished.

use std::collections::HashMap;
use std::sync::Arc;

use super::places::{Address, Artifact, Location, Paths};
use super::results::Results;
use super::rules::{Component, Rules, Tool};
use super::{places, results, results_stream};
use crate::domain::{Failure, Finding, OtherPlace, Report, cwe_set};
use crate::formats::format::Format;
use crate::formats::loose;
use crate::formats::source::Source;
use anyhow::{Result, ensure};
use serde::Deserialize;

pub const FORMAT: Format = Format { name: "sarif", covers: "SARIF 2.1", fits: |shape| shape.has("runs"), read };

#[derive(Deserialize)]
struct Log {
    #[serde(default, deserialize_with = "loose::text")]
    version: Option<String>,
    /// Null, unlike an empty list, says that the tool failed.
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
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Invocation {
    execution_successful: Option<bool>,
    #[serde(deserialize_with = "loose::or_default")]
    tool_execution_notifications: Vec<Notification>,
    #[serde(deserialize_with = "loose::or_default")]
    tool_configuration_notifications: Vec<Notification>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Notification {
    level: Option<String>,
    message: Message,
    #[serde(deserialize_with = "loose::or_default")]
    locations: Vec<Location>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    text: String,
}

fn read(source: &Source) -> Result<Report> {
    // Only the unbatched parser knows the line and column of an error.
    let log = in_batches(source).or_else(|_| source.json())?;
    let version = log.version.unwrap_or_else(|| "2.1.0".to_owned());
    ensure!(version.starts_with("2.1"), "in `version`: this is SARIF {version}, and proofmark reads 2.1");
    let mut report = Report::default();
    match log.runs {
        Some(runs) => runs.into_iter().for_each(|run| add_run(run, &mut report)),
        None => report.failures.push(Failure { file: None, reason: "`runs` is null".to_owned() }),
    }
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

fn add_run(run: Run, report: &mut Report) {
    let driver = &run.tool.driver;
    if report.tool.is_none() {
        report.tool = driver.name.clone();
        report.version = driver.version.clone().or_else(|| driver.semantic_version.clone());
    } else {
        report.other_tools.extend(driver.name.clone());
    }
    let paths = Paths { artifacts: &run.artifacts, bases: &run.original_uri_base_ids };
    report.failures.extend(run.invocations.iter().flat_map(|invocation| failures(invocation, &paths)));
    let Some(results) = run.results else {
        report.failures.push(Failure { file: None, reason: "a run has no `results`".to_owned() });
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

fn failures(invocation: &Invocation, paths: &Paths) -> Vec<Failure> {
    let notes = invocation.tool_execution_notifications.iter().chain(&invocation.tool_configuration_notifications);
    let errors: Vec<_> = notes.filter(|note| note.level.as_deref() == Some("error")).collect();
    if invocation.execution_successful == Some(false) {
        let reason = errors.first().map_or("`executionSuccessful` is false", |error| &error.message.text);
        return vec![Failure { file: None, reason: reason.to_owned() }];
    }
    let on_files = errors.iter().flat_map(|error| error.locations.iter().map(move |location| (error, location)));
    let failure = |(error, location): (&&Notification, &Location)| {
        let file = paths.resolve(&location.physical_location.artifact_location)?;
        Some(Failure { file: Some(file), reason: error.message.text.clone() })
    };
    on_files.filter_map(failure).collect()
}
