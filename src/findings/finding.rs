//! What every reader produces.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::loose;
use crate::corpus::Cwe;

/// One alarm at one place. It is small and shares its text, since a report may hold millions.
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
    /// The request that showed the flaw, as HTTP text.
    pub request: Option<String>,
    /// A reviewer's own words on it.
    pub reason: Option<String>,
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
};

impl Finding {
    /// A finding with no place yet.
    pub fn of(rule: Option<String>, cwes: impl IntoIterator<Item = Cwe>) -> Self {
        Self { rule: rule.map(Into::into), cwes: loose::cwe_set(cwes), ..Self::default() }
    }

    pub fn in_file(self, file: Option<String>, line: Option<NonZeroU32>) -> Self {
        Self { file: file.as_deref().and_then(loose::filled).map(Into::into), line, ..self }
    }

    pub fn in_symbol(self, symbol: Option<String>) -> Self {
        Self { detail: Detail { symbol, ..Detail::default() }.boxed(), ..self }
    }

    /// `shown` is what the app answered, in which a canary may stand.
    pub fn at_url(
        self,
        method: Option<String>,
        url: Option<String>,
        shown: impl IntoIterator<Item = Option<String>>,
    ) -> Self {
        let [method, url] = [method, url].map(|text| text.as_deref().and_then(loose::filled));
        let evidence = loose::filled(&shown.into_iter().flatten().collect::<Vec<_>>().join("\n"));
        Self { detail: Detail { method, url, evidence, ..Detail::default() }.boxed(), ..self }
    }

    pub fn with_request(mut self, request: Option<String>) -> Self {
        if let Some(detail) = &mut self.detail {
            detail.request = request;
        }
        self
    }

    /// The task or the place as the report gives it, for a message.
    pub fn whereabouts(&self) -> &str {
        let detail = self.detail();
        detail.app_id.as_deref().or(self.file.as_deref()).or(detail.url.as_deref()).unwrap_or("no place")
    }

    pub fn detail(&self) -> &Detail {
        self.detail.as_deref().unwrap_or(&NO_DETAIL)
    }
}

/// A request that a report gives in parts, as HTTP text. With no headers or body, its URL says it all.
pub fn http_text<'a>(
    method: Option<&str>,
    url: Option<&str>,
    headers: impl IntoIterator<Item = (&'a str, &'a str)>,
    body: Option<&str>,
) -> Option<String> {
    let headers: String = headers.into_iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let (method, url) = (method?, url.filter(|_| body.is_some() || !headers.is_empty())?);
    Some(format!("{method} {url} HTTP/1.1\r\n{headers}\r\n{}", body.unwrap_or_default()))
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
    pub truth_version: Option<String>,
    pub findings: Vec<Finding>,
    /// A reviewer's verdict on the whole task.
    pub says_vulnerable: Option<bool>,
    /// Results that are suppressed, or that say a check passed.
    pub left_out: usize,
    pub failures: Vec<Failure>,
}

impl Report {
    pub fn by(tool: &str, findings: Vec<Finding>) -> Self {
        Self { tool: Some(tool.to_owned()), findings, ..Self::default() }
    }
}

/// The report's own word that it could not scan a file or, without one, anything.
#[derive(Clone, Debug)]
pub struct Failure {
    pub file: Option<String>,
    pub reason: String,
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let place = self.file.as_ref().map(|file| format!(" on {file}")).unwrap_or_default();
        write!(f, "the report says that the scan failed{place}: {}", self.reason)
    }
}
