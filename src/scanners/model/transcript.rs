//! The saved course of one task's review with tools. A resumed review goes on from it, and repeats no request or call.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::conversation::{Conversation, Exchange};
use super::provider::Model;
use crate::domain::{ReadBudget, TaskId, Tokens};
use crate::error::OrAdvise;
use crate::scanners::model_settings::ModelSettings;
use crate::scanners::tools::{ToolResult, ToolSpec};
use crate::stored;
use crate::tasks::BlindTask;

pub const ANSWER_NOW: &str = "You can call no more tools. Reply now with the JSON object, with all that you found.";
const LEFT_OUT: &str = "Left out, since your context is full.";

#[derive(Serialize, Deserialize)]
pub struct Transcript {
    format: u32,
    pub prompt: String,
    pub turns: Vec<Turn>,
    #[serde(skip)]
    file: PathBuf,
}

/// A reply that was paid for.
#[derive(Serialize, Deserialize)]
pub struct Turn {
    /// Among the task's replies, from 1. A status covers the turns up to its count of replies.
    pub number: usize,
    pub seconds: f64,
    pub by_schema: bool,
    #[serde(flatten)]
    pub tokens: Tokens,
    pub is_estimate: bool,
    /// As the provider sent it.
    pub body: String,
    /// `None` for a reply that ended the review or is not read yet. Such a reply is never sent back.
    pub response: Option<Response>,
}

#[derive(Serialize, Deserialize)]
pub struct Response {
    pub results: Vec<ToolResult>,
    /// Of the read budget.
    pub bytes_left: usize,
    /// Follows the results.
    pub note: String,
    pub must_answer: bool,
    /// Whether the results did not fit the model's context.
    pub is_left_out: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub live: Option<LiveProgress>,
}

/// How far the test of a running app had come after a turn.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct LiveProgress {
    /// The length of the gateway's log.
    pub log_bytes: u64,
    pub responses: usize,
}

impl Transcript {
    /// `None` before the task's first reply.
    pub fn read(replies: &Path, task: &TaskId) -> Result<Option<Self>> {
        let file = file_of(replies, task);
        let saved = file.exists().then(|| stored::read_json::<Self>(&file)).transpose();
        Ok(saved.or_advise("delete that file to review its task from the start")?.map(|saved| Self { file, ..saved }))
    }

    pub fn read_or_begin(
        replies: &Path,
        task: &BlindTask,
        settings: &ModelSettings,
        budget: ReadBudget,
    ) -> Result<Self> {
        if let Some(saved) = Self::read(replies, &task.id)? {
            return Ok(saved);
        }
        let prompt = settings.prompt.for_tools(task, settings.access, budget)?;
        Ok(Self { format: stored::FORMAT, prompt, turns: Vec::new(), file: file_of(replies, &task.id) })
    }

    pub fn save(&self) -> Result<()> {
        stored::replace(&self.file, stored::to_json(self)?.as_bytes())
    }

    /// The turns that a status with so many replies does not cover.
    pub fn turns_after(&self, replies: usize) -> impl Iterator<Item = &Turn> {
        self.turns.iter().filter(move |turn| turn.number > replies)
    }

    /// The turns that make up the conversation.
    pub fn answered(&self) -> impl Iterator<Item = (&Turn, &Response)> {
        self.turns.iter().filter_map(|turn| Some((turn, turn.response.as_ref()?)))
    }

    pub fn must_answer(&self) -> bool {
        self.answered().any(|(_, response)| response.must_answer)
    }

    pub fn live_progress(&self) -> LiveProgress {
        self.answered().filter_map(|(_, response)| response.live).last().unwrap_or_default()
    }

    /// Adds to what the model is told after the latest results, unless it can only answer.
    pub fn add_note(&mut self, note: &str) {
        let latest = self.turns.iter_mut().rev().find_map(|turn| turn.response.as_mut());
        if let Some(response) = latest.filter(|response| !response.must_answer && !response.note.contains(note)) {
            response.note = format!("{} {note}", response.note);
        }
    }

    /// Makes room for an answer by leaving out the latest results. False when no others would remain.
    pub fn leave_out_results(&mut self) -> bool {
        let mut responses: Vec<_> = self.turns.iter_mut().filter_map(|turn| turn.response.as_mut()).collect();
        let mut with_results =
            responses.iter_mut().filter(|response| !response.is_left_out && !response.results.is_empty()).skip(1);
        let Some(latest) = with_results.by_ref().last() else { return false };
        (latest.is_left_out, latest.must_answer) = (true, true);
        ANSWER_NOW.clone_into(&mut latest.note);
        true
    }

    pub fn conversation<'a>(&'a self, model: &Model, tools: &'a [ToolSpec]) -> Result<Conversation<'a>> {
        let exchange = |(turn, response): (&Turn, &Response)| {
            let mut results = response.results.clone();
            for result in results.iter_mut().filter(|_| response.is_left_out) {
                LEFT_OUT.clone_into(&mut result.output);
            }
            // Some servers allow no message of the user straight after a result.
            if let Some(last) = results.last_mut() {
                last.output = format!("{}\n\n{}", last.output.trim_end_matches('\n'), response.note);
            }
            let text = results.is_empty().then(|| response.note.clone());
            Ok(Exchange { message: model.answer(&turn.body)?.message, results, text })
        };
        let exchanges = self.answered().map(exchange).collect::<Result<_>>()?;
        Ok(Conversation { prompt: &self.prompt, tools, exchanges, must_answer: self.must_answer() })
    }
}

fn file_of(replies: &Path, task: &TaskId) -> PathBuf {
    replies.join(format!("{task}.transcript.json"))
}
