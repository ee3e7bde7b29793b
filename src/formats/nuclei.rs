//! Nuclei's results, as JSON lines or as a list, with the field names of releases 2 and 3.

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::format::Format;
use super::loose;
use super::shape::Shape;
use super::source::Source;
use crate::domain::{Failure, Finding, Report};

pub const FORMAT: Format = Format { name: "nuclei", covers: "Nuclei JSON lines and array", fits, read };

fn fits(shape: &Shape) -> bool {
    let has = |key| shape.object.contains_key(key);
    has("template-id") || has("templateID") || (has("template") && has("matched")) || shape.is_empty_list()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", expecting = "a Nuclei result, which is an object")]
struct Event {
    #[serde(alias = "templateID")]
    template_id: Option<String>,
    template: Option<String>,
    #[serde(deserialize_with = "loose::or_default")]
    info: Info,
    #[serde(alias = "matched")]
    matched_at: Option<String>,
    host: Option<String>,
    matcher_status: Option<bool>,
    /// Why a template could not be run.
    #[serde(deserialize_with = "loose::text")]
    error: Option<String>,
    request: Option<String>,
    response: Option<String>,
    #[serde(alias = "extracted_results")]
    extracted_results: Option<Value>,
}

#[derive(Default, Deserialize)]
struct Info {
    #[serde(default, deserialize_with = "loose::or_default")]
    classification: loose::Properties,
    /// A list, or in release 2 one text with commas.
    #[serde(default)]
    tags: Value,
}

fn read(source: &Source) -> Result<Report> {
    let (mut report, mut errors) = (Report::by("nuclei", Vec::new()), Vec::new());
    let mut take = |mut event: Event| {
        ensure!(event.template_id.is_some() || event.template.is_some(), "a result has no `template-id`");
        errors.extend(event.error.take());
        add(event, &mut report);
        Ok(())
    };
    if source.first_nonblank()? == Some(b'[') {
        source.json::<Vec<Event>>()?.into_iter().try_for_each(take)?;
    } else {
        for event in source.json_stream()?.into_iter() {
            take(event.map_err(|error| anyhow!("{}{error}", crate::stored::cut_off(&error)))?)?;
        }
    }
    if report.findings.is_empty() && errors.len() == report.left_out {
        report.failures.extend(errors.pop().map(Failure::of_scan));
    }
    Ok(report)
}

fn add(event: Event, report: &mut Report) {
    // With -matcher-status, Nuclei also lists what did not match.
    if event.matcher_status == Some(false) {
        report.left_out += 1;
        return;
    }
    let first_line = event.request.as_deref().and_then(|request| request.lines().next());
    let method =
        first_line.filter(|line| line.contains(" HTTP/")).and_then(|line| line.split(' ').next()).map(str::to_owned);
    let responses = [event.response, event.extracted_results.map(|texts| texts.to_string())];
    let rule = event.template_id.or(event.template);
    let tags = event.info.tags.as_array().map_or(std::slice::from_ref(&event.info.tags), Vec::as_slice);
    let tags = tags.iter().filter_map(Value::as_str).flat_map(|tags| tags.split(',')).map(|tag| tag.trim().to_owned());
    report.rule_tags.extend(rule.clone().map(|rule| (rule, tags.collect())));
    let kind = Finding::of(rule, event.info.classification.listed);
    report.findings.push(kind.at_url(method, event.matched_at.or(event.host), responses).with_request(event.request));
}
