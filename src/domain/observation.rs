//! What the gateway and the sandbox observed during a scan.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::canary::Trigger;
use super::task::{TargetId, TaskId};

#[derive(Default)]
pub struct Observed {
    /// `None` when no gateway served the tasks.
    pub serving: Option<ServingSettings>,
    /// The task that the scanner found on each port.
    pub ports: BTreeMap<u16, TaskId>,
    pub traffic: BTreeMap<TaskId, Traffic>,
    /// For each target of the tasks in `traffic`.
    pub targets: BTreeMap<TargetId, TargetTraffic>,
    pub replays: BTreeMap<TargetId, Replay>,
}

/// How the tasks were served.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ServingSettings {
    /// The limit on requests for each task.
    pub budget: Option<usize>,
    /// Whether the gateway added delays and refusals.
    pub load: bool,
    /// The version of the brief, the instructions that a scanner is given.
    pub brief: u32,
}

/// The gateway's log of one task, summarised. Requests to `/health` are not counted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Traffic {
    pub requests: usize,
    /// Requests that the app answered with a status under 400.
    pub successful: usize,
    pub over_budget: usize,
    pub refused_under_load: usize,
    /// Null in a real codebase, where each side has its own.
    pub first_trigger: Option<FirstTrigger>,
    pub routes_reached: usize,
    pub routes: usize,
    /// The most links between `/` and a page that was fetched.
    pub crawl_depth: usize,
    /// How many accounts of `auth.json` logged in. Null when the app has no login.
    pub accounts_used: Option<usize>,
}

/// What a task's log says of one target.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TargetTraffic {
    /// The first that is evidence for this target.
    pub first_trigger: Option<FirstTrigger>,
    /// Whether the scanner can have its canary only from elsewhere, so that reporting it shows nothing.
    pub canary_is_unearned: bool,
}

/// When the canary was first triggered, counted from the task's first request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FirstTrigger {
    pub trigger: Trigger,
    pub requests: usize,
    pub seconds: f64,
}

/// The request that a finding reports.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct ReportedRequest {
    pub method: Option<String>,
    pub url: String,
    /// The whole request, as HTTP text.
    pub text: Option<String>,
}

/// The outcome of replaying a target's reported requests on the vulnerable side and on the patched twin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Replay {
    /// A request shows the vulnerability.
    Differs {
        how: String,
    },
    Alike {
        requests: usize,
    },
    Error {
        why: String,
    },
}
