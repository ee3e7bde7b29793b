//! Reads any scanner's report into findings. It knows nothing of tasks or truth, and contacts no host.

mod bandit;
mod claims;
mod finding;
mod loose;
mod sarif;
mod sniff;
mod source;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use claims::Claims;
pub use finding::{Detail, Failure, Finding, Report};
use sniff::Sign;
use source::Source;

use crate::corpus::Cwe;
use crate::error::{OrAdvise, advise, unknown};

pub struct Format {
    pub name: &'static str,
    signs: &'static [Sign],
    read: fn(&Source) -> Result<Report>,
}

/// A new format is one file and one entry here.
pub static FORMATS: [Format; 3] = [sarif::FORMAT, claims::FORMAT, bandit::FORMAT];

fn format_names() -> Vec<String> {
    FORMATS.iter().map(|format| format.name.to_owned()).collect()
}

pub fn format_named(name: &str) -> Result<&'static Format> {
    let known = format_names();
    let format = FORMATS.iter().find(|format| format.name == name);
    format.ok_or_else(|| unknown("report format", name, &known, &format!("use one of: {}", known.join(", "))))
}

/// Reads a report in `format`, or in the one that its content shows.
pub fn read(path: &Path, format: Option<&Format>) -> Result<Report> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()));
    let file = file.or_advise("check the path, and that the scanner wrote its report there")?;
    read_file(file, format).with_context(|| path.display().to_string())
}

pub fn read_file(file: File, format: Option<&Format>) -> Result<Report> {
    let source = Source(file);
    let unknown = || {
        advise(
            "this is no report format that proofmark knows",
            format!("have the scanner write one of: {}", format_names().join(", ")),
        )
    };
    let format = format.map_or_else(|| sniff::detect(&source)?.ok_or_else(unknown), Ok);
    format
        .and_then(|format| (format.read)(&source))
        .or_advise("run the scanner again and let it finish, or mend the report at that place")
}

/// Rule ids and the CWEs that they should have had.
pub type Corrections = BTreeMap<String, Vec<Cwe>>;

impl Report {
    pub fn correct(&mut self, corrections: &Corrections) {
        let sets: BTreeMap<_, _> =
            corrections.iter().map(|(rule, cwes)| (rule.as_str(), loose::cwe_set(cwes.iter().copied()))).collect();
        for finding in &mut self.findings {
            if let Some(cwes) = finding.rule.as_deref().and_then(|rule| sets.get(rule)) {
                finding.cwes = cwes.clone();
            }
        }
    }
}

/// `root` itself, or the files in it and below it, without hidden ones.
pub fn files_under(root: &Path) -> Result<Vec<PathBuf>> {
    if !root.is_dir() {
        return Ok(vec![root.to_owned()]);
    }
    let walk = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let shown =
        walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let entries = shown
        .collect::<Result<Vec<_>, _>>()
        .context("cannot list the reports")
        .or_advise("check that you may read them all")?;
    let files: Vec<_> =
        entries.into_iter().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect();
    if files.is_empty() {
        return Err(advise(
            format!("{} holds no report", root.display()),
            "name the folder where the scanner wrote its reports",
        ));
    }
    Ok(files)
}
