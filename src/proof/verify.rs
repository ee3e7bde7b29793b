//! Proves a set of cases, several at once.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::checks::Checks;
use super::codebase_tasks::CodebaseTasks;
use super::live_checks::LiveChecks;
use super::rules;
use super::runner::{CaseRunner, ProofHost};
use super::signs::Sign;
use crate::corpus::{Case, Corpus, ProofScript};
use crate::domain::{CaseName, Edition, Side};
use crate::sandbox::{AppHost, find_chromium};
use crate::text::count;
use crate::{editions, progress, tasks};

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
pub fn verify(
    corpus: &Corpus,
    names: &[CaseName],
    edition: Option<Edition>,
    with_fix_checks: bool,
) -> Result<Verification> {
    check_each(corpus, names, edition, with_fix_checks, |runner, script| {
        let case = runner.case;
        // A chain may end in anything, whatever its links are.
        let needs_browser =
            case.with_link_patched.is_empty() && corpus.classes.classes[&case.manifest.class].needs_browser;
        Checks { runner, script, needs_browser }.prove()
    })
}

/// As `verify`, for what a live scanner would earn with each proof's steps.
pub fn verify_live(corpus: &Corpus, names: &[CaseName], edition: Option<Edition>) -> Result<Verification> {
    check_each(corpus, names, edition, false, |runner, script| {
        let case = runner.case;
        let sign = Sign::of(&case.app(Side::Vulnerable).flaw, &corpus.classes.classes[&case.manifest.class].cwe_set());
        LiveChecks { runner, script, sign }.prove()
    })
}

fn check_each(
    corpus: &Corpus,
    names: &[CaseName],
    edition: Option<Edition>,
    with_fix_checks: bool,
    check: impl Fn(&CaseRunner, &ProofScript) -> Result<()> + Sync,
) -> Result<Verification> {
    let host = ProofHost::new(AppHost::prepare(corpus, names)?)?;
    let pins = corpus.pins();
    let load = |name| -> Result<_> {
        let case = editions::load(corpus, name, edition)?;
        let script = ProofScript::of(&case)?;
        let script = if with_fix_checks { script.with_fix_checks(&case)? } else { script };
        rules::check(&case, &script, &pins)?;
        Ok((case, script))
    };
    let loaded: Vec<_> = names.par_iter().map(load).collect();
    if loaded.iter().flatten().any(|(_, script)| script.uses_browser()) {
        find_chromium()?;
    }
    let bar = progress::bar(&format!("Proving {}", count(names.len(), "case")), names.len());
    let (mut failed, mut cases, mut scripts) = (Vec::new(), Vec::new(), BTreeMap::new());
    let unproven = |name: &CaseName, error: &anyhow::Error| Unproven { case: name.clone(), why: name.trim(error) };
    for (name, loaded) in names.iter().zip(loaded) {
        match loaded {
            Ok((case, script)) => {
                scripts.insert(name, script);
                cases.push(case);
            }
            Err(error) => failed.push(unproven(name, &error)),
        }
    }
    bar.inc(failed.len() as u64);
    let check_group = |group: &Vec<&Case>| -> Vec<Unproven> {
        let drawn = group[0].codebase().map(|codebase| CodebaseTasks::draw(codebase, group, |spec| host.new_app(spec)));
        let tasks = match drawn.transpose() {
            Ok(tasks) => tasks,
            Err(error) => return group.iter().map(|case| unproven(&case.name, &error)).collect(),
        };
        let check_case = |case: &&Case| {
            let outcome = CaseRunner::new(&host, case)
                .and_then(|runner| check(&runner.among(tasks.as_ref()), &scripts[&case.name]));
            bar.inc(1);
            Some(unproven(&case.name, &outcome.err()?))
        };
        group.iter().filter_map(check_case).collect()
    };
    // A codebase takes long, so those start first.
    let mut groups = tasks::by_app(&cases);
    groups.sort_by_key(|group| Reverse(group.len()));
    failed.par_extend(groups.iter().par_bridge().flat_map_iter(check_group));
    failed.sort_by(|a, b| a.case.cmp(&b.case));
    bar.finish_and_clear();
    Ok(Verification { cases: names.len(), edition, proven: names.len() - failed.len(), failed })
}
