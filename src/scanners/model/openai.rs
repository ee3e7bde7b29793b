//! OpenAI's Chat Completions, which Ollama, vLLM, llama.cpp and most gateways also speak.

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::conversation::{Conversation, Exchange};
use super::endpoint::variable;
use super::provider::{Dialect, Model, ModelAnswer, NoAnswer, Provider, text_of};
use crate::domain::Tokens;
use crate::scanners::tools::{ToolCall, ToolResult};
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

/// Prompt caching needs no field: each request starts with the one before it.
fn request(model: &Model, conversation: &Conversation, dialect: Dialect) -> Value {
    let mut request = json!({ "model": model.name, "messages": messages(conversation) });
    if !conversation.tools.is_empty() {
        request["tools"] =
            conversation.tools.iter().map(|tool| json!({ "type": "function", "function": tool })).collect();
        if conversation.must_answer {
            request["tool_choice"] = json!("none");
        }
    }
    if let Some(limit) = model.settings.max_output_tokens {
        request[if dialect.completion_limit { "max_completion_tokens" } else { "max_tokens" }] = json!(limit);
    }
    if dialect.schema && conversation.must_answer {
        let schema = json!({ "name": "review", "schema": model.settings.reply_schema(), "strict": true });
        request["response_format"] = json!({ "type": "json_schema", "json_schema": schema });
    }
    request
}

fn messages(conversation: &Conversation) -> Vec<Value> {
    let of_user = |text: &str| json!({ "role": "user", "content": text });
    let of_tool =
        |result: &ToolResult| json!({ "role": "tool", "tool_call_id": result.call.id, "content": result.output });
    let mut messages = vec![of_user(conversation.prompt)];
    for Exchange { message, results, text } in &conversation.exchanges {
        messages.push(message.clone());
        messages.extend(results.iter().map(of_tool).chain(text.as_deref().map(of_user)));
    }
    messages
}

fn answer(body: &str) -> Result<ModelAnswer> {
    let reply: Value = serde_json::from_str(body)?;
    let choice = &reply["choices"][0];
    let message = choice["message"].as_object().context("it has no `choices` with a `message`")?;
    let refusal = choice["message"]["refusal"].as_str().filter(|words| !words.is_empty());
    let no_answer = match (refusal, choice["finish_reason"].as_str()) {
        (Some(words), _) => Some(NoAnswer::Refused(excerpt(words, 300))),
        (None, Some("content_filter")) => Some(NoAnswer::Refused("finish_reason is content_filter".to_owned())),
        (None, Some(reason @ ("length" | "error"))) => Some(NoAnswer::CutOff(format!("finish_reason is {reason}"))),
        (None, _) => None,
    };
    let tokens = reply["usage"]["prompt_tokens"].as_u64().zip(reply["usage"]["completion_tokens"].as_u64());
    let cached = |name: &str| reply["usage"]["prompt_tokens_details"][name].as_u64().unwrap_or(0);
    let tokens = tokens.map(|(input, output)| Tokens {
        cache_read_tokens: cached("cached_tokens").min(input),
        cache_write_tokens: cached("cache_write_tokens").min(input.saturating_sub(cached("cached_tokens"))),
        ..Tokens::new(input, output)
    });
    let (message, calls) = to_repeat(message.clone());
    Ok(ModelAnswer { text: text_of(&choice["message"]["content"]), no_answer, tokens, calls, message })
}

/// Unknown fields stay, since servers keep a model's reasoning in them.
fn to_repeat(mut message: Map<String, Value>) -> (Value, Vec<ToolCall>) {
    message.retain(|name, value| name != "annotations" && !value.is_null() && *value != json!([]));
    message.entry("role").or_insert("assistant".into());
    message.entry("content").or_insert("".into());
    let listed = message.get_mut("tool_calls").and_then(Value::as_array_mut).into_iter().flatten();
    let calls = listed.filter(|call| call["function"].is_object()).zip(1..).map(|(call, number)| {
        let id = call["id"].as_str().filter(|id| !id.is_empty()).map_or(format!("call_{number}"), str::to_owned);
        let arguments = match &call["function"]["arguments"] {
            Value::String(text) if text.trim().is_empty() => json!({}),
            Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| json!(text)),
            other => other.clone(),
        };
        // A server that parses the arguments again would refuse every later request for malformed ones.
        let repeated = if arguments.is_object() { arguments.to_string() } else { "{}".to_owned() };
        (call["id"], call["function"]["arguments"]) = (json!(id), json!(repeated));
        ToolCall { id, name: call["function"]["name"].as_str().unwrap_or_default().to_owned(), arguments }
    });
    let calls = calls.collect();
    (message.into(), calls)
}
