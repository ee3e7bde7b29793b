//! Finds the source that the site's case pages show.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::case_pages::SourcesByEdition;
use crate::corpus::Corpus;
use crate::runs::{CaseSources, FinishedRun};
use crate::scoring::comparison::RunSet;
use crate::{progress, runs};

/// Of those `runs` that are of the set's kind.
pub fn sources_by_edition(runs: &[FinishedRun], set: &RunSet, corpus: Option<&Path>) -> Result<SourcesByEdition> {
    let mut by_edition = BTreeMap::<_, Vec<_>>::new();
    for run in runs.iter().filter(|run| run.result.conditions.task == set.task) {
        by_edition.entry(run.result.edition).or_default().push(run);
    }
    by_edition.into_iter().map(|(edition, runs)| Ok((edition, sources(&runs, set, corpus)?))).collect()
}

/// From the first run that keeps them, or else from the corpus, if it has the same digests.
fn sources(runs: &[&FinishedRun], set: &RunSet, corpus: Option<&Path>) -> Result<CaseSources> {
    for run in runs {
        let stored = CaseSources::read(&run.path)?;
        if set.runs[0].rows.iter().all(|row| stored.cases.contains_key(&row.case)) {
            return Ok(stored);
        }
    }
    let result = &runs[0].result;
    let names: Vec<_> = result.cases.iter().map(|row| row.case.clone()).collect();
    let cases = runs::cases_named(&Corpus::open(corpus)?, &names, &result.suites, result.edition);
    Ok(cases.map(|cases| CaseSources::of(&cases)).unwrap_or_else(|error| {
        progress::warn(&format!(
            "the pages have no source, since the runs keep none and {error:#}; --corpus may have it"
        ));
        CaseSources::default()
    }))
}
