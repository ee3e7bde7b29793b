//! A report's findings as `findings` prints them.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use super::text_table::table;
use crate::domain::{Cwe, Finding};
use crate::stored;
use crate::text::excerpt;

pub fn findings_table(findings: &[Finding]) -> String {
    table(&["rule", "cwe", "place"], findings.iter().map(|finding| FindingRow::of(finding).cells()))
}

pub fn findings_json(findings: &[Finding]) -> Result<String> {
    stored::to_json(&findings.iter().map(FindingRow::of).collect::<Vec<_>>())
}

#[derive(Serialize)]
struct FindingRow<'a> {
    rule: Option<&'a str>,
    cwe: BTreeSet<Cwe>,
    file: Option<&'a str>,
    line: Option<u32>,
    symbol: Option<&'a str>,
    method: Option<&'a str>,
    url: Option<&'a str>,
    app_id: Option<&'a str>,
}

impl<'a> FindingRow<'a> {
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

    fn cells(&self) -> Vec<String> {
        let cwes: Vec<_> = self.cwe.iter().map(|cwe| cwe.0.to_string()).collect();
        let source = self.file.map(|file| self.line.map_or(file.to_owned(), |line| format!("{file}:{line}")));
        let place: Vec<_> =
            [self.app_id, source.as_deref(), self.symbol, self.method, self.url].into_iter().flatten().collect();
        vec![excerpt(self.rule.unwrap_or("-"), 60), cwes.join(","), excerpt(&place.join(" "), 160)]
    }
}
