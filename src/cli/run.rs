//! `proofmark run`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::flags::{EditionFlag, LimitFlags, Selection, Shared, TaskFlag};
use super::model_flags::ModelFlags;
use super::output::{CHECK_FAILED, Output};
use crate::domain::{Language, PlaceRule, Shard};
use crate::error::advise;
use crate::gateway::TrafficLimits;
use crate::runs::{RunOptions, RunRequest};
use crate::scanners::{ModelSettings, ScannerGroup, ScannerOptions};
use crate::{progress, render, runs, scanners};

/// Export the tasks, scan them in a sandbox, and score the findings
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark run bandit\n  proofmark run my-scanner.toml silent --seed 7 --run-dir runs/today\n  proofmark run openai:MODEL --limit 10 --dry-run"
)]
pub struct Run {
    /// A shipped recipe (a scanner's configuration, such as bandit), a recipe file, anthropic:MODEL, openai:MODEL, or a
    /// baseline (oracle, silent, everything). `A+B` joins findings in one result
    #[arg(required_unless_present = "print_prompt", value_name = "SCANNER")]
    scanners: Vec<String>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    kind: TaskFlag,
    /// The seed for --limit, --shard and --edition. Task ids do not depend on it: they are random for each run
    /// [default: that of the run being resumed, or random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    edition: EditionFlag,
    /// The run folder. The same folder resumes; several scanners get one each inside it [default:
    /// proofmark-runs/NAME-SEED, with any --task, --access and `edition` before the seed]
    #[arg(long, value_name = "DIR")]
    run_dir: Option<PathBuf>,
    /// Only this many pairs (a vulnerable app and its patched twin), chosen by the seed
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Run it all this many times, and give the mean, the spread and how often a verdict flips
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroUsize,
    /// Only the Ith of N parts of the run, for `merge` to join. All parts need the same --seed
    #[arg(long, value_name = "I/N", requires = "seed")]
    shard: Option<Shard>,
    /// Count the scans and requests that are left, and estimate their tokens; for a model with tools, give the most
    /// that they can be. Nothing is sent or written
    #[arg(long)]
    dry_run: bool,
    /// A file or folder that a recipe asks for, such as Semgrep's rules
    #[arg(long, value_name = "NAME=PATH", value_parser = named_path)]
    with: Vec<(String, PathBuf)>,
    /// The languages that a recipe supports, such as those of the rules that you give it [default: the recipe's]
    #[arg(long, value_enum, value_delimiter = ',')]
    languages: Vec<Language>,
    /// The time limit for each task, or for each request to a model [default: the recipe's; for a model, 600]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<NonZeroU64>,
    /// Scan again the tasks that failed in the run being resumed
    #[arg(long)]
    retry_failed: bool,
    /// How many tasks to scan at once [default: one for each core; for a model, 4]
    #[arg(long, short, visible_alias = "concurrency", value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    limits: LimitFlags,
    /// How precisely a finding must locate the vulnerability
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
        let mut settings = self.model.settings(self.kind.task)?;
        if self.model.print_prompt {
            let (mark, text) = (settings.prompt.mark(), settings.prompt.0);
            return Output::new(&json!({ "version": mark.version, "digest": mark.digest, "text": text }), text);
        }
        let groups = self.groups(&settings)?;
        let (corpus, cases) = shared.select_for(self.kind.task, &self.selection, self.edition.edition)?;
        let task_set = self.request(&groups).task_set(&corpus, &cases, &mut settings)?;
        // The tasks may have changed the settings, which only a scanner with a prompt has.
        let takes_prompt = groups.iter().flat_map(|group| &group.0).any(|scanner| scanner.prompt().is_some());
        let groups = if takes_prompt { self.groups(&settings)? } else { groups };
        let options = RunOptions {
            timeout: self.timeout.map(u64::from),
            retry_failed: self.retry_failed,
            place: self.place,
            corpus: corpus.folder.clone(),
            limits: self.limits.limits(),
            jobs: self.jobs,
            extra_repeats: self.repeat.get() - 1,
            retries: self.model.retries,
            max_tokens_total: self.model.max_tokens_total.map(u64::from),
            prices: self.model.prices(),
        };
        let runs = groups.iter().map(|group| (group, self.request(&groups).folder(group, task_set.key.seed)));
        if self.dry_run {
            let estimates = runs.map(|(group, folder)| runs::estimate(group, &task_set, &folder, &options));
            return Output::one_or_several(&estimates.collect::<Result<Vec<_>>>()?, render::estimate);
        }
        let mut results = Vec::new();
        for (group, folder) in runs {
            let result = runs::run(group, &task_set, &folder, &options)?;
            result.warnings.iter().for_each(|warning| progress::warn(warning));
            progress::note(&format!("The run is in {}", folder.display()));
            results.push(result);
        }
        let output = Output::one_or_several(&results, |result| render::scorecard(result, self.verbose))?;
        Ok(output.exit_unless(results.iter().all(|result| result.complete), CHECK_FAILED))
    }

    /// Refuses a flag that none of the scanners would use.
    fn groups(&self, model: &ModelSettings) -> Result<Vec<ScannerGroup>> {
        let (inputs, languages) = (self.with.iter().cloned().collect(), self.languages.iter().copied().collect());
        let options = ScannerOptions { task: self.kind.task, model: model.clone(), inputs, languages };
        let groups =
            self.scanners.iter().map(|name| ScannerGroup::named(name, &options)).collect::<Result<Vec<_>>>()?;
        scanners::ensure_unique_names(groups.iter().map(ScannerGroup::folder_name))?;
        let all = || groups.iter().flat_map(|group| &group.0);
        let has_model = all().any(|scanner| scanner.model_options().is_some());
        let has_prompted_recipe = all().any(|scanner| scanner.prompt().is_some() && scanner.model_options().is_none());
        self.model.check_access(has_model, has_prompted_recipe)?;
        if self.limits.limits() != TrafficLimits::default() && !groups.iter().any(ScannerGroup::is_live) {
            let cause = "--budget and --load act on live scanners, and this run has none";
            return Err(advise(cause, "leave them out, or run a recipe or a model with `live` or `both` access"));
        }
        if let Some(flag) = self.model.unused_flag(has_model, all().any(|scanner| scanner.prompt().is_some())) {
            return Err(advise(format!("{flag} acts on language models, and this run has none"), "leave it out"));
        }
        let accepted_inputs: Vec<_> = all().filter_map(|scanner| scanner.inputs()).collect();
        if !self.languages.is_empty() && accepted_inputs.is_empty() {
            return Err(advise("--languages acts on recipes, and this run has none", "leave it out"));
        }
        match options.inputs.keys().find(|name| !accepted_inputs.concat().contains(&name.as_str())) {
            Some(name) => Err(advise(format!("no recipe of this run asks for `{name}`"), "leave that --with out")),
            None => Ok(groups),
        }
    }

    fn request<'a>(&'a self, groups: &'a [ScannerGroup]) -> RunRequest<'a> {
        RunRequest {
            groups,
            kind: self.kind.task,
            run_dir: self.run_dir.as_deref(),
            seed: self.seed,
            is_edition: self.edition.edition,
            limit: self.limit.map(usize::from),
            shard: self.shard,
            retry_failed: self.retry_failed,
            has_own_prompt: self.model.prompt.is_some(),
            access: self.model.access(),
        }
    }
}

fn named_path(argument: &str) -> Result<(String, PathBuf), &'static str> {
    argument.split_once('=').map(|(name, path)| (name.to_owned(), path.into())).ok_or("write it as NAME=PATH")
}
