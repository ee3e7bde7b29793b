//! `proofmark findings`, and the flags that say how to read a report.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::PossibleValue;
use serde::Serialize;

use super::flags::Shared;
use super::output::Output;
use crate::domain::{Cwe, Finding};
use crate::formats::{NO_CWES, ParseOptions};
use crate::render::table;
use crate::text::{count, excerpt};
use crate::{formats, progress, scanners, stored};

#[derive(Args)]
pub struct ParseFlags {
    /// The reports' format [default: what each one's content shows]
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
    pub fn reading(&self) -> Result<ParseOptions> {
        Ok(ParseOptions {
            format: self.format.clone(),
            ..self.rules.as_deref().map(scanners::rules_named).transpose()?.unwrap_or_default()
        })
    }
}

/// Show what proofmark reads in a report
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark findings results.sarif\n  proofmark findings ruff.sarif --rules ruff --json"
)]
pub struct Findings {
    /// A report in any known format, packed with gzip or not
    report: PathBuf,
    #[command(flatten)]
    reading: ParseFlags,
}

#[derive(Serialize)]
struct Shown<'a> {
    rule: Option<&'a str>,
    cwe: BTreeSet<Cwe>,
    file: Option<&'a str>,
    line: Option<u32>,
    symbol: Option<&'a str>,
    method: Option<&'a str>,
    url: Option<&'a str>,
    app_id: Option<&'a str>,
}

impl<'a> Shown<'a> {
    fn of(finding: &'a Finding) -> Self {
        let detail = finding.detail();
        Self {
            rule: finding.rule.as_deref(),
            cwe: finding.cwes.iter().copied().collect(),
            file: finding.file.as_deref(),
            line: finding.line.map(u32::from),
            symbol: detail.symbol.as_deref(),
            method: detail.method.as_deref(),
            url: detail.url.as_deref(),
            app_id: detail.app_id.as_deref(),
        }
    }

    fn row(&self) -> Vec<String> {
        let cwes: Vec<_> = self.cwe.iter().map(|cwe| cwe.0.to_string()).collect();
        let source = self.file.map(|file| self.line.map_or(file.to_owned(), |line| format!("{file}:{line}")));
        let place: Vec<_> =
            [self.app_id, source.as_deref(), self.symbol, self.method, self.url].into_iter().flatten().collect();
        vec![excerpt(self.rule.unwrap_or("-"), 60), cwes.join(","), excerpt(&place.join(" "), 160)]
    }
}

impl Findings {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let report = self.reading.reading()?.read(&self.report)?;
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
        let shown: Vec<_> = report.findings.iter().map(Shown::of).collect();
        // Only the form that was asked for, since a report may be large.
        let text =
            if shared.json { String::new() } else { table(&["rule", "cwe", "place"], shown.iter().map(Shown::row)) };
        let json = if shared.json { stored::to_json(&shown)? } else { String::new() };
        Ok(Output { json, text, exit_code: 0 })
    }
}
