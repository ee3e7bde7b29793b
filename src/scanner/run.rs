//! One run: scan the unfinished tasks, then score what the folder holds.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::folder::{KEY, Record, RunFolder, has_work, record_in, repeat_folder};
use super::purse::Purse;
use super::rescore::{Terms, score_folder};
use super::sources::Sources;
use super::status::Ending;
use super::work::Work;
use super::{Entrant, Scanner};
use crate::blind::{self, TaskSet};
use crate::domain::{Conditions, Isolation, Key, PlaceRule, Prices, Scorecard, Task};
use crate::live::Rules;
use crate::model::Settings;
use crate::scoring;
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
    pub jobs: Option<NonZeroUsize>,
    /// How often to run it all again.
    pub further_repeats: usize,
    pub model: Settings,
    pub retries: u32,
    pub max_tokens_total: Option<u64>,
    pub prices: Option<Prices>,
}

impl Options {
    /// The run's own folder, and one inside it for each further repeat.
    pub(super) fn folders(&self, path: &Path) -> Vec<PathBuf> {
        (1..=self.further_repeats + 1).map(|number| repeat_folder(path, number)).collect()
    }
}

pub fn run(entrant: &Entrant, task_set: &TaskSet, path: &Path, options: &Options) -> Result<Scorecard> {
    let (record, purse) = (record(entrant, task_set, path, options)?, Purse::new(options.max_tokens_total));
    let mut folders: Vec<(RunFolder, Key)> = Vec::new();
    for path in options.folders(path) {
        let (folder, key) = RunFolder::open(&path, &record, folders.first().map_or(&task_set.key, |(_, key)| key))?;
        for (scanner, task) in record.scanners.iter().flat_map(|own| key.tasks.iter().map(move |task| (own, task))) {
            let spent = folder.status(&scanner.name, &task.id)?.and_then(|status| status.spent);
            purse.count(spent.unwrap_or_default().tokens);
        }
        folders.push((folder, key));
    }
    Sources::of(&task_set.cases).save(path)?;

    let mut results = Vec::new();
    for (folder, key) in &folders {
        for scanner in &entrant.0 {
            let tasks = pending(scanner, key, &folder.path, options)?;
            let (done, all) = (key.tasks.len() - tasks.len(), count(key.tasks.len(), "task"));
            if done > 0 {
                progress::note(&format!("Resuming {}: {done} of {all} done", folder.path.display()));
            }
            if !tasks.is_empty() {
                Work { scanner, task_set, key, folder, options, purse: &purse }.scan(&tasks)?;
            }
        }
        let terms = Terms { conditions: conditions(entrant, &record, options), prices: options.prices };
        let result = score_folder(folder, &record, key, terms, options.corpus.as_deref(), Some(&task_set.cases))?;
        // The run's own result goes last, since it marks the run as finished.
        if !results.is_empty() {
            folder.finish(&result)?;
        }
        results.push(result);
    }
    let result = scoring::with_repeats(results);
    folders[0].0.finish(&result)?;
    Ok(result)
}

/// A run that the first release began in `path` goes on with its own key, and its CWEs stay uncorrected.
pub(super) fn record(entrant: &Entrant, task_set: &TaskSet, path: &Path, options: &Options) -> Result<Record> {
    let fresh = fresh_record(entrant, task_set, options)?;
    let Some(stored) = record_in(path)?.filter(|stored| task_set.selection.was_released_as(&stored.suites)) else {
        return Ok(fresh);
    };
    let mut as_released = Record { suites: stored.suites.clone(), ..fresh.clone() };
    as_released.scanners.iter_mut().for_each(|scanner| scanner.reading.as_it_comes = true);
    // With no key there, a new one would be made, whose digests are today's.
    Ok(if path.join(KEY).exists() && (as_released == stored || has_work(path)) { as_released } else { fresh })
}

fn fresh_record(entrant: &Entrant, task_set: &TaskSet, options: &Options) -> Result<Record> {
    Ok(Record {
        format: stored::FORMAT,
        name: entrant.name(),
        seed: task_set.key.seed,
        suites: task_set.key.suites.clone(),
        scanners: entrant.0.iter().map(|scanner| scanner.identity(&options.model.prompt)).collect::<Result<_>>()?,
        reports: Vec::new(),
        rules: if entrant.is_live() { options.rules.clone() } else { Rules::default() },
        shard: task_set.shard,
    })
}

/// The tasks that are still to be scanned, in an order that the key's secret draws.
pub(super) fn pending<'k>(scanner: &Scanner, key: &'k Key, path: &Path, options: &Options) -> Result<Vec<&'k Task>> {
    let mut pending = Vec::new();
    for task in &key.tasks {
        let status = super::folder::status_in(path, &scanner.name(), &task.id)?;
        let is_due = |ending| match ending {
            Ending::Finished => false,
            // The recipe may name more languages by now.
            Ending::Unsupported => scanner.recipe().is_some_and(|recipe| recipe.supports(task.language)),
            _ => options.retry_failed,
        };
        if status.is_none_or(|status| is_due(status.ending)) {
            pending.push(task);
        }
    }
    pending.sort_by_cached_key(|task| blind::turn(&key.secret, task));
    Ok(pending)
}

fn conditions(entrant: &Entrant, record: &Record, options: &Options) -> Conditions {
    let versions: Vec<_> = record.scanners.iter().filter_map(|scanner| scanner.version.as_deref()).collect();
    Conditions {
        scanner: record.name.clone(),
        scanner_version: (!versions.is_empty()).then(|| versions.join("+")),
        access: entrant.access(),
        isolation: Isolation::Builtin,
        network: Some(entrant.0.iter().any(Scanner::has_network)),
        place: options.place,
        languages: entrant.languages(),
        prompt: entrant.takes_prompt().then(|| options.model.prompt.mark()),
        options: entrant.0.iter().find_map(Scanner::model).map(|model| model.options()),
        shard: record.shard,
    }
}
