//! What a gateway is told, in all and of each task. It needs no corpus beyond this, so it can run in a container.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::corpus::{Account, Auth, Case, ProofScript};
use crate::domain::{Canary, CaseName, Key, Side, Task, TaskId};
use crate::tasks::Cases;

/// What a gateway does to a scanner's requests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TrafficLimits {
    /// The most requests for each task.
    pub budget: Option<usize>,
    /// Whether to add seeded delays and refusals.
    pub load: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct GatewaySettings {
    pub limits: TrafficLimits,
    pub seed: u64,
    /// Of the whole key, whose cookies are kept apart.
    pub task_ids: BTreeSet<String>,
    /// The names that a request may use, beside those of loopback.
    pub hosts: Vec<String>,
    /// Whether a log that exists is of the same scan, which was stopped.
    #[serde(skip)]
    pub resumes_scans: bool,
}

impl GatewaySettings {
    pub fn of(key: &Key, limits: TrafficLimits) -> Self {
        let task_ids = key.tasks.iter().map(|task| task.id.0.clone()).collect();
        Self { limits, seed: key.seed, task_ids, hosts: Vec::new(), resumes_scans: false }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TaskProfile {
    pub id: TaskId,
    pub port: u16,
    pub canary: Canary,
    /// Those of the targets that have their own.
    #[serde(default)]
    pub target_canaries: BTreeMap<CaseName, Canary>,
    pub case: CaseName,
    pub auth: Auth,
    /// As the app's file has it.
    pub auth_json: String,
    pub victim: Option<Account>,
    /// Hosts that count as an attacker's, beside `elsewhere.example`.
    pub attacker_hosts: Vec<String>,
    pub listens_on_port: bool,
}

impl TaskProfile {
    pub fn of(task: &Task, cases: &Cases) -> Result<Self> {
        let mut profile = Self::new(task.id.clone(), task.port, task.canary.clone(), &cases[&task.targets[0].case])?;
        for target in &task.targets[1..] {
            profile.attacker_hosts.extend(ProofScript::of(&cases[&target.case])?.outside);
        }
        let own = task.targets.iter().filter_map(|target| Some((target.case.clone(), target.canary.clone()?)));
        Ok(Self { target_canaries: own.collect(), ..profile })
    }

    pub fn new(id: TaskId, port: u16, canary: Canary, case: &Case) -> Result<Self> {
        Ok(Self {
            id,
            port,
            canary,
            target_canaries: BTreeMap::new(),
            case: case.name.clone(),
            auth: case.auth.clone(),
            auth_json: case.app(Side::Vulnerable).files.text("auth.json")?,
            victim: case.manifest.lab.victim.clone(),
            attacker_hosts: ProofScript::of(case)?.outside,
            listens_on_port: case.manifest.lab.listens_on_port(),
        })
    }
}
