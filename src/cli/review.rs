//! `proofmark review`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::output::Output;
use crate::error::advise;
use crate::runs::{Disputes, Finished, Kind, RunFolder};
use crate::{render, scoring};

/// List a run's near misses and false positives on twins in a file to rule on, or give a second score by those rulings
#[derive(Args)]
#[command(after_help = "Examples:\n  proofmark review runs/mine\n  proofmark review runs/mine --rescore")]
pub struct Review {
    /// A run folder
    run: PathBuf,
    /// The file of disputes [default: RUN/review.toml]
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Read the file, and put the score with its accepted disputes beside the strict one
    #[arg(long)]
    rescore: bool,
}

impl Review {
    pub(super) fn execute(&self) -> Result<Output> {
        let mut result = Finished::read(&self.run)?.result;
        let (disputes, file) =
            (Disputes::of(&result), self.file.clone().unwrap_or_else(|| self.run.join("review.toml")));
        let (run, shown) = (self.run.display(), file.display());
        let flag = if self.file.is_some() { format!(" --file {shown}") } else { String::new() };
        match (self.rescore, file.exists()) {
            (true, true) => {
                result.reviewed = Some(scoring::reviewed(&result, &disputes.accepted_in(&file)?));
                RunFolder::lock(&self.run)?.finish(&result)?;
                Output::new(&result, render::scorecard(&result, false))
            }
            (true, false) => {
                Err(advise(format!("there is no {shown}"), format!("write it first: proofmark review {run}{flag}")))
            }
            (false, true) => Err(advise(
                format!("{shown} already exists, and may hold rulings"),
                "add --rescore to score by it, or give --file a new name",
            )),
            (false, false) => {
                disputes.write(&file)?;
                let misses = disputes.all.iter().filter(|own| own.kind == Kind::NearMiss).count();
                let text = format!(
                    "Wrote {shown}. Near misses: {misses}. Twins with a false positive: {}.\n\
                     Rule on them there, then: proofmark review {run}{flag} --rescore\n",
                    disputes.all.len() - misses
                );
                Output::new(&json!({ "file": file, "disputes": disputes.all }), text)
            }
        }
    }
}
