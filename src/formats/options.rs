//! How to read a report: in which format, and with which corrections to its rules.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::corrections::{self, Corrections};
use super::format::NotThisFormat;
use super::list::{FORMATS, format_named, unknown_format};
use super::review;
use super::shape::Shape;
use super::source::Source;
use crate::domain::{Failure, Finding, Report, TaskKind, cwe_set};
use crate::error::{OrAdvise, advise};

pub const NO_CWES: &str = "no finding has a CWE, so none can match. Map rule ids to CWEs with --rules FILE or in a \
                           recipe: under `[rules]`, write lines such as `\"rule-id\" = [89]`";

const BARE_LIST: &str = "it is only `[]`, which does not show that a scanner ran. If that is how yours reports a clean \
                         scan, as Nuclei does, give --format nuclei, or `report = \"nuclei\"` in its recipe";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ParseOptions {
    /// Without it, the content decides.
    #[serde(rename = "report_format")]
    pub format: Option<String>,
    pub rules: Corrections,
    /// Rules whose findings say that a file could not be scanned.
    pub failure_rules: BTreeSet<String>,
    /// Whether the tool's known CWE errors stay uncorrected. A stored run without this field had no corrections.
    #[serde(default = "yes")]
    pub as_it_comes: bool,
    /// Whether the report is on a pull request. There, `[]` is how GitHub says that a review has no comments.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_on_pull_request: bool,
}

fn yes() -> bool {
    true
}

impl ParseOptions {
    pub fn of_reviews() -> Self {
        Self { format: Some(review::FORMAT.name.to_owned()), ..Self::default() }
    }

    pub fn for_kind(self, kind: TaskKind) -> Self {
        Self { is_on_pull_request: kind == TaskKind::Pr, ..self }
    }

    pub fn read(&self, path: &Path) -> Result<Report> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()));
        let file = file.or_advise("check the path, and that the scanner wrote its report there")?;
        self.read_file(file).with_context(|| path.display().to_string())
    }

    /// For proofmark's own score. Other benchmarks take CWEs by their own rules.
    pub fn read_corrected(&self, path: &Path) -> Result<Report> {
        let mut report = self.read(path)?;
        if !self.as_it_comes {
            corrections::apply(&mut report, &self.rules);
        }
        Ok(report)
    }

    pub fn read_file(&self, file: File) -> Result<Report> {
        let read = || {
            let source = Source::new(file)?;
            let mut is_bare_list = false;
            let format = match &self.format {
                Some(name) => format_named(name)?,
                None => {
                    let shape = Shape::of(&source)?;
                    is_bare_list = shape.is_empty_list();
                    FORMATS.iter().find(|format| (format.fits)(&shape)).ok_or_else(|| unknown_format(""))?
                }
            };
            let mut report = (format.read)(&source).map_err(|error| match error.downcast_ref() {
                Some(NotThisFormat(missing)) => unknown_format(missing),
                None => error,
            })?;
            if is_bare_list {
                let failure = (!self.is_on_pull_request).then(|| Failure::of_scan(BARE_LIST));
                report = Report { failures: failure.into_iter().collect(), ..Report::default() };
            }
            let says_nothing = report.findings.is_empty() && report.failures.is_empty();
            if says_nothing && report.scanned.as_ref().is_some_and(Vec::is_empty) {
                report.failures.push(Failure::empty_scan());
            }
            Ok(self.mapped(Report { format: format.name, ..report }))
        };
        read().or_advise("run the scanner again and let it finish, or fix the report at that position")
    }

    fn mapped(&self, mut report: Report) -> Report {
        let is_failure =
            |finding: &mut Finding| finding.rule.as_deref().is_some_and(|rule| self.failure_rules.contains(rule));
        report.failures.extend(report.findings.extract_if(.., is_failure).map(|finding| Failure {
            file: finding.file.as_deref().map(str::to_owned),
            reason: finding.rule.as_deref().unwrap_or_default().to_owned(),
        }));
        let sets: BTreeMap<_, _> =
            self.rules.iter().map(|(rule, cwes)| (rule.as_str(), cwe_set(cwes.iter().copied()))).collect();
        for finding in &mut report.findings {
            if let Some(cwes) = finding.rule.as_deref().and_then(|rule| sets.get(rule)) {
                finding.cwes = cwes.clone();
            }
        }
        report
    }
}

/// Whether there are findings, and none of them has a CWE.
pub fn lack_cwes<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> bool {
    let mut findings = findings.into_iter().peekable();
    findings.peek().is_some() && findings.all(|finding| finding.cwes.is_empty())
}

/// `root` itself, or the files in it and below it, without hidden ones.
pub fn files_under(root: &Path) -> Result<Vec<PathBuf>> {
    if !root.is_dir() {
        return Ok(vec![root.to_owned()]);
    }
    let walk = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let visible =
        walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let entries = visible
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
