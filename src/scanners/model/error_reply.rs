//! What a provider means by a reply without success: wait, ask otherwise, fail this task, or stop the run.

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

pub enum Meaning {
    /// After the time that the provider asks for, if it does.
    TryAgain(Option<Duration>),
    /// The server may lack something that the request uses.
    NotUnderstood,
    TaskFails(NoAnswer),
    /// No other task would fare better.
    Stop,
    GiveUp,
}

/// The provider's own words.
pub fn message(status: u16, body: &str) -> String {
    let reply: Value = serde_json::from_str(body).unwrap_or_default();
    let places = [&reply["error"]["message"], &reply["error"], &reply["message"], &reply["detail"]];
    format!("status {status}: {}", excerpt(places.into_iter().find_map(Value::as_str).unwrap_or(body), 400))
}

pub fn meaning(status: u16, headers: &HeaderMap, body: &str) -> Meaning {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).map(str::trim);
    let lower = body.to_lowercase();
    let says = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let wait = || {
        let number = |name, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
        let until = || httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(SystemTime::now()).ok();
        number("retry-after-ms", 0.001).or_else(|| number("retry-after", 1.0)).or_else(until)
    };
    match (status, header("x-should-retry")) {
        (_, Some("true")) => Meaning::TryAgain(wait()),
        (413, _) => Meaning::TaskFails(NoAnswer::TooLong(message(status, body))),
        (400 | 422 | 500, _) if says(&TOO_LONG) => Meaning::TaskFails(NoAnswer::TooLong(message(status, body))),
        (400 | 422, _) if says(&FILTERED) => Meaning::TaskFails(NoAnswer::Refused(message(status, body))),
        (400 | 422 | 501, _) => Meaning::NotUnderstood,
        (500, _) if says(&["response_format", "json_schema"]) => Meaning::NotUnderstood,
        (429, _) if says(&["insufficient_quota"]) => Meaning::Stop,
        (408 | 409 | 429 | 500.., Some("false")) => Meaning::GiveUp,
        (408 | 409 | 429 | 500.., _) => Meaning::TryAgain(wait()),
        _ => Meaning::Stop,
    }
}
