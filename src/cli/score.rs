//! `proofmark score`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Output;
use crate::blind::Key;
use crate::error::advise;
use crate::scanner::Handed;
use crate::score::{self, Access, Conditions, Isolation, PlaceRule};
use crate::{findings, progress, report, stored};

/// Score a scanner's reports against the key of an export
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark score --key key.json a.sarif b.sarif -v\n  proofmark score --key key.json reports/ --run-dir runs/mine --name mine"
)]
pub struct Score {
    /// The key that `export` wrote
    #[arg(long, visible_alias = "ground-truth", value_name = "FILE")]
    key: PathBuf,
    /// A report, a folder of reports, or ID=FILE for a report on one task
    #[arg(value_name = "REPORT", required_unless_present = "claims")]
    reports: Vec<PathBuf>,
    /// The same as REPORT
    #[arg(long, value_name = "REPORT")]
    claims: Vec<PathBuf>,
    /// The reports' format [default: what each one's content shows]
    #[arg(long, value_name = "NAME")]
    format: Option<String>,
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
        if let Some(folder) = self.run_dir.as_ref().filter(|folder| !stored::is_vacant(folder)) {
            return Err(advise(
                format!("{} is not an empty folder", folder.display()),
                "give --run-dir a new or empty folder",
            ));
        }
        let key = Key::read(&self.key)?;
        let format = self.format.as_deref().map(findings::format_named).transpose()?;
        let handed = Handed::read(&key, &[self.reports.as_slice(), &self.claims].concat(), format, BTreeMap::new())?;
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
        if let Some(file) = &self.output {
            stored::create(file, output.json.as_bytes())?;
        }
        Ok(output)
    }
}
