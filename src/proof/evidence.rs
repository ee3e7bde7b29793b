//! Gathers the evidence for a scanner's findings: its traffic, and how their requests fare when replayed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::replay::replay;
use super::replay_plan::ReplayPlan;
use super::runner::{CaseRunner, ProofHost};
use super::signs::Sign;
use crate::corpus::Corpus;
use crate::domain::{
    Key, Observed, PlaceRule, Replay, ServingSettings, SubmittedReport, Target, TargetId, Task, TaskId,
};
use crate::error::{OrAdvise, advise};
use crate::gateway::{LogHeader, Logs, Measured, measure};
use crate::sandbox::AppHost;
use crate::tasks::Cases;
use crate::text::count;
use crate::{progress, scoring, stored};

/// Beside a run's key: the outcome of each replay, so that the run scores again with no sandbox.
pub const REPLAYS: &str = "replays.json";
/// The version of the rules by which a replay is judged.
const RULES: u32 = 2;

#[derive(Default, Serialize, Deserialize)]
struct StoredReplays {
    format: u32,
    replays: BTreeMap<TargetId, StoredReplay>,
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredReplay {
    /// Of the canary and the requests, so that an outcome never stands for another key or report.
    digest: String,
    /// Absent for the first version.
    rules: Option<u32>,
    #[serde(flatten)]
    outcome: Replay,
}

pub struct EvidenceCollector<'a> {
    logs: &'a Logs,
    pub observed: Observed,
    known: StoredReplays,
}

impl<'a> EvidenceCollector<'a> {
    /// Reads the logs, and the replays that are stored in `replays`, if that exists. Outcomes under earlier rules stand
    /// only in the run that they are of, so that it keeps its score.
    pub fn open(key: &Key, logs: &'a Logs, replays: &Path, is_stored_run: bool) -> Result<Self> {
        let measured = key.tasks.par_iter().filter(|_| !logs.is_empty()).map(|task| Ok((task, measure(task, logs)?)));
        let (mut observed, mut headers) = (Observed::default(), Vec::new());
        for (task, Measured { traffic, targets, header }) in measured.collect::<Result<Vec<_>>>()? {
            headers.extend(header.map(|header| (task, header, traffic.requests > 0)));
            observed.traffic.insert(task.id.clone(), traffic);
            observed.targets.extend(task.targets.iter().map(|target| task.id_of(target)).zip(targets));
        }
        observed.ports = ports(&headers)?;
        let used = headers.iter().max_by_key(|(.., was_used)| *was_used);
        observed.serving = used.map(|(_, LogHeader { budget, load, brief, .. }, _)| ServingSettings {
            budget: *budget,
            load: *load,
            brief: *brief,
        });
        let known = replays.exists().then(|| stored::read_json(replays)).transpose();
        let mut known: StoredReplays =
            known.or_advise("delete that file to replay the findings again")?.unwrap_or_default();
        known.replays.retain(|_, replay| is_stored_run || replay.rules == Some(RULES));
        Ok(Self { logs, observed, known })
    }

