//! Findings and reports: what every report format is parsed into.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use super::result::Correction;
use super::task::TaskId;
use super::terms::Cwe;
use crate::text::filled;

/// One reported issue at one location. It is small and shares its text, since a report may hold millions.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub rule: Option<Arc<str>>,
    pub cwes: Arc<[Cwe]>,
    /// The path as the report gives it.
    pub file: Option<Arc<str>>,
    pub line: Option<NonZeroU32>,
    pub detail: Option<Box<Detail>>,
}

/// What only some reports give.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detail {
    /// A task's id or number.
    pub app_id: Option<String>,
    pub symbol: Option<String>,
    pub method: Option<String>,
    /// A whole URL, or a path alone.
    pub url: Option<String>,
    pub evidence: Option<String>,
    pub claims_confirmation: bool,
    /// The exploit request, as HTTP text.
    pub request: Option<String>,
    /// A reviewer's explanation of the finding.
    pub reason: Option<String>,
    /// The steps of its data flow, and its related locations.
    pub other_places: Vec<OtherPlace>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OtherPlace {
    pub file: Arc<str>,
    pub line: Option<NonZeroU32>,
}

static NO_DETAIL: Detail = Detail {
    app_id: None,
    symbol: None,
    method: None,
    url: None,
    evidence: None,
    claims_confirmation: false,
    request: None,
    reason: None,
    other_places: Vec::new(),
};

impl Finding {
    /// A finding with no location yet.
    pub fn of(rule: Option<String>, cwes: impl IntoIterator<Item = Cwe>) -> Self {
        Self { rule: rule.map(Into::into), cwes: cwe_set(cwes), ..Self::default() }
    }

    pub fn in_file(self, file: Option<String>, line: Option<NonZeroU32>) -> Self {
        Self { file: file.as_deref().and_then(filled).map(Into::into), line, ..self }
    }

    pub fn in_symbol(self, symbol: Option<String>) -> Self {
        Self { detail: Detail { symbol, ..Detail::default() }.boxed(), ..self }
    }

    /// `responses` is what the app answered, which may contain a canary.
    pub fn at_url(
        self,
        method: Option<String>,
        url: Option<String>,
        responses: impl IntoIterator<Item = Option<String>>,
    ) -> Self {
        let [method, url] = [method, url].map(|text| text.as_deref().and_then(filled));
        let evidence = filled(&responses.into_iter().flatten().collect::<Vec<_>>().join("\n"));
        Self { detail: Detail { method, url, evidence, ..Detail::default() }.boxed(), ..self }
    }

    pub fn with_request(mut self, request: Option<String>) -> Self {
        if let Some(detail) = &mut self.detail {
            detail.request = request;
        }
        self
    }

    /// A finding without a location is placed at its data flow's sink.
    pub fn with_flow(mut self, flow: Vec<OtherPlace>, related: Vec<OtherPlace>) -> Self {
        if let Some(sink) = flow.last().filter(|_| self.file.is_none() && self.detail().url.is_none()) {
            (self.file, self.line) = (Some(sink.file.clone()), sink.line);
        }
        if !flow.is_empty() || !related.is_empty() {
            self.detail.get_or_insert_default().other_places = flow.into_iter().chain(related).collect();
        }
        self
    }

    /// The task or the location as the report gives it, for a message.
    pub fn location_text(&self) -> &str {
        let detail = self.detail();
        detail.app_id.as_deref().or(self.file.as_deref()).or(detail.url.as_deref()).unwrap_or("no location")
    }

    pub fn detail(&self) -> &Detail {
        self.detail.as_deref().unwrap_or(&NO_DETAIL)
    }
}

pub fn cwe_set(cwes: impl IntoIterator<Item = Cwe>) -> Arc<[Cwe]> {
    let mut cwes: Vec<_> = cwes.into_iter().collect();
    cwes.sort_unstable();
    cwes.dedup();
    cwes.into()
}

impl Detail {
    pub fn boxed(self) -> Option<Box<Self>> {
        (self != NO_DETAIL).then(|| Box::new(self))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub format: &'static str,
    pub tool: Option<String>,
    pub version: Option<String>,
    /// The version of the suite that the report says it is for.
    pub ground_truth_version: Option<String>,
    pub findings: Vec<Finding>,
    /// A reviewer's verdict on the whole task.
    pub says_vulnerable: Option<bool>,
    /// Results that are suppressed, or that say a check passed.
    pub left_out: usize,
    pub failures: Vec<Failure>,
    /// All that was scanned, where the report lists it.
    pub scanned: Option<Vec<Scanned>>,
    /// The tools of a report's further runs.
    pub other_tools: Vec<String>,
    /// The tags of each rule, where the report gives them.
    pub rule_tags: BTreeMap<String, Vec<String>>,
    /// What was changed in its findings' CWEs.
    pub corrections: Vec<Correction>,
}

#[derive(Clone, Debug)]
pub enum Scanned {
    /// The path as the report gives it.
    File(String),
    /// The address of a running app.
    Url(String),
}

/// A report that was submitted for scoring.
pub struct SubmittedReport {
    /// What to call it in a message.
    pub name: String,
    /// The task that it is for, when it is for one.
    pub owner: Option<TaskId>,
    pub report: Report,
}

impl Report {
    pub fn by(tool: &str, findings: Vec<Finding>) -> Self {
        Self { tool: Some(tool.to_owned()), findings, ..Self::default() }
    }
}

/// A scan error that the report itself states. Without a file, the whole scan failed.
#[derive(Clone, Debug)]
pub struct Failure {
    pub file: Option<String>,
    pub reason: String,
}

impl Failure {
    const EMPTY_SCAN: &str = "it found nothing to scan";

    pub fn of_scan(reason: impl Into<String>) -> Self {
        Self { file: None, reason: reason.into() }
    }

    pub fn on(file: &str, reason: &str) -> Self {
        Self { file: Some(file.to_owned()), reason: reason.to_owned() }
    }

    pub fn empty_scan() -> Self {
        Self::of_scan(Self::EMPTY_SCAN)
    }

    /// Such a scan did not break: its tasks may be for another scanner.
    pub fn is_empty_scan(&self) -> bool {
        self.reason == Self::EMPTY_SCAN
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let place = self.file.as_ref().map(|file| format!(" on {file}")).unwrap_or_default();
        write!(f, "the report says that the scan failed{place}: {}", self.reason)
    }
}
