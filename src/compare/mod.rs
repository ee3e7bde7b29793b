//! Results in, decisions out: who is better, what everyone misses, what got worse. No files, clock or network.

mod exact;
mod field;
mod gap;
pub mod gate;
mod overlap;
mod paired;
mod rates;
#[cfg(test)]
mod simulation;
mod standing;

use anyhow::Result;
use serde::Serialize;

pub use field::Field;
pub use gap::Gap;
pub use paired::{Difference, Judgement};
pub use standing::Standing;

use crate::blind::Suite;
use crate::stored;
use overlap::{Combination, Overlap};

#[derive(Default)]
pub struct Questions {
    /// Without it, half of the runs and at least two.
    pub missed_by: Option<usize>,
    pub prevalence: Option<f64>,
}

#[derive(Serialize)]
pub struct Comparison {
    pub format: u32,
    /// Of the first run.
    pub suites: Vec<Suite>,
    pub cases: usize,
    /// By access, and within one from the best score down.
    pub runs: Vec<Standing>,
    /// Of each two runs that make no gap.
    pub differences: Vec<Difference>,
    /// For each scanner that ran both on the published corpus and on an edition.
    pub memorisation_gaps: Vec<Gap>,
    #[serde(flatten)]
    pub overlap: Overlap,
    /// For each access that two of the runs have together.
    pub best_combinations: Vec<Combination>,
    pub prevalence: Option<f64>,
    pub warnings: Vec<String>,
}

pub fn compare(field: &Field, questions: &Questions) -> Result<Comparison> {
    let entries = &field.entries;
    let missed_by = questions.missed_by.unwrap_or(entries.len().div_ceil(2).max(2).min(entries.len()));
    if missed_by > entries.len() {
        let cause =
            format!("--missed-by is {missed_by}, and there are only {}", crate::text::count(entries.len(), "run"));
        return Err(crate::error::advise(cause, "give a lower number"));
    }
    let mut warnings = field.warnings.clone();
    let is_gap = |(a, b): &paired::Pair| gap::is_gap(entries, a, b) || gap::is_gap(entries, b, a);
    Ok(Comparison {
        format: stored::FORMAT,
        suites: entries[0].result.suites.clone(),
        cases: entries[0].rows.len(),
        runs: entries.iter().map(|entry| Standing::of(entry, entries, questions.prevalence)).collect(),
        differences: paired::judged(paired::pairs(entries).filter(|pair| !is_gap(pair))),
        memorisation_gaps: gap::gaps(entries, &mut warnings),
        overlap: Overlap::of(entries, missed_by),
        best_combinations: overlap::best_combinations(entries),
        prevalence: questions.prevalence,
        warnings,
    })
}
