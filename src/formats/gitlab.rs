//! GitLab's SAST and DAST reports, schema 14 and 15.

use std::num::NonZeroU32;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::format::Format;
use super::loose;
use super::request::http_text;
use super::shape::Shape;
use super::source::Source;
use crate::domain::{Cwe, Failure, Finding, Report, Scanned};

pub const FORMAT: Format = Format { name: "gitlab", covers: "GitLab SAST and DAST, schema 14 and 15", fits, read };

fn fits(shape: &Shape) -> bool {
    let lists = |field| shape.lists("vulnerabilities", field);
    (lists("identifiers") || lists("location")) && ["version", "scan", "remediations"].iter().any(|key| shape.has(key))
}

#[derive(Deserialize)]
struct Document {
    vulnerabilities: Vec<Vulnerability>,
    #[serde(default, deserialize_with = "loose::or_default")]
    scan: Scan,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scan {
    scanner: Value,
    status: Option<String>,
    #[serde(deserialize_with = "loose::or_default")]
    messages: Vec<Value>,
    /// Only in a DAST report, and not every analyzer fills it.
    #[serde(deserialize_with = "loose::or_default")]
    scanned_resources: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Vulnerability {
    #[serde(deserialize_with = "loose::or_default")]
    identifiers: Vec<Identifier>,
    #[serde(deserialize_with = "loose::or_default")]
    location: Location,
    evidence: Value,
    details: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Identifier {
    r#type: String,
    name: Value,
    value: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Location {
    file: Option<String>,
    #[serde(deserialize_with = "loose::line")]
    start_line: Option<NonZeroU32>,
    hostname: Option<String>,
    path: Option<String>,
    /// A function in a SAST report, and an HTTP method in a DAST report.
    method: Option<String>,
}

impl Identifier {
    fn is_cwe(&self) -> bool {
        self.r#type.eq_ignore_ascii_case("cwe")
    }

    fn cwes(&self) -> Vec<Cwe> {
        [&self.value, &self.name].into_iter().map(loose::cwes_in).find(|cwes| !cwes.is_empty()).unwrap_or_default()
    }
}

fn read(source: &Source) -> Result<Report> {
    let Document { vulnerabilities, scan } = source.json()?;
    let fatal = scan.messages.iter().find(|message| message["level"] == "fatal");
    let fatal = fatal.map(|message| message["value"].as_str().unwrap_or("a fatal error"));
    let failure = fatal.or((scan.status.as_deref() == Some("failure")).then_some("`scan.status` is failure"));
    let urls = scan.scanned_resources.iter().filter_map(|resource| loose::as_text(&resource["url"]));
    Ok(Report {
        tool: loose::as_text(&scan.scanner["name"]),
        version: loose::as_text(&scan.scanner["version"]),
        findings: vulnerabilities.into_iter().map(finding).collect(),
        failures: Vec::from_iter(failure.map(Failure::of_scan)),
        scanned: Some(urls.map(Scanned::Url).collect::<Vec<_>>()).filter(|urls| !urls.is_empty()),
        ..Report::default()
    })
}

fn finding(Vulnerability { identifiers, location, evidence, details }: Vulnerability) -> Finding {
    let rule = identifiers
        .iter()
        .find(|identifier| !identifier.is_cwe())
        .and_then(|identifier| loose::as_text(&identifier.value));
    let kind =
        Finding::of(rule, identifiers.iter().filter(|identifier| identifier.is_cwe()).flat_map(Identifier::cwes));
    if location.file.is_some() {
        let flow = loose::places_in(&details["code_flows"], "file_name", "/line_start");
        return kind.in_file(location.file, location.start_line).in_symbol(location.method).with_flow(flow, Vec::new());
    }
    let url = location.hostname.into_iter().chain(location.path).reduce(|host, path| host + &path);
    let [request_url, method, request_body, summary, body] =
        ["/request/url", "/request/method", "/request/body", "/summary", "/response/body"]
            .map(|field| evidence.pointer(field).and_then(loose::as_text));
    let headers = evidence["request"]["headers"].as_array().into_iter().flatten();
    let headers = headers.filter_map(|header| header["name"].as_str().zip(header["value"].as_str()));
    let request = http_text(method.as_deref(), request_url.as_deref(), headers, request_body.as_deref());
    kind.at_url(location.method.or(method), url.or(request_url), [summary, body]).with_request(request)
}
