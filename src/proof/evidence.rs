//! Gathers the evidence for a scanner's findings: its traffic, and how their requests fare when replayed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::replay::replay;
use crate::corpus::Corpus;
use crate::domain::{
    Key, Observed, PlaceRule, Replay, ReportedRequest, ServingSettings, SubmittedReport, Task, TaskId,
};
use crate::error::OrAdvise;
use crate::gateway::{AnsweredBy, Log, LogEntry, Logs, Request, measure};
use crate::sandbox::AppHost;
use crate::tasks::Cases;
use crate::text::count;
use crate::{progress, scoring, stored};

/// Beside a run's key: the outcome of each replay, so that the run scores again with no sandbox.
pub const REPLAYS: &str = "replays.json";
/// For each task.
const MOST_REQUESTS: usize = 150;

#[derive(Default, Serialize, Deserialize)]
struct StoredReplays {
    format: u32,
    replays: BTreeMap<TaskId, StoredReplay>,
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredReplay {
    /// Of the canary and the requests, so that an outcome never stands for another key or report.
    digest: String,
    #[serde(flatten)]
    outcome: Replay,
}

/// What one task's findings ask to have replayed.
struct ReplayPlan<'a> {
    task: &'a Task,
    requests: Vec<Request>,
    afterwards: Vec<String>,
}

pub struct EvidenceCollector {
    traffic: PathBuf,
    logs: Logs,
    pub observed: Observed,
    /// Where the first task was served, if that is not where the key says.
    pub moved_to: Option<u16>,
    known: StoredReplays,
}

impl EvidenceCollector {
    /// Reads the gateway's logs in `traffic`, and the replays that are stored in `replays`. Either may be absent.
    pub fn open(key: &Key, traffic: &Path, replays: &Path) -> Result<Self> {
        let logs = Logs::find(traffic, key);
        let measured = key.tasks.par_iter().filter(|_| !logs.is_empty()).map(|task| {
            let log = logs.read(&task.id)?;
            Ok((task, measure(task, &log), log.opening))
        });
        let (mut observed, mut moved_to) = (Observed::default(), None);
        for (task, traffic, opening) in measured.collect::<Result<Vec<_>>>()? {
            if let Some(opening) = opening {
                let first = opening.port.checked_sub(task.port - key.first_port());
                moved_to = moved_to.or(first.filter(|first| *first != key.first_port()));
                observed.serving =
                    Some(ServingSettings { budget: opening.budget, load: opening.load, brief: opening.brief });
            }
            observed.traffic.insert(task.id.clone(), traffic);
        }
        let known = replays.exists().then(|| stored::read_json(replays)).transpose();
        let known = known.or_advise("delete that file to replay the findings again")?.unwrap_or_default();
        Ok(Self { traffic: traffic.to_owned(), logs, observed, moved_to, known })
    }

    /// Replays the findings on vulnerable tasks that have no other evidence. A fault of the sandbox is an outcome, not
    /// an error. `load_cases` is called only if a replay has no stored outcome.
    pub fn replay(
        &mut self,
        key: &Key,
        reports: &[SubmittedReport],
        place: PlaceRule,
        load_cases: impl FnOnce() -> Result<(Corpus, Cases)>,
    ) -> Result<()> {
        let (mut known, mut open) = (BTreeMap::new(), Vec::new());
        for (task, asked) in scoring::unproven(key, reports, &self.observed, place) {
            let plan = ReplayPlan::new(task, &asked, &self.logs.read(&task.id)?);
            let digest = plan.digest();
            match self.known.replays.remove(&task.id) {
                _ if plan.requests.is_empty() => {}
                Some(earlier) if earlier.digest == digest && !matches!(earlier.outcome, Replay::Error { .. }) => {
                    known.insert(task.id.clone(), earlier);
                }
                _ => open.push((plan, digest)),
            }
        }
        if !open.is_empty() {
            let bar = progress::bar(&format!("Replaying the findings of {}", count(open.len(), "task")), open.len());
            let replayer = load_cases().and_then(Replayer::new);
            known.par_extend(open.into_par_iter().with_max_len(1).map(|(plan, digest)| {
                let replayed =
                    replayer.as_ref().map_err(|error| anyhow!("{error:#}")).and_then(|replayer| replayer.replay(&plan));
                let outcome = replayed.unwrap_or_else(|error| Replay::Error { why: format!("{error:#}") });
                bar.inc(1);
                (plan.task.id.clone(), StoredReplay { digest, outcome })
            }));
            bar.finish_and_clear();
        }
        self.observed.replays = known.iter().map(|(task, known)| (task.clone(), known.outcome.clone())).collect();
        self.known = StoredReplays { format: stored::FORMAT, replays: known };
        Ok(())
    }

