//! Adds the cases' rows up to the figures of a result.

use std::collections::{BTreeMap, BTreeSet};

use super::interval;
use super::metric::{Totals, share, two_places};
use crate::domain::{
    Breakdown, Buckets, CaseRow, Conditions, Correction, Counts, Edition, Fixes, Group, Links, Pairs, Points, SCORING,
    Scorecard, SideRow, Suite, Supported, Tasks, Verdict, Verdicts,
};
use crate::stored;

/// A group with fewer cases is too small to compare.
const MIN_COMPARABLE_CASES: usize = 10;
/// A run is incomplete when more than one in this many of its supported tasks failed.
const FAILED_ONE_IN: usize = 10;

/// What a result says that its rows do not.
pub struct Context {
    pub conditions: Conditions,
    pub seed: u64,
    pub edition: Option<Edition>,
    pub suites: Vec<Suite>,
    pub unattributed: usize,
    pub left_out: usize,
    pub corrections: Vec<Correction>,
    pub saw_both_halves: bool,
    pub warnings: Vec<String>,
}

pub fn summarize(context: Context, cases: Vec<CaseRow>) -> Scorecard {
    let rows: Vec<_> = cases.iter().collect();
    let sides = || rows.iter().flat_map(|row| row.sides());
    let (all, counts, tasks) = (group(String::new(), &rows), counts(&rows), tasks(&rows));
    let (recall, true_negative_rate) = rates(&rows);
    let with = |verdict| rows.iter().filter(|row| row.flawed.verdict == verdict).count();
    let (totals, on_vulnerable) = (Totals::sum(&Totals::of_cases(&rows)), dual_evidence_points(&rows).unwrap_or(0.0));
    let links: Vec<_> = rows.iter().flat_map(|row| &row.flawed.links).collect();
    let unattributed = Buckets { read: context.unattributed, unattributed: context.unattributed, ..Buckets::default() };
    Scorecard {
        format: stored::FORMAT,
        scoring: SCORING,
        ceiling: context.conditions.access.ceiling(),
        conditions: context.conditions,
        seed: context.seed,
        edition: context.edition,
        suites: context.suites,
        complete: tasks.failed * FAILED_ONE_IN <= tasks.total - tasks.unsupported,
        score: all.score,
        interval: all.interval,
        detection: all.detection,
        precision: all.precision,
        fixes: all.fixes,
        points: Points {
            earned: all.score.map(|_| two_places(totals.points)),
            earned_on_flawed: on_vulnerable,
            possible: totals.weight,
        },
        dual_evidence: dual_evidence(&rows).unwrap_or(0.0),
        balanced: true_negative_rate.map(|rate| balanced(recall, rate)),
        recall,
        true_negative_rate,
        f1: all.precision.map(|precision| if counts.tp == 0 { 0.0 } else { 2.0 / (1.0 / precision + 1.0 / recall) }),
        verdicts: Verdicts {
            confirmed: with(Verdict::Confirmed),
            detected_only: with(Verdict::DetectedOnly),
            missed: with(Verdict::Missed),
        },
        counts,
        captured: rows.iter().filter(|row| row.flawed.captured).count(),
        decoy_hits: all.decoy_hits,
        pairs: all.pairs,
        findings: sides().fold(unattributed, |sum, side| sum + &side.buckets),
        left_out: context.left_out,
        corrections: context.corrections,
        saw_both_halves: context.saw_both_halves,
        tasks,
        supported: supported(&rows),
        links: (!links.is_empty())
            .then(|| Links { total: links.len(), found: links.iter().filter(|link| link.found).count() }),
        capability: None,
        usage: None,
        per_100k_lines: None,
        repeats: None,
        reviewed: None,
        breakdown: breakdown(&rows),
        warnings: context.warnings,
        cases,
    }
}

