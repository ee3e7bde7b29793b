//! Scores what a run folder holds, so that a resumed run scores exactly as an uninterrupted one.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::folder::{RunFolder, RunRecord};
use super::judging::{Patches, judge, read_patch};
use super::stored_cases::corpus_and_cases;
use crate::domain::{
    Access, Conditions, Isolation, Key, PerLines, Prices, Scorecard, SubmittedReport, Task, TaskKind, Tokens, Usage,
};
use crate::gateway::Logs;
use crate::proof::EvidenceCollector;
use crate::scanners::{ModelUsage, ScanOutcome, Status};
use crate::scoring;
use crate::tasks::Cases;

/// What a result needs that the run folder does not store.
pub struct ResultContext {
    pub conditions: Conditions,
    pub prices: Option<Prices>,
}

/// The statuses decide `isolation`. `corpus` is needed only for a replay or a judgement that the folder does not hold yet.
pub fn score_folder(
    folder: &RunFolder,
    record: &RunRecord,
    key: &Key,
    ResultContext { mut conditions, prices }: ResultContext,
    corpus: Option<&Path>,
    loaded: Option<&Cases>,
) -> Result<Scorecard> {
    let (mut reports, mut patches, mut failed) = (Vec::new(), Patches::new(), BTreeMap::<_, Vec<_>>::new());
    let (mut usages, mut of_codebases) = (Vec::new(), Vec::new());
    for scanner in &record.scanners {
        for task in &key.tasks {
            let status =
                folder.status(&scanner.name, &task.id)?.with_context(|| format!("{} has no status", task.id))?;
            if status.ending == ScanOutcome::Unsupported {
                continue;
            }
            conditions.isolation = conditions.isolation.max(status.isolation);
            usages.extend(status.spent.map(|spent| (spent, status.seconds)));
            of_codebases.extend(task.codebase.is_some().then_some((task, status.spent, status.seconds)));
            if let Some(reason) = failure(task, &status, &scanner.name) {
                let prefix = if record.scanners.len() > 1 { format!("{}: ", scanner.name) } else { String::new() };
                failed.entry(task.id.clone()).or_default().push(prefix + &reason);
                continue;
            }
            let file = folder.report(&scanner.name, &task.id);
            if key.task == TaskKind::Fix {
                patches.insert(task.id.clone(), read_patch(&file)?);
                continue;
            }
            let report = scanner.parse_options.read_corrected(&file)?;
            let name = format!("the report on {}", task.id);
            reports.push(SubmittedReport { name, owner: Some(task.id.clone()), report });
        }
    }
    if conditions.isolation == Isolation::None {
        conditions.network = Some(true);
    }
    let load = || corpus_and_cases(corpus, key, loaded);
    let failed = failed.into_iter().map(|(task, reasons)| (task, reasons.join("\n"))).collect();
    let mut result = if key.task == TaskKind::Fix {
        scoring::score_fixes(key, judge(key, &patches, Some(&folder.path), load)?, failed, conditions)
    } else {
        let logs = Logs::of_run(&folder.traffic(), key);
        let mut evidence = EvidenceCollector::open(key, &logs, &folder.replays(), true)?;
        if conditions.access != Access::Source {
            evidence.replay(key, &reports, conditions.place, load)?;
            evidence.save_replays(&folder.replays())?;
        }
        scoring::score(key, &reports, failed, &evidence.observed, conditions)?
    };
    add_usage(&mut result, &usages, prices);
    // Other kinds of task are about a few lines of their codebase.
    result.per_100k_lines = per_lines(&of_codebases, prices).filter(|_| key.task == TaskKind::Scan);
    Ok(result)
}

/// What a scanner printed or replied may hold findings, which in a real codebase are not to be published.
fn failure(task: &Task, status: &Status, scanner: &str) -> Option<String> {
    let whole = status.failure()?;
    if task.codebase.is_none() {
        return Some(whole);
    }
    let ending = serde_json::json!(status.ending);
    Some(format!("the scan ended as {ending}; status/{scanner}/{}.json in the run folder says why", task.id))
}

/// `scans` have each one's usage and seconds. A task that several scanners read counts its lines once.
fn per_lines(scans: &[(&Task, Option<ModelUsage>, f64)], prices: Option<Prices>) -> Option<PerLines> {
    let lines: BTreeMap<_, _> =
        scans.iter().filter_map(|(task, ..)| Some((&task.id, task.codebase.as_ref()?.lines))).collect();
    let tokens = scans.iter().filter_map(|(_, spent, _)| Some(spent.as_ref()?.tokens)).reduce(|sum, more| sum + more);
    PerLines::new(lines.values().sum(), scans.iter().map(|(.., seconds)| seconds).sum(), tokens, prices)
}

fn add_usage(result: &mut Scorecard, usages: &[(ModelUsage, f64)], prices: Option<Prices>) {
    let all = || usages.iter().map(|(spent, _)| spent);
    let (replies, tokens) =
        (all().map(|spent| spent.replies).sum(), all().fold(Tokens::default(), |sum, spent| sum + spent.tokens));
    let seconds = (usages.iter().map(|(_, seconds)| seconds).sum::<f64>() * 1000.0).round() / 1000.0;
    result.usage = (!usages.is_empty()).then(|| Usage::new(replies, tokens, seconds, prices, result.counts.tp));
    if all().any(|spent| spent.replies > 0 && !spent.by_schema) {
        result.warnings.push(
            "the server did not accept a JSON schema, so only the prompt asked for the reply's format".to_owned(),
        );
    }
    if all().any(|spent| spent.is_estimate) {
        result.warnings.push("the server counted no tokens, so they are estimated".to_owned());
    }
}
