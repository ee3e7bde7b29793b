//! One run: scan the unfinished tasks, then score what the folder holds.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::app::App;
use super::folder::{Record, RunFolder};
use super::launch::Launcher;
use super::rescore::score_folder;
use super::scan::scan;
use super::status::{Ending, Status};
use super::{Entrant, Scanner};
use crate::blind::{BlindTask, Deal, Key};
use crate::corpus::Corpus;
use crate::lab::{Bubblewrap, Lab};
use crate::live::{Gateway, Rules};
use crate::score::{Access, Conditions, Isolation, PlaceRule, Scorecard};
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
    pub rules: Rules,
}

pub fn run(entrant: &Entrant, deal: &Deal, path: &Path, options: &Options) -> Result<Scorecard> {
    let record = Record {
        format: stored::FORMAT,
        name: entrant.name(),
        seed: deal.key.seed,
        suites: deal.key.suites.clone(),
        scanners: entrant.0.iter().map(Scanner::identity).collect::<Result<_>>()?,
        reports: Vec::new(),
        rules: if entrant.is_live() { options.rules.clone() } else { Rules::default() },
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
            scan_all(scanner, &pending, deal, &key, &folder, options)?;
        }
    }
    let versions: Vec<_> = record.scanners.iter().filter_map(|scanner| scanner.version.as_deref()).collect();
    let conditions = Conditions {
        scanner: record.name.clone(),
        scanner_version: (!versions.is_empty()).then(|| versions.join("+")),
        access: entrant.access(),
        isolation: Isolation::Builtin,
        network: Some(entrant.0.iter().any(Scanner::has_network)),
        place: options.place,
    };
    let result = score_folder(&folder, &record, &key, conditions, options.corpus.as_deref())?;
    folder.finish(&result)?;
    Ok(result)
}

fn scan_all(
    scanner: &Scanner,
    tasks: &[&BlindTask],
    deal: &Deal,
    key: &Key,
    folder: &RunFolder,
    options: &Options,
) -> Result<()> {
    type Scan<'a> = Box<dyn Fn(&BlindTask) -> Result<(Status, Option<std::fs::File>)> + Sync + 'a>;
    let scan_one: Scan = match scanner {
        Scanner::Baseline(baseline) => Box::new(|task| {
            let mut report = tempfile::tempfile()?;
            report.write_all(stored::to_json(&baseline.report(task, key)?)?.as_bytes())?;
            Ok((Status::builtin(), Some(report)))
        }),
        Scanner::Recipe(recipe) => {
            let gateway = (recipe.access != Access::Source).then(|| {
                let lab = Lab::open(&Corpus::open(options.corpus.as_deref())?)?;
                Gateway::new(&lab, key, deal.cases.clone(), options.rules.clone(), Vec::new())
            });
            let gateway = gateway.transpose()?;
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
            Box::new(move |task| {
                let app = gateway.as_ref().zip(key.tasks.iter().find(|own| own.id == task.id));
                let app = app.map(|(gateway, task)| App { gateway, task, logs: folder.traffic().join(&recipe.name) });
                scan(&launcher, task, options.timeout.unwrap_or(recipe.timeout), app)
            })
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
