//! Editions: a seeded rewrite of a case that keeps its behaviour and its flaw.
//!
//! Two rewrites work together. Syntax trees rename what only code refers to. What strings, templates, SQL and proofs
//! can refer to changes through the case's declared words, which are replaced everywhere alike.

mod code;
mod dice;
mod edits;
mod endpoints;
mod exposure;
mod idioms;
mod javascript;
mod layout;
mod lexicon;
mod naming;
mod order;
mod php;
mod python;
mod rename;
mod rewrite;
mod spelling;
mod survey;
mod templates;
#[cfg(test)]
mod tests;
mod truth;
mod wording;

use anyhow::{Context, Result};

pub use lexicon::CaseWords;

use crate::corpus::{Case, Corpus};
use crate::domain::{CaseName, Edition};
use crate::error::{OrAdvise, advise};

pub fn apply(edition: Edition, case: Case) -> Result<Case> {
    if edition.rules != Edition::RULES {
        let cause =
            format!("the edition was made by rules {}, and this proofmark has rules {}", edition.rules, Edition::RULES);
        return Err(advise(cause, "use the proofmark release that made the key"));
    }
    let name = case.name.clone();
    let rewritten = rewrite::rewrite(case, edition.seed).with_context(|| name.to_string());
    rewritten.or_advise("mend the case's edition.toml; docs/editions.md describes it")
}

/// A case as published, or in an edition.
pub fn load(corpus: &Corpus, name: &CaseName, edition: Option<Edition>) -> Result<Case> {
    let case = corpus.load(name)?;
    match edition {
        Some(edition) => apply(edition, case),
        None => Ok(case),
    }
}
