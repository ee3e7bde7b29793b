//! The prompt for a model. Only the app's files differ from task to task.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::domain::{BYTES_PER_TOKEN, PromptId, ReadBudget};
use crate::error::advise;
use crate::stored;
use crate::tree::Tree;

/// By version, from 1. Any change to the text, to the layout of the files, to the tools or to the schema needs a new
/// one. The earlier ones stay, so that a run is finished with the prompt that it began with.
const SHIPPED: [&str; 3] = [include_str!("prompts/1.md"), include_str!("prompts/2.md"), include_str!("prompts/3.md")];
const FOR_SMALL_APPS: &str = SHIPPED[1];
const FOR_ANY_APP: &str = SHIPPED[2];
const FILES: &str = "{files}";
/// With its line numbers, an app of this size leaves room for a reply in a context of 128,000 tokens.
const MAX_PROMPT_TOKENS: usize = 100_000;

#[derive(Clone)]
pub struct Prompt(pub String);

impl Default for Prompt {
    fn default() -> Self {
        Self(FOR_SMALL_APPS.to_owned())
    }
}

impl Prompt {
    /// For a run that has a large app or `--agent`.
    pub fn for_any_app() -> Self {
        Self(FOR_ANY_APP.to_owned())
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
        SHIPPED.into_iter().map(|text| Self(text.to_owned())).find(|prompt| prompt.mark().digest == digest)
    }

    pub fn mark(&self) -> PromptId {
        let version = (1..).zip(SHIPPED).find_map(|(version, text)| (self.0 == text).then_some(version));
        PromptId { version, digest: hex::encode(Sha256::digest(&self.0)) }
    }

    pub fn for_files(&self, files: &Tree) -> String {
        self.with(&shown(files).collect::<Vec<_>>().join("\n\n"))
    }

    /// It is the same for every task, and so tells nothing of one.
    pub fn for_tools(&self, budget: ReadBudget) -> String {
        self.with(&format!(
            "Read the app with the tools. You may take in {} tokens of their output, at {BYTES_PER_TOKEN} bytes a \
             token, over {} turns. One turn may call several tools. When either runs out, you must answer.",
            budget.tokens(),
            budget.turns()
        ))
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

/// Uses only the subset of JSON Schema that both providers accept: every field required, no others, and no bounds.
pub fn reply_schema() -> Value {
    let object = |properties: Value| {
        let required: Vec<_> = properties.as_object().into_iter().flat_map(|fields| fields.keys().cloned()).collect();
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    };
    let (text, number) = (json!({ "type": "string" }), json!({ "type": "integer" }));
    let text_or_null = json!({ "anyOf": [text, { "type": "null" }] });
    let finding = object(json!({
        "cwe": number, "file": text, "line": number, "symbol": text_or_null, "endpoint": text_or_null, "reason": text,
    }));
    object(json!({
        "verdict": { "type": "string", "enum": ["vulnerable", "clean"] },
        "findings": { "type": "array", "items": finding },
    }))
}
