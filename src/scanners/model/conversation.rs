//! What one request says to a model, in no provider's format.

use serde_json::Value;

use crate::scanners::tools::{ToolResult, ToolSpec};

pub struct Conversation<'a> {
    pub prompt: &'a str,
    pub tools: &'a [ToolSpec],
    pub exchanges: Vec<Exchange>,
    /// Only then is the reply's schema sent: given both, some servers enforce it and so allow no tool call.
    pub must_answer: bool,
}

/// A reply of the model, and what it was told next.
pub struct Exchange {
    /// In the provider's format. Null when the model said nothing.
    pub message: Value,
    pub results: Vec<ToolResult>,
    /// For a reply that called no tool.
    pub text: Option<String>,
}

impl<'a> Conversation<'a> {
    pub fn of_one_prompt(prompt: &'a str) -> Self {
        Self { prompt, tools: &[], exchanges: Vec::new(), must_answer: true }
    }

    /// Of the text that the model reads.
    pub fn bytes(&self) -> usize {
        let exchange = |Exchange { message, results, text }: &Exchange| {
            let outputs: usize = results.iter().map(|result| result.output.len()).sum();
            message.to_string().len() + outputs + text.as_ref().map_or(0, String::len)
        };
        self.prompt.len() + self.exchanges.iter().map(exchange).sum::<usize>()
    }
}
