//! Proves a case's labels by running its declared steps in the lab.

mod difference;
mod encode;
mod engine;
mod filters;
mod http;
mod judge;
mod outside;
mod refresh;
mod replay;
mod routes;
mod rules;
mod script;
mod tour;
mod values;
mod visitor;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

pub use http::Request;
pub use outside::{ATTACKERS_HOST, is_attackers, triggers_in};
pub use replay::replay;
pub use script::Script;
pub use tour::{Tour, tour};
pub use visitor::{VICTIM, Visitor, address_elsewhere, url_of};

use crate::blind::edition;
use crate::corpus::{Case, Corpus, Runtimes};
use crate::domain::{CaseName, Edition};
use crate::lab::{Lab, find_chromium};
use crate::progress;
use crate::text::count;

#[derive(Serialize)]
pub struct Verification {
    pub cases: usize,
    /// Absent for the corpus as published.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edition: Option<Edition>,
    pub proven: usize,
    pub failed: Vec<Unproven>,
}

#[derive(Serialize)]
pub struct Unproven {
    pub case: CaseName,
    pub why: String,
}

/// A case that does not load or hold is listed with the reason. Only a fault of the machine is an error.
pub fn verify(corpus: &Corpus, names: &[CaseName], edition: Option<Edition>) -> Result<Verification> {
    let lab = Lab::open(corpus, names)?;
    let runtimes = corpus.runtimes()?;
    let loaded: Vec<_> =
        names.par_iter().map(|name| checked(edition::load(corpus, name, edition)?, &runtimes)).collect();
    if loaded.iter().flatten().any(|(_, script)| script.uses_browser()) {
        find_chromium()?;
    }
    let bar = progress::bar(&format!("Proving {}", count(names.len(), "case")), names.len());
    let unproven = names.par_iter().zip(loaded).with_max_len(1).filter_map(|(name, loaded)| {
        let outcome = loaded.and_then(|(case, script)| prove(&lab, corpus, &case, &script));
        bar.inc(1);
        Some(Unproven { case: name.clone(), why: name.trim(&outcome.err()?) })
    });
    let failed: Vec<_> = unproven.collect();
    bar.finish_and_clear();
    Ok(Verification { cases: names.len(), edition, proven: names.len() - failed.len(), failed })
}

fn checked(case: Case, runtimes: &Runtimes) -> Result<(Case, Script)> {
    let script = Script::of(&case)?;
    rules::check(&case, &script, runtimes)?;
    Ok((case, script))
}

fn prove(lab: &Lab, corpus: &Corpus, case: &Case, script: &Script) -> Result<()> {
    // A chain may end in anything, whatever its links are.
    let needs_browser = case.with_link_fixed.is_empty() && corpus.classes.classes[&case.manifest.class].needs_browser;
    judge::Judge { bench: &lab.bench(case)?, script, needs_browser, browser: None }.prove()
}
