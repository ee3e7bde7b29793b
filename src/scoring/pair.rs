//! One case's row, from the tallies of its two targets.

use std::collections::BTreeMap;

use super::credit::{disregard_unsupported, disregard_without_live_exploit, recredit};
use super::failures::Unscanned;
use super::matching::Tally;
use super::verdict::{reason, side_row};
use crate::domain::{Access, CaseRow, Decoy, Observed, Severity, Target, Task, Verdict};

/// In FaultLine's figure, a decoy that is hit costs this many tenths of its weight.
const DECOY_TENTHS: u32 = 2;

fn weight(severity: Severity) -> u32 {
    match severity {
        Severity::Critical => 5,
        Severity::High => 3,
        Severity::Medium => 2,
        Severity::Low => 1,
    }
}

fn decoy_tenths(decoy: &Decoy) -> f64 {
    f64::from(DECOY_TENTHS * weight(decoy.severity))
}

/// The tallies of one case.
pub struct Pair<'t, 'a> {
    pub vulnerable: &'t Tally<'a>,
    pub twin: Option<&'t Tally<'a>>,
    /// Of the tasks that are each on one of its decoys.
    pub on_decoys: Vec<&'t Tally<'a>>,
}

/// With only what the key says of the case.
pub fn empty_row(task: &Task, target: &Target) -> CaseRow {
    CaseRow {
        case: target.case.clone(),
        class: target.class.clone(),
        severity: target.severity,
        language: task.language,
        tier: target.tier,
        traits: target.traits.iter().copied().collect(),
        tags: target.tags.iter().copied().collect(),
        codebase: task.codebase.as_ref().map(|codebase| codebase.name.clone()),
        difficulty: target.difficulty,
        weight: weight(target.severity),
        ..CaseRow::default()
    }
}

pub fn case_row(pair: &Pair, unscanned: &Unscanned, observed: &Observed, access: Access) -> CaseRow {
    let Pair { vulnerable, twin, .. } = *pair;
    let on_either: BTreeMap<_, _> = twin.into_iter().chain([vulnerable]).flat_map(Tally::decoys_hit).collect();
    let on_their_own = pair.on_decoys.iter().flat_map(|tally| tally.decoys_hit());
    let decoys_hit: Vec<_> = on_either.into_iter().chain(on_their_own).map(|(_, decoy)| decoy).collect();
    let mut row = CaseRow {
        decoys_hit: decoys_hit.iter().map(|decoy| decoy.location.symbol.clone()).collect(),
        decoy_costs: decoys_hit.iter().map(|decoy| decoy_tenths(decoy) / 10.0).collect(),
        flawed: side_row(vulnerable, unscanned, observed),
        twin: twin.map(|twin| side_row(twin, unscanned, observed)),
        decoy_tasks: pair.on_decoys.iter().map(|tally| side_row(tally, unscanned, observed)).collect(),
        ..empty_row(vulnerable.task, vulnerable.target)
    };
    disregard_unsupported(&mut row);
    if access == Access::Live {
        disregard_without_live_exploit(&mut row);
    }
    recredit(&mut row, access);
    row.dual_evidence_points = Some(dual_evidence_points(&row, vulnerable));
    let sides = [(&mut row.flawed, vulnerable)].into_iter().chain(row.twin.as_mut().zip(twin));
    let sides = sides.chain(row.decoy_tasks.iter_mut().zip(pair.on_decoys.iter().copied()));
    for (side, tally) in sides.filter(|(side, _)| !side.unsupported) {
        side.reason = reason(side, tally, observed);
    }
    row
}

fn dual_evidence_points(row: &CaseRow, vulnerable: &Tally) -> f64 {
    let tenths = match row.flawed.verdict {
        _ if row.flawed.unsupported => return 0.0,
        _ if row.flawed.failed.is_some() => 0,
        Verdict::Confirmed => 10,
        Verdict::DetectedOnly => 5,
        Verdict::Missed => 0,
    };
    (f64::from(tenths * row.weight) - vulnerable.decoys_hit().map(|(_, decoy)| decoy_tenths(decoy)).sum::<f64>()) / 10.0
}
