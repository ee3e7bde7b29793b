//! The report: a static site, with its charts, Markdown and CSV beside it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::case_pages::{SourcesByEdition, case, case_page, page_name};
use super::kinds::{FIX_OUTCOMES, outcome_in_words, words};
use super::labels::labels;
use super::pages::{Pages, TEMPLATES};
use super::score_plots::score_plots;
use super::{csv_files, differences};
use crate::corpus::Classes;
use crate::domain::{Buckets, Group, Outcome, TaskKind};
use crate::scoring;
use crate::scoring::comparison::{Comparison, RunSet};
use crate::stored;
use crate::tree::Tree;

/// The runs of one kind of task.
pub struct Section<'a> {
    pub set: RunSet<'a>,
    pub comparison: Comparison,
    /// Without them, the report is public: it says nothing of any single case.
    pub sources: Option<SourcesByEdition>,
}

/// Of several sections, each has a folder that is named after its kind, and the first page leads to them.
pub fn site(mut sections: Vec<Section>) -> Result<Tree> {
    let pages = Pages::new()?;
    for section in sections.iter_mut().filter(|section| section.sources.is_none()) {
        make_public(&mut section.comparison);
    }
    if let [only] = &sections[..] {
        return files_of(only, &pages, false);
    }
    let mut files = assets()?;
    for section in &sections {
        let own = files_of(section, &pages, true)?.0.into_iter();
        files.0.extend(own.map(|(path, bytes)| (format!("{}/{path}", section.set.task), bytes)));
    }
    let summary = |section: &Section| json!({ "kind": words(section.set.task), "all": section.comparison });
    let context =
        json!({ "sections": sections.iter().map(summary).collect::<Vec<_>>(), "version": env!("CARGO_PKG_VERSION") });
    files.put("index.html", pages.render("kinds.html", &context)?);
    files.put("report.md", pages.render("kinds.md", &context)?);
    let comparisons: Vec<_> = sections.iter().map(|section| &section.comparison).collect();
    files.put("comparison.json", stored::to_json(&comparisons)?);
    Ok(files)
}

fn assets() -> Result<Tree> {
    let mut files = Tree::default();
    for name in ["style.css", "site.js"] {
        files.put(name, TEMPLATES.text(name)?);
    }
    Ok(files)
}

fn files_of(Section { set, comparison, sources }: &Section, pages: &Pages, is_one_of_several: bool) -> Result<Tree> {
    let (sources, mut files) = (sources.as_ref(), assets()?);
    let classes: BTreeSet<_> = comparison.runs.iter().flat_map(|run| run.classes.keys()).collect();
    let cases: Vec<_> = (0..comparison.cases).filter_map(|index| Some(case(set, index, sources?))).collect();
    let plots = score_plots(set);
    let recall_points =
        comparison.runs.iter().flat_map(|run| &run.of_findings).map(|run| [run.false_alarm_rate, run.recall]);
    let context = json!({
        "kind": words(set.task), "outcomes": outcomes(set.task), "is_one_of_several": is_one_of_several,
        "has_unlabelled": set.task == TaskKind::Scan || set.runs.iter().any(|run| run.result.findings.unlabelled > 0),
        "success": if set.task == TaskKind::Fix { "found" } else { "told_apart" },
        "all": comparison, "public": sources.is_none(), "classes": classes, "cases": cases, "costs": costs(set),
        "version": env!("CARGO_PKG_VERSION"), "labels": labels((1..).zip(recall_points)),
        "plots": plots, "in_codebases": in_codebases(set, sources.is_none()),
        "differences": differences::shown(comparison), "many_runs": comparison.runs.len() > differences::FEW_RUNS,
        "places": comparison.runs.iter().map(|run| &run.name).zip(0..).collect::<BTreeMap<_, usize>>(),
    });
    for name in ["index.html", "report.md"] {
        files.put(name, pages.render(name, &context)?);
    }
    let recall = (set.task != TaskKind::Fix).then_some("recall.svg");
    for name in ["scores.svg", "classes.svg"].into_iter().chain(recall) {
        files.put(&format!("charts/{name}"), pages.render(name, &context)?);
    }
    for plot in &plots {
        files.put(&format!("charts/{}", plot.file), pages.render("score_plot.svg", &json!({ "plot": plot }))?);
    }
    files.put("comparison.json", stored::to_json(comparison)?);
    files.put("leaderboard.csv", csv_files::leaderboard(comparison)?);
    files.put("differences.csv", csv_files::differences(comparison)?);
    if !comparison.memorisation_gaps.is_empty() {
        files.put("gaps.csv", csv_files::gaps(comparison)?);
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

/// The outcomes that a case can have, each by its name in the JSON and in words.
fn outcomes(kind: TaskKind) -> Vec<[String; 2]> {
    let of_pairs = [Outcome::ToldApart, Outcome::BothFlagged, Outcome::BothSilent, Outcome::Reversed];
    let names = match kind {
        TaskKind::Fix => FIX_OUTCOMES.map(|outcome| outcome.to_string()),
        _ => of_pairs.map(|outcome| outcome.to_string()),
    };
    names.map(|name| [name.clone(), outcome_in_words(kind, &name)]).into()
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
