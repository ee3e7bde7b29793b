//! Whether one case got better or worse since a baseline, and how.

use std::cmp::Reverse;

use super::answers::Answer;
use crate::domain::{CaseRow, SideRow, TaskKind};
use crate::scoring::metric::{Totals, two_places};

pub fn points(row: &CaseRow) -> f64 {
    two_places(Totals::of_case(row).points)
}

/// A twin or a task on a decoy that failed counts too. Otherwise crashing would pass the gate.
pub fn false_positives_in(row: &CaseRow) -> usize {
    row.flawed.buckets.false_positives() + row.harmless_sides().map(SideRow::false_positives_as_twin).sum::<usize>()
}

fn failures<'a>(sides: impl IntoIterator<Item = &'a SideRow>) -> usize {
    sides.into_iter().filter(|side| side.failed.is_some()).count()
}

/// Points come first. On equal points, a failed task or a further false positive is worse.
pub fn rank_key(row: &CaseRow) -> impl Ord {
    ((100.0 * points(row)).round() as i64, Reverse(failures(row.sides())), Reverse(false_positives_in(row)))
}

pub fn changes(kind: TaskKind, before: &CaseRow, after: &CaseRow) -> String {
    if let Some((old, new)) = before.fix.as_ref().zip(after.fix.as_ref()) {
        let [was, is] = [old, new].map(|fix| fix.judgement.outcome.to_string().replace('_', " "));
        return format!("it was {was} and is {is}: {}", new.judgement.why);
    }
    let mut parts = Vec::from_iter(of_side(kind, &before.flawed, &after.flawed, false));
    parts.extend(before.twin.as_ref().zip(after.twin.as_ref()).and_then(|(old, new)| of_side(kind, old, new, true)));
    let new_decoys: Vec<_> =
        after.decoys_hit.iter().filter(|decoy| !before.decoys_hit.contains(decoy)).cloned().collect();
    parts.extend((!new_decoys.is_empty()).then(|| format!("new decoys hit: {}", new_decoys.join(", "))));
    let (old, new) = (failures(&before.decoy_tasks), failures(&after.decoy_tasks));
    parts.extend((old != new).then(|| format!("failed tasks on decoys went from {old} to {new}")));
    let (old, new) = (false_positives_in(before), false_positives_in(after));
    parts.extend((old != new).then(|| format!("false positives went from {old} to {new}")));
    parts.join("; ")
}

fn of_side(kind: TaskKind, old: &SideRow, new: &SideRow, is_twin: bool) -> Option<String> {
    let state = |side: &SideRow| match (kind, Answer::on_vulnerable(side)) {
        (_, Answer::Failed) => "failed".to_owned(),
        (TaskKind::Triage, Answer::Flagged) => "upheld".to_owned(),
        (TaskKind::Triage, Answer::Passed) => "dismissed".to_owned(),
        _ if is_twin => side.verdict_as_twin().to_owned(),
        (TaskKind::Pr, Answer::Flagged) => "found".to_owned(),
        _ => side.verdict.to_string(),
    };
    let (name, was, is) = (if is_twin { "the twin" } else { "the vulnerability" }, state(old), state(new));
    if was != is {
        let alert = if kind == TaskKind::Triage { "the alert on " } else { "" };
        return Some(format!("{alert}{name} was {was} and is {is}: {}", new.reason));
    }
    (old.credit != new.credit)
        .then(|| format!("the credit on {name} went from {:.2} to {:.2}: {}", old.credit, new.credit, new.reason))
}
