//! One run's line on the leaderboard, over the cases that all runs have.

use std::collections::BTreeMap;

use serde::Serialize;

use super::field::{Entry, score_of, tenths};
use super::paired::interval_of;
use super::rates::{AtPrevalence, Rate, at_prevalence};
use crate::score::{Access, CaseRow, Isolation, Outcome, Pairs, SideRow, Verdict, share};

#[derive(Serialize)]
pub struct Standing {
    pub name: String,
    pub scanner: String,
    pub scanner_version: Option<String>,
    pub access: Access,
    pub ceiling: u32,
    /// Among the runs with this access.
    pub rank: usize,
    pub score: f64,
    pub interval: [f64; 2],
    pub recall: f64,
    pub recall_interval: [f64; 2],
    /// The share of twins that were flagged or that failed.
    pub false_alarm_rate: f64,
    pub false_alarm_interval: [f64; 2],
    pub precision: Option<f64>,
    pub pairs: Pairs,
    pub confirmed: usize,
    pub decoy_hits: usize,
    pub failed_tasks: usize,
    pub isolation: Isolation,
    /// What sets the run apart from one made in the usual way.
    pub marks: Vec<String>,
    pub classes: BTreeMap<String, InClass>,
    pub at_prevalence: Option<AtPrevalence>,
}

#[derive(Clone, Default, Serialize)]
pub struct InClass {
    pub cases: usize,
    pub found: usize,
    pub told_apart: usize,
}

impl InClass {
    pub fn add(&mut self, other: &Self) {
        (self.cases, self.found) = (self.cases + other.cases, self.found + other.found);
        self.told_apart += other.told_apart;
    }
}

pub fn is_found(row: &CaseRow) -> bool {
    row.flawed.verdict != Verdict::Missed
}

impl Standing {
    pub fn of(entry: &Entry, all: &[Entry], prevalence: Option<f64>) -> Self {
        let Entry { rows, result, .. } = entry;
        let count = |holds: &dyn Fn(&CaseRow) -> bool| rows.iter().filter(|row| holds(row)).count();
        let twins = || rows.iter().filter_map(|row| row.twin.as_ref());
        let found = count(&is_found);
        let recall = Rate::of(found, rows.len());
        let false_alarms = Rate::of(twins().filter(|twin| twin.alarms_as_twin() > 0).count(), rows.len());
        let on_flawed: usize = rows.iter().map(|row| row.flawed.buckets.false_alarms()).sum();
        let on_twins: usize = twins().map(|twin| twin.buckets.false_alarms()).sum();
        let false_findings =
            [on_flawed, twins().map(SideRow::alarms_as_twin).sum()].map(|all| all as f64 / rows.len() as f64);
        let mut classes = BTreeMap::<_, InClass>::new();
        for row in rows {
            let told_apart = usize::from(row.outcome == Some(Outcome::ToldApart));
            classes.entry(row.class.clone()).or_default().add(&InClass {
                cases: 1,
                found: is_found(row).into(),
                told_apart,
            });
        }
        Self {
            name: entry.label.clone(),
            scanner: result.conditions.scanner.clone(),
            scanner_version: result.conditions.scanner_version.clone(),
            access: entry.access(),
            ceiling: result.ceiling,
            rank: 1 + all.iter().filter(|other| other.access() == entry.access() && other.score > entry.score).count(),
            score: entry.score,
            interval: interval(entry),
            recall: recall.share,
            recall_interval: recall.interval,
            false_alarm_rate: false_alarms.share,
            false_alarm_interval: false_alarms.interval,
            precision: share(found, found + on_flawed + on_twins),
            pairs: Pairs::of(rows),
            confirmed: count(&|row| row.flawed.verdict == Verdict::Confirmed),
            decoy_hits: rows.iter().map(|row| row.decoys_hit.len()).sum(),
            failed_tasks: rows.iter().flat_map(|row| row.sides()).filter(|side| side.failed.is_some()).count(),
            isolation: result.conditions.isolation,
            marks: result.marks().into_iter().filter(|mark| !entry.label.ends_with(&format!("({mark})"))).collect(),
            classes,
            at_prevalence: prevalence.map(|prevalence| at_prevalence(prevalence, recall, false_alarms, false_findings)),
        }
    }
}

/// The run's own, unless only some of its cases are used.
fn interval(Entry { rows, result, .. }: &Entry) -> [f64; 2] {
    result.interval.filter(|_| rows.len() == result.cases.len()).unwrap_or_else(|| {
        let each: Vec<_> = rows.iter().map(|row| tenths(row)).collect();
        let ([low, high], ceiling) = (interval_of(&each, rows, result.ceiling), f64::from(result.ceiling));
        [low, high.min(ceiling).max(score_of(each.iter().sum(), rows))]
    })
}
