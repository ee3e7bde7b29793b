//! One run: scan the unfinished tasks, then score what the folder holds.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::folder::{Record, RunFolder};
use super::launch::Launcher;
use super::scan::scan;
use super::status::{Ending, Status};
use super::{Entrant, Scanner};
use crate::blind::{BlindTask, Deal, Key};
use crate::lab::Bubblewrap;
use crate::score::{self, Conditions, Isolation, PlaceRule, Scorecard, Submitted};
use crate::text::count;
use crate::{progress, stored};

#[derive(Default)]
pub struct Options {
    /// Replaces each recipe's time limit.
    pub timeout: Option<u64>,
    pub retry_failed: bool,
    pub place: PlaceRule,
    /// A private corpus, to keep from the scanner.
    pub corpus: Option<PathBuf>,
}

pub fn run(entrant: &Entrant, deal: &Deal, path: &Path, options: &Options) -> Result<Scorecard> {
    let record = Record {
        format: stored::FORMAT,
        name: entrant.name(),
        seed: deal.key.seed,
        suites: deal.key.suites.clone(),
        scanners: entrant.0.iter().map(Scanner::identity).collect::<Result<_>>()?,
        reports: Vec::new(),
    };
    let (folder, key) = RunFolder::open(path, &record, &deal.key)?;
    for scanner in &entrant.0 {
        let mut pending = Vec::new();
        for task in &deal.tasks {
            let status = folder.status(scanner.name(), &task.id)?;
            if status.is_none_or(|status| options.retry_failed && status.ending != Ending::Finished) {
                pending.push(task);
            }
        }
        if pending.len() < deal.tasks.len() {
            progress::note(&format!(
                "Resuming {}: {} of {} done",
                path.display(),
                deal.tasks.len() - pending.len(),
                count(deal.tasks.len(), "task")
            ));
        }
        if !pending.is_empty() {
            scan_all(scanner, &pending, &key, &folder, options)?;
        }
    }
    let result = score_folder(entrant, &record, &key, &folder, options.place)?;
    folder.finish(&result)?;
    Ok(result)
}

fn scan_all(scanner: &Scanner, tasks: &[&BlindTask], key: &Key, folder: &RunFolder, options: &Options) -> Result<()> {
    type Scan<'a> = Box<dyn Fn(&BlindTask) -> Result<(Status, Option<std::fs::File>)> + Sync + 'a>;
    let scan_one: Scan = match scanner {
        Scanner::Baseline(baseline) => Box::new(|task| {
            let mut report = tempfile::tempfile()?;
            report.write_all(stored::to_json(&baseline.report(task, key)?)?.as_bytes())?;
            Ok((Status::builtin(), Some(report)))
        }),
        Scanner::Recipe(recipe) => {
            let bubblewrap = Bubblewrap::find().inspect_err(|error| {
                progress::warn(&format!(
                    "{error:#}. {} runs without one, and the result records `isolation: none`",
                    recipe.name
                ));
            });
            let secrets =
                [Some(folder.path.clone()), options.corpus.clone(), dirs::home_dir(), std::env::current_exe().ok()];
            let secrets: Vec<_> = secrets.into_iter().filter_map(|secret| secret?.canonicalize().ok()).collect();
            let launcher = Launcher::prepare(recipe, bubblewrap.ok().as_ref(), &secrets)?;
            Box::new(move |task| scan(&launcher, task, options.timeout.unwrap_or(recipe.timeout)))
        }
    };
    let bar = progress::bar(&format!("Scanning {} with {}", count(tasks.len(), "task"), scanner.name()), tasks.len());
    let scanned = tasks.iter().par_bridge().try_for_each(|task| {
        let (status, report) = scan_one(task).with_context(|| format!("cannot scan the task {}", task.id))?;
        bar.inc(1);
        folder.save(scanner.name(), &task.id, &status, report)
    });
    bar.finish_and_clear();
    scanned
}

/// Reads only the folder, so a resumed run scores exactly as an unbroken one.
fn score_folder(
    entrant: &Entrant,
    record: &Record,
    key: &Key,
    folder: &RunFolder,
    place: PlaceRule,
) -> Result<Scorecard> {
    let (mut reports, mut failed, mut isolation) = (Vec::new(), BTreeMap::new(), Isolation::Builtin);
    for scanner in &record.scanners {
        for task in &key.tasks {
            let status =
                folder.status(&scanner.name, &task.id)?.with_context(|| format!("{} has no status", task.id))?;
            isolation = isolation.max(status.isolation);
            if let Some(reason) = status.failure() {
                failed.insert(task.id.clone(), reason);
                continue;
            }
            let report = scanner.reading.read(&folder.report(&scanner.name, &task.id))?;
            reports.push(Submitted {
                name: format!("the report on {}", task.id),
                owner: Some(task.id.clone()),
                report,
            });
        }
    }
    let versions: Vec<_> = record.scanners.iter().filter_map(|scanner| scanner.version.as_deref()).collect();
    let conditions = Conditions {
        scanner: record.name.clone(),
        scanner_version: (!versions.is_empty()).then(|| versions.join("+")),
        access: entrant.access(),
        isolation,
        network: Some(isolation == Isolation::None || entrant.0.iter().any(Scanner::has_network)),
        place,
    };
    score::score(key, &reports, failed, conditions)
}
