//! The cases that a command works on, as published or in an edition, with their digests.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;
use rayon::prelude::*;

use super::digest;
use crate::corpus::{Case, Corpus};
use crate::domain::{CaseName, ClassSets, Edition, Suite, TaskKind};
use crate::editions;

pub type Cases = BTreeMap<CaseName, Arc<Case>>;

pub struct Selection {
    pub cases: Cases,
    pub edition: Option<Edition>,
    pub suites: Vec<Suite>,
    pub classes: ClassSets,
}

impl Selection {
    /// `names` are in order.
    pub fn load(kind: TaskKind, corpus: &Corpus, names: &[CaseName], edition: Option<Edition>) -> Result<Self> {
        let mut cases = corpus.load_all(names)?;
        let classes = scored_classes(corpus, &cases)?;
        let suites_of = |cases: &[Case]| -> Result<Vec<_>> {
            let suite = |cases: Vec<&Case>| {
                let suite = digest::suite(&cases, corpus.suite(cases[0].name.suite())?.version, &classes)?;
                digest::for_kind(kind, suite, &cases, &corpus.classes)
            };
            by_suite(cases).map(suite).collect()
        };
        let mut suites = suites_of(&cases)?;
        if let Some(edition) = edition {
            let rewritten: Vec<_> = cases.into_par_iter().map(|case| editions::apply_edition(edition, case)).collect();
            cases = rewritten.into_iter().collect::<Result<_>>()?;
            for (suite, rewritten) in suites.iter_mut().zip(suites_of(&cases)?) {
                *suite = Suite { published_digest: Some(suite.digest.clone()), ..rewritten };
            }
        }
        let cases = cases.into_iter().map(|case| (case.name.clone(), Arc::new(case))).collect();
        Ok(Self { cases, edition, suites, classes })
    }
}

/// The cases that share tasks: each small case alone, and those of a codebase together. It keeps their order.
pub fn by_app<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<Vec<&'a Case>> {
    let mut groups = IndexMap::<&str, Vec<_>>::new();
    for case in cases {
        groups.entry(case.codebase().map_or(&case.name.0, |codebase| &codebase.folder)).or_default().push(case);
    }
    groups.into_values().collect()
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
