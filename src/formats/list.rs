//! The list of report formats.

use anyhow::Result;

use super::format::Format;
use super::{
    bandit, bearer, burp, claims, csv, github_comments, gitlab, nuclei, review, sarif, semgrep, snyk, sqlmap, wapiti,
    zap,
};
use crate::error::{advise, unknown};

/// A new format is one file and one entry here. The first that fits wins: an empty Bandit report also fits Semgrep,
/// and GitLab's DAST report holds ZAP's.
pub static FORMATS: [Format; 15] = [
    sarif::FORMAT,
    claims::FORMAT,
    bandit::FORMAT,
    semgrep::FORMAT,
    gitlab::FORMAT,
    zap::FORMAT,
    nuclei::FORMAT,
    wapiti::FORMAT,
    burp::FORMAT,
    snyk::FORMAT,
    review::FORMAT,
    github_comments::FORMAT,
    bearer::FORMAT,
    sqlmap::FORMAT,
    csv::FORMAT,
];

fn format_names() -> Vec<String> {
    FORMATS.iter().map(|format| format.name.to_owned()).collect()
}

pub fn format_named(name: &str) -> Result<&'static Format> {
    let known = format_names();
    let format = FORMATS.iter().find(|format| format.name == name);
    format.ok_or_else(|| unknown("report format", name, &known, &format!("use one of: {}", known.join(", "))))
}

pub fn unknown_format(more: &str) -> anyhow::Error {
    advise(
        format!("this is not a report format that proofmark knows{more}"),
        format!("have the scanner write one of these, or name it with --format: {}", format_names().join(", ")),
    )
}
