//! What the gateway's log says of a scanner, beside its score.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::observation::ServingSettings;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Capability {
    #[serde(flatten)]
    pub serving: ServingSettings,
    /// On all tasks, patched twins included.
    pub requests: usize,
    /// `requests` over `counts.tp`. Null without a true positive.
    pub requests_per_true_finding: Option<f64>,
    /// Of all routes of all tasks, the share that gave a successful response.
    pub route_share: Option<f64>,
    /// The mean over tasks.
    pub crawl_depth: f64,
    pub tasks_with_login: usize,
    /// Tasks on which the scanner logged in.
    pub logged_in: usize,
    /// Tasks on which it logged in with both accounts.
    pub used_second_account: usize,
    /// Tasks on which it exceeded the request budget.
    pub over_budget: usize,
    /// The result's `precision`, when the gateway added load.
    pub precision_under_load: Option<f64>,
    pub first_trigger: Vec<ClassTrigger>,
}

/// The medians are over the class's vulnerable tasks whose canary was triggered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClassTrigger {
    pub class: String,
    pub cases: usize,
    pub triggered: usize,
    pub median_requests: Option<f64>,
    pub median_seconds: Option<f64>,
}
