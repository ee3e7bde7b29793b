//! The prompt for a model. Only what the task itself gives differs from task to task.

use std::path::Path;

use anyhow::Result;
use sha2::{Digest, Sha256};

use crate::domain::{Access, BYTES_PER_TOKEN, PromptId, ReadBudget};
use crate::error::advise;
use crate::gateway::BRIEF;
use crate::stored;
use crate::tree::Tree;

/// Each list is by version, from 1. Any change to the text, to the layout of the files, to the tools or to the schema needs a new
/// one. The earlier ones stay, so that a run is finished with the prompt that it began with.
const SHIPPED: [&[&str]; 3] = [&SOURCE, &LIVE, &BOTH];
const SOURCE: [&str; 3] = [include_str!("prompts/1.md"), include_str!("prompts/2.md"), include_str!("prompts/3.md")];
const LIVE: [&str; 1] = [include_str!("prompts/live-1.md")];
const BOTH: [&str; 1] = [include_str!("prompts/both-1.md")];
/// The brief's last part asks for another format of reply than a model's.
const END_OF_BRIEF: &str = "## Your reply";
const FILES: &str = "{files}";
/// With its line numbers, an app of this size leaves room for a reply in a context of 128,000 tokens.
const MAX_PROMPT_TOKENS: usize = 100_000;

#[derive(Clone)]
pub struct Prompt(pub String);

impl Default for Prompt {
    fn default() -> Self {
        Self::shipped(Access::Source, false)
    }
}

impl Prompt {
    /// A run has tools when it has a large app or `--agent`.
    pub fn shipped(access: Access, has_tools: bool) -> Self {
        let text = match access {
            Access::Source if has_tools => SOURCE[2],
            Access::Source => SOURCE[1],
            Access::Live => LIVE[0],
            Access::Both => BOTH[0],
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

    pub fn for_files(&self, files: &Tree) -> String {
        self.with(&shown(files).collect::<Vec<_>>().join("\n\n"))
    }

    /// Of the task's files it has only `auth.json`, for a running app.
    pub fn for_tools(&self, files: &Tree, access: Access, budget: ReadBudget) -> Result<String> {
        let opening = match access {
            Access::Source => "Read the app with the tools.".to_owned(),
            Access::Live => format!("{}\n\nTest the app with the tools.", brief(files)?),
            Access::Both => format!("{}\n\nRead the app and test it with the tools.", brief(files)?),
        };
        Ok(self.with(&format!(
            "{opening} You may take in {} tokens of their output, at {BYTES_PER_TOKEN} bytes a token, over {} turns. \
             One turn may call several tools. When either runs out, you must answer.",
            budget.tokens(),
            budget.turns()
        )))
    }

    /// For an agent, which reads the files itself.
    pub fn for_agent(&self) -> String {
        self.with("The app's files are in the current folder. Give paths from there.")
    }

    fn with(&self, files: &str) -> String {
        match self.0.split_once(FILES) {
            Some((before, after)) => format!("{before}{files}{after}"),
            None => format!("{}\n\n{files}\n", self.0.trim_end()),
        }
    }
}

fn brief(files: &Tree) -> Result<String> {
    let (brief, _) = BRIEF.split_once(END_OF_BRIEF).unwrap_or((BRIEF, ""));
    Ok(format!(
        "<brief>\n{}\n</brief>\n\n<file path=\"auth.json\">\n{}\n</file>\n\nThe tool `http_request` has the app's \
         address, so give it only a path. That goes for `/_lab/` too. Put a `Host` of your choice in `headers`.",
        brief.trim_end(),
        files.text("auth.json")?.trim_end()
    ))
}

fn shown(files: &Tree) -> impl Iterator<Item = String> {
    files.0.iter().map(|(path, bytes)| {
        let text = if bytes.contains(&0) { "(not text)".to_owned() } else { stored::decode(bytes) };
        let lines: String = (1..).zip(text.lines()).map(|(number, line)| format!("{number}| {line}\n")).collect();
        format!("<file path=\"{path}\">\n{lines}</file>")
    })
}

pub fn fits_one_prompt(files: &Tree) -> bool {
    shown(files).try_fold(MAX_PROMPT_TOKENS * BYTES_PER_TOKEN, |room, file| room.checked_sub(file.len())).is_some()
}
