//! `proofmark review`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::output::Output;
use crate::render;
use crate::runs::ReviewFile;

/// Write a run's near misses and its false positives on patched twins to a file for manual review, or rescore by that
/// file. It is for scans and pull requests
#[derive(Args)]
#[command(after_help = "Examples:\n  proofmark review runs/mine\n  proofmark review runs/mine --rescore")]
pub struct Review {
    /// A run folder
    run: PathBuf,
    /// The review file [default: RUN/review.toml]
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Read the file, and add a second score that counts the disputes accepted there. The strict score stays
    #[arg(long)]
    rescore: bool,
}

impl Review {
    pub(super) fn execute(&self) -> Result<Output> {
        let review = ReviewFile::new(&self.run, self.file.as_deref());
        if self.rescore {
            let result = review.rescore()?;
            return Output::new(&result, render::scorecard(&result, false));
        }
        let disputes = review.create()?;
        Output::new(&json!({ "file": review.path, "disputes": disputes.all }), render::disputes(&disputes, &review))
    }
}
