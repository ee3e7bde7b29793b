//! A model as a scanner. It gets a task in one prompt, or reads and tests it with tools.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Map, Value};

use super::client::ModelClient;
use super::live_app::LiveHost;
use super::provider::{DEFAULT_OUTPUT_LIMIT, Model, estimated_tokens};
use super::reviewer::Reviewer;
use super::transcript::Transcript;
use super::{cost_bound, prompt_review, tool_review};
use crate::domain::{Access, ReadBudget, TaskId, Tokens};
use crate::error::advise;
use crate::formats::ParseOptions;
use crate::scanners::prompt::Prompt;
use crate::scanners::scanner::{Identity, ScanContext, ScanEstimate, ScanFn, Scanner, ScannerOptions};
use crate::scanners::tools::Toolbox;
use crate::tasks::BlindTask;

/// A model is limited by its provider, not by local cores. This many suits a new account's rate limits.
const DEFAULT_JOBS: usize = 4;
/// A verdict with a finding or two. Reasoning comes on top, and cannot be foreseen.
const TYPICAL_REPLY_TOKENS: u64 = 300;
const DEFAULT_TIMEOUT: u64 = 600;
/// Above this limit on output, a reply may take an hour.
const LONG_OUTPUT: u32 = 20_000;

pub struct ModelScanner(Model);

impl ModelScanner {
    pub fn find(name: &str, options: &ScannerOptions) -> Result<Option<Box<dyn Scanner>>> {
        let Some(mut model) = Model::named(name, &options.model)?.filter(|_| !Path::new(name).is_file()) else {
            return Ok(None);
        };
        if model.settings.read_budget.is_some() {
            let is_ours = |name: &&String| matches!(name.split('.').next(), Some("tools" | "tool_choice"));
            if let Some(name) = model.options().keys().find(is_ours) {
                let cause = format!("proofmark sets `{name}` itself when a model reads with tools");
                return Err(advise(cause, "leave that --option out"));
            }
            // Without a limit, a review's cost would have no bound.
            model.settings.max_output_tokens.get_or_insert(DEFAULT_OUTPUT_LIMIT);
        }
        Ok(Some(Box::new(Self(model))))
    }
}

impl Scanner for ModelScanner {
    fn title(&self) -> String {
        self.0.title()
    }

    fn access(&self) -> Access {
        self.0.settings.access
    }

    fn identity(&self) -> Result<Identity> {
        let budget = self.read_budget().map(|budget| format!("@{budget}")).unwrap_or_default();
        let access = if self.is_live() { format!("{}:", self.access()) } else { String::new() };
        let (digest, prompt) = (Some(access + &self.0.digest() + &budget), Some(self.0.settings.prompt.mark().digest));
        Ok(Identity { name: self.name(), version: None, digest, prompt, parse_options: ParseOptions::of_reviews() })
    }

    fn start<'a>(&'a self, context: ScanContext<'a>) -> Result<ScanFn<'a>> {
        let is_long = self.0.settings.max_output_tokens.is_some_and(|limit| limit > LONG_OUTPUT);
        let timeout = context.timeout.unwrap_or(DEFAULT_TIMEOUT * if is_long { 6 } else { 1 });
        let client = ModelClient::new(&self.0, Duration::from_secs(timeout), context.retries)?;
        let live = self.is_live().then(|| LiveHost::new(&context)).transpose()?;
        let reviewer = Reviewer { model: &self.0, client, timeout, budget: context.tokens, replies: context.replies };
        Ok(Box::new(move |request| match self.0.settings.read_budget_for(request.blind) {
            Some(budget) => {
                let app = live.as_ref().map(|live| live.app(request.task));
                tool_review::review(&reviewer, request.blind, request.earlier, budget, app)
            }
            None => prompt_review::review(&reviewer, request.blind, request.earlier),
        }))
    }

    fn has_network(&self) -> bool {
        self.0.has_tools()
    }

    fn is_live(&self) -> bool {
        self.access() != Access::Source
    }

    fn prompt(&self) -> Option<&Prompt> {
        Some(&self.0.settings.prompt)
    }

    fn model_options(&self) -> Option<Map<String, Value>> {
        Some(self.0.options())
    }

    fn read_budget(&self) -> Option<ReadBudget> {
        self.0.settings.read_budget
    }

    fn estimate(&self, task: &BlindTask, replies: &Path) -> Result<Option<ScanEstimate>> {
        let (settings, output_limit) = (&self.0.settings, self.0.output_limit());
        if let Some(budget) = settings.read_budget_for(task) {
            let transcript = Transcript::read_or_begin(replies, task, settings, budget)?;
            let tools = Toolbox::new(&task.files, settings.access).specs();
            return Ok(Some(cost_bound::of_the_rest(&transcript, &tools, budget, output_limit)));
        }
        let prompt = settings.prompt.for_files(task);
        // A sum is a bound only if each of its parts is.
        if settings.read_budget.is_some() {
            return Ok(Some(cost_bound::of_one_prompt(&prompt, output_limit)));
        }
        let tokens = Tokens::new(estimated_tokens(prompt.len()), TYPICAL_REPLY_TOKENS);
        Ok(Some(ScanEstimate { requests: 1, tokens, is_bound: false }))
    }

    fn spent_midway(&self, task: &TaskId, replies: &Path, counted_replies: usize) -> Result<Tokens> {
        let transcript = Transcript::read(replies, task)?;
        let turns = transcript.iter().flat_map(|transcript| transcript.turns_after(counted_replies));
        Ok(turns.fold(Tokens::default(), |sum, turn| sum + turn.tokens))
    }

    fn default_jobs(&self) -> Option<usize> {
        Some(DEFAULT_JOBS)
    }
}
