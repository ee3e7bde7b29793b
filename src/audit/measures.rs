//! Figures that describe a set of cases.

use serde::Serialize;

use super::copies::code_lines;
use crate::corpus::Case;
use crate::domain::{Side, Trait};

#[derive(Serialize)]
pub struct Measures {
    /// Non-blank lines of code and templates; in a codebase, those of the change.
    pub median_lines: usize,
    pub decoys: usize,
    /// Cases with a decoy whose class differs from their vulnerability's.
    pub with_foreign_decoy: usize,
    pub cross_function: usize,
    pub cross_file: usize,
    pub wrong_guard: usize,
    /// The largest share of five-line runs that two apps have in common.
    pub most_shared: f64,
    /// How often a word-count classifier predicts a task's side. Null for fewer than twenty cases.
    pub guesser_accuracy: Option<f64>,
    /// The same from a pull request's title, description and diff.
    pub pull_request_guesser_accuracy: Option<f64>,
}

impl Measures {
    pub fn of(
        cases: &[Case],
        most_shared: f64,
        [guesser_accuracy, pull_request_guesser_accuracy]: [Option<f64>; 2],
    ) -> Self {
        let length = |case: &Case| code_lines(&case.own_text(Side::Vulnerable)).iter().map(Vec::len).sum();
        let mut lengths: Vec<usize> = cases.iter().map(length).collect();
        lengths.sort_unstable();
        let manifests = || cases.iter().map(|case| &case.manifest);
        let with = |wanted| manifests().filter(|manifest| manifest.traits.contains(&wanted)).count();
        Self {
            median_lines: lengths.get(lengths.len().saturating_sub(1) / 2).copied().unwrap_or(0),
            decoys: manifests().map(|manifest| manifest.decoys.len()).sum(),
            with_foreign_decoy: manifests()
                .filter(|manifest| manifest.decoys.iter().any(|decoy| decoy.class != manifest.class))
                .count(),
            cross_function: with(Trait::CrossFunction),
            cross_file: with(Trait::CrossFile),
            wrong_guard: with(Trait::WrongGuard),
            most_shared,
            guesser_accuracy,
            pull_request_guesser_accuracy,
        }
    }
}