    /// Replays the findings on vulnerabilities that have no other evidence. A fault of the sandbox is an outcome, not
    /// an error. `load_cases` is called only if a replay has no stored outcome.
    pub fn replay(
        &mut self,
        key: &Key,
        reports: &[SubmittedReport],
        place: PlaceRule,
        load_cases: impl FnOnce() -> Result<(Corpus, Cases)>,
    ) -> Result<()> {
        let (mut known, mut open) = (BTreeMap::new(), Vec::new());
        for (task, target, asked) in scoring::unproven(key, reports, &self.observed, place) {
            let sign = Sign::of(&target.flaw, &key.classes[&target.class]);
            let plan = ReplayPlan::new(&task.id, &target.flaw.endpoints, sign, &asked, self.logs)?;
            let (id, digest) = (task.id_of(target), plan.digest(task));
            let stands = |earlier: &StoredReplay| {
                (earlier.digest == digest || earlier.rules != Some(RULES))
                    && !matches!(earlier.outcome, Replay::Error { .. })
            };
            match self.known.replays.remove(&id).filter(stands) {
                Some(earlier) => drop(known.insert(id, earlier)),
                None if plan.candidates.is_empty() => {}
                None => open.push((id, target, plan, digest)),
            }
        }
        if !open.is_empty() {
            let bar = progress::bar(&format!("Replaying the findings of {}", count(open.len(), "target")), open.len());
            let replayer = load_cases().and_then(Replayer::new);
            known.par_extend(open.into_par_iter().with_max_len(1).map(|(id, target, plan, digest)| {
                let replayer = replayer.as_ref().map_err(|error| anyhow!("{error:#}"));
                let replayed = replayer.and_then(|replayer| replayer.replay(target, &plan));
                let outcome = replayed.unwrap_or_else(|error| Replay::Error { why: format!("{error:#}") });
                bar.inc(1);
                (id, StoredReplay { digest, rules: Some(RULES), outcome })
            }));
            bar.finish_and_clear();
        }
        self.observed.replays = known.iter().map(|(id, known)| (id.clone(), known.outcome.clone())).collect();
        self.known = StoredReplays { format: stored::FORMAT, replays: known };
        Ok(())
    }

    /// Copies the scanner's traffic into a run's folder for it.
    pub fn save_traffic(&self, key: &Key, to: &Path) -> Result<()> {
        let port_of = |task: &Task| self.observed.ports.iter().find(|(_, id)| **id == task.id).map(|(port, _)| *port);
        key.tasks.iter().try_for_each(|task| self.logs.copy(task, port_of(task).unwrap_or(task.port), to))
    }

    pub fn save_replays(&self, file: &Path) -> Result<()> {
        self.known.save(file)
    }
}

/// Puts the outcomes that several shards have stored in one file.
pub fn join_replays(files: impl Iterator<Item = PathBuf>, target: &Path) -> Result<()> {
    let mut joined = StoredReplays { format: stored::FORMAT, replays: BTreeMap::new() };
    for file in files.filter(|file| file.exists()) {
        joined.replays.extend(stored::read_json::<StoredReplays>(&file)?.replays);
    }
    joined.save(target)
}

impl StoredReplays {
    fn save(&self, file: &Path) -> Result<()> {
        if self.replays.is_empty() { Ok(()) } else { stored::replace(file, stored::to_json(self)?.as_bytes()) }
    }
}

/// Where the scanner found each task. One that it did not use stood where the others' ports imply, wherever a later
/// gateway has put it.
fn ports(headers: &[(&Task, LogHeader, bool)]) -> Result<BTreeMap<u16, TaskId>> {
    let (used, unused): (Vec<_>, Vec<_>) = headers.iter().partition(|(.., was_used)| *was_used);
    let mut ports = BTreeMap::new();
    for (task, header, _) in &used {
        if let Some(other) = ports.insert(header.port, task.id.clone()) {
            let cause = format!("the scanner met both {other} and {} on the port {}", task.id, header.port);
            return Err(advise(cause, "serve all tasks with one --base-port, and scan them again"));
        }
    }
    let shift = used.first().map(|(task, header, _)| i32::from(header.port) - i32::from(task.port));
    for (task, header, _) in unused {
        let port = shift.and_then(|shift| u16::try_from(i32::from(task.port) + shift).ok());
        ports.entry(port.unwrap_or(header.port)).or_insert_with(|| task.id.clone());
    }
    Ok(ports)
}

struct Replayer {
    cases: Cases,
    host: ProofHost,
}

impl Replayer {
    fn new((corpus, cases): (Corpus, Cases)) -> Result<Self> {
        Ok(Self { host: ProofHost::new(AppHost::prepare(&corpus, cases.keys())?)?, cases })
    }

    /// In a real codebase only this target's change is made, so no other vulnerability can stand in for it.
    fn replay(&self, target: &Target, plan: &ReplayPlan) -> Result<Replay> {
        Ok(match replay(&CaseRunner::new(&self.host, &self.cases[&target.case])?, plan)? {
            Some(how) => Replay::Differs { how },
            None => Replay::Alike { requests: plan.candidates.len() },
        })
    }
}
