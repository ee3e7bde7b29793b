//! One case of a result, with the verdict on each of its tasks.

use crate::domain::{CaseRow, SideRow, TaskKind};
use crate::render::kinds::{harmless_verdict, outcome_in_words, reason_after, vulnerable_verdict};
use crate::text::excerpt;

const REASON_LENGTH: usize = 300;

pub fn case(kind: TaskKind, row: &CaseRow) -> String {
    let of_fix = row.fix.as_ref().map(|fix| fix.judgement.outcome.to_string());
    let earned = of_fix.or(row.outcome.map(|outcome| outcome.to_string())).zip(row.points).map(|(outcome, points)| {
        let points = (100.0 * points).round() / 100.0;
        format!(": {}, {points} of {} points", outcome_in_words(kind, &outcome), row.weight)
    });
    let tags: String = row.tags.iter().map(|tag| format!(", {tag}")).collect();
    let mut text = format!("{} ({}, {}{tags}){}\n", row.case, row.class, row.severity, earned.unwrap_or_default());
    if let Some(fix) = &row.fix {
        return text + &format!("  {}  {}\n", row.flawed.task, excerpt(&fix.judgement.why, 2 * REASON_LENGTH));
    }
    let side = |label: &str, side: &SideRow, verdict: &str| {
        format!("  {label:<12}{}  {verdict:<14} {}\n", side.task, excerpt(reason_after(verdict, side), REASON_LENGTH))
    };
    text += &side("vulnerable", &row.flawed, &vulnerable_verdict(kind, &row.flawed));
    text.extend(row.twin.iter().map(|twin| side("twin", twin, harmless_verdict(kind, twin))));
    text.extend(row.decoy_tasks.iter().map(|task| side("decoy", task, harmless_verdict(kind, task))));
    if !row.decoys_hit.is_empty() {
        text += &format!("  decoys hit: {}\n", row.decoys_hit.join(", "));
    }
    text
}
