//! Proves an edition's pairs before a run uses them, and remembers in the cache those that held.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::options::RunOptions;
use crate::corpus::{Case, Corpus};
use crate::domain::{CaseName, Edition, Side, TaskKind};
use crate::error::advise;
use crate::install::cache;
use crate::sandbox::Bubblewrap;
use crate::tasks::TaskSet;
use crate::text::count;
use crate::{progress, proof, stored};

/// Whether all pairs are proved, which takes a sandbox. `None` for the published corpus.
pub fn prove_edition(task_set: &TaskSet, options: &RunOptions) -> Result<Option<bool>> {
    let Some(edition) = task_set.key.edition else { return Ok(None) };
    let corpus = Corpus::open(options.corpus.as_deref())?;
    let is_fix = task_set.key.task == TaskKind::Fix;
    let records =
        task_set.cases.values().map(|case| Ok((case.name.clone(), record_file(&corpus, case, edition, is_fix)?)));
    let mut unproved = records.collect::<Result<Vec<_>>>()?;
    unproved.retain(|(_, record)| !record.exists());
    if unproved.is_empty() {
        return Ok(Some(true));
    }
    if Bubblewrap::find().is_err() {
        progress::warn(&format!("there is no sandbox, so {edition} is not proved"));
        return Ok(Some(false));
    }

    let names: Vec<CaseName> = unproved.iter().map(|(name, _)| name.clone()).collect();
    // For a model, --jobs counts requests, and may be far above what this machine can run.
    let jobs = options.jobs.map_or(0, |jobs| jobs.get().min(rayon::current_num_threads()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?;
    let verification = pool.install(|| proof::verify(&corpus, &names, Some(edition), is_fix));
    let failed = verification.with_context(|| format!("cannot prove {edition}"))?.failed;
    // A failure is not remembered, since its cause may have been the machine.
    for (_, record) in unproved.iter().filter(|(name, _)| failed.iter().all(|failure| failure.case != *name)) {
        if let Err(error) = stored::replace(record, std::io::empty()) {
            progress::warn(&format!("the next run will prove {edition} again: {error:#}"));
            break;
        }
    }
    if failed.is_empty() {
        return Ok(Some(true));
    }
    let reasons: String = failed
        .iter()
        .map(|failure| format!("\n  {}: {}", failure.case, failure.why.trim().replace('\n', "\n    ")))
        .collect();
    Err(advise(
        format!(
            "the proof of {} fails in {edition}, so this run scanned nothing:{reasons}",
            count(failed.len(), "pair")
        ),
        "run it with another --seed. For a case of your own, fix its edition.toml; docs/editions.md describes it",
    ))
}

/// The empty file that says that a case was proved. Its name covers all that the proof depends on.
fn record_file(corpus: &Corpus, case: &Case, edition: Edition, with_fix_checks: bool) -> Result<PathBuf> {
    let mut inputs = corpus.files_for(&case.name);
    let apps = Side::BOTH.map(|side| case.app(side).files.digest());
    inputs.put("edition", serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), edition, apps, with_fix_checks))?);
    Ok(cache::folder()?.join("proved").join(inputs.digest()))
}
