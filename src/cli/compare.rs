//! `proofmark compare`, and the choice of runs that `report` shares with it.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Output;
use crate::compare::{self, Comparison, Field, Questions};
use crate::scanner::Finished;
use crate::{progress, report};

#[derive(Args)]
pub struct Runs {
    /// A run folder, a folder of runs, or a saved result
    #[arg(required = true, value_name = "RUN")]
    paths: Vec<PathBuf>,
    /// Use the cases that all runs have, when their suite digests differ
    #[arg(long)]
    common: bool,
    /// List the cases that at least this many runs miss [default: half of them, and at least two]
    #[arg(long, value_name = "N")]
    missed_by: Option<NonZeroUsize>,
    /// Show how many alarms a team reads for each flaw when this share of apps has one, such as 0.01
    #[arg(long, value_name = "SHARE", value_parser = share)]
    prevalence: Option<f64>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| *share > 0.0 && *share < 1.0).ok_or("write a share between 0 and 1, such as 0.01")
}

impl Runs {
    pub fn read(&self) -> Result<Vec<Finished>> {
        Finished::read_all(&self.paths)
    }

    /// `name` gives what to call a run where its scanner's name is not enough.
    pub fn compare<'a>(&self, runs: &'a [Finished], name: impl Fn(usize) -> String) -> Result<(Field<'a>, Comparison)> {
        let named: Vec<_> = runs.iter().enumerate().map(|(index, run)| (name(index), &run.result)).collect();
        let field = Field::new(&named, self.common)?;
        let questions = Questions { missed_by: self.missed_by.map(usize::from), prevalence: self.prevalence };
        let comparison = compare::compare(&field, &questions)?;
        comparison.warnings.iter().for_each(|warning| progress::warn(warning));
        Ok((field, comparison))
    }
}

/// Rank runs, and say which differences are more than luck
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark compare runs/bandit runs/mine\n  proofmark compare runs --prevalence 0.01"
)]
pub struct Compare {
    #[command(flatten)]
    runs: Runs,
    /// List every case
    #[arg(long, short)]
    verbose: bool,
}

impl Compare {
    pub(super) fn execute(&self) -> Result<Output> {
        let runs = self.runs.read()?;
        let (_, comparison) = self.runs.compare(&runs, |index| runs[index].path.display().to_string())?;
        Output::new(&comparison, report::comparison(&comparison, self.verbose))
    }
}
