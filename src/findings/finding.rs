//! What every reader produces.

use std::num::NonZeroU32;
use std::sync::Arc;

use crate::corpus::Cwe;

/// One alarm at one place. It is small and shares its text, since a report may hold millions.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub rule: Option<Arc<str>>,
    /// Sorted, and each once.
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
}

static NO_DETAIL: Detail =
    Detail { app_id: None, symbol: None, method: None, url: None, evidence: None, claims_confirmation: false };

impl Finding {
    pub fn detail(&self) -> &Detail {
        self.detail.as_deref().unwrap_or(&NO_DETAIL)
    }
}

impl Detail {
    pub fn boxed(self) -> Option<Box<Self>> {
        (self != NO_DETAIL).then(|| Box::new(self))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub tool: Option<String>,
    pub version: Option<String>,
    /// The version of the suite that the report says it is for.
    pub truth_version: Option<String>,
    pub findings: Vec<Finding>,
    /// Results that are suppressed, or that say a check passed.
    pub left_out: usize,
    pub failures: Vec<Failure>,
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
