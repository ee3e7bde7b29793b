//! `proofmark findings`, and the flags that say how to read a report.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::PossibleValue;

use super::flags::Shared;
use super::output::Output;
use crate::formats::{NO_CWES, ParseOptions};
use crate::text::count;
use crate::{formats, progress, render, scanners};

#[derive(Args)]
pub struct ParseFlags {
    /// The reports' format [default: detected from each report's content]
    #[arg(long, value_name = "NAME", value_parser = formats())]
    format: Option<String>,
    /// Map rule ids to CWEs: a shipped recipe's name, or a TOML file with a `[rules]` table
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<String>,
}

fn formats() -> Vec<PossibleValue> {
    formats::FORMATS.iter().map(|format| PossibleValue::new(format.name).help(format.covers)).collect()
}

impl ParseFlags {
    pub fn parse_options(&self) -> Result<ParseOptions> {
        Ok(ParseOptions {
            format: self.format.clone(),
            ..self.rules.as_deref().map(scanners::rules_named).transpose()?.unwrap_or_default()
        })
    }
}

/// Show the findings that proofmark parses from a scanner's report
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark findings results.sarif\n  proofmark findings ruff.sarif --rules ruff --json"
)]
pub struct Findings {
    /// A report in any known format, gzipped or not
    report: PathBuf,
    #[command(flatten)]
    parse_options: ParseFlags,
}

impl Findings {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let report = self.parse_options.parse_options()?.read(&self.report)?;
        report.failures.iter().for_each(|failure| progress::warn(&failure.to_string()));
        if formats::lack_cwes(&report.findings) {
            progress::warn(NO_CWES);
        }
        progress::note(&format!(
            "Read {} as {}, and left out {}",
            count(report.findings.len(), "finding"),
            report.format,
            report.left_out
        ));
        // Only the form that was asked for, since a report may be large.
        let text = if shared.json { String::new() } else { render::findings_table(&report.findings) };
        let json = if shared.json { render::findings_json(&report.findings)? } else { String::new() };
        Ok(Output { json, text, exit_code: 0 })
    }
}
