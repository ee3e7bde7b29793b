//! Reads any scanner's report into findings. It knows nothing of tasks or truth, and contacts no host.

mod bandit;
mod bearer;
mod burp;
mod claims;
mod corrections;
mod csv;
mod gitlab;
mod limits;
mod loose;
mod nuclei;
mod reading;
mod request;
mod review;
mod sarif;
mod semgrep;
mod sniff;
mod snyk;
mod source;
mod sqlmap;
mod wapiti;
mod xml;
mod zap;

use anyhow::Result;

pub use claims::Claims;
pub use loose::{cwes_in, cwes_listed};
pub use reading::{Corrections, NO_CWES, Reading, files_under, lack_cwes};
use sniff::Shape;
use source::Source;

use crate::domain::Report;
use crate::error::{advise, unknown};

pub struct Format {
    pub name: &'static str,
    pub covers: &'static str,
    fits: fn(&Shape) -> bool,
    read: fn(&Source) -> Result<Report>,
}

/// A new format is one file and one entry here. The first that fits wins: an empty Bandit report also fits Semgrep,
/// and GitLab's DAST report holds ZAP's.
pub static FORMATS: [Format; 14] = [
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

fn unknown_format(more: &str) -> anyhow::Error {
    advise(
        format!("this is no report format that proofmark knows{more}"),
        format!("have the scanner write one of these, or name it with --format: {}", format_names().join(", ")),
    )
}
