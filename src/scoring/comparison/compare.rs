//! Ranks runs and collects every statistic that compares them.

use anyhow::Result;
use serde::Serialize;

use super::combination::Combination;
use super::gap::Gap;
use super::overlap::Overlap;
use super::paired::Difference;
use super::runs::RunSet;
use super::standing::LeaderboardRow;
use super::{combination, gap, paired};
use crate::domain::{SCORING, Suite, TaskKind};
use crate::error::advise;
use crate::stored;
use crate::text::count;

#[derive(Default)]
pub struct CompareOptions {
    /// Without it, half of the runs and at least two.
    pub missed_by: Option<usize>,
    pub prevalence: Option<f64>,
}

#[derive(Serialize)]
pub struct Comparison {
    pub format: u32,
    pub scoring: u32,
    pub task: TaskKind,
    /// Of the first run.
    pub suites: Vec<Suite>,
    pub cases: usize,
    /// By access and read budget, then from the best score down. Incomplete runs come last, and are in no list below.
    pub runs: Vec<LeaderboardRow>,
    /// For each two runs, except those in `memorisation_gaps` and those with different read budgets.
    pub differences: Vec<Difference>,
    /// For each scanner that ran both on the published corpus and on an edition.
    pub memorisation_gaps: Vec<Gap>,
    #[serde(flatten)]
    pub overlap: Overlap,
    /// For each access that two of the runs have together. Empty for fixes, since two patches cannot be joined.
    pub best_combinations: Vec<Combination>,
    pub prevalence: Option<f64>,
    pub warnings: Vec<String>,
}

pub fn compare(set: &RunSet, questions: &CompareOptions) -> Result<Comparison> {
    if let Some(missed_by) = questions.missed_by.filter(|missed_by| *missed_by > set.runs.len()) {
        let cause = format!("--missed-by is {missed_by}, and there are only {}", count(set.runs.len(), "run"));
        return Err(advise(cause, "give a lower number"));
    }
    let is_of_fixes = set.task == TaskKind::Fix;
    if is_of_fixes && questions.prevalence.is_some() {
        return Err(advise("--prevalence needs false positives, and `fix` tasks have none", "leave it out"));
    }
    let (ranked, incomplete): (Vec<_>, Vec<_>) = set.runs.iter().partition(|run| run.result.complete);
    let mut warnings = set.warnings.clone();
    warnings.extend(incomplete.iter().map(|run| {
        let failed = count(run.result.tasks.failed, "failed task");
        format!("{} is incomplete, with {failed}, so it is not ranked or compared", run.label)
    }));
    let missed_by = questions.missed_by.unwrap_or(ranked.len().div_ceil(2).max(2).min(ranked.len()));
    let is_gap = |(a, b): &paired::Pair| gap::is_gap(&ranked, a, b) || gap::is_gap(&ranked, b, a);
    Ok(Comparison {
        format: stored::FORMAT,
        scoring: SCORING,
        task: set.task,
        suites: set.runs[0].result.suites.clone(),
        cases: set.runs[0].rows.len(),
        runs: set.runs.iter().map(|run| LeaderboardRow::of(run, &ranked, questions.prevalence)).collect(),
        differences: paired::judged(paired::pairs(&ranked).filter(|pair| !is_gap(pair))),
        memorisation_gaps: gap::gaps(&ranked, &mut warnings),
        overlap: Overlap::of(&ranked, missed_by),
        best_combinations: if is_of_fixes { Vec::new() } else { combination::best(&ranked) },
        prevalence: questions.prevalence,
        warnings,
    })
}
