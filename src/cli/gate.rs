//! `proofmark gate`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};

use super::output::{CHECK_FAILED, Output};
use crate::runs::FinishedRun;
use crate::scoring::comparison::gate::{Limits, gate};
use crate::{progress, render};

/// Pass or fail a run, for CI. Exit 1 names the cases that got worse. An incomplete run always fails
#[derive(Args)]
#[command(group(ArgGroup::new("limit").required(true).multiple(true)))]
#[command(after_help = "Example:\n  proofmark gate runs/today --baseline runs/release --min-score 20 --junit gate.xml")]
pub struct Gate {
    /// A run folder, or a saved result
    run: PathBuf,
    /// Fail below this score, which runs from 0 to 100
    #[arg(long, value_name = "SCORE", group = "limit", allow_negative_numbers = true, value_parser = score)]
    min_score: Option<f64>,
    /// Fail when recall (the share of vulnerabilities found) is below this, such as 0.3. Not for fixes
    #[arg(long, value_name = "SHARE", group = "limit", value_parser = share)]
    min_recall: Option<f64>,
    /// Fail when precision (the share of findings that are true) is below this, such as 0.5. Not for fixes
    #[arg(long, value_name = "SHARE", group = "limit", value_parser = share)]
    min_precision: Option<f64>,
    /// Fail with more false positives than this: findings on patched twins, on decoys (safe code that looks vulnerable)
    /// or elsewhere. Not for fixes
    #[arg(long, value_name = "N", group = "limit")]
    max_false_alarms: Option<usize>,
    /// Fail when a case got worse since this run, which must be of the same kind of task
    #[arg(long, value_name = "RUN", group = "limit")]
    baseline: Option<PathBuf>,
    /// Let this many cases get worse, for a scanner that varies from run to run
    #[arg(long, value_name = "N", default_value = "0", requires = "baseline")]
    max_worse: usize,
    /// Compare only the cases shared with the baseline, when it ran different cases or versions of a suite
    #[arg(long, requires = "baseline")]
    common: bool,
    /// Write JUnit XML to this file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Append a Markdown summary to this file [default: $GITHUB_STEP_SUMMARY, if it is set]
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
}

fn score(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|score: &f64| score.is_finite()).ok_or("write a number such as 20")
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("write a share from 0 to 1, such as 0.3 for 30%")
}

impl Gate {
    pub(super) fn execute(&self) -> Result<Output> {
        let (run, baseline) =
            (FinishedRun::read(&self.run)?, self.baseline.as_deref().map(FinishedRun::read).transpose()?);
        let Self { min_score, min_recall, min_precision, max_false_alarms, max_worse, .. } = *self;
        let limits =
            Limits { min_score, min_recall, min_precision, max_false_alarms, max_worse, on_common_cases: self.common };
        let earlier = baseline.as_ref().map(|baseline| (baseline.path.display().to_string(), &baseline.result));
        let ruling = gate((run.path.display().to_string(), &run.result), earlier, &limits)?;
        ruling.warnings.iter().for_each(|warning| progress::warn(warning));

        if let Some(file) = &self.junit {
            render::write_junit(&ruling, file)?;
        }
        let github_summary = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|file| !file.is_empty()).map(PathBuf::from);
        if let Some(file) = self.summary.as_ref().or(github_summary.as_ref()) {
            render::append_summary(&ruling, file)?;
        }
        Ok(Output::new(&ruling, render::ruling(&ruling))?.exit_unless(ruling.passed, CHECK_FAILED))
    }
}
