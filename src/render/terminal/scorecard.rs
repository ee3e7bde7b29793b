//! The scorecard as text.

use std::collections::BTreeSet;

use super::capability::capability;
use super::case_rows::case;
use super::groups::breakdowns;
use super::headline::{answers, figures};
use crate::domain::{CaseRow, Correction, Cwe, Scorecard, TaskKind};
use crate::render::kinds::heading_suffix;
use crate::render::text_table::table;
use crate::text::{count, excerpt};

/// Without `verbose`, how many failed tasks are shown.
const FAILURES_SHOWN: usize = 3;

/// With `verbose`, also the other breakdowns and a row for each case.
pub fn scorecard(result: &Scorecard, verbose: bool) -> String {
    let mut sections = vec![heading(result), figures(result)];
    sections.extend(answers(result));
    sections.extend(breakdowns(result, verbose));
    sections.extend((!result.corrections.is_empty()).then(|| corrections(&result.corrections, verbose)));
    sections.extend(result.capability.iter().map(|live| capability(live, result)));
    if verbose {
        sections.extend(result.cases.iter().map(|row| case(result.conditions.task, row)));
    }
    sections.extend(failures(result, if verbose { usize::MAX } else { FAILURES_SHOWN }));
    if !result.complete {
        sections.push(
            "This run is incomplete: over a tenth of its tasks failed. It is not ranked, and passes no gate.\n"
                .to_owned(),
        );
    }
    sections.join("\n")
}

fn corrections(all: &[Correction], verbose: bool) -> String {
    let findings = count(all.iter().map(|correction| correction.findings).sum(), "finding");
    if !verbose {
        return format!(
            "Known errors in the CWEs of {} were corrected in {findings}; -v lists them.\n",
            count(all.len(), "rule")
        );
    }
    let numbers = |cwes: &[Cwe]| cwes.iter().map(|cwe| cwe.0.to_string()).collect::<Vec<_>>().join(",");
    let row = |Correction { rule, from, to, why, findings, .. }: &Correction| {
        vec![excerpt(rule, 60), numbers(from), numbers(to), findings.to_string(), why.clone()]
    };
    table(&["corrected rule", "its CWEs", "scored as", ">findings", "why"], all.iter().map(row))
}

fn heading(result: &Scorecard) -> String {
    let conditions = &result.conditions;
    let version = conditions.scanner_version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
    let suites: Vec<_> = result.suites.iter().map(|suite| format!("{} {}", suite.name, suite.version)).collect();
    let mut marks = vec![format!("seed {}", result.seed), format!("isolation: {}", conditions.isolation)];
    marks.extend(result.marks());
    marks.extend(conditions.edition_proved.map(|proved| if proved { "proved" } else { "not proved" }.to_owned()));
    let name = excerpt(&format!("{}{version}", conditions.scanner), 80);
    format!("{name} on {}{} ({})\n", suites.join(" and "), heading_suffix(conditions.task), marks.join(", "))
}

fn failures(result: &Scorecard, limit: usize) -> Option<String> {
    let mut tasks = BTreeSet::new();
    let sides = result.cases.iter().flat_map(CaseRow::sides).filter(|side| tasks.insert(&side.task));
    let failed =
        sides.filter_map(|side| Some(format!("  {}: {}\n", side.task, side.failed.as_ref()?.replace('\n', "\n    "))));
    let shown: String = failed.take(limit).collect();
    let more = result.tasks.failed.saturating_sub(limit);
    let rest = if more > 0 { format!("  and {more} more, which -v shows\n") } else { String::new() };
    let cost = match result.conditions.task {
        TaskKind::Fix => "A failed task counts as not applied",
        _ => "A pair with a failed task earns nothing",
    };
    (!shown.is_empty()).then(|| format!("{} failed. {cost}.\n{shown}{rest}", count(result.tasks.failed, "task")))
}
