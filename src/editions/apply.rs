//! Applies an edition to a case.

use anyhow::{Context, Result};

use super::rewrite::rewrite;
use crate::corpus::{Case, Corpus};
use crate::domain::{CaseName, Edition};
use crate::error::{OrAdvise, advise};

pub fn apply_edition(edition: Edition, case: Case) -> Result<Case> {
    if edition.rules != Edition::RULES {
        let cause =
            format!("the edition was made by rules {}, and this proofmark has rules {}", edition.rules, Edition::RULES);
        return Err(advise(cause, "use the proofmark release that made the key"));
    }
    if case.change.is_some() {
        let cause = format!(
            "{} has no edition: it is a change to a real codebase, which proofmark does not rewrite",
            case.name
        );
        return Err(advise(
            cause,
            "leave out --edition. With --suite all, it takes only the suites that have editions",
        ));
    }
    let name = case.name.clone();
    let rewritten = rewrite(case, edition.seed).with_context(|| name.to_string());
    rewritten.or_advise("fix the case's edition.toml; docs/editions.md describes it")
}

/// A case as published, or in an edition.
pub fn load(corpus: &Corpus, name: &CaseName, edition: Option<Edition>) -> Result<Case> {
    let case = corpus.load(name)?;
    match edition {
        Some(edition) => apply_edition(edition, case),
        None => Ok(case),
    }
}
