//! Which cases of a corpus a command is for.

use anyhow::Result;

use super::catalogue::Corpus;
use crate::domain::{CaseName, TaskKind};
use crate::error::{advise, unknown};

/// With no suite, case or codebase, the suite is `classic`.
#[derive(Clone, Copy, Default)]
pub struct CaseFilter<'a> {
    pub suites: &'a [String],
    pub cases: &'a [String],
    pub codebases: &'a [String],
    /// With it, `all` means the cases that have editions.
    pub is_edition: bool,
}

impl CaseFilter<'_> {
    pub fn is_empty(&self) -> bool {
        self.suites.is_empty() && !self.is_narrowed()
    }

    fn is_narrowed(&self) -> bool {
        !self.cases.is_empty() || !self.codebases.is_empty()
    }

    /// For pull requests, the suite is `large` by default, and a small case needs a base.
    pub fn select_for(&self, kind: TaskKind, corpus: &Corpus) -> Result<Vec<CaseName>> {
        if kind != TaskKind::Pr {
            return self.select(corpus);
        }
        if self.is_edition {
            return Err(advise("pull requests have no editions", "leave out --edition"));
        }
        let default = [if corpus.folder.is_some() { "all" } else { "large" }.to_owned()];
        let names =
            CaseFilter { suites: if self.is_empty() { &default } else { self.suites }, ..*self }.select(corpus)?;
        let (kept, others): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| corpus.has_base(name));
        let next =
            "choose cases that have one, as all of --suite large do, or add a base.patch as docs/cases.md describes";
        match others.first() {
            Some(name) if !self.cases.is_empty() => Err(advise(format!("{name} has no base for a pull request"), next)),
            _ if kept.is_empty() => Err(advise("none of these cases has a base for a pull request", next)),
            _ => Ok(kept),
        }
    }

    pub fn select(&self, corpus: &Corpus) -> Result<Vec<CaseName>> {
        let (mut names, Self { cases, codebases, .. }) = (corpus.names(), self);
        if names.is_empty() {
            return Err(advise("the corpus has no case", "give --corpus a folder that holds <suite>/<slug>/case.toml"));
        }
        let default = [if self.is_narrowed() { "all" } else { "classic" }.to_owned()];
        let suites = if self.suites.is_empty() { &default } else { self.suites };
        let mut known: Vec<_> = names.iter().map(|name| name.suite().to_owned()).collect();
        known.dedup();
        if let Some(unmatched) = suites.iter().find(|suite| *suite != "all" && !known.contains(suite)) {
            let next = format!("give --suite one of: {}, all", known.join(", "));
            return Err(unknown("suite", unmatched, &known, &next));
        }
        let is_listed = |name: &CaseName| suites.iter().any(|suite| suite == name.suite());
        names.retain(|name| is_listed(name) || suites.iter().any(|suite| suite == "all"));

        let is_named = |name: &CaseName, wanted: &str| name.0 == wanted || name.slug() == wanted;
        if let Some(unmatched) = cases.iter().find(|wanted| !names.iter().any(|name| is_named(name, wanted))) {
            let known: Vec<_> = names.iter().flat_map(|name| [name.0.clone(), name.slug().to_owned()]).collect();
            return Err(unknown("case", unmatched, &known, "see the names with `proofmark list`"));
        }
        let codebase_of = |name: &CaseName| corpus.codebase_name(name);
        if let Some(unmatched) =
            codebases.iter().find(|wanted| !names.iter().any(|name| codebase_of(name).as_ref() == Some(wanted)))
        {
            let known: Vec<_> = names.iter().filter_map(codebase_of).collect();
            return Err(unknown("codebase", unmatched, &known, "see the names with `proofmark list --suite all`"));
        }
        if self.is_narrowed() {
            names.retain(|name| {
                cases.iter().any(|wanted| is_named(name, wanted))
                    || (!codebases.is_empty()
                        && codebase_of(name).is_some_and(|codebase| codebases.contains(&codebase)))
            });
        } else if self.is_edition && names.iter().any(|name| codebase_of(name).is_none()) {
            // The others stay when they were asked for, so that the user is told why they have no edition.
            names.retain(|name| is_listed(name) || codebase_of(name).is_none());
        }
        Ok(names)
    }
}
