//! `proofmark score`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::Output;
use super::findings::ReadingFlags;
use crate::blind::Key;
use crate::error::advise;
use crate::findings::Reading;
use crate::scanner::Handed;
use crate::score::{self, Access, Conditions, Isolation, PlaceRule};
use crate::{foreign, progress, report, stored};

/// Score a scanner's reports against the key of an export, or by another benchmark's rule
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark score --key key.json a.sarif b.sarif -v\n  proofmark score --key key.json reports/ --run-dir runs/mine --name mine\n  proofmark score --truth expectedresults-1.2.csv zap.xml"
)]
pub struct Score {
    /// The key that `export` wrote
    #[arg(long, visible_alias = "ground-truth", value_name = "FILE", required_unless_present = "truth")]
    key: Option<PathBuf>,
    /// Score by another benchmark's truth and rule: the OWASP Benchmark's CSV, or RealVuln's file or folder
    #[arg(long, value_name = "PATH", conflicts_with_all = ["key", "access", "place", "run_dir", "name"])]
    truth: Option<PathBuf>,
    /// A report, a folder of reports, or ID=FILE for a report on one task
    #[arg(value_name = "REPORT", required_unless_present = "claims")]
    reports: Vec<PathBuf>,
    /// The same as REPORT
    #[arg(long, value_name = "REPORT")]
    claims: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingFlags,
    /// What the scanner was given [default: what its findings show]
    #[arg(long, value_enum)]
    access: Option<Access>,
    /// How near a finding must be
    #[arg(long, value_enum, default_value_t)]
    place: PlaceRule,
    /// Also write the result, as JSON, to this new file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the key, the reports and the result as a run, in this new or empty folder
    #[arg(long, value_name = "DIR")]
    run_dir: Option<PathBuf>,
    /// The scanner's name in the result [default: the one in its reports]
    #[arg(long)]
    name: Option<String>,
    /// Add a row for each case, with the reason for each verdict
    #[arg(long, short)]
    verbose: bool,
}

impl Score {
    pub(super) fn execute(&self) -> Result<Output> {
        if let Some(file) = self.output.as_ref().filter(|file| file.symlink_metadata().is_ok()) {
            return Err(advise(format!("{} already exists", file.display()), "give --output a new file name"));
        }
        let (reports, reading) = ([self.reports.as_slice(), &self.claims].concat(), self.reading.reading()?);
        let output = match (&self.key, &self.truth) {
            (Some(key), _) => self.by_key(key, &reports, reading)?,
            (None, truth) => {
                let outcome = foreign::score(truth.as_deref().context("give --key or --truth")?, &reports, &reading)?;
                outcome.warnings.iter().for_each(|warning| progress::warn(warning));
                Output::new(&outcome, report::foreign_scores(&outcome, self.verbose))?
            }
        };
        if let Some(file) = &self.output {
            stored::create(file, output.json.as_bytes())?;
        }
        Ok(output)
    }

    fn by_key(&self, key: &Path, reports: &[PathBuf], reading: Reading) -> Result<Output> {
        if let Some(folder) = self.run_dir.as_ref().filter(|folder| !stored::is_vacant(folder)) {
            return Err(advise(
                format!("{} is not an empty folder", folder.display()),
                "give --run-dir a new or empty folder",
            ));
        }
        let key = Key::read(key)?;
        let handed = Handed::read(&key, reports, reading)?;
        let named = handed.reports.iter().map(|entry| &entry.report).find(|report| report.tool.is_some());
        let conditions = Conditions {
            scanner: self.name.clone().or_else(|| named?.tool.clone()).unwrap_or_else(|| "scanner".to_owned()),
            scanner_version: named.and_then(|report| report.version.clone()),
            access: self.access.unwrap_or_else(|| handed.apparent_access()),
            isolation: Isolation::External,
            network: None,
            place: self.place,
        };
        let result = score::score(&key, &handed.reports, BTreeMap::new(), conditions)?;
        result.warnings.iter().for_each(|warning| progress::warn(warning));
        let output = Output::new(&result, report::scorecard(&result, self.verbose))?;
        if let Some(folder) = &self.run_dir {
            handed.keep(folder, &key, &result)?;
        }
        Ok(output)
    }
}
