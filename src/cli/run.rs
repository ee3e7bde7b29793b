//! `proofmark run`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::up::RuleFlags;
use super::{Output, Selection, Shared, with_jobs};
use crate::blind::{self, Deal};
use crate::corpus::Side;
use crate::error::advise;
use crate::live::Rules;
use crate::scanner::{self, Entrant, Options};
use crate::score::PlaceRule;
use crate::{progress, report};

/// Where runs go without `--run-dir`.
const RUNS: &str = "proofmark-runs";

/// Export the tasks, scan them in a sandbox, and score the findings
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark run bandit\n  proofmark run my-scanner.toml silent --seed 7 --run-dir runs/today"
)]
pub struct Run {
    /// A shipped recipe, a recipe file, or a baseline (oracle, silent, everything). `A+B` joins findings in one result
    #[arg(required = true, value_name = "SCANNER")]
    scanners: Vec<String>,
    #[command(flatten)]
    selection: Selection,
    /// Decides the ids and halves [default: that of the run being resumed, or a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The run folder. The same folder resumes; several scanners get one each inside it [default: proofmark-runs/NAME-SEED]
    #[arg(long, value_name = "DIR")]
    run_dir: Option<PathBuf>,
    /// Only this many pairs, drawn by the seed
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// A file or folder that a recipe asks for, such as Semgrep's rules
    #[arg(long, value_name = "NAME=PATH", value_parser = named_path)]
    with: Vec<(String, PathBuf)>,
    /// The time limit for each task [default: the recipe's]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<NonZeroU64>,
    /// Scan again the tasks that failed in the run being resumed
    #[arg(long)]
    retry_failed: bool,
    /// How many tasks to scan at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    rules: RuleFlags,
    /// How near a finding must be
    #[arg(long, value_enum, default_value_t)]
    place: PlaceRule,
    /// Add a row for each case, with the reason for each verdict
    #[arg(long, short)]
    verbose: bool,
}

impl Run {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let entrants = self.entrants()?;
        let names: Vec<_> = entrants.iter().map(Entrant::name).collect();
        scanner::distinct(names.iter().map(String::as_str))?;
        let (corpus, cases) = shared.select(&self.selection)?;
        let deal = |seed| {
            let cases = blind::sample(seed, &cases, self.limit.map_or(usize::MAX, usize::from));
            blind::deal(&corpus, &cases, seed, &Side::BOTH)
        };
        let deal = match (self.seed, &self.run_dir) {
            (Some(seed), _) => deal(seed)?,
            (None, Some(_)) => deal(self.stored_seed(&names)?.map_or_else(blind::fresh_seed, Ok)?)?,
            (None, None) => broken_off(&names, deal).map_or_else(|| deal(blind::fresh_seed()?), Ok)?,
        };

        let timeout = self.timeout.map(u64::from);
        let options = Options {
            timeout,
            retry_failed: self.retry_failed,
            place: self.place,
            corpus: corpus.folder.clone(),
            rules: self.rules.rules(),
        };
        let mut results = Vec::new();
        for (entrant, name) in entrants.iter().zip(&names) {
            let folder = self.folder(name, deal.key.seed);
            let result = with_jobs(self.jobs, || scanner::run(entrant, &deal, &folder, &options))?;
            result.warnings.iter().for_each(|warning| progress::warn(warning));
            progress::note(&format!("The run is in {}", folder.display()));
            results.push(result);
        }
        let text = results.iter().map(|result| report::scorecard(result, self.verbose)).collect::<Vec<_>>().join("\n");
        match &results[..] {
            [only] => Output::new(only, text),
            several => Output::new(&several, text),
        }
    }

    fn entrants(&self) -> Result<Vec<Entrant>> {
        let mut entrants = self.scanners.iter().map(|name| Entrant::named(name)).collect::<Result<Vec<_>>>()?;
        if self.rules.rules() != Rules::default() && !entrants.iter().any(Entrant::is_live) {
            let cause = "--budget and --load act on live scanners, and this run has none";
            return Err(advise(cause, "leave them out, or run a recipe with `live` or `both` access"));
        }
        let given = self.with.iter().cloned().collect();
        let taken = entrants.iter_mut().map(|entrant| entrant.supply(&given)).collect::<Result<Vec<_>>>()?.concat();
        match given.keys().find(|name| !taken.contains(name)) {
            Some(name) => Err(advise(format!("no recipe of this run asks for `{name}`"), "leave that --with out")),
            None => Ok(entrants),
        }
    }

    fn folder(&self, name: &str, seed: u64) -> PathBuf {
        match &self.run_dir {
            Some(folder) if self.scanners.len() == 1 => folder.clone(),
            Some(folder) => folder.join(name),
            None => Path::new(RUNS).join(format!("{name}-{seed}")),
        }
    }

    fn stored_seed(&self, names: &[String]) -> Result<Option<u64>> {
        let records = names.iter().filter_map(|name| scanner::record_in(&self.folder(name, 0)).transpose());
        Ok(records.collect::<Result<Vec<_>>>()?.first().map(|record| record.seed))
    }
}

fn named_path(argument: &str) -> Result<(String, PathBuf), &'static str> {
    argument.split_once('=').map(|(name, path)| (name.to_owned(), path.into())).ok_or("write it as NAME=PATH")
}

/// The deal of an unfinished run that the same command started in the default place.
fn broken_off(names: &[String], deal: impl Fn(u64) -> Result<Deal>) -> Option<Deal> {
    let mut folders: Vec<_> = std::fs::read_dir(RUNS).ok()?.flatten().map(|entry| entry.path()).collect();
    folders.sort();
    folders.iter().filter(|folder| !scanner::is_finished(folder)).find_map(|folder| {
        let record = scanner::record_in(folder).ok()??;
        let is_ours = names.contains(&record.name) && folder.ends_with(format!("{}-{}", record.name, record.seed));
        is_ours.then(|| deal(record.seed).ok())?.filter(|deal| deal.key.suites == record.suites)
    })
}
