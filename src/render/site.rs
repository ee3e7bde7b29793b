//! The report: a static site, with its charts, Markdown and CSV beside it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::labels::labels;
use super::listing::listings;
use super::pages::{Pages, TEMPLATES};
use super::score_plots::score_plots;
use super::{csv_files, differences};
use crate::corpus::Classes;
use crate::domain::{Buckets, CaseRow, Edition, Group, Outcome, SideRow};
use crate::runs::CaseSources;
use crate::scoring;
use crate::scoring::comparison::{Comparison, RunSet};
use crate::stored;
use crate::tree::Tree;

const CHARTS: [&str; 3] = ["scores.svg", "recall.svg", "classes.svg"];

/// The cases as each run read them. The published ones come first.
pub type SourcesByEdition = BTreeMap<Option<Edition>, CaseSources>;

/// Without `sources`, the report is public: it says nothing of any single case.
pub fn site(set: &RunSet, mut comparison: Comparison, sources: Option<&SourcesByEdition>) -> Result<Tree> {
    if sources.is_none() {
        make_public(&mut comparison);
    }
    let (pages, mut files) = (Pages::new()?, Tree::default());
    let classes: BTreeSet<_> = comparison.runs.iter().flat_map(|run| run.classes.keys()).collect();
    let cases: Vec<_> = (0..comparison.cases).filter_map(|index| Some(case(set, index, sources?))).collect();
    let plots = score_plots(set);
    let recall_points = comparison.runs.iter().map(|run| [run.false_alarm_rate, run.recall]);
    let context = json!({
        "all": comparison, "public": sources.is_none(), "classes": classes, "cases": cases, "costs": costs(set),
        "version": env!("CARGO_PKG_VERSION"), "labels": labels((1..).zip(recall_points)),
        "plots": plots, "in_codebases": in_codebases(set, sources.is_none()),
        "differences": differences::shown(&comparison), "many_runs": comparison.runs.len() > differences::FEW_RUNS,
        "places": comparison.runs.iter().map(|run| &run.name).zip(0..).collect::<BTreeMap<_, usize>>(),
    });
    for name in ["index.html", "report.md"] {
        files.put(name, pages.render(name, &context)?);
    }
    for name in CHARTS {
        files.put(&format!("charts/{name}"), pages.render(name, &context)?);
    }
    for plot in &plots {
        files.put(&format!("charts/{}", plot.file), pages.render("score_plot.svg", &json!({ "plot": plot }))?);
    }
    for name in ["style.css", "site.js"] {
        files.put(name, TEMPLATES.text(name)?);
    }
    files.put("comparison.json", stored::to_json(&comparison)?);
    files.put("leaderboard.csv", csv_files::leaderboard(&comparison)?);
    files.put("differences.csv", csv_files::differences(&comparison)?);
    if !comparison.memorisation_gaps.is_empty() {
        files.put("gaps.csv", csv_files::gaps(&comparison)?);
    }
    if let Some(sources) = sources {
        files.put("cases.csv", csv_files::cases(set)?);
        let written = (0..cases.len()).into_par_iter().map(|index| {
            let page = pages.render("case.html", &case_page(set, index, sources, &cases))?;
            Ok((format!("cases/{}", page_name(set.runs[0].rows[index], index)), page.into_bytes()))
        });
        files.0.extend(written.collect::<Result<Vec<_>>>()?);
    }
    Ok(files)
}

/// The names of a private corpus's suites, cases and custom classes would all reveal its contents.
fn make_public(comparison: &mut Comparison) {
    let overlap = &mut comparison.overlap;
    (overlap.missed, overlap.missed_by_all, overlap.found_by_one) = Default::default();
    comparison
        .suites
        .iter_mut()
        .for_each(|suite| (suite.name, suite.version) = ("suite".to_owned(), format!("{:.8}", suite.digest)));
    for run in &mut comparison.runs {
        run.suites.iter_mut().zip(1..).for_each(|(suite, number)| suite.name = format!("suite {number}"));
        for (name, counts) in std::mem::take(&mut run.classes) {
            let name = if Classes::shipped().classes.contains_key(&name) { name } else { "other".to_owned() };
            run.classes.entry(name).or_default().add(&counts);
        }
    }
}

/// The number keeps two names apart that differ only in characters which no file name can hold.
fn page_name(row: &CaseRow, index: usize) -> String {
    format!("{:03}-{:.80}.html", index + 1, row.case.0.replace(|c: char| !c.is_ascii_alphanumeric(), "-"))
}

fn rows_at<'a>(set: &'a RunSet, index: usize) -> Vec<(&'a str, &'a CaseRow)> {
    set.runs.iter().map(|entry| (entry.label.as_str(), entry.rows[index])).collect()
}

fn case(set: &RunSet, index: usize, sources: &SourcesByEdition) -> Value {
    let rows = rows_at(set, index);
    let (row, with) = (rows[0].1, |outcome| rows.iter().filter(|(_, row)| row.outcome == Some(outcome)).count());
    json!({
        "name": row.case, "page": page_name(row, index), "class": row.class, "severity": row.severity, "weight": row.weight,
        "codebase": row.codebase, "difficulty": row.difficulty,
        "tier": row.tier, "traits": row.traits, "tags": row.tags, "title": sources.values().find_map(|sources| sources.cases.get(&row.case)).map(|source| &source.title),
        "told_apart": with(Outcome::ToldApart), "found": with(Outcome::ToldApart) + with(Outcome::BothFlagged),
    })
}

fn case_page(set: &RunSet, index: usize, sources: &SourcesByEdition, cases: &[Value]) -> Value {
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
        "twins": rows.iter().map(|(_, row)| row.twin.as_ref().map(SideRow::verdict_as_twin)).collect::<Vec<_>>(),
        "rows": rows, "texts": sources.iter().map(text).collect::<Vec<_>>(), "version": env!("CARGO_PKG_VERSION"),
    })
}

/// Each run's figures by difficulty and by codebase. Empty when no case is in a real codebase.
fn in_codebases(set: &RunSet, is_public: bool) -> Vec<Value> {
    let runs = set.runs.iter().filter_map(|run| {
        let breakdown = scoring::breakdown(&run.rows);
        let named = |(group, number): (Group, usize)| match is_public {
            true => Group { name: format!("codebase {number}"), ..group },
            false => group,
        };
        let codebases = breakdown.codebase.into_iter().zip(1..).map(named);
        let groups: Vec<_> = breakdown.difficulty.into_iter().chain(codebases).collect();
        let sides = run.rows.iter().flat_map(|row| row.sides());
        let findings = sides.fold(Buckets::default(), |sum, side| sum + &side.buckets);
        let (unlabelled, unlabelled_false) = (findings.unlabelled, findings.unlabelled_false);
        (!groups.is_empty()).then(|| {
            json!({ "name": run.label, "groups": groups, "unlabelled": unlabelled, "unlabelled_false": unlabelled_false })
        })
    });
    runs.collect()
}

/// These are of each whole run, whichever cases are compared.
fn costs(set: &RunSet) -> Vec<Value> {
    let costs = set.runs.iter().map(|entry| {
        let result = entry.result;
        json!({
            "name": entry.label, "capability": result.capability, "usage": result.usage, "captured": result.captured,
            "per_lines": result.per_100k_lines,
        })
    });
    costs.collect()
}
