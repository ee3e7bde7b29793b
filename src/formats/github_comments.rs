//! The review comments on a pull request, as GitHub's API lists them or takes them in a new review.

use std::num::NonZeroU32;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::format::Format;
use super::loose;
use super::shape::Shape;
use super::source::Source;
use crate::corpus::Classes;
use crate::domain::{Detail, Finding, Report};
use crate::stored;

pub const FORMAT: Format =
    Format { name: "github-comments", covers: "review comments, as GitHub's API gives or takes them", fits, read };

fn fits(shape: &Shape) -> bool {
    ["path", "body"].iter().all(|field| shape.object.contains_key(*field)) || shape.lists("comments", "body")
}

#[derive(Deserialize)]
struct Comment {
    body: String,
    path: Option<String>,
    #[serde(default, deserialize_with = "loose::line")]
    line: Option<NonZeroU32>,
    /// All that is left of `line` once a later commit has changed it.
    #[serde(default, deserialize_with = "loose::line")]
    original_line: Option<NonZeroU32>,
    side: Option<String>,
    in_reply_to_id: Option<Value>,
}

fn read(source: &Source) -> Result<Report> {
    let mut report = Report::default();
    // `gh api --paginate` writes one list for each page.
    for page in source.json_stream()?.into_iter::<Value>() {
        let mut page = page.context("it is not JSON")?;
        let comments = match page.get_mut("comments").map(Value::take).unwrap_or(page) {
            Value::Array(comments) => comments,
            lone => vec![lone],
        };
        for (number, comment) in (1..).zip(comments) {
            let comment: Comment =
                stored::parse_json(&comment.to_string()).with_context(|| format!("comment {number}"))?;
            match comment.in_reply_to_id {
                Some(_) => report.left_out += 1,
                None => report.findings.push(finding(comment)),
            }
        }
    }
    anyhow::ensure!(source.first_nonblank()?.is_some(), "the file is empty");
    Ok(report)
}

fn finding(Comment { body, path, line, original_line, side, .. }: Comment) -> Finding {
    let mut cwes: Vec<_> = loose::cwes_mentioned(&body).collect();
    if cwes.is_empty() {
        cwes.extend(Classes::shipped().cwe_named(&body));
    }
    // A line on the left is one of the base.
    let line = line.or(original_line).filter(|_| !side.is_some_and(|side| side.eq_ignore_ascii_case("left")));
    let detail = Detail { reason: Some(body), ..Detail::default() }.boxed();
    Finding { detail, ..Finding::of(None, cwes).in_file(path, line) }
}
