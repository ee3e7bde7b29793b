//! `proofmark score`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::findings::ParseFlags;
use super::flags::Shared;
use super::output::{CHECK_FAILED, Output};
use crate::domain::{Access, Language, PlaceRule, ReadBudget};
use crate::error::advise;
use crate::formats::ParseOptions;
use crate::runs::{Import, TrafficChoice, other_benchmarks};
use crate::{progress, render, stored};

/// Score a scanner's reports against the answer key of an export, or by another benchmark's rule
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark score --key key.json a.sarif b.sarif -v\n  proofmark score --key key.json reports/ --run-dir runs/mine --name mine\n  proofmark score --truth expectedresults-1.2.csv zap.xml"
)]
pub struct Score {
    /// The answer key that `export` or `up` wrote
    #[arg(long, visible_alias = "ground-truth", value_name = "FILE", required_unless_present = "truth")]
    key: Option<PathBuf>,
    /// Score by another benchmark's ground truth and rule: the OWASP Benchmark's CSV, or RealVuln's file or folder
    #[arg(long, value_name = "PATH", conflicts_with_all = ["key", "access", "place", "run_dir", "name", "traffic", "user_agent", "all_traffic", "languages", "read_budget"])]
    truth: Option<PathBuf>,
    /// A report, a folder of reports, or ID=FILE for a report on one task. For `fix` tasks, a report is <id>.patch or the
    /// edited folder
    #[arg(value_name = "REPORT", required_unless_present = "claims")]
    reports: Vec<PathBuf>,
    /// The same as REPORT
    #[arg(long, value_name = "REPORT")]
    claims: Vec<PathBuf>,
    #[command(flatten)]
    parse_options: ParseFlags,
    /// Do not correct the CWEs of rules that the scanner is known to mislabel
    #[arg(long)]
    as_it_comes: bool,
    /// What the scanner was given: the source, the running app, or both [default: inferred from its findings]
    #[arg(long, value_enum)]
    access: Option<Access>,
    /// The languages that the scanner supports; tasks in others count as unsupported [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    languages: Vec<Language>,
    /// For reviews by a model with tools: how much tool output it could take in for each task. It is not checked
    #[arg(long, value_enum, value_name = "SIZE")]
    read_budget: Option<ReadBudget>,
    /// The traffic logs of the gateway, the proxy in front of served apps [default: NAME.traffic/ beside the key]
    #[arg(long, value_name = "DIR")]
    traffic: Option<PathBuf>,
    /// Judge the reports on the requests whose User-Agent contains this; repeat it for more [default: those of the scan
    /// that each report came from]
    #[arg(long, value_name = "TEXT")]
    user_agent: Vec<String>,
    /// Judge the reports on all the traffic since the last `reset --traffic`
    #[arg(long, conflicts_with = "user_agent")]
    all_traffic: bool,
    /// How precisely a finding must locate the vulnerability
    #[arg(long, value_enum, default_value_t)]
    place: PlaceRule,
    /// Also write the result, as JSON, to this new file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the key, the reports and the result as a run, in this new or empty folder
    #[arg(long, value_name = "DIR")]
    run_dir: Option<PathBuf>,
    /// The scanner's name in the result [default: the one in its reports]
    #[arg(long)]
    name: Option<String>,
    /// Add a row for each case, with the reason for each verdict
    #[arg(long, short)]
    verbose: bool,
}

impl Score {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        if let Some(file) = self.output.as_ref().filter(|file| file.symlink_metadata().is_ok()) {
            return Err(advise(format!("{} already exists", file.display()), "give --output a new file name"));
        }
        let (reports, parse_options) =
            ([self.reports.as_slice(), &self.claims].concat(), self.parse_options.parse_options()?);
        let output = match (&self.key, &self.truth) {
            (Some(key), _) => self.by_key(key, &reports, parse_options, shared)?,
            (None, truth) => {
                let outcome = other_benchmarks::score_by_other_benchmark(
                    truth.as_deref().context("give --key or --truth")?,
                    &reports,
                    &parse_options,
                )?;
                outcome.warnings.iter().for_each(|warning| progress::warn(warning));
                Output::new(&outcome, render::benchmark_scores(&outcome, self.verbose))?
            }
        };
        if let Some(file) = &self.output {
            stored::create(file, output.json.as_bytes())?;
        }
        Ok(output)
    }

    fn by_key(
        &self,
        key_file: &Path,
        reports: &[PathBuf],
        parse_options: ParseOptions,
        shared: &Shared,
    ) -> Result<Output> {
        let import = Import {
            key_file,
            reports,
            parse_options: ParseOptions { as_it_comes: self.as_it_comes || parse_options.as_it_comes, ..parse_options },
            name: self.name.clone(),
            access: self.access,
            languages: &self.languages,
            place: self.place,
            read_budget: self.read_budget,
            traffic: TrafficChoice {
                folder: self.traffic.clone(),
                user_agents: self.user_agent.clone(),
                takes_all: self.all_traffic,
            },
            run_dir: self.run_dir.as_deref(),
            corpus: shared.corpus.as_deref(),
        };
        let result = import.score()?;
        Ok(Output::new(&result, render::scorecard(&result, self.verbose))?.exit_unless(result.complete, CHECK_FAILED))
    }
}
