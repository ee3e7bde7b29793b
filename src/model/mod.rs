//! Asks a language model for a review over its provider's API. It knows nothing of tasks, keys or scores.

mod anthropic;
mod client;
mod endpoint;
mod openai;
mod prompt;
mod refusal;

use anyhow::Result;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

pub use client::{Client, Outcome, Reply};
pub use prompt::Prompt;

use crate::domain::Tokens;
use crate::error::advise;

/// A new provider is one file and one entry here.
static PROVIDERS: [Provider; 2] = [anthropic::PROVIDER, openai::PROVIDER];

pub struct Provider {
    name: &'static str,
    /// The variables that the official SDK reads.
    base_variable: &'static str,
    default_base: &'static str,
    path: &'static str,
    /// Each variable that may hold a key, with its header and what goes before the key.
    keys: &'static [(&'static str, &'static str, &'static str)],
    further_headers: fn() -> Vec<(&'static str, String)>,
    /// Where `--reasoning-effort` goes in the request.
    effort: &'static str,
    request: fn(&Model, &str, Dialect) -> Value,
    answer: fn(&str) -> Result<Answer>,
}

/// What a server is taken to support, until it says otherwise.
#[derive(Clone, Copy, PartialEq)]
struct Dialect {
    schema: bool,
    /// Whether it knows OpenAI's newer name for the output limit.
    completion_limit: bool,
}

/// A reply that the provider sent with success.
#[derive(Default)]
pub struct Answer {
    pub text: String,
    /// Why the text is no answer, if it is not.
    pub shortfall: Option<Shortfall>,
    /// `None` when the server does not count them.
    pub tokens: Option<Tokens>,
}

pub enum Shortfall {
    Refused(String),
    CutOff(String),
    TooLong(String),
}

/// What the user asks of every model of a run.
#[derive(Clone, Default)]
pub struct Settings {
    pub prompt: Prompt,
    pub max_output_tokens: Option<u32>,
    pub reasoning_effort: Option<String>,
    /// Fields of the request, by their dotted paths.
    pub options: Vec<(String, Value)>,
}

pub struct Model {
    provider: &'static Provider,
    pub name: String,
    pub settings: Settings,
}

impl Model {
    /// Reads `PROVIDER:MODEL`. `None` when the text names no provider.
    pub fn named(text: &str, settings: &Settings) -> Result<Option<Self>> {
        let (provider, name) = text.split_once(':').unwrap_or((text, ""));
        let Some(provider) = PROVIDERS.iter().find(|own| own.name == provider) else { return Ok(None) };
        if name.trim().is_empty() {
            return Err(advise(format!("`{text}` names no model"), format!("write {}:MODEL", provider.name)));
        }
        Ok(Some(Self { provider, name: name.to_owned(), settings: settings.clone() }))
    }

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

    fn request(&self, prompt: &str, dialect: Dialect) -> Value {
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

    pub fn answer(&self, body: &str) -> Result<Answer> {
        (self.provider.answer)(body)
    }
}

/// No provider's tokeniser is at hand. docs/measurements.md says how this compares with a real one.
pub fn estimated_tokens(text: &str) -> u64 {
    (text.len() as u64).div_ceil(3)
}

/// The text of a message's content, which is text or a list of blocks. Thinking blocks are left out.
fn text_of(content: &Value) -> String {
    let blocks = content.as_array().into_iter().flatten().filter(|block| block["type"] == "text");
    content.as_str().into_iter().chain(blocks.filter_map(|block| block["text"].as_str())).collect()
}
