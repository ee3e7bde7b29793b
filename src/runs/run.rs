//! One run: scan the unfinished tasks, then score what the folder holds.

use std::path::Path;

use anyhow::Result;

use super::case_sources::CaseSources;
use super::edition_proofs::prove_edition;
use super::env_digest::with_env_digests;
use super::folder::{RunFolder, RunRecord, check_resumable};
use super::migration;
use super::options::RunOptions;
use super::rescore::{ResultContext, score_folder};
use super::scanning::{Scanning, pending};
use crate::domain::{Access, Conditions, Isolation, Key, Scorecard, TaskKind};
use crate::gateway::TrafficLimits;
use crate::sandbox::Bubblewrap;
use crate::scanners::{Prompt, ScannerGroup, TokenBudget};
use crate::tasks::TaskSet;
use crate::text::count;
use crate::{progress, scoring, stored};

pub fn run(group: &ScannerGroup, task_set: &TaskSet, path: &Path, options: &RunOptions) -> Result<Scorecard> {
    let (record, tokens) = (record(group, task_set, path, options)?, TokenBudget::new(options.max_tokens_total));
    // Proving takes minutes, so a wrong folder is refused first. A failed proof leaves no run to resume on its seed.
    check_resumable(path, &record)?;
    // Before any patch is paid for.
    if record.task == TaskKind::Fix {
        Bubblewrap::find()?;
    }
    let conditions = conditions(group, &record, options, prove_edition(task_set, options)?);
    let mut folders: Vec<(RunFolder, Key)> = Vec::new();
    for path in options.folders(path) {
        let (folder, key) = RunFolder::open(&path, &record, folders.first().map_or(&task_set.key, |(_, key)| key))?;
        for (scanner, task) in group.0.iter().flat_map(|scanner| key.tasks.iter().map(move |task| (scanner, task))) {
            let name = scanner.name();
            let spent = folder.status(&name, &task.id)?.and_then(|status| status.spent).unwrap_or_default();
            tokens.count(spent.tokens + scanner.spent_midway(&task.id, &folder.replies(&name), spent.replies)?);
        }
        folders.push((folder, key));
    }
    CaseSources::of(&task_set.cases).save(path)?;

    let mut results = Vec::new();
    for (folder, key) in &folders {
        for scanner in group.0.iter().map(Box::as_ref) {
            let tasks = pending(scanner, key, &folder.path, options)?;
            let (done, all) = (key.tasks.len() - tasks.len(), count(key.tasks.len(), "task"));
            if done > 0 {
                progress::note(&format!("Resuming {}: {done} of {all} done", folder.path.display()));
            }
            if !tasks.is_empty() {
                Scanning { scanner, task_set, key, folder, options, tokens: &tokens }.scan(&tasks)?;
            }
        }
        let context = ResultContext { conditions: conditions.clone(), prices: options.prices };
        let result = score_folder(folder, &record, key, context, options.corpus.as_deref(), Some(&task_set.cases))?;
        // The top-level result goes last, since it marks the run as finished.
        if !results.is_empty() {
            folder.finish(&result)?;
        }
        results.push(result);
    }
    let result = scoring::with_repeats(results);
    folders[0].0.finish(&result)?;
    Ok(result)
}

/// What marks the folder `path` as this run's.
pub(super) fn record(group: &ScannerGroup, task_set: &TaskSet, path: &Path, options: &RunOptions) -> Result<RunRecord> {
    let fresh = fresh_record(group, task_set, options)?;
    with_env_digests(migration::record_to_resume(fresh, group, &task_set.selection, path)?, group)
}

fn fresh_record(group: &ScannerGroup, task_set: &TaskSet, options: &RunOptions) -> Result<RunRecord> {
    Ok(RunRecord {
        format: stored::FORMAT,
        name: group.name(),
        task: task_set.key.task,
        seed: task_set.key.seed,
        suites: task_set.key.suites.clone(),
        scanners: group.0.iter().map(|scanner| scanner.identity()).collect::<Result<_>>()?,
        reports: Vec::new(),
        limits: if group.is_live() { options.limits.clone() } else { TrafficLimits::default() },
        shard: task_set.shard,
    })
}

fn conditions(
    group: &ScannerGroup,
    record: &RunRecord,
    options: &RunOptions,
    edition_proved: Option<bool>,
) -> Conditions {
    let versions: Vec<_> = record.scanners.iter().filter_map(|scanner| scanner.version.as_deref()).collect();
    Conditions {
        scanner: record.name.clone(),
        scanner_version: (!versions.is_empty()).then(|| versions.join("+")),
        task: record.task,
        // Only a scan has a running app, which the oracle would otherwise claim.
        access: if record.task == TaskKind::Scan { group.access() } else { Access::Source },
        isolation: Isolation::Builtin,
        network: Some(group.0.iter().any(|scanner| scanner.has_network())),
        place: options.place,
        languages: group.languages(),
        prompt: group.0.iter().find_map(|scanner| scanner.prompt()).map(Prompt::mark),
        options: group.0.iter().find_map(|scanner| scanner.model_options()),
        shard: record.shard,
        edition_proved,
        read_budget: group.0.iter().find_map(|scanner| scanner.read_budget()),
    }
}
