//! A language model's review of one task, as models really write it: JSON in a code fence, after prose or after
//! thinking.

use std::io::Read;
use std::num::NonZeroU32;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::Regex;
use serde_json::{Map, Value};

use super::format::Format;
use super::loose;
use super::source::Source;
use crate::corpus::Classes;
use crate::domain::{Cwe, Detail, Finding, Report};
use crate::text::{excerpt, normalised_name};

pub const FORMAT: Format = Format {
    name: "review",
    covers: "a language model's verdict and findings",
    fits: |shape| shape.has("verdict"),
    read,
};

const MAX_BYTES: u64 = 8 << 20;
/// Each is parsed from its own start, so their number bounds the work.
const MAX_OBJECTS: usize = 500;

static OBJECT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"\{\s*""#).expect("the pattern is valid"));
static TRAILING_COMMA: LazyLock<Regex> = LazyLock::new(|| Regex::new(r",(\s*[\]}])").expect("the pattern is valid"));
static THINKING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^<(/?)(?:think|thinking|reasoning)>").expect("the pattern is valid"));
static LINE_IN_PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?::|#L)([0-9]+)(?:[-:]L?[0-9]+)?$").expect("the pattern is valid"));

type Object = Map<String, Value>;

fn read(source: &Source) -> Result<Report> {
    let mut text = String::new();
    source.text()?.take(MAX_BYTES).read_to_string(&mut text)?;
    let Some(review) = last_review(&text) else {
        if text.trim_start().starts_with('{') {
            source.json::<serde::de::IgnoredAny>()?;
        }
        bail!("it holds no JSON object with a `verdict`; it begins: {}", excerpt(&text, 120));
    };
    let findings = match field(&review, &["findings", "vulnerabilities"]) {
        None => Vec::new(),
        Some(Value::Array(items)) => items.iter().map(finding).collect::<Result<_>>()?,
        Some(lone) => vec![finding(lone)?],
    };
    let says_vulnerable = match field(&review, &["verdict"]) {
        Some(verdict) => is_vulnerable(verdict)?,
        None if findings.is_empty() => bail!("it gives no `verdict`"),
        None => true,
    };
    Ok(Report { findings, says_vulnerable: Some(says_vulnerable), ..Report::default() })
}

/// A model may quote the format, or draft an answer, before its final one. JSON inside its reasoning is ignored.
fn last_review(as_written: &str) -> Option<Object> {
    // Of the same length, so that an object which needs no repair can be taken with its strings untouched.
    let text = &*TRAILING_COMMA.replace_all(as_written, " $1");
    let (mut review, mut is_thinking, mut at, mut tried) = (None, false, 0, 0);
    while let Some(found) = text[at..].find(['{', '<']).filter(|_| tried < MAX_OBJECTS) {
        let rest = &text[at + found..];
        at += found + 1;
        if let Some(tag) = THINKING.captures(rest) {
            let opens = tag[1].is_empty();
            // Some servers leave the opening tag in the prompt.
            review = review.filter(|_| opens || is_thinking);
            is_thinking = opens;
        } else if !is_thinking
            && OBJECT.find(&rest[..rest.floor_char_boundary(200)]).is_some_and(|start| start.start() == 0)
        {
            tried += 1;
            let mut objects = serde_json::Deserializer::from_str(rest).into_iter::<Object>();
            let is_review = |object: &Object| field(object, &["verdict", "findings"]).is_some();
            match objects.next()? {
                Ok(object) if is_review(&object) => {
                    let end = at - 1 + objects.byte_offset();
                    (review, at) = (Some(serde_json::from_str(&as_written[at - 1..end]).unwrap_or(object)), end);
                }
                // An earlier answer must not stand in for one that is cut off or damaged.
                Err(error) if error.is_eof() => return None,
                Err(_) if rest[1..].trim_start().starts_with("\"verdict\"") => review = None,
                _ => {}
            }
        }
    }
    review
}

/// The first of `names` that has a value, in any letter case.
fn field<'a>(object: &'a Object, names: &[&str]) -> Option<&'a Value> {
    let named = |wanted| object.iter().find(|(name, value)| normalised_name(name) == wanted && !value.is_null());
    names.iter().find_map(|wanted| Some(named(*wanted)?.1))
}

