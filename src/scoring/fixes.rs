//! Scores patches that the proofs have judged.

use std::collections::BTreeMap;

use super::failures::Unscanned;
use super::metric::Totals;
use super::pair::empty_row;
use super::summary::{Context, summarize};
use super::warnings;
use crate::domain::{CaseRow, Conditions, FixOutcome, FixRow, Key, Scorecard, SideRow, Task, TaskId, Verdict};

/// `judged` lacks the tasks that have no patch. `failed` has the reason for each task that failed.
pub fn score_fixes(
    key: &Key,
    mut judged: BTreeMap<TaskId, FixRow>,
    failed: BTreeMap<TaskId, String>,
    conditions: Conditions,
) -> Scorecard {
    let unscanned = Unscanned::new(key, failed, BTreeMap::new(), conditions.languages.as_ref());
    let is_due = |task: &&Task| !unscanned.unsupported.contains(&task.id) && !unscanned.failed.contains_key(&task.id);
    let without_patch = key.tasks.iter().filter(is_due).filter(|task| !judged.contains_key(&task.id)).count();
    let mut rows: Vec<_> = key.tasks.iter().map(|task| row(task, judged.remove(&task.id), &unscanned)).collect();
    rows.sort_by(|a, b| a.case.cmp(&b.case));
    let no_patch = format!("there is no patch for {without_patch} of the {} tasks", key.tasks.len());
    let context = Context {
        warnings: (without_patch > 0)
            .then_some(no_patch)
            .into_iter()
            .chain(warnings::of_network(&conditions))
            .collect(),
        conditions,
        seed: key.seed,
        edition: key.edition,
        suites: key.suites.clone(),
        unattributed: 0,
        left_out: 0,
        corrections: Vec::new(),
        saw_both_halves: false,
    };
    summarize(context, rows)
}

fn row(task: &Task, judged: Option<FixRow>, unscanned: &Unscanned) -> CaseRow {
    let (failed, unsupported) = (unscanned.failed.get(&task.id).cloned(), unscanned.unsupported.contains(&task.id));
    let fix = match (&failed, judged) {
        _ if unsupported => FixRow::not_applied(format!("the scanner does not support {}", task.language)),
        (Some(why), _) => FixRow::not_applied(format!("the task failed: {}", why.lines().next().unwrap_or_default())),
        (None, judged) => judged.unwrap_or_else(|| FixRow::not_applied("there is no patch, and no file was edited")),
    };
    let is_fixed = fix.judgement.outcome == FixOutcome::Fixed;
    let flawed = SideRow {
        task: task.id.clone(),
        verdict: if is_fixed { Verdict::Confirmed } else { Verdict::Missed },
        credit: f64::from(is_fixed),
        reason: fix.judgement.why.clone(),
        failed,
        unsupported,
        ..SideRow::default()
    };
    let row = CaseRow { flawed, fix: Some(fix), ..empty_row(task, &task.targets[0]) };
    CaseRow { points: Some(Totals::of_case(&row).points), ..row }
}
