//! The prompt for a model. Only what the task itself gives differs from task to task.

use std::path::Path;

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::prompt_parts;
use crate::domain::{Access, BYTES_PER_TOKEN, PromptId, ReadBudget, TaskKind};
use crate::error::advise;
use crate::stored;
use crate::tasks::BlindTask;

/// Each list is by version, from 1. Any change to the text, to the layout of its parts, to the tools or to the schema
/// needs a new one. The earlier ones stay, so that a run is finished with the prompt that it began with.
const SHIPPED: [&[&str]; 6] = [&SOURCE, &LIVE, &BOTH, &PR, &TRIAGE, &FIX];
const SOURCE: [&str; 3] = [include_str!("prompts/1.md"), include_str!("prompts/2.md"), include_str!("prompts/3.md")];
const LIVE: [&str; 1] = [include_str!("prompts/live-1.md")];
const BOTH: [&str; 1] = [include_str!("prompts/both-1.md")];
const PR: [&str; 1] = [include_str!("prompts/pr-1.md")];
const TRIAGE: [&str; 1] = [include_str!("prompts/triage-1.md")];
const FIX: [&str; 1] = [include_str!("prompts/fix-1.md")];
const FILES: &str = "{files}";
const TASK: &str = "{task}";
/// With its line numbers, an app of this size leaves room for a reply in a context of 128,000 tokens.
const MAX_PROMPT_TOKENS: usize = 100_000;

#[derive(Clone)]
pub struct Prompt(pub String);

impl Default for Prompt {
    fn default() -> Self {
        Self::shipped(TaskKind::Scan, Access::Source, false)
    }
}

impl Prompt {
    /// A run has tools when it has a large app or `--agent`.
    pub fn shipped(kind: TaskKind, access: Access, has_tools: bool) -> Self {
        let text = match (kind, access) {
            (TaskKind::Scan, Access::Source) if has_tools => SOURCE[2],
            (TaskKind::Scan, Access::Source) => SOURCE[1],
            (TaskKind::Scan, Access::Live) => LIVE[0],
            (TaskKind::Scan, Access::Both) => BOTH[0],
            (TaskKind::Pr, _) => PR[0],
            (TaskKind::Triage, _) => TRIAGE[0],
            (TaskKind::Fix, _) => FIX[0],
        };
        Self(text.to_owned())
    }

    pub fn read(file: &Path) -> Result<Self> {
        // Whatever its line endings, the same text gives the same requests and digest.
        let text = stored::read_text(file)?.replace("\r\n", "\n");
        if text.trim().is_empty() {
            let next = "start from the shipped one: proofmark run --print-prompt";
            return Err(advise(format!("the prompt {} is empty", file.display()), next));
        }
        Ok(Self(text))
    }

    pub fn shipped_with(digest: &str) -> Option<Self> {
        SHIPPED.concat().into_iter().map(|text| Self(text.to_owned())).find(|prompt| prompt.mark().digest == digest)
    }

    pub fn mark(&self) -> PromptId {
        let mut versions = SHIPPED.into_iter().flat_map(|texts| (1..).zip(texts));
        let version = versions.find_map(|(version, text)| (self.0 == *text).then_some(version));
        PromptId { version, digest: hex::encode(Sha256::digest(&self.0)) }
    }

    pub fn for_files(&self, task: &BlindTask) -> String {
        let files = prompt_parts::files(&task.files).collect::<Vec<_>>().join("\n\n");
        self.with(prompt_parts::assignment(task, usize::MAX), &files)
    }

    /// Of the task's files it has only `auth.json`, for a running app.
    pub fn for_tools(&self, task: &BlindTask, access: Access, budget: ReadBudget) -> Result<String> {
        let opening = match access {
            Access::Source => "Read the app with the tools.".to_owned(),
            Access::Live => format!("{}\n\nTest the app with the tools.", prompt_parts::brief(&task.files)?),
            Access::Both => {
                format!("{}\n\nRead the app and test it with the tools.", prompt_parts::brief(&task.files)?)
            }
        };
        let files = format!(
            "{opening} You may take in {} tokens of their output, at {BYTES_PER_TOKEN} bytes a token, over {} turns. \
             One turn may call several tools. When either runs out, you must answer.",
            budget.tokens(),
            budget.turns()
        );
        Ok(self.with(prompt_parts::assignment(task, usize::MAX), &files))
    }

    /// For an agent, which reads the files itself.
    pub fn for_agent(&self, assignment: Option<String>) -> String {
        self.with(assignment, "The app's files are in the current folder. Give paths from there.")
    }

    /// A placeholder counts only in the prompt's own text, and never in what fills one.
    fn with(&self, assignment: Option<String>, files: &str) -> String {
        let text = match assignment {
            Some(_) if !self.0.contains(TASK) => format!("{}\n\n{TASK}\n", self.0.trim_end()),
            _ => self.0.clone(),
        };
        let fill = |part: &str| assignment.as_ref().map_or(part.to_owned(), |told| part.replace(TASK, told));
        match text.split_once(FILES) {
            Some((before, after)) => format!("{}{files}{}", fill(before), fill(after)),
            None => format!("{}\n\n{files}\n", fill(text.trim_end())),
        }
    }
}

pub fn fits_one_prompt(task: &BlindTask) -> bool {
    let assignment = std::iter::once_with(|| prompt_parts::assignment(task, usize::MAX)).flatten();
    let mut parts = prompt_parts::files(&task.files).chain(assignment);
    parts.try_fold(MAX_PROMPT_TOKENS * BYTES_PER_TOKEN, |room, part| room.checked_sub(part.len())).is_some()
}
