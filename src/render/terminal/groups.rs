//! A result broken down by class, suite and so on.

use crate::domain::{Group, Scorecard, TaskKind};
use crate::render::figures::{or_dash, percent};
use crate::render::kinds::{FIX_HEADINGS, fix_counts};
use crate::render::text_table::table;

/// A table for each breakdown that says something. With `verbose`, for all.
pub fn breakdowns(result: &Scorecard, verbose: bool) -> Vec<String> {
    let (breakdown, kind) = (&result.breakdown, result.conditions.task);
    let mut shown = vec![("class", &breakdown.class)];
    let if_several = [("suite", &breakdown.suite), ("language", &breakdown.language)];
    shown.extend(if_several.into_iter().filter(|(_, groups)| groups.len() > 1));
    shown.extend([("difficulty", &breakdown.difficulty), ("codebase", &breakdown.codebase)]);
    if verbose {
        shown.extend([("tier", &breakdown.tier), ("severity", &breakdown.severity), ("trait", &breakdown.r#trait)]);
    }
    shown.retain(|(_, groups)| !groups.is_empty());
    let has_small = shown.iter().flat_map(|(_, groups)| *groups).any(|group| group.too_small);
    let note = has_small.then(|| format!("* Fewer than ten {}s: too small to compare.\n", kind.case_noun()));
    shown.iter().map(|(name, groups)| of_groups(kind, name, groups)).chain(note).collect()
}

fn of_groups(kind: TaskKind, name: &str, groups: &[Group]) -> String {
    let row = |group: &Group| {
        let name = format!("{}{}", group.name, if group.too_small { " *" } else { "" });
        let figures: Vec<_> = match &group.fixes {
            Some(fixes) => fix_counts(fixes).into(),
            None => {
                let counts = [group.found, group.pairs.patches_flagged(), group.decoy_hits];
                let shares = [group.detection, group.precision].map(percent);
                shares.into_iter().chain(counts.map(|count| count.to_string())).collect()
            }
        };
        [name, group.cases.to_string(), or_dash(group.score)].into_iter().chain(figures).collect()
    };
    let figures: &[&str] = match kind {
        TaskKind::Scan | TaskKind::Pr => &[">detection", ">precision", ">found", ">patches flagged", ">decoys hit"],
        TaskKind::Triage => &[">detection", ">precision", ">true alerts upheld", ">twins upheld", ">decoys upheld"],
        TaskKind::Fix => &FIX_HEADINGS,
    };
    let cases = format!(">{}s", kind.case_noun());
    table(&[&[name, &cases, ">score"], figures].concat(), groups.iter().map(row))
}
