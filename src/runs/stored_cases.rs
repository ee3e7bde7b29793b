//! Finds in the corpus the cases that a stored key or result is for.

use std::path::Path;

use anyhow::Result;

use super::migration;
use crate::corpus::Corpus;
use crate::domain::{CaseName, Edition, Key, Suite, TaskKind};
use crate::error::advise;
use crate::tasks::{Cases, Selection};

/// `loaded` are the cases, when the caller has them. A shard's key cannot find them, since its digests are the whole
/// run's.
pub(super) fn corpus_and_cases(folder: Option<&Path>, key: &Key, loaded: Option<&Cases>) -> Result<(Corpus, Cases)> {
    let corpus = Corpus::open(folder)?;
    let cases = loaded.cloned().map_or_else(|| cases_of(&corpus, key), Ok)?;
    Ok((corpus, cases))
}

/// The cases whose apps `key` is for.
pub fn cases_of(corpus: &Corpus, key: &Key) -> Result<Cases> {
    if let Some(task) = key.tasks.iter().find(|task| task.targets.len() > 1 && task.codebase.is_none()) {
        let cause = format!("the task {} has several targets, and the corpus has no such app", task.id);
        return Err(advise(cause, "use this key with `score` only"));
    }
    cases_named(corpus, &key.cases().into_iter().cloned().collect::<Vec<_>>(), &key.suites, key.edition)
}

/// `names` are in order, and `suites` hold their digests.
pub fn cases_named(corpus: &Corpus, names: &[CaseName], suites: &[Suite], edition: Option<Edition>) -> Result<Cases> {
    Ok(selection_named(TaskKind::Scan, corpus, names, suites, edition)?.cases)
}

pub(super) fn selection_named(
    kind: TaskKind,
    corpus: &Corpus,
    names: &[CaseName],
    suites: &[Suite],
    edition: Option<Edition>,
) -> Result<Selection> {
    let next = "use the proofmark release and the --corpus that made the key";
    let known = corpus.names();
    if let Some(missing) = names.iter().find(|name| !known.contains(name)) {
        return Err(advise(format!("the key has the case {missing}, and the corpus does not"), next));
    }
    let selection = Selection::load(kind, corpus, names, edition)?;
    match suites.iter().find(|suite| !migration::has_apps_of(&selection, suite)) {
        Some(suite) => Err(advise(format!("the key is for another version of the suite {}", suite.name), next)),
        None => Ok(selection),
    }
}
