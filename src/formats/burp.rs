//! Burp Suite's XML export of issues.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::format::Format;
use super::source::Source;
use super::xml::Element;
use super::{loose, xml};
use crate::domain::{Finding, Report};

const ROOT: &str = "issues";

pub const FORMAT: Format = Format { name: "burp", covers: "Burp Suite XML", fits: |shape| shape.has_root(ROOT), read };

fn read(source: &Source) -> Result<Report> {
    let mut findings = Vec::new();
    xml::each(source, ROOT, &["issue"], |issue| findings.push(finding(&issue)))?;
    Ok(Report::by("burp", findings))
}

fn finding(issue: &Element) -> Finding {
    let classifications = issue.text("vulnerabilityClassifications").unwrap_or_default();
    let url = issue.text("host").into_iter().chain(issue.text("path")).reduce(|host, path| host + &path);
    let request = issue.all("requestresponse/request").first().copied();
    let method = request.and_then(|request| request.attribute("method")).map(str::to_owned);
    let responses = issue.all("requestresponse/response").into_iter().map(message);
    let kind = Finding::of(issue.text("type"), loose::cwes_mentioned(&classifications));
    kind.at_url(method, url, responses).with_request(request.and_then(message))
}

fn message(element: &Element) -> Option<String> {
    let text = element.direct_text()?;
    if element.attribute("base64") != Some("true") {
        return Some(text);
    }
    Some(String::from_utf8_lossy(&BASE64_STANDARD.decode(text).ok()?).into_owned())
}
