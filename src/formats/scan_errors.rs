//! What several formats have in common in saying that a scan, or a part of it, did not happen.

use serde::Deserialize;
use serde_json::Value;

use super::source::Source;
use crate::domain::{Failure, Report};
use crate::languages;
use crate::text::excerpt;

/// A file that the scanner could not read in full, but only warns of. That fails a task if the file is code. Templates
/// are left out, since an HTML parser stumbles on most of them.
pub fn unread(file: &str, reason: &str) -> Option<Failure> {
    languages::of_file(file).map(|_| Failure::on(file, reason))
}

/// Adds the `error` or `errors` of a JSON report that has no finding, in a format that has no such field of its own.
pub fn with_stated_error(mut report: Report, source: &Source) -> Report {
    #[derive(Deserialize)]
    struct Stated {
        #[serde(default)]
        error: Value,
        #[serde(default)]
        errors: Value,
    }

    let is_error = |value: &Value| match value {
        Value::String(text) => !text.trim().is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty(),
        Value::Bool(is_set) => *is_set,
        Value::Null | Value::Number(_) => false,
    };
    if report.findings.is_empty()
        && let Ok(Stated { error, errors }) = source.json()
        && let Some(error) = [error, errors].into_iter().find(is_error)
    {
        report.failures.push(Failure::of_scan(excerpt(&error.to_string(), 200)));
    }
    report
}
