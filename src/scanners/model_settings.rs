//! The user's settings for every model in a run.

use serde_json::Value;

use super::prompt::Prompt;

#[derive(Clone, Default)]
pub struct ModelSettings {
    pub prompt: Prompt,
    pub max_output_tokens: Option<u32>,
    pub reasoning_effort: Option<String>,
    /// Fields of the request, by their dotted paths.
    pub options: Vec<(String, Value)>,
}