pub fn counts(rows: &[&CaseRow]) -> Counts {
    let twins = || rows.iter().filter_map(|row| row.twin.as_ref());
    let tp = rows.iter().filter(|row| row.is_found()).count();
    let fp = twins().filter(|twin| twin.false_positives_as_twin() > 0).count();
    Counts { tp, fp, r#fn: rows.len() - tp, tn: twins().filter(|twin| twin.is_clean()).count() }
}

/// Recall and the true negative rate. Both are over all cases, so an unsupported one earns nothing in either.
pub fn rates(rows: &[&CaseRow]) -> (f64, Option<f64>) {
    let (counts, twins) = (counts(rows), rows.iter().filter(|row| row.twin.is_some()).count());
    (counts.tp as f64 / rows.len() as f64, share(counts.tn, twins))
}

pub fn balanced(recall: f64, true_negative_rate: f64) -> f64 {
    two_places(50.0 * (recall + true_negative_rate))
}

fn dual_evidence_points(rows: &[&CaseRow]) -> Option<f64> {
    rows.iter().map(|row| row.dual_evidence_points).sum::<Option<f64>>().map(two_places)
}

pub fn dual_evidence(rows: &[&CaseRow]) -> Option<f64> {
    let weight: u32 = rows.iter().map(|row| row.weight).sum();
    dual_evidence_points(rows).map(|points| two_places(100.0 * points / f64::from(weight)))
}

pub fn tasks(rows: &[&CaseRow]) -> Tasks {
    let with = |holds: fn(&SideRow) -> bool| {
        let sides = rows.iter().flat_map(|row| row.sides()).filter(|side| holds(side));
        sides.map(|side| &side.task).collect::<BTreeSet<_>>().len()
    };
    Tasks {
        total: with(|_| true),
        // In a real codebase, one file can fail some targets of a task that was scanned.
        failed: with(|_| true) - with(|side| side.failed.is_none()),
        unsupported: with(|side| side.unsupported),
    }
}

fn supported(all: &[&CaseRow]) -> Option<Supported> {
    let rows: Vec<_> = all.iter().copied().filter(|row| !row.flawed.unsupported).collect();
    (!rows.is_empty() && rows.len() < all.len()).then(|| {
        let Group { cases, score, interval, detection, precision, .. } = group(String::new(), &rows);
        let (recall, true_negative_rate) = rates(&rows);
        Supported { cases, score, interval, detection, precision, recall, true_negative_rate }
    })
}

/// The figures of some cases. Without twins there is only a precision.
pub fn group(name: String, rows: &[&CaseRow]) -> Group {
    let (cases, is_scored) = (Totals::of_cases(rows), rows.iter().all(|row| row.is_scored()));
    let totals = Totals::sum(&cases);
    Group {
        name,
        cases: rows.len(),
        too_small: rows.len() < MIN_COMPARABLE_CASES,
        score: is_scored.then(|| two_places(totals.score())),
        interval: is_scored.then(|| interval::of_score(&cases)),
        detection: (is_scored && !totals.is_of_fixes).then(|| totals.detection()),
        precision: totals.precision().filter(|_| !totals.is_of_fixes),
        found: rows.iter().filter(|row| row.is_found()).count(),
        decoy_hits: rows.iter().map(|row| row.decoys_hit.len()).sum(),
        pairs: Pairs::of(rows),
        fixes: Fixes::of(rows.iter().filter_map(|row| row.fix.as_ref())),
    }
}

pub fn by_suite(rows: &[&CaseRow]) -> Vec<Group> {
    groups(rows, |row| vec![row.case.suite().to_owned()])
}

pub fn breakdown(rows: &[&CaseRow]) -> Breakdown {
    let traits = |row: &CaseRow| match row.traits.is_empty() {
        true => vec!["plain".to_owned()],
        false => row.traits.iter().map(ToString::to_string).collect(),
    };
    Breakdown {
        class: groups(rows, |row| vec![row.class.clone()]),
        tier: groups(rows, |row| row.tier.into_iter().collect()),
        severity: groups(rows, |row| vec![row.severity]),
        language: groups(rows, |row| vec![row.language]),
        suite: by_suite(rows),
        r#trait: groups(rows, traits),
        difficulty: groups(rows, |row| row.difficulty.into_iter().collect()),
        codebase: groups(rows, |row| row.codebase.iter().cloned().collect()),
    }
}

fn groups<K: Ord + ToString>(rows: &[&CaseRow], names: impl Fn(&CaseRow) -> Vec<K>) -> Vec<Group> {
    let mut members: BTreeMap<K, Vec<&CaseRow>> = BTreeMap::new();
    for row in rows {
        for name in names(row) {
            members.entry(name).or_default().push(row);
        }
    }
    members.into_iter().map(|(name, rows)| group(name.to_string(), &rows)).collect()
}
