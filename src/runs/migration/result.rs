//! Rescores a result of the first release by the current rule, from its stored rows. The file itself stays as it is.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::domain::{Access, CaseRow, Evidence, Points, SCORING, Scorecard, Verdict};
use crate::error::advise;
use crate::scoring;
use crate::scoring::Context;

/// `read_repeat` gives the result of a further repeat by its number, if the run's folder is available.
pub fn migrate_result(stored: Scorecard, read_repeat: impl Fn(usize) -> Option<Scorecard>) -> Result<Scorecard> {
    if stored.scoring > SCORING {
        let cause = format!("`scoring` is {}, and this proofmark knows scoring {SCORING}", stored.scoring);
        return Err(advise(cause, "upgrade proofmark to the release that wrote the file"));
    } else if stored.scoring == SCORING {
        return Ok(stored);
    }
    let repeats = stored.repeats.as_ref().map_or(1, |repeats| repeats.scores.len());
    let mut result = rescored(stored);
    let Some(further) = (2..=repeats).map(read_repeat).collect::<Option<Vec<_>>>() else {
        result
            .warnings
            .push("only the first repeat has a score, since the others' rows are in the run's folder".to_owned());
        return Ok(result);
    };
    Ok(scoring::with_repeats([result].into_iter().chain(further).collect()))
}

fn rescored(stored: Scorecard) -> Scorecard {
    let mut rows = stored.cases;
    for row in &mut rows {
        fill_missing_fields(row, stored.conditions.access);
        scoring::disregard_unsupported(row);
        scoring::recredit(row, stored.conditions.access);
    }
    let context = Context {
        conditions: stored.conditions,
        seed: stored.seed,
        edition: stored.edition,
        suites: stored.suites,
        unattributed: stored.findings.unattributed,
        left_out: stored.left_out,
        corrections: Vec::new(),
        saw_both_halves: false,
        warnings: stored.warnings,
    };
    let fresh = scoring::summarize(context, rows);
    let mut result = Scorecard {
        points: Points { earned_on_flawed: stored.points.earned_on_flawed, ..fresh.points },
        dual_evidence: stored.dual_evidence,
        capability: stored.capability,
        usage: stored.usage,
        ..fresh
    };
    result.reviewed = stored.reviewed.map(|reviewed| {
        let accepted = [reviewed.accepted_misses, reviewed.accepted_alarms].concat();
        let sides = result.cases.iter().flat_map(|row| row.sides().map(|side| (row.case.clone(), side.task.clone())));
        scoring::reviewed(&result, &sides.filter(|(_, task)| accepted.contains(task)).collect::<BTreeSet<_>>())
    });
    result
}

/// The verdicts come out as they were stored. What a live scanner claimed on a twin was not stored, so its match there
/// costs as much as its match on the vulnerable side earns.
fn fill_missing_fields(row: &mut CaseRow, access: Access) {
    for side in [&mut row.flawed].into_iter().chain(&mut row.twin) {
        let is_confirmed = side.verdict == Verdict::Confirmed;
        let has_match = side.verdict != Verdict::Missed || side.links.iter().any(|link| link.found);
        side.at_endpoint = side.evidence.is_some() || (has_match && access == Access::Live);
        side.in_source |= is_confirmed;
        side.decoys_hit = row.decoys_hit.iter().take(side.buckets.decoy).cloned().collect();
    }
    if row.flawed.verdict == Verdict::Confirmed {
        row.flawed.evidence.get_or_insert(Evidence::Canary);
    }
    row.twin.iter_mut().for_each(|twin| twin.claims_evidence = twin.verdict == Verdict::Confirmed);
}
