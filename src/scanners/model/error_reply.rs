//! Classifies a provider's error response: retry, send a simpler request, fail this task, or stop the run.

use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::http::HeaderMap;

use super::provider::NoAnswer;
use crate::text::excerpt;

const TOO_LONG: [&str; 8] = [
    "context_length",
    "context length",
    "context size",
    "context window",
    "context limit",
    "prompt is too long",
    "maximum model length",
    "too many tokens",
];
const FILTERED: [&str; 5] = ["content_filter", "content filter", "_policy", "invalid_prompt", "usage policy"];

pub enum ErrorAction {
    /// After the time that the provider asks for, if it does.
    Retry(Option<Duration>),
    /// The server may lack something that the request uses.
    Downgrade,
    FailTask(NoAnswer),
    /// No other task would fare better.
    StopRun,
    GiveUp,
}

/// The provider's error message.
pub fn message(status: u16, body: &str) -> String {
    let reply: Value = serde_json::from_str(body).unwrap_or_default();
    let places = [&reply["error"]["message"], &reply["error"], &reply["message"], &reply["detail"]];
    format!("status {status}: {}", excerpt(places.into_iter().find_map(Value::as_str).unwrap_or(body), 400))
}

pub fn classify(status: u16, headers: &HeaderMap, body: &str) -> ErrorAction {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).map(str::trim);
    let lower = body.to_lowercase();
    let mentions = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let wait = || {
        let number = |name, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
        let until = || httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(SystemTime::now()).ok();
        number("retry-after-ms", 0.001).or_else(|| number("retry-after", 1.0)).or_else(until)
    };
    match (status, header("x-should-retry")) {
        (_, Some("true")) => ErrorAction::Retry(wait()),
        (413, _) => ErrorAction::FailTask(NoAnswer::TooLong(message(status, body))),
        (400 | 422 | 500, _) if mentions(&TOO_LONG) => ErrorAction::FailTask(NoAnswer::TooLong(message(status, body))),
        (400 | 422, _) if mentions(&FILTERED) => ErrorAction::FailTask(NoAnswer::Refused(message(status, body))),
        (400 | 422 | 501, _) => ErrorAction::Downgrade,
        (500, _) if mentions(&["response_format", "json_schema"]) => ErrorAction::Downgrade,
        (429, _) if mentions(&["insufficient_quota"]) => ErrorAction::StopRun,
        (408 | 409 | 429 | 500.., Some("false")) => ErrorAction::GiveUp,
        (408 | 409 | 429 | 500.., _) => ErrorAction::Retry(wait()),
        _ => ErrorAction::StopRun,
    }
}
