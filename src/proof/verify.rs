//! Proves a set of cases, several at once.

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::checks::Checks;
use super::live_checks::LiveChecks;
use super::rules;
use super::runner::{CaseRunner, ProofHost};
use super::signs::Sign;
use crate::corpus::{Case, Corpus, ProofScript};
use crate::domain::{CaseName, Edition, Side};
use crate::sandbox::{AppHost, find_chromium};
use crate::text::count;
use crate::tree::Tree;
use crate::{editions, progress};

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
    check_each(corpus, names, edition, |runner, script| {
        let case = runner.case;
        // A chain may end in anything, whatever its links are.
        let needs_browser =
            case.with_link_patched.is_empty() && corpus.classes.classes[&case.manifest.class].needs_browser;
        Checks { runner, script, needs_browser }.prove()
    })
}

/// As `verify`, for what a live scanner would earn with each proof's steps.
pub fn verify_live(corpus: &Corpus, names: &[CaseName], edition: Option<Edition>) -> Result<Verification> {
    check_each(corpus, names, edition, |runner, script| {
        let case = runner.case;
        let sign = Sign::of(&case.app(Side::Vulnerable).flaw, &corpus.classes.classes[&case.manifest.class].cwe_set());
        LiveChecks { runner, script, sign }.prove()
    })
}

fn check_each(
    corpus: &Corpus,
    names: &[CaseName],
    edition: Option<Edition>,
    check: impl Fn(&CaseRunner, &ProofScript) -> Result<()> + Sync,
) -> Result<Verification> {
    let host = ProofHost::new(AppHost::prepare(corpus, names)?)?;
    let pins = corpus.pins();
    let loaded: Vec<_> = names.par_iter().map(|name| checked(editions::load(corpus, name, edition)?, &pins)).collect();
    if loaded.iter().flatten().any(|(_, script)| script.uses_browser()) {
        find_chromium()?;
    }
    let bar = progress::bar(&format!("Proving {}", count(names.len(), "case")), names.len());
    let unproven = names.par_iter().zip(loaded).with_max_len(1).filter_map(|(name, loaded)| {
        let outcome = loaded.and_then(|(case, script)| check(&CaseRunner::new(&host, &case)?, &script));
        bar.inc(1);
        Some(Unproven { case: name.clone(), why: name.trim(&outcome.err()?) })
    });
    let failed: Vec<_> = unproven.collect();
    bar.finish_and_clear();
    Ok(Verification { cases: names.len(), edition, proven: names.len() - failed.len(), failed })
}

fn checked(case: Case, pins: &Tree) -> Result<(Case, ProofScript)> {
    let script = ProofScript::of(&case)?;
    rules::check(&case, &script, pins)?;
    Ok((case, script))
}
