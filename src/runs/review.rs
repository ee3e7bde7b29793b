//! The two steps of `review`: write a run's disputes to a file, then score the run again by the decisions made there.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::disputes::Disputes;
use super::finished_run::FinishedRun;
use super::folder::RunFolder;
use crate::domain::{Scorecard, TaskKind};
use crate::error::advise;
use crate::scoring;

pub struct ReviewFile<'a> {
    run: &'a Path,
    pub path: PathBuf,
    /// The command that writes this file, for hints.
    pub command: String,
}

impl<'a> ReviewFile<'a> {
    pub fn new(run: &'a Path, file: Option<&Path>) -> Self {
        let flag = file.map(|file| format!(" --file {}", file.display())).unwrap_or_default();
        let path = file.map_or_else(|| run.join("review.toml"), Path::to_owned);
        Self { run, path, command: format!("proofmark review {}{flag}", run.display()) }
    }

    /// A dispute is about what a finding means, so a kind of task without findings has none.
    fn result(&self) -> Result<Scorecard> {
        let (result, run) = (FinishedRun::read(self.run)?.result, self.run.display());
        let why = match result.conditions.task {
            TaskKind::Scan | TaskKind::Pr => return Ok(result),
            TaskKind::Triage => "an alert is upheld or dismissed, and the proofs say which is right",
            TaskKind::Fix => "the proofs judge each patch",
        };
        Err(advise(
            format!("{run} is of `{}` tasks, which leave nothing to dispute: {why}", result.conditions.task),
            format!("to read each case's outcome and its reason: proofmark report {run} --out site"),
        ))
    }

    pub fn create(&self) -> Result<Disputes> {
        let disputes = Disputes::of(&self.result()?);
        if self.path.exists() {
            return Err(advise(
                format!("{} already exists, and may hold review decisions", self.path.display()),
                "add --rescore to score by it, or give --file a new name",
            ));
        }
        disputes.write(&self.path)?;
        Ok(disputes)
    }

    /// Adds the reviewed score to the run's stored result.
    pub fn rescore(&self) -> Result<Scorecard> {
        let mut result = self.result()?;
        if !self.path.exists() {
            return Err(advise(
                format!("there is no {}", self.path.display()),
                format!("write it first: {}", self.command),
            ));
        }
        let accepted = Disputes::of(&result).accepted_in(&self.path)?;
        result.reviewed = Some(scoring::reviewed(&result, &accepted));
        RunFolder::lock(self.run)?.finish(&result)?;
        Ok(result)
    }
}
