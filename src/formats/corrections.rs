//! Corrects the known errors in a recognised tool's CWEs. `corrections/` has a table for each tool.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::domain::{Correction, Cwe, Report, cwe_set};
use crate::text::normalised_name;
use crate::tree::Tree;

/// Rule ids and the CWEs that they should have had.
pub type Corrections = BTreeMap<String, Vec<Cwe>>;

#[derive(rust_embed::Embed)]
#[folder = "corrections"]
struct Shipped;

static TABLES: LazyLock<Vec<Table>> = LazyLock::new(|| {
    let files = Tree::embedded::<Shipped>().0.into_values();
    files.map(|bytes| toml::from_slice(&bytes).expect("the shipped corrections load")).collect()
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    /// How a report's name for its tool starts.
    tools: Vec<String>,
    rules: BTreeMap<String, RuleCorrection>,
    /// For a finding with no CWE: its rule's tags that name a weakness.
    #[serde(default)]
    tags: BTreeMap<String, Vec<Cwe>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleCorrection {
    /// A finding with any other CWE is left alone, since its rule has changed or is another of the same name.
    reported: Vec<Cwe>,
    cwes: Vec<Cwe>,
    why: String,
}

impl Table {
    fn correction(&self, rule: &str, from: &[Cwe], tags: &[String]) -> Option<Correction> {
        // Semgrep puts a rule's folders before its id, with dots between.
        let entry = self.rules.get(rule.rsplit('.').next()?);
        let (to, why) = match entry.filter(|entry| from.iter().all(|cwe| entry.reported.contains(cwe))) {
            Some(entry) => (entry.cwes.clone(), entry.why.clone()),
            None => {
                let tags: Vec<_> = tags.iter().filter(|tag| from.is_empty() && self.tags.contains_key(*tag)).collect();
                let cwes = cwe_set(tags.iter().flat_map(|tag| &self.tags[*tag]).copied()).to_vec();
                let names: Vec<_> = tags.iter().map(|tag| tag.as_str()).collect();
                (cwes, format!("It has no CWE, and is tagged {}.", names.join(" and ")))
            }
        };
        let (tool, rule, from) = (self.tools[0].clone(), rule.to_owned(), from.to_vec());
        (!to.is_empty() && to != from).then_some(Correction { tool, rule, from, to, why, findings: 0 })
    }
}

/// Rules in `mapped` keep the CWEs that the user gave them.
pub fn apply(report: &mut Report, mapped: &Corrections) {
    let tools: Vec<_> = report.tool.iter().chain(&report.other_tools).map(|tool| normalised_name(tool)).collect();
    let is_named = |table: &&Table| table.tools.iter().any(|name| tools.iter().any(|tool| tool.starts_with(name)));
    let tables: Vec<_> = TABLES.iter().filter(is_named).collect();
    // Each distinct rule and CWE list is looked up once, and its findings share the new list.
    let mut cache = foldhash::HashMap::default();
    for finding in report.findings.iter_mut().filter(|_| !tables.is_empty()) {
        let Some(rule) = finding.rule.clone().filter(|rule| !mapped.contains_key(&**rule)) else { continue };
        let found = cache.entry((rule, finding.cwes.clone())).or_insert_with_key(|(rule, from)| {
            let tags = report.rule_tags.get(&**rule).map_or(&[][..], Vec::as_slice);
            let correction = tables.iter().find_map(|table| table.correction(rule, from, tags))?;
            Some((cwe_set(correction.to.iter().copied()), correction))
        });
        if let Some((cwes, correction)) = found {
            finding.cwes = cwes.clone();
            correction.findings += 1;
        }
    }
    report.corrections = cache.into_values().flatten().map(|(_, correction)| correction).collect();
}
