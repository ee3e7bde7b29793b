//! `proofmark compare`, and the choice of runs that `report` shares with it.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::output::Output;
use crate::runs::FinishedRun;
use crate::scoring::comparison;
use crate::scoring::comparison::{CompareOptions, Comparison, NamedResult, RunSet};
use crate::{progress, render};

#[derive(Args)]
pub struct Runs {
    /// A run folder, a folder of runs, or a saved result
    #[arg(required = true, value_name = "RUN")]
    paths: Vec<PathBuf>,
    /// Compare only the cases that all runs share, when they ran different cases or versions of a suite
    #[arg(long)]
    common: bool,
    /// List the cases that at least this many runs miss [default: half of them, and at least two]
    #[arg(long, value_name = "N")]
    missed_by: Option<NonZeroUsize>,
    /// Show how many findings a team reads for each vulnerability when this share of apps has one, such as 0.01
    #[arg(long, value_name = "SHARE", value_parser = share)]
    prevalence: Option<f64>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| *share > 0.0 && *share < 1.0).ok_or("write a share between 0 and 1, such as 0.01")
}

impl Runs {
    pub fn read(&self) -> Result<Vec<FinishedRun>> {
        FinishedRun::read_all(&self.paths)
    }

    pub fn questions(&self) -> CompareOptions {
        CompareOptions { missed_by: self.missed_by.map(usize::from), prevalence: self.prevalence }
    }

    pub fn compare<'a>(
        &self,
        runs: &[NamedResult<'a>],
        questions: &CompareOptions,
    ) -> Result<(RunSet<'a>, Comparison)> {
        let set = RunSet::new(runs, self.common)?;
        let comparison = comparison::compare(&set, questions)?;
        comparison.warnings.iter().for_each(|warning| progress::warn(warning));
        Ok((set, comparison))
    }
}

/// Rank runs of one kind of task, and say which differences are statistically significant. Runs on different suites are
/// ranked separately
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark compare runs/bandit runs/mine\n  proofmark compare runs --prevalence 0.01"
)]
pub struct Compare {
    #[command(flatten)]
    runs: Runs,
    /// List every case, and the difference between each two runs however many they are
    #[arg(long, short)]
    verbose: bool,
}

impl Compare {
    pub(super) fn execute(&self) -> Result<Output> {
        let runs = self.runs.read()?;
        let named: Vec<_> = runs.iter().map(|run| (run.path.display().to_string(), &run.result)).collect();
        comparison::check_one_kind(&named)?;
        // Naming exactly two runs asks for a direct comparison, so different suites are an error there.
        let is_one_pair = runs.len() == 2 && self.runs.paths.len() == 2;
        let groups = if is_one_pair { vec![named] } else { comparison::by_suites(named, self.runs.common) };
        let questions = self.runs.questions();
        let all = groups.iter().map(|group| Ok(self.runs.compare(group, &questions)?.1)).collect::<Result<Vec<_>>>()?;
        Output::one_or_several(&all, |comparison| render::comparison(comparison, self.verbose))
    }
}
