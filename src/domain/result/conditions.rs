//! Which scanner was scored, with what access, and how it was isolated from the answer key.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::shard::Shard;
use crate::domain::task_kind::TaskKind;
use crate::domain::terms::{Language, display_as_json};
use crate::domain::usage::ReadBudget;

display_as_json!(Access, Isolation);

/// What the scanner was given.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    #[default]
    Source,
    Live,
    Both,
}

impl Access {
    /// The most that `dual_evidence` can be.
    pub fn ceiling(self) -> u32 {
        if self == Self::Both { 100 } else { 50 }
    }

    pub fn with(self, other: Self) -> Self {
        if self == other { self } else { Self::Both }
    }
}

/// What kept the scanner from the answer key, from the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Isolation {
    /// A baseline, which is part of proofmark.
    Builtin,
    /// A model, which got only the prompt and any tools that read the task's files.
    Prompt,
    Bubblewrap,
    /// There was no sandbox.
    None,
    /// The scanner ran elsewhere.
    External,
}

/// How precisely a finding must locate the vulnerability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum PlaceRule {
    /// A line or the symbol of a location, or an endpoint.
    #[default]
    Exact,
    /// The right file is enough, on both sides.
    File,
}

/// Which scanner was scored, and under what conditions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Conditions {
    pub scanner: String,
    pub scanner_version: Option<String>,
    /// The kind of task. Only runs of one kind compare.
    #[serde(default)]
    pub task: TaskKind,
    pub access: Access,
    pub isolation: Isolation,
    /// Whether the scanner could reach a network. Null when it ran elsewhere.
    pub network: Option<bool>,
    pub place: PlaceRule,
    /// The languages that the scanner supports. Null for all.
    pub languages: Option<BTreeSet<Language>>,
    /// Identifies the prompt that a model or an agent was given.
    pub prompt: Option<PromptId>,
    /// The sampling and reasoning options that were sent to a model.
    pub options: Option<serde_json::Map<String, serde_json::Value>>,
    /// Null for a whole run.
    pub shard: Option<Shard>,
    /// Whether `run` proved all of its pairs in the edition. False when it had no sandbox. Absent for the published
    /// corpus, and for a result that does not tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edition_proved: Option<bool>,
    /// How much a model with tools could read of each task. Absent for any other scanner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_budget: Option<ReadBudget>,
}

impl Conditions {
    /// A scanner that has no read budget goes with any.
    pub fn has_budget_of(&self, other: &Self) -> bool {
        self.read_budget.zip(other.read_budget).is_none_or(|(one, other)| one == other)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PromptId {
    /// Null for a custom prompt.
    pub version: Option<u32>,
    /// SHA-256 of the prompt without the app's files.
    pub digest: String,
}
