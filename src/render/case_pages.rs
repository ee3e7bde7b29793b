//! What the site says of each case: its row in the list, and its page.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::kinds::{harmless_verdict, outcome_in_words, reason_after, vulnerable_verdict, words};
use super::listing::listings;
use crate::domain::{CaseRow, Edition, Outcome, SideRow, TaskKind};
use crate::runs::CaseSources;
use crate::scoring::comparison::RunSet;

/// The cases as each run read them. The published ones come first.
pub type SourcesByEdition = BTreeMap<Option<Edition>, CaseSources>;

/// The number keeps two names apart that differ only in characters which no file name can hold.
pub fn page_name(row: &CaseRow, index: usize) -> String {
    format!("{:03}-{:.80}.html", index + 1, row.case.0.replace(|c: char| !c.is_ascii_alphanumeric(), "-"))
}

fn rows_at<'a>(set: &'a RunSet, index: usize) -> Vec<(&'a str, &'a CaseRow)> {
    set.runs.iter().map(|entry| (entry.label.as_str(), entry.rows[index])).collect()
}

pub fn case(set: &RunSet, index: usize, sources: &SourcesByEdition) -> Value {
    let rows = rows_at(set, index);
    let (row, with) = (rows[0].1, |outcome| rows.iter().filter(|(_, row)| row.outcome == Some(outcome)).count());
    json!({
        "name": row.case, "page": page_name(row, index), "class": row.class, "severity": row.severity, "weight": row.weight,
        "codebase": row.codebase, "difficulty": row.difficulty,
        "tier": row.tier, "traits": row.traits, "tags": row.tags, "title": sources.values().find_map(|sources| sources.cases.get(&row.case)).map(|source| &source.title),
        "told_apart": with(Outcome::ToldApart), "found": rows.iter().filter(|(_, row)| row.is_found()).count(),
    })
}

pub fn case_page(set: &RunSet, index: usize, sources: &SourcesByEdition, cases: &[Value]) -> Value {
    let rows = rows_at(set, index);
    // A finding's lines are those of the text that its run read.
    let text = |(edition, edition_sources): (&Option<Edition>, &CaseSources)| {
        let readers = rows.iter().zip(&set.runs).filter(|(_, entry)| entry.result.edition == *edition);
        let source = edition_sources.cases.get(&rows[0].1.case);
        let (files, elsewhere) = listings(source, &readers.map(|(row, _)| *row).collect::<Vec<_>>());
        let about = source.map(|source| {
            json!({ "why": source.why, "origin": source.origin, "fix": source.fix.lines().collect::<Vec<_>>(), "flaw": source.flawed.flaw, "decoys": source.flawed.decoys })
        });
        let which = (sources.len() > 1 || edition.is_some()).then(|| format!(" in {}", Edition::name(*edition)));
        json!({ "which": which, "source": about, "files": files, "elsewhere": elsewhere })
    };
    json!({
        "case": cases[index], "previous": index.checked_sub(1).map(|before| &cases[before]), "next": cases.get(index + 1),
        "runs": rows.iter().map(|(name, row)| verdicts(set.task, name, row)).collect::<Vec<_>>(),
        "task": set.task, "kind": words(set.task),
        "texts": sources.iter().map(text).collect::<Vec<_>>(), "version": env!("CARGO_PKG_VERSION"),
    })
}

/// What one run made of the case.
fn verdicts(kind: TaskKind, name: &str, row: &CaseRow) -> Value {
    let harmless = |side: &SideRow| {
        // An upheld alert is its own finding, and the reason names it.
        let findings = side.findings.iter().filter(|_| kind != TaskKind::Triage).map(ToString::to_string);
        let verdict = harmless_verdict(kind, side);
        json!({ "verdict": verdict, "reason": reason_after(verdict, side), "findings": findings.collect::<Vec<_>>() })
    };
    let verdict = vulnerable_verdict(kind, &row.flawed);
    let of_fix = row.fix.as_ref().map(|fix| fix.judgement.outcome.to_string());
    let outcome = of_fix.or(row.outcome.map(|outcome| outcome.to_string())).unwrap_or_default();
    json!({
        "name": name, "outcome_in_words": outcome_in_words(kind, &outcome), "outcome": outcome, "points": row.points,
        "vulnerable": { "verdict": verdict, "reason": reason_after(&verdict, &row.flawed) },
        "twin": row.twin.as_ref().map(harmless), "decoys_hit": row.decoys_hit,
        "decoy_tasks": row.decoy_tasks.iter().map(harmless).collect::<Vec<_>>(),
        "why": row.fix.as_ref().map(|fix| &fix.judgement.why),
        "patch": row.fix.as_ref().and_then(|fix| Some(fix.patch.as_ref()?.lines().collect::<Vec<_>>())),
    })
}
