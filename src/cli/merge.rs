//! `proofmark merge`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::flags::Shared;
use super::output::{CHECK_FAILED, Output};
use crate::{progress, render, runs};

/// Join the shards of `run --shard` into one run, and print its result
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark merge shards/1 shards/2 shards/3 --run-dir runs/whole")]
pub struct Merge {
    /// A shard's run folder, or a folder of them
    #[arg(required = true, value_name = "RUN")]
    shards: Vec<PathBuf>,
    /// A new or empty folder, or that of the same merge if it was stopped
    #[arg(long, value_name = "DIR")]
    run_dir: PathBuf,
    /// Add a row for each case, with the reason for each verdict
    #[arg(long, short)]
    verbose: bool,
}

impl Merge {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let result = runs::merge(&self.shards, &self.run_dir, shared.corpus.as_deref())?;
        result.warnings.iter().for_each(|warning| progress::warn(warning));
        Ok(Output::new(&result, render::scorecard(&result, self.verbose))?.exit_unless(result.complete, CHECK_FAILED))
    }
}
