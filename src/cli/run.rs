//! `proofmark run`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::model_flags::ModelFlags;
use super::up::RuleFlags;
use super::{CHECK_FAILED, EditionFlag, Output, Selection, Shared};
use crate::blind::{self, TaskSet};
use crate::corpus::Corpus;
use crate::domain::{CaseName, Language, PlaceRule, Shard, Side};
use crate::error::advise;
use crate::live::Rules;
use crate::model::{Prompt, Settings};
use crate::scanner::{self, Entrant, Options};
use crate::{progress, report};

/// Where runs go without `--run-dir`.
const RUNS: &str = "proofmark-runs";

/// Export the tasks, scan them in a sandbox, and score the findings
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark run bandit\n  proofmark run my-scanner.toml silent --seed 7 --run-dir runs/today\n  proofmark run openai:MODEL --limit 10 --dry-run"
)]
pub struct Run {
    /// A shipped recipe, a recipe file, anthropic:MODEL, openai:MODEL, or a baseline (oracle, silent, everything). `A+B` joins findings in one result
    #[arg(required_unless_present = "print_prompt", value_name = "SCANNER")]
    scanners: Vec<String>,
    #[command(flatten)]
    selection: Selection,
    /// Decides any --limit, --shard and edition. Ids and halves are secret, and new for each run [default: that of the run being resumed, or a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    edition: EditionFlag,
    /// The run folder. The same folder resumes; several scanners get one each inside it [default: proofmark-runs/NAME-SEED, or NAME-edition-SEED]
    #[arg(long, value_name = "DIR")]
    run_dir: Option<PathBuf>,
    /// Only this many pairs, drawn by the seed
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Run it all this many times, and give the mean, the spread and how often a verdict flips
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroUsize,
    /// Only the Ith of N parts of the run, for `merge` to join. All parts need the same --seed
    #[arg(long, value_name = "I/N", requires = "seed")]
    shard: Option<Shard>,
    /// Count the scans and requests that are left, and estimate their tokens. Nothing is sent or written
    #[arg(long)]
    dry_run: bool,
    /// A file or folder that a recipe asks for, such as Semgrep's rules
    #[arg(long, value_name = "NAME=PATH", value_parser = named_path)]
    with: Vec<(String, PathBuf)>,
    /// The languages that a recipe supports, such as those of the rules that you give it [default: the recipe's]
    #[arg(long, value_enum, value_delimiter = ',')]
    languages: Vec<Language>,
    /// The time limit for each task [default: the recipe's; for a model, 600]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<NonZeroU64>,
    /// Scan again the tasks that failed in the run being resumed
    #[arg(long)]
    retry_failed: bool,
    /// How many tasks to scan at once [default: one for each core; for a model, 4]
    #[arg(long, short, visible_alias = "concurrency", value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    rules: RuleFlags,
    /// How near a finding must be
    #[arg(long, value_enum, default_value_t)]
    place: PlaceRule,
    /// Add a row for each case, with the reason for each verdict
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    model: ModelFlags,
}

