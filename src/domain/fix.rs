//! How a scanner's patch was judged.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FixOutcome {
    /// The app starts, normal use works, every exploit fails and the decoys stay safe.
    Fixed,
    /// An exploit, a variant of one or the probe of a decoy causes a trigger.
    StillVulnerable,
    /// The app does not start, stops answering or fails normal use.
    Broken,
    /// There is no patch that applies to the task.
    NotApplied,
}

super::terms::display_as_json!(FixOutcome);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Judgement {
    pub outcome: FixOutcome,
    /// The step that failed and how, or what held.
    pub why: String,
}
