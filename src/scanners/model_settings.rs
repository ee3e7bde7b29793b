//! The user's settings for every model in a run.

use serde_json::Value;

use super::prompt::{Prompt, fits_one_prompt};
use super::reply_schema;
use crate::domain::{Access, ReadBudget, TaskKind};
use crate::tasks::BlindTask;

#[derive(Clone, Default)]
pub struct ModelSettings {
    pub task: TaskKind,
    pub prompt: Prompt,
    pub access: Access,
    pub max_output_tokens: Option<u32>,
    pub reasoning_effort: Option<String>,
    /// Fields of the request, by their dotted paths.
    pub options: Vec<(String, Value)>,
    /// Whether every task is read with tools, and not only one that is too large for a prompt.
    pub is_agent: bool,
    /// `None` when no task of the run is read with tools.
    pub read_budget: Option<ReadBudget>,
}

impl ModelSettings {
    /// The prompt for a run with these settings, when the user gives none.
    pub fn shipped_prompt(&self) -> Prompt {
        Prompt::shipped(self.task, self.access, self.is_agent || self.read_budget.is_some())
    }

    pub fn reply_schema(&self) -> Value {
        reply_schema::of(self.task, self.access)
    }

    /// `None` for an app that goes in one prompt.
    pub fn read_budget_for(&self, task: &BlindTask) -> Option<ReadBudget> {
        self.read_budget.filter(|_| self.is_agent || !fits_one_prompt(task))
    }
}
