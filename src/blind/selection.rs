//! The cases that a command works on, as published or in an edition, with their digests.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::{digest, edition};
use crate::corpus::{Case, Corpus};
use crate::domain::{CaseName, ClassSets, Edition, Key, Suite};
use crate::error::advise;

pub type Cases = BTreeMap<CaseName, Arc<Case>>;

pub struct Selection {
    pub cases: Cases,
    pub edition: Option<Edition>,
    pub suites: Vec<Suite>,
    pub classes: ClassSets,
}

impl Selection {
    /// `names` are in order.
    pub fn load(corpus: &Corpus, names: &[CaseName], edition: Option<Edition>) -> Result<Self> {
        let mut cases = corpus.load_all(names)?;
        let classes = scored_classes(corpus, &cases)?;
        let suites_of = |cases: &[Case]| -> Result<Vec<_>> {
            let suite =
                |cases: Vec<&Case>| digest::suite(&cases, corpus.suite(cases[0].name.suite())?.version, &classes);
            by_suite(cases).map(suite).collect()
        };
        let mut suites = suites_of(&cases)?;
        if let Some(edition) = edition {
            let rewritten: Vec<_> = cases.into_par_iter().map(|case| edition::apply(edition, case)).collect();
            cases = rewritten.into_iter().collect::<Result<_>>()?;
            for (suite, rewritten) in suites.iter_mut().zip(suites_of(&cases)?) {
                *suite = Suite { published_digest: Some(suite.digest.clone()), ..rewritten };
            }
        }
        let cases = cases.into_iter().map(|case| (case.name.clone(), Arc::new(case))).collect();
        Ok(Self { cases, edition, suites, classes })
    }

    /// Whether `stored` names these apps, whatever has been corrected in their ground truth since.
    fn has_apps_of(&self, stored: &Suite) -> bool {
        if stored.apps_digest.is_some() {
            return self.suites.iter().any(|suite| suite.apps_digest == stored.apps_digest);
        }
        let cases = self.cases.values().map(Arc::as_ref).filter(|case| case.name.suite() == stored.name);
        digest::as_first_released(&cases.collect::<Vec<_>>(), &self.classes).is_ok_and(|digest| digest == stored.digest)
    }

    /// Whether the first release stored `suites` for just these cases.
    pub fn was_released_as(&self, suites: &[Suite]) -> bool {
        suites.len() == self.suites.len()
            && suites.iter().all(|suite| suite.apps_digest.is_none() && self.has_apps_of(suite))
    }
}

fn by_suite(cases: &[Case]) -> impl Iterator<Item = Vec<&Case>> {
    cases.chunk_by(|a, b| a.name.suite() == b.name.suite()).map(|cases| cases.iter().collect())
}

/// The classes that the suites list, and any that their cases use.
fn scored_classes(corpus: &Corpus, cases: &[Case]) -> Result<ClassSets> {
    let mut sets = ClassSets::new();
    for cases in by_suite(cases) {
        let listed = corpus.suite(cases[0].name.suite())?.classes;
        let is_scored = |name: &String| {
            listed.as_ref().is_none_or(|listed| listed.contains(name))
                || cases.iter().any(|case| case.classes().any(|used| used == name))
        };
        let scored = corpus.classes.classes.iter().filter(|(name, _)| is_scored(name));
        sets.extend(scored.map(|(name, class)| (name.clone(), class.cwe_set())));
    }
    Ok(sets)
}

/// The cases whose apps `key` is for.
pub fn cases_of(corpus: &Corpus, key: &Key) -> Result<Cases> {
    if let Some(task) = key.tasks.iter().find(|task| task.targets.len() > 1) {
        let cause = format!("the task {} has several targets, and the corpus has no such app", task.id);
        return Err(advise(cause, "use this key with `score` only"));
    }
    cases_named(corpus, &key.cases().into_iter().cloned().collect::<Vec<_>>(), &key.suites, key.edition)
}

/// `names` are in order, and `suites` hold their digests.
pub fn cases_named(corpus: &Corpus, names: &[CaseName], suites: &[Suite], edition: Option<Edition>) -> Result<Cases> {
    let next = "use the proofmark release and the --corpus that made the key";
    let known = corpus.names();
    if let Some(missing) = names.iter().find(|name| !known.contains(name)) {
        return Err(advise(format!("the key has the case {missing}, and the corpus does not"), next));
    }
    let selection = Selection::load(corpus, names, edition)?;
    match suites.iter().find(|suite| !selection.has_apps_of(suite)) {
        Some(suite) => Err(advise(format!("the key is for another version of the suite {}", suite.name), next)),
        None => Ok(selection.cases),
    }
}