fn is_vulnerable(verdict: &Value) -> Result<bool> {
    match normalised_name(&verdict.to_string()).as_str() {
        "vulnerable" | "insecure" | "unsafe" | "truepositive" | "upheld" => Ok(true),
        "clean" | "notvulnerable" | "safe" | "secure" | "falsepositive" | "dismissed" => Ok(false),
        _ => bail!("the verdict {} is neither `vulnerable` nor `clean`", excerpt(&verdict.to_string(), 60)),
    }
}

fn finding(item: &Value) -> Result<Finding> {
    let item =
        item.as_object().with_context(|| format!("the finding {} is not an object", excerpt(&item.to_string(), 60)))?;
    let text = |names| field(item, names).and_then(loose::as_text).filter(|text| !is_placeholder(text));
    let kinds = ["cwe", "cweid", "cwes", "class", "category", "type", "vulnerability", "title"];
    let kinds: Vec<_> = kinds.iter().filter_map(|name| field(item, &[name])).collect();
    let numbered = kinds.iter().map(|kind| loose::cwes_in(kind)).find(|cwes| !cwes.is_empty());
    let name = kinds.iter().find_map(|kind| kind.as_str()).filter(|_| numbered.is_none());
    let cwes = numbered.unwrap_or_else(|| Vec::from_iter(kinds.iter().find_map(|kind| class_named(kind))));

    let path = text(&["file", "path", "filename"]).map(|path| path.trim_matches('`').to_owned());
    let line_in_path = path.as_deref().and_then(|path| first_number(&LINE_IN_PATH.captures(path)?[1]));
    let line =
        field(item, &["line", "lines", "linenumber", "startline"]).and_then(|line| first_number(&line.to_string()));
    let endpoint = text(&["endpoint", "route", "url"]);
    let (method, url) = match endpoint.as_deref().and_then(|endpoint| endpoint.split_once(' ')) {
        Some((method, url)) if !method.contains('/') => (Some(method.to_owned()), Some(url.trim().to_owned())),
        _ => (text(&["method"]), endpoint),
    };
    let (symbol, reason) = (text(&["symbol", "function"]), text(&["reason", "description", "explanation"]));
    let kind = Finding::of(text(&["rule"]).or(name.map(|name| excerpt(name, 80))), cwes);
    let file = path.map(|path| LINE_IN_PATH.replace(&path, "").into_owned());
    let related = field(item, &["relatedlocations"]).map(|places| loose::places_in(places, "file", "/line"));
    let (request, shown) = (text(&["request"]), field(item, &["evidence"]).map(Value::to_string));
    // As in a claim, the canary may stand in the request: a blind exploit ends by sending it.
    let evidence = shown.into_iter().chain(request.clone()).reduce(|shown, request| shown + &request);
    let other_places = related.unwrap_or_default();
    let detail = Detail { symbol, method, url, evidence, request, reason, other_places, ..Detail::default() }.boxed();
    Ok(Finding { detail, ..kind.in_file(file, line.or(line_in_path)) })
}

fn is_placeholder(text: &str) -> bool {
    ["na", "none", "null"].contains(&text.to_ascii_lowercase().replace("n/a", "na").as_str())
}

fn first_number(text: &str) -> Option<NonZeroU32> {
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

fn class_named(kind: &Value) -> Option<Cwe> {
    let text = kind.to_string();
    loose::cwes_mentioned(&text).next().or_else(|| Classes::shipped().cwe_named(&text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trailing_comma_is_forgiven_and_one_inside_a_string_is_kept() {
        let review = |text| Value::Object(last_review(text).unwrap()).to_string();
        assert_eq!(review(r#"So, {"verdict": "clean", "findings": [1,],}"#), r#"{"verdict":"clean","findings":[1]}"#);
        assert_eq!(
            review(r#"[a,] {"verdict": "clean", "request": "{a,}"}"#),
            r#"{"verdict":"clean","request":"{a,}"}"#
        );
    }
}
