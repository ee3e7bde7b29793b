//! Anthropic's Messages API.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use http_body_util::Full;
use serde_json::{Map, Value, json};
use sse_stream::{Sse, SseStream};

use super::conversation::{Conversation, Exchange};
use super::provider::{DEFAULT_OUTPUT_LIMIT, Dialect, Model, ModelAnswer, NoAnswer, Provider, text_of};
use crate::domain::Tokens;
use crate::scanners::tools::{ToolCall, ToolResult, ToolSpec};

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

/// Above this, the SDK expects more than ten minutes and streams.
const MAX_UNSTREAMED_TOKENS: u32 = 128_000 / 6;

fn request(model: &Model, conversation: &Conversation, dialect: Dialect) -> Value {
    // The API requires a limit.
    let limit = model.settings.max_output_tokens.unwrap_or(DEFAULT_OUTPUT_LIMIT);
    let mut request = json!({ "model": model.name, "max_tokens": limit, "messages": messages(conversation) });
    if !conversation.tools.is_empty() {
        let tool = |ToolSpec { name, description, parameters }: &ToolSpec| json!({ "name": name, "description": description, "input_schema": parameters });
        request["tools"] = conversation.tools.iter().map(tool).collect();
        if conversation.must_answer {
            request["tool_choice"] = json!({ "type": "none" });
        }
    }
    if dialect.schema && conversation.must_answer {
        request["output_config"] =
            json!({ "format": { "type": "json_schema", "schema": model.settings.reply_schema() } });
    }
    if limit > MAX_UNSTREAMED_TOKENS {
        request["stream"] = json!(true);
    }
    request
}

fn messages(conversation: &Conversation) -> Vec<Value> {
    if conversation.tools.is_empty() {
        return vec![json!({ "role": "user", "content": conversation.prompt })];
    }
    let text_block = |text: &str| json!({ "type": "text", "text": text });
    let result_block = |ToolResult { call, output, is_error }: &ToolResult| json!({ "type": "tool_result", "tool_use_id": call.id, "content": output, "is_error": is_error });
    let mut messages = vec![json!({ "role": "user", "content": [text_block(conversation.prompt)] })];
    for Exchange { message, results, text } in &conversation.exchanges {
        let content: Vec<_> = results.iter().map(result_block).chain(text.as_deref().map(text_block)).collect();
        messages.extend((!message.is_null()).then(|| message.clone()));
        messages.push(json!({ "role": "user", "content": content }));
    }
    // The last mark writes the cache, and the one before it reads what the last request wrote, however many blocks
    // lie between. The final request's `tool_choice` misses the cache, and nothing would read what it wrote.
    let marks = if conversation.must_answer { 0 } else { 2 };
    for message in messages.iter_mut().rev().filter(|message| message["role"] == "user").take(marks) {
        if let Some(block) = message["content"].as_array_mut().and_then(|blocks| blocks.last_mut()) {
            block["cache_control"] = json!({ "type": "ephemeral" });
        }
    }
    messages
}

fn answer(body: &str) -> Result<ModelAnswer> {
    let message = if is_stream(body) { message_from_stream(body)? } else { serde_json::from_str(body)? };
    let blocks = message["content"].as_array().context("it has no `content`")?;
    let calls = blocks.iter().filter(|block| block["type"] == "tool_use").map(|block| {
        let field = |name: &str| block[name].as_str().unwrap_or_default().to_owned();
        ToolCall { id: field("id"), name: field("name"), arguments: block["input"].clone() }
    });
    let calls: Vec<_> = calls.collect();
    let no_answer = message["stop_reason"].as_str().and_then(|reason| {
        let why = format!("stop_reason is {reason}");
        match reason {
            "refusal" => Some(NoAnswer::Refused(why)),
            "model_context_window_exceeded" => Some(NoAnswer::TooLong(why)),
            "tool_use" if !calls.is_empty() => None,
            "max_tokens" | "pause_turn" | "schema_enforcement_failed" | "tool_use" => Some(NoAnswer::CutOff(why)),
            _ => None,
        }
    });
    let counted = |name: &str| message["usage"][name].as_u64();
    let [cache_read_tokens, cache_write_tokens] =
        ["cache_read_input_tokens", "cache_creation_input_tokens"].map(|name| counted(name).unwrap_or(0));
    let tokens = counted("input_tokens").zip(counted("output_tokens")).map(|(input, output_tokens)| Tokens {
        input_tokens: input.saturating_add(cache_read_tokens).saturating_add(cache_write_tokens),
        output_tokens,
        cache_read_tokens,
        cache_write_tokens,
    });
    // The API sends blank text, and refuses to be sent it.
    let said = blocks.iter().filter(|block| block["text"].as_str().is_none_or(|text| !text.trim().is_empty()));
    let said = Some(said.collect::<Vec<_>>()).filter(|said| !said.is_empty());
    let repeated = said.map_or(Value::Null, |said| json!({ "role": "assistant", "content": said }));
    Ok(ModelAnswer { text: text_of(&message["content"]), no_answer, tokens, calls, message: repeated })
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
    let (mut blocks, mut stop_reason, mut usage) = (BTreeMap::<u64, Map<_, _>>::new(), Value::Null, Map::new());
    for event in events(body) {
        let Some(data) = event.map_err(|error| anyhow!("{error}"))?.data else { continue };
        let event: Value = serde_json::from_str(&data).context("an event is not JSON")?;
        if let Some(index) = event["index"].as_u64() {
            add_to_block(blocks.entry(index).or_default(), &event);
        }
        if event["type"] == "message_delta" {
            stop_reason = event["delta"]["stop_reason"].clone();
        }
        let counts = [&event["message"]["usage"], &event["usage"]].into_iter().filter_map(Value::as_object).flatten();
        usage.extend(counts.filter(|(_, count)| count.is_u64()).map(|(name, count)| (name.clone(), count.clone())));
    }
    for block in blocks.values_mut() {
        // Input that is cut off stays as it began, and the stop reason tells.
        let input = block.remove("partial_json").and_then(|input| serde_json::from_str(input.as_str()?).ok());
        block.extend(input.map(|input| ("input".to_owned(), input)));
    }
    Ok(json!({ "content": Vec::from_iter(blocks.into_values()), "stop_reason": stop_reason, "usage": usage }))
}

fn add_to_block(block: &mut Map<String, Value>, event: &Value) {
    block.extend(event["content_block"].as_object().cloned().unwrap_or_default());
    for field in ["text", "thinking", "signature", "partial_json"] {
        let Some(more) = event["delta"][field].as_str() else { continue };
        match block.entry(field).or_insert(Value::Null) {
            Value::String(text) => *text += more,
            unset => *unset = more.into(),
        }
    }
}
