//! A model, its provider, and the request and answer that pass between them.

use anyhow::Result;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::domain::Tokens;
use crate::scanners::model_settings::ModelSettings;

/// The smallest that Ollama has had by default.
const SMALLEST_CONTEXT: u64 = 2048;

pub struct Provider {
    pub(super) name: &'static str,
    /// The variables that the official SDK reads.
    pub(super) base_variable: &'static str,
    pub(super) default_base: &'static str,
    pub(super) path: &'static str,
    /// Each variable that may hold a key, with its header and what goes before the key.
    pub(super) keys: &'static [(&'static str, &'static str, &'static str)],
    pub(super) extra_headers: fn() -> Vec<(&'static str, String)>,
    /// Where `--reasoning-effort` goes in the request.
    pub(super) effort: &'static str,
    pub(super) request: fn(&Model, &str, Dialect) -> Value,
    pub(super) answer: fn(&str) -> Result<ModelAnswer>,
}

/// What a server is assumed to support, until it rejects a request.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Dialect {
    pub(super) schema: bool,
    /// Whether it knows OpenAI's newer name for the output limit.
    pub(super) completion_limit: bool,
}

/// The content of a successful response.
#[derive(Default)]
pub struct ModelAnswer {
    pub text: String,
    /// Why the text is no answer, if it is not.
    pub no_answer: Option<NoAnswer>,
    /// `None` when the server does not count them.
    pub tokens: Option<Tokens>,
}

pub enum NoAnswer {
    Refused(String),
    CutOff(String),
    TooLong(String),
}

pub struct Model {
    pub(super) provider: &'static Provider,
    pub name: String,
    pub settings: ModelSettings,
}

impl Model {
    pub fn title(&self) -> String {
        format!("{}:{}", self.provider.name, self.name)
    }

    /// All that the user asked to have sent, by dotted path.
    pub fn options(&self) -> Map<String, Value> {
        let effort =
            self.settings.reasoning_effort.as_ref().map(|effort| (self.provider.effort.to_owned(), json!(effort)));
        let mut options: Map<_, _> = effort.into_iter().chain(self.settings.options.clone()).collect();
        options.sort_keys();
        options
    }

    /// Covers what decides a finished reply. The limit on output does not, so cut-off tasks can be retried with more.
    pub fn digest(&self) -> String {
        hex::encode(Sha256::digest(json!([self.title(), self.options()]).to_string()))
    }

    /// With tools, a hosted model may search the web.
    pub fn has_tools(&self) -> bool {
        self.options().keys().any(|name| name.contains("tools") || name.contains("search") || name.contains("mcp"))
    }

    pub(super) fn request(&self, prompt: &str, dialect: Dialect) -> Value {
        let mut request = (self.provider.request)(self, prompt, dialect);
        for (path, value) in self.options() {
            let place = path.split('.').fold(&mut request, |place, name| {
                if !place.is_object() {
                    *place = json!({});
                }
                &mut place[name]
            });
            *place = value;
        }
        request
    }

    pub fn answer(&self, body: &str) -> Result<ModelAnswer> {
        (self.provider.answer)(body)
    }
}

/// No provider's tokeniser is available offline. docs/measurements.md says how this compares with a real one.
pub fn estimated_tokens(text: &str) -> u64 {
    (text.len() as u64).div_ceil(3)
}

/// Ollama cuts a prompt to the size of its context, a power of two unless it was set otherwise, and tells only by its
/// count. Behind a proxy, it is known by a count that is also far too low.
pub fn truncation(prompt: &str, counted: u64, reply: &str) -> Option<NoAnswer> {
    let is_suspect = reply.contains("\"fp_ollama\"") || counted * 2 < estimated_tokens(prompt);
    (is_suspect && counted >= SMALLEST_CONTEXT && counted.is_power_of_two()).then(|| {
        NoAnswer::TooLong(format!("the server read only {counted} tokens of it; give it a context of 16,384 or more"))
    })
}

/// The text of a message's content, which is text or a list of blocks. Thinking blocks are left out.
pub(super) fn text_of(content: &Value) -> String {
    let blocks = content.as_array().into_iter().flatten().filter(|block| block["type"] == "text");
    content.as_str().into_iter().chain(blocks.filter_map(|block| block["text"].as_str())).collect()
}
