//! What a report shows of the access that its scanner had.

use super::finding::{Detail, Finding, Report};

/// Formats that only scanners of one kind write.
const STATIC_FORMATS: [&str; 6] = ["bandit", "bearer", "github-comments", "review", "semgrep", "snyk"];
const DYNAMIC_FORMATS: [&str; 5] = ["burp", "nuclei", "sqlmap", "wapiti", "zap"];

impl Report {
    pub fn is_dynamic_scanners(&self) -> bool {
        DYNAMIC_FORMATS.contains(&self.format)
    }

    pub fn may_be_live(&self) -> bool {
        let has_endpoint = self.findings.iter().any(|finding| finding.detail().url.is_some());
        !STATIC_FORMATS.contains(&self.format) && (has_endpoint || self.findings.is_empty())
    }

    /// A reader of the source can name an endpoint too, but knows no address and has no reply to show.
    pub fn may_be_review(&self) -> bool {
        let is_from_source = |finding: &Finding| {
            let Detail { url, evidence, .. } = finding.detail();
            finding.file.is_some() && evidence.is_none() && url.as_ref().is_none_or(|url| !url.contains("://"))
        };
        !self.is_dynamic_scanners() && self.findings.iter().all(is_from_source)
    }
}
