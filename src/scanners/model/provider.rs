//! A model, its provider, and the request and answer that pass between them.

use anyhow::Result;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::conversation::Conversation;
use crate::domain::{BYTES_PER_TOKEN, Tokens};
use crate::scanners::model_settings::ModelSettings;
use crate::scanners::tools::ToolCall;

/// The smallest that Ollama has had by default.
const SMALLEST_CONTEXT: u64 = 2048;
/// It leaves room for thinking.
pub const DEFAULT_OUTPUT_LIMIT: u32 = 16_000;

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
    pub(super) request: fn(&Model, &Conversation, Dialect) -> Value,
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
    pub calls: Vec<ToolCall>,
    /// The reply as the next request must repeat it, thinking included. Null when the model said nothing.
    pub message: Value,
}

impl ModelAnswer {
    /// The provider's count, or else an estimate.
    pub fn paid(&self, estimated_input: u64) -> Tokens {
        let calls: usize = self.calls.iter().map(|call| call.name.len() + call.arguments.to_string().len()).sum();
        self.tokens.unwrap_or(Tokens::new(estimated_input, estimated_tokens(self.text.len() + calls)))
    }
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
        let mut parts = vec![json!(self.title()), json!(self.options())];
        parts.extend(self.settings.is_agent.then(|| json!("agent")));
        hex::encode(Sha256::digest(json!(parts).to_string()))
    }

    /// The most tokens in one reply, in a run with tools. `--option` may set the field too.
    pub fn output_limit(&self) -> u64 {
        let options = self.options();
        let given = ["max_tokens", "max_completion_tokens"].into_iter().filter_map(|name| options.get(name)?.as_u64());
        given.fold(self.settings.max_output_tokens.unwrap_or(DEFAULT_OUTPUT_LIMIT).into(), u64::max)
    }

    /// With tools, a hosted model may search the web.
    pub fn has_tools(&self) -> bool {
        self.options().keys().any(|name| name.contains("tools") || name.contains("search") || name.contains("mcp"))
    }

    pub(super) fn request(&self, conversation: &Conversation, dialect: Dialect) -> Value {
        let mut request = (self.provider.request)(self, conversation, dialect);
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

/// No provider's tokeniser is available offline.
pub fn estimated_tokens(bytes: usize) -> u64 {
    bytes.div_ceil(BYTES_PER_TOKEN) as u64
}

/// Ollama cuts a prompt to the size of its context, a power of two unless it was set otherwise, and tells only by its
/// count. Behind a proxy, it is known by a count that is also far too low.
pub fn truncation(estimated: u64, counted: u64, reply: &str) -> Option<NoAnswer> {
    let is_suspect = is_from_ollama(reply) || counted < estimated.div_ceil(2);
    (is_suspect && counted >= SMALLEST_CONTEXT && counted.is_power_of_two()).then(|| {
        NoAnswer::TooLong(format!("the server read only {counted} tokens of it; give it a context of 16,384 or more"))
    })
}

/// Ollama also drops the oldest messages of a conversation that outgrows its context, and then counts fewer tokens
/// than in the turn before.
pub fn dropped_turns(counted_before: u64, counted: u64, reply: &str) -> Option<NoAnswer> {
    (is_from_ollama(reply) && counted < counted_before).then(|| {
        NoAnswer::TooLong("the server dropped earlier turns; give it a context larger than the read budget".to_owned())
    })
}

fn is_from_ollama(reply: &str) -> bool {
    reply.contains("\"fp_ollama\"")
}

/// The text of a message's content, which is text or a list of blocks. Thinking blocks are left out.
pub(super) fn text_of(content: &Value) -> String {
    let blocks = content.as_array().into_iter().flatten().filter(|block| block["type"] == "text");
    content.as_str().into_iter().chain(blocks.filter_map(|block| block["text"].as_str())).collect()
}