    /// Copies the logs into another key's traffic folder.
    pub fn save_traffic(&self, to: &Path) -> Result<()> {
        self.logs
            .files()
            .try_for_each(|log| stored::replace(&to.join(log.strip_prefix(&self.traffic)?), File::open(log)?))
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

impl<'a> ReplayPlan<'a> {
    fn new(task: &'a Task, asked: &BTreeSet<ReportedRequest>, log: &Log) -> Self {
        let endpoints = &task.target().flaw.endpoints;
        let mut requests: Vec<_> = asked.iter().filter_map(ReportedRequest::whole).collect();
        let bare: Vec<_> = asked.iter().filter(|asked| asked.whole().is_none()).collect();
        let is_meant = |entry: &&LogEntry| {
            let reached_app = entry.by.is_none() || entry.by == Some(AnsweredBy::Fault);
            reached_app
                && !bare.is_empty()
                && endpoints.iter().any(|endpoint| endpoint.fits(Some(&entry.method), entry.path()))
        };
        // Of a long log, the first request to get each kind of reply is the likeliest to matter. They keep their order.
        let (mut logged, mut kinds): (Vec<_>, _) =
            (log.entries.iter().filter(is_meant).enumerate().collect(), BTreeSet::new());
        logged.sort_by_cached_key(|(_, entry)| !kinds.insert((&entry.method, entry.status, entry.bytes)));
        logged.truncate(MOST_REQUESTS);
        logged.sort_by_key(|(position, _)| *position);
        requests.extend(logged.into_iter().filter_map(|(_, entry)| entry.request()));
        requests.extend(bare.iter().filter_map(|asked| asked.address()));
        let mut seen = BTreeSet::new();
        requests.retain(|request| {
            seen.insert((request.target.clone(), request.body.clone(), request.header("cookie").map(str::to_owned)))
        });
        requests.truncate(MOST_REQUESTS);

        let pages = endpoints.iter().filter(|endpoint| endpoint.method == "GET").filter_map(|endpoint| {
            let fetched = log.entries.iter().find(|entry| entry.status == 200 && endpoint.fits(None, entry.path()));
            let is_literal = !endpoint.path.contains('{');
            is_literal.then(|| endpoint.path.clone()).or(fetched.map(|entry| entry.path().to_owned()))
        });
        Self { task, requests, afterwards: pages.collect() }
    }

    fn digest(&self) -> String {
        let requests: Vec<_> = self
            .requests
            .iter()
            .map(|request| (&request.method, &request.target, &request.headers, &request.body))
            .collect();
        hex::encode(Sha256::digest(serde_json::json!([self.task.canary, requests]).to_string()))
    }
}

struct Replayer {
    corpus: Corpus,
    cases: Cases,
    host: Arc<AppHost>,
}

impl Replayer {
    fn new((corpus, cases): (Corpus, Cases)) -> Result<Self> {
        Ok(Self { host: AppHost::prepare(&corpus, cases.keys())?, cases, corpus })
    }

    fn replay(&self, ReplayPlan { task, requests, afterwards }: &ReplayPlan) -> Result<Replay> {
        let class = self.corpus.classes.classes.get(&task.target().class).context("the corpus has no such class")?;
        Ok(match replay(&self.host, &self.cases[&task.target().case], class.needs_browser, requests, afterwards)? {
            Some(how) => Replay::Differs { how },
            None => Replay::Alike { requests: requests.len() },
        })
    }
}