impl Run {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let mut settings = self.model.settings()?;
        if self.model.print_prompt {
            let (mark, text) = (settings.prompt.mark(), settings.prompt.0);
            return Output::new(&json!({ "version": mark.version, "digest": mark.digest, "text": text }), text);
        }
        let mut entrants = self.entrants(&settings)?;
        let (corpus, cases) = shared.select(&self.selection)?;
        let task_set = self.task_set(&entrants, &corpus, &cases)?;
        if let Some(prompt) = self.stored_prompt(&entrants, task_set.key.seed) {
            settings.prompt = prompt;
            entrants = self.entrants(&settings)?;
        }
        let options = Options {
            timeout: self.timeout.map(u64::from),
            retry_failed: self.retry_failed,
            place: self.place,
            corpus: corpus.folder.clone(),
            rules: self.rules.rules(),
            jobs: self.jobs,
            further_repeats: self.repeat.get() - 1,
            model: settings,
            retries: self.model.retries,
            max_tokens_total: self.model.max_tokens_total.map(u64::from),
            prices: self.model.prices(),
        };
        let runs = entrants.iter().map(|entrant| (entrant, self.folder(entrant, task_set.key.seed)));
        if self.dry_run {
            let estimates = runs.map(|(entrant, folder)| scanner::estimate(entrant, &task_set, &folder, &options));
            return Output::one_or_several(&estimates.collect::<Result<Vec<_>>>()?, report::estimate);
        }
        let mut results = Vec::new();
        for (entrant, folder) in runs {
            let result = scanner::run(entrant, &task_set, &folder, &options)?;
            result.warnings.iter().for_each(|warning| progress::warn(warning));
            progress::note(&format!("The run is in {}", folder.display()));
            results.push(result);
        }
        let output = Output::one_or_several(&results, |result| report::scorecard(result, self.verbose))?;
        Ok(output.exit_unless(results.iter().all(|result| result.complete), CHECK_FAILED))
    }

    fn entrants(&self, settings: &Settings) -> Result<Vec<Entrant>> {
        let mut entrants =
            self.scanners.iter().map(|name| Entrant::named(name, settings)).collect::<Result<Vec<_>>>()?;
        scanner::distinct(entrants.iter().map(Entrant::folder_name))?;
        if self.rules.rules() != Rules::default() && !entrants.iter().any(Entrant::is_live) {
            let cause = "--budget and --load act on live scanners, and this run has none";
            return Err(advise(cause, "leave them out, or run a recipe with `live` or `both` access"));
        }
        if let Some(flag) =
            self.model.idle(entrants.iter().any(Entrant::has_model), entrants.iter().any(Entrant::takes_prompt))
        {
            return Err(advise(format!("{flag} acts on language models, and this run has none"), "leave it out"));
        }
        if !self.languages.is_empty() {
            let mut recipes = entrants.iter_mut().flat_map(Entrant::recipes).peekable();
            if recipes.peek().is_none() {
                return Err(advise("--languages acts on recipes, and this run has none", "leave it out"));
            }
            recipes.for_each(|recipe| recipe.languages = Some(self.languages.iter().copied().collect()));
        }
        let given = self.with.iter().cloned().collect();
        let taken = entrants.iter_mut().map(|entrant| entrant.supply(&given)).collect::<Result<Vec<_>>>()?.concat();
        match given.keys().find(|name| !taken.contains(name)) {
            Some(name) => Err(advise(format!("no recipe of this run asks for `{name}`"), "leave that --with out")),
            None => Ok(entrants),
        }
    }

    fn task_set(&self, entrants: &[Entrant], corpus: &Corpus, cases: &[CaseName]) -> Result<TaskSet> {
        let task_set = |seed| {
            let cases = blind::sample(seed, cases, self.limit.map_or(usize::MAX, usize::from));
            TaskSet::draw(corpus, &cases, seed, self.edition.of(seed), &Side::BOTH)
        };
        let mut task_set = match (self.seed, &self.run_dir) {
            (Some(seed), _) => task_set(seed)?,
            (None, Some(_)) => task_set(self.stored_seed(entrants)?.map_or_else(blind::fresh_seed, Ok)?)?,
            (None, None) => self.taken_up(entrants, task_set).map_or_else(|| task_set(blind::fresh_seed()?), Ok)?,
        };
        self.shard.map(|shard| task_set.keep(shard)).transpose()?;
        Ok(task_set)
    }

    fn folder(&self, entrant: &Entrant, seed: u64) -> PathBuf {
        let name = entrant.folder_name();
        let shard = self.shard.map(|shard| format!("-shard-{}-of-{}", shard.number, shard.of)).unwrap_or_default();
        let edition = if self.edition.edition { "edition-" } else { "" };
        match &self.run_dir {
            Some(folder) if self.scanners.len() == 1 => folder.clone(),
            Some(folder) => folder.join(name),
            None => Path::new(RUNS).join(format!("{name}-{edition}{seed}{shard}")),
        }
    }

    /// The task_set of the latest run that the same command started in the default place, and that has work left.
    fn taken_up(&self, entrants: &[Entrant], task_set: impl Fn(u64) -> Result<TaskSet>) -> Option<TaskSet> {
        let mut folders: Vec<_> = std::fs::read_dir(RUNS).ok()?.flatten().map(|entry| entry.path()).collect();
        folders.sort_by_cached_key(|folder| std::cmp::Reverse(folder.metadata().and_then(|own| own.modified()).ok()));
        folders.iter().filter(|folder| self.retry_failed || !scanner::is_finished(folder)).find_map(|folder| {
            let record = scanner::record_in(folder).ok()??;
            let is_ours =
                entrants.iter().any(|own| own.name() == record.name && self.folder(own, record.seed) == *folder);
            let has_cases =
                |drawn: &TaskSet| drawn.key.suites == record.suites || drawn.selection.was_released_as(&record.suites);
            is_ours.then(|| task_set(record.seed).ok())?.filter(has_cases)
        })
    }

    /// The shipped prompt that the run being resumed began with, unless the user gives one.
    fn stored_prompt(&self, entrants: &[Entrant], seed: u64) -> Option<Prompt> {
        let records = entrants.iter().filter_map(|entrant| scanner::record_in(&self.folder(entrant, seed)).ok()?);
        let digest = records.flat_map(|record| record.scanners).find_map(|scanner| scanner.prompt)?;
        Prompt::shipped_with(&digest).filter(|_| self.model.prompt.is_none())
    }

    fn stored_seed(&self, entrants: &[Entrant]) -> Result<Option<u64>> {
        let records = entrants.iter().filter_map(|entrant| scanner::record_in(&self.folder(entrant, 0)).transpose());
        Ok(records.collect::<Result<Vec<_>>>()?.first().map(|record| record.seed))
    }
}

fn named_path(argument: &str) -> Result<(String, PathBuf), &'static str> {
    argument.split_once('=').map(|(name, path)| (name.to_owned(), path.into())).ok_or("write it as NAME=PATH")
}
