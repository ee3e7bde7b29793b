//! Anthropic's Messages API.

use anyhow::{Context, Result, anyhow, ensure};
use http_body_util::Full;
use serde_json::{Value, json};
use sse_stream::{Sse, SseStream};

use super::provider::{Dialect, Model, ModelAnswer, NoAnswer, Provider, text_of};
use crate::domain::Tokens;
use crate::scanners::prompt::reply_schema;

pub const PROVIDER: Provider = Provider {
    name: "anthropic",
    base_variable: "ANTHROPIC_BASE_URL",
    default_base: "https://api.anthropic.com",
    path: "/v1/messages",
    keys: &[("ANTHROPIC_API_KEY", "x-api-key", ""), ("ANTHROPIC_AUTH_TOKEN", "authorization", "Bearer ")],
    extra_headers: || vec![("anthropic-version", "2026-10-21".to_owned())],
    effort: "output_config.effort",
    request,
    answer,
};

/// The API requires a limit. This one leaves room for thinking.
const DEFAULT_MAX_TOKENS: u32 = 16_000;
/// Above this, the SDK expects more than ten minutes and streams.
const MAX_UNSTREAMED_TOKENS: u32 = 128_000 / 6;

fn request(model: &Model, prompt: &str, dialect: Dialect) -> Value {
    let limit = model.settings.max_output_tokens.unwrap_or(DEFAULT_MAX_TOKENS);
    let mut request =
        json!({ "model": model.name, "max_tokens": limit, "messages": [{ "role": "user", "content": prompt }] });
    if dialect.schema {
        request["output_config"] = json!({ "format": { "type": "json_schema", "schema": reply_schema() } });
    }
    if limit > MAX_UNSTREAMED_TOKENS {
        request["stream"] = json!(true);
    }
    request
}

fn answer(body: &str) -> Result<ModelAnswer> {
    let message = if is_stream(body) { message_from_stream(body)? } else { serde_json::from_str(body)? };
    ensure!(message["content"].is_array(), "it has no `content`");
    let no_answer = message["stop_reason"].as_str().and_then(|reason| {
        let why = format!("stop_reason is {reason}");
        match reason {
            "refusal" => Some(NoAnswer::Refused(why)),
            "model_context_window_exceeded" => Some(NoAnswer::TooLong(why)),
            "max_tokens" | "pause_turn" | "schema_enforcement_failed" | "tool_use" => Some(NoAnswer::CutOff(why)),
            _ => None,
        }
    });
    let counted = |name: &str| message["usage"][name].as_u64();
    let cached: u64 = ["cache_creation_input_tokens", "cache_read_input_tokens"].into_iter().filter_map(counted).sum();
    let tokens = counted("input_tokens").zip(counted("output_tokens"));
    let tokens = tokens.map(|(input, output)| Tokens { input_tokens: input + cached, output_tokens: output });
    Ok(ModelAnswer { text: text_of(&message["content"]), no_answer, tokens })
}

fn is_stream(body: &str) -> bool {
    body.starts_with("event:")
}

fn events(stream: &str) -> impl Iterator<Item = Result<Sse, sse_stream::Error>> {
    futures_executor::block_on_stream(SseStream::new(Full::new(stream.as_bytes())))
}

/// A stream that ends early, as one does on overload, counts as a dropped connection.
pub fn is_broken_stream(body: &str) -> bool {
    is_stream(body) && !events(body).flatten().any(|event| event.event.as_deref() == Some("message_stop"))
}

/// The message that a stream's events add up to.
fn message_from_stream(body: &str) -> Result<Value> {
    let (mut text, mut stop_reason, mut usage) = (String::new(), Value::Null, serde_json::Map::new());
    for event in events(body) {
        let Some(data) = event.map_err(|error| anyhow!("{error}"))?.data else { continue };
        let event: Value = serde_json::from_str(&data).context("an event is not JSON")?;
        text += event["delta"]["text"].as_str().or(event["content_block"]["text"].as_str()).unwrap_or_default();
        if event["type"] == "message_delta" {
            stop_reason = event["delta"]["stop_reason"].clone();
        }
        let counts = [&event["message"]["usage"], &event["usage"]].into_iter().filter_map(Value::as_object).flatten();
        usage.extend(counts.filter(|(_, count)| count.is_u64()).map(|(name, count)| (name.clone(), count.clone())));
    }
    Ok(json!({ "content": [{ "type": "text", "text": text }], "stop_reason": stop_reason, "usage": usage }))
}
