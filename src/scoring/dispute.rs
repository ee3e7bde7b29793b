//! A second score, after someone has ruled on near misses and on false positives on twins. The strict one stays.
//! Tasks on decoys are proved safe, so nobody rules on them, and their false positives always cost.

use std::collections::BTreeSet;

use super::credit::{clear_matches, recredit};
use super::metric::Totals;
use super::summary::{balanced, group};
use crate::domain::{
    Access, Bucket, CaseName, CaseRow, CitedFinding, NoEffect, Reviewed, Scorecard, SideRow, TaskId, Verdict,
};

/// A patch moves the lines below it by a few.
const SAME_PLACE_LINES: u32 = 10;

pub fn is_near_miss(vulnerable: &SideRow) -> bool {
    vulnerable.failed.is_none() && vulnerable.nearest.is_some()
}

/// Unlabelled findings are the whole task's and are not listed, so nobody can rule on them.
pub fn has_false_positive(twin: &SideRow) -> bool {
    twin.failed.is_none() && twin.false_positives_as_twin() > twin.buckets.unlabelled_false
}

fn is_same(nearest: &CitedFinding, other: &CitedFinding) -> bool {
    let is_near = nearest.line.zip(other.line).map(|(a, b)| a.abs_diff(b) <= SAME_PLACE_LINES);
    let same_symbol = nearest.symbol.is_some() && nearest.symbol == other.symbol;
    let same_place = nearest.file == other.file && (same_symbol || is_near.unwrap_or(nearest.path == other.path));
    nearest.cwe == other.cwe && same_place && other.bucket != Bucket::Duplicate
}

/// Which of a case's two disputes are accepted.
#[derive(Clone, Copy)]
struct Rulings {
    near_miss: bool,
    twin: bool,
}

/// A case's row under its rulings.
struct Ruled {
    row: CaseRow,
    rulings: Rulings,
    is_mirrored: bool,
}

/// Counts `finding` as a match on the link at `index`, and no longer in the bucket where it was.
fn accept(side: &mut SideRow, index: usize, finding: &CitedFinding) {
    side.links.iter_mut().skip(index).take(1).for_each(|link| link.found = true);
    side.verdict = Verdict::DetectedOnly;
    match finding.bucket {
        Bucket::Decoy => side.buckets.decoy = side.buckets.decoy.saturating_sub(1),
        Bucket::OtherFalse => side.buckets.other_false = side.buckets.other_false.saturating_sub(1),
        _ => {}
    }
}

fn rule(strict: &CaseRow, rulings: Rulings, access: Access) -> Ruled {
    let (mut row, mut is_mirrored) = (strict.clone(), false);
    let nearest = strict.flawed.nearest.as_ref().filter(|_| rulings.near_miss);
    let index = strict.flawed.links.iter().position(|link| !link.found).unwrap_or(0);
    nearest.inspect(|nearest| accept(&mut row.flawed, index, nearest));
    if let Some(twin) = &mut row.twin {
        let has_match = twin.links.get(index).map_or(twin.verdict != Verdict::Missed, |link| link.found);
        let same = nearest.and_then(|nearest| twin.findings.iter().find(|other| is_same(nearest, other)).cloned());
        if rulings.twin {
            clear_matches(twin);
            (twin.buckets.twin_alarm, twin.buckets.other_false) = (0, 0);
        } else if let Some(same) = same.filter(|_| !has_match) {
            accept(twin, index, &same);
            twin.buckets.twin_alarm += 1;
            is_mirrored = true;
        }
    }
    recredit(&mut row, access);
    Ruled { row, rulings, is_mirrored }
}

/// `accepted` names each side whose dispute is accepted.
pub fn reviewed(result: &Scorecard, accepted: &BTreeSet<(CaseName, TaskId)>) -> Reviewed {
    let is_accepted = |row: &CaseRow, side: &SideRow| accepted.contains(&(row.case.clone(), side.task.clone()));
    let rulings = |row: &CaseRow| Rulings {
        near_miss: is_near_miss(&row.flawed) && is_accepted(row, &row.flawed),
        twin: row.twin.as_ref().is_some_and(|twin| has_false_positive(twin) && is_accepted(row, twin)),
    };
    let ruled: Vec<_> = result.cases.iter().map(|row| rule(row, rulings(row), result.conditions.access)).collect();
    let rows: Vec<_> = ruled.iter().map(|case| &case.row).collect();
    let twins = |holds: fn(&Ruled) -> bool| -> Vec<_> {
        ruled.iter().filter(|case| holds(case)).filter_map(|case| Some(case.row.twin.as_ref()?.task.clone())).collect()
    };
    let all = group(String::new(), &rows);
    let clean = twins(|case| case.rulings.twin || case.row.twin.as_ref().is_some_and(SideRow::is_clean)).len();
    let recall = all.found as f64 / rows.len() as f64;
    let true_negative_rate = result.true_negative_rate.map(|_| clean as f64 / rows.len() as f64);
    let misses = ruled.iter().filter(|case| case.rulings.near_miss);
    Reviewed {
        score: all.score,
        detection: all.detection,
        precision: all.precision,
        balanced: true_negative_rate.map(|rate| balanced(recall, rate)),
        recall,
        true_negative_rate,
        accepted_misses: misses.map(|case| case.row.flawed.task.clone()).collect(),
        accepted_alarms: twins(|case| case.rulings.twin),
        mirrored: twins(|case| case.is_mirrored),
        no_effect: without_effect(result, &ruled, all.score),
    }
}

/// Takes each accepted ruling back by itself, to see what it did.
fn without_effect(result: &Scorecard, ruled: &[Ruled], score: Option<f64>) -> Vec<NoEffect> {
    let stays_zero = (score == Some(0.0)).then_some("the score stays 0 for as long as detection is not positive");
    let mut found = Vec::new();
    for (strict, Ruled { row, rulings, is_mirrored }) in result.cases.iter().zip(ruled) {
        let without = |rulings| Totals::of_case(&rule(strict, rulings, result.conditions.access).row);
        let mut note = |side: &SideRow, why: Option<&str>| {
            let no_effect =
                |why: &str| NoEffect { case: row.case.clone(), task: side.task.clone(), why: why.to_owned() };
            found.extend(why.or(stays_zero).map(no_effect));
        };
        let with = Totals::of_case(row);
        if rulings.near_miss {
            let why = match (with.points == without(Rulings { near_miss: false, ..*rulings }).points, is_mirrored) {
                (false, _) => None,
                (true, true) => Some("the twin has the same finding, which costs as much as this one earns"),
                (true, false) if row.decoy_tasks.iter().any(|task| task.failed.is_some()) => {
                    Some("a task on its decoys failed, and a pair with a failed task earns nothing")
                }
                (true, false) => Some("the twin's task failed, and a pair with a failed task earns nothing"),
            };
            note(&row.flawed, why);
        }
        if let Some(twin) = row.twin.as_ref().filter(|_| rulings.twin) {
            let why = match (with == without(Rulings { twin: false, ..*rulings }), twin.buckets.decoy) {
                (false, _) => None,
                (true, 0) => {
                    Some("the twin has only a reviewer's verdict and no finding, which the score does not count")
                }
                (true, _) => Some("its false positives are on decoys, which are proved safe and still cost"),
            };
            note(twin, why);
        }
    }
    found
}
