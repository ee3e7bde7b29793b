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

use std::fmt;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use lexicon::CaseWords;

use crate::corpus::{Case, CaseName, Corpus};
use crate::error::{OrAdvise, advise};

/// A released version gives the same apps for ever, since `up` and replays make them again from a key.
const RULES: u32 = 1;

/// Which rewrite of the corpus a key or a result is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Edition {
    pub seed: u64,
    /// The version of the rewriting rules.
    pub rules: u32,
}

impl Edition {
    pub fn new(seed: u64) -> Self {
        Self { seed, rules: RULES }
    }

    /// For a message.
    pub fn name(edition: Option<Self>) -> String {
        edition.map_or("the published corpus".to_owned(), |edition| edition.to_string())
    }

    pub fn rewrite(self, case: Case) -> Result<Case> {
        if self.rules != RULES {
            let cause = format!("the edition was made by rules {}, and this proofmark has rules {RULES}", self.rules);
            return Err(advise(cause, "use the proofmark release that made the key"));
        }
        let name = case.name.clone();
        let rewritten = rewrite::rewrite(case, self.seed).with_context(|| name.to_string());
        rewritten.or_advise("mend the case's edition.toml; docs/editions.md describes it")
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "edition {}", self.seed)
    }
}

/// A case as published, or in an edition.
pub fn load(corpus: &Corpus, name: &CaseName, edition: Option<Edition>) -> Result<Case> {
    let case = corpus.load(name)?;
    match edition {
        Some(edition) => edition.rewrite(case),
        None => Ok(case),
    }
}
