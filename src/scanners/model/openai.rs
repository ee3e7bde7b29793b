//! OpenAI's Chat Completions, which Ollama, vLLM, llama.cpp and most gateways also speak.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::endpoint::variable;
use super::provider::{Dialect, Model, ModelAnswer, NoAnswer, Provider, text_of};
use crate::domain::Tokens;
use crate::scanners::prompt::reply_schema;
use crate::text::excerpt;

pub const PROVIDER: Provider = Provider {
    name: "openai",
    base_variable: "OPENAI_BASE_URL",
    default_base: "https://api.openai.com/v1",
    path: "/chat/completions",
    keys: &[("OPENAI_API_KEY", "authorization", "Bearer ")],
    extra_headers: || {
        let named = [("openai-organization", "OPENAI_ORG_ID"), ("openai-project", "OPENAI_PROJECT_ID")];
        named.into_iter().filter_map(|(header, name)| Some((header, variable(name)?))).collect()
    },
    effort: "reasoning_effort",
    request,
    answer,
};

fn request(model: &Model, prompt: &str, dialect: Dialect) -> Value {
    let mut request = json!({ "model": model.name, "messages": [{ "role": "user", "content": prompt }] });
    if let Some(limit) = model.settings.max_output_tokens {
        request[if dialect.completion_limit { "max_completion_tokens" } else { "max_tokens" }] = json!(limit);
    }
    if dialect.schema {
        let schema = json!({ "name": "review", "schema": reply_schema(), "strict": true });
        request["response_format"] = json!({ "type": "json_schema", "json_schema": schema });
    }
    request
}

fn answer(body: &str) -> Result<ModelAnswer> {
    let reply: Value = serde_json::from_str(body)?;
    let choice = &reply["choices"][0];
    ensure!(choice["message"].is_object(), "it has no `choices` with a `message`");
    let refusal = choice["message"]["refusal"].as_str().filter(|words| !words.is_empty());
    let no_answer = match (refusal, choice["finish_reason"].as_str()) {
        (Some(words), _) => Some(NoAnswer::Refused(excerpt(words, 300))),
        (None, Some("content_filter")) => Some(NoAnswer::Refused("finish_reason is content_filter".to_owned())),
        (None, Some(reason @ ("length" | "error"))) => Some(NoAnswer::CutOff(format!("finish_reason is {reason}"))),
        (None, _) => None,
    };
    let tokens = reply["usage"]["prompt_tokens"].as_u64().zip(reply["usage"]["completion_tokens"].as_u64());
    let tokens = tokens.map(|(input_tokens, output_tokens)| Tokens { input_tokens, output_tokens });
    Ok(ModelAnswer { text: text_of(&choice["message"]["content"]), no_answer, tokens })
}
