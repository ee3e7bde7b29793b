//! One run's line on the leaderboard, over the cases that all runs have.

use std::collections::BTreeMap;

use serde::Serialize;

use super::answers::Answers;
use super::rates::{AtPrevalence, Rate, at_prevalence};
use super::runs::Run;
use crate::domain::{Access, CaseRow, Fixes, Group, Isolation, Outcome, Pairs, ReadBudget, SideRow, TaskKind, Verdict};
use crate::scoring::summary;

#[derive(Serialize)]
pub struct LeaderboardRow {
    pub name: String,
    pub scanner: String,
    pub scanner_version: Option<String>,
    pub access: Access,
    /// Absent unless it is a model with tools.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_budget: Option<ReadBudget>,
    pub complete: bool,
    /// Among the complete runs with this access, and with one read budget or none. Null for an incomplete one.
    pub rank: Option<usize>,
    pub score: f64,
    pub interval: [f64; 2],
    /// This and `precision` are null for fixes.
    pub detection: Option<f64>,
    pub precision: Option<f64>,
    /// Absent for fixes.
    #[serde(flatten)]
    pub of_findings: Option<FindingFigures>,
    /// Only for pull requests and alerts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answers: Option<Answers>,
    /// Only for fixes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixes: Option<Fixes>,
    pub failed_tasks: usize,
    pub isolation: Isolation,
    /// Short labels for the ways in which the run differs from a standard one.
    pub marks: Vec<String>,
    /// Empty when the cases are of one suite.
    pub suites: Vec<Group>,
    pub classes: BTreeMap<String, ClassCounts>,
    pub at_prevalence: Option<AtPrevalence>,
}

#[derive(Serialize)]
pub struct FindingFigures {
    /// Null for some of the cases of a result whose rows do not have it.
    pub dual_evidence: Option<f64>,
    pub ceiling: u32,
    pub balanced: Option<f64>,
    pub recall: f64,
    pub recall_interval: [f64; 2],
    /// The share of patched twins and tasks on decoys that have any false positive, or that failed.
    pub false_alarm_rate: f64,
    pub false_alarm_interval: [f64; 2],
    /// The twins on which the patched vulnerability itself is still reported.
    pub patches_flagged: usize,
    pub pairs: Pairs,
    pub confirmed: usize,
    pub decoy_hits: usize,
}

#[derive(Clone, Default, Serialize)]
pub struct ClassCounts {
    pub cases: usize,
    /// Of `fix` tasks, those that are fixed.
    pub found: usize,
    /// Found, and silent on the patch.
    pub told_apart: usize,
}

impl ClassCounts {
    pub fn add(&mut self, other: &Self) {
        (self.cases, self.found) = (self.cases + other.cases, self.found + other.found);
        self.told_apart += other.told_apart;
    }
}

impl LeaderboardRow {
    pub fn of(run: &Run, ranked: &[&Run], prevalence: Option<f64>) -> Self {
        let Run { rows, result, scored, .. } = run;
        let kind = result.conditions.task;
        let mut classes = BTreeMap::<_, ClassCounts>::new();
        for row in rows {
            let told_apart = usize::from(row.outcome == Some(Outcome::ToldApart));
            let case = ClassCounts { cases: 1, found: row.is_found().into(), told_apart };
            classes.entry(row.class.clone()).or_default().add(&case);
        }
        let ahead = ranked.iter().filter(|other| run.is_ranked_against(other) && other.scored.score > scored.score);
        Self {
            name: run.label.clone(),
            scanner: result.conditions.scanner.clone(),
            scanner_version: result.conditions.scanner_version.clone(),
            access: run.access(),
            read_budget: result.conditions.read_budget,
            complete: result.complete,
            rank: result.complete.then(|| 1 + ahead.count()),
            score: scored.score,
            interval: scored.interval,
            detection: scored.detection(),
            precision: scored.precision(),
            of_findings: (kind != TaskKind::Fix).then(|| FindingFigures::of(run)),
            answers: matches!(kind, TaskKind::Pr | TaskKind::Triage).then(|| Answers::of(rows)),
            fixes: Fixes::of(rows.iter().filter_map(|row| row.fix.as_ref())),
            failed_tasks: summary::tasks(rows).failed,
            isolation: result.conditions.isolation,
            marks: result.marks().into_iter().filter(|mark| !run.label.ends_with(&format!("({mark})"))).collect(),
            suites: Some(summary::by_suite(rows)).filter(|suites| suites.len() > 1).unwrap_or_default(),
            classes,
            at_prevalence: prevalence.map(|prevalence| projected(rows, prevalence)),
        }
    }
}

impl FindingFigures {
    fn of(Run { rows, result, .. }: &Run) -> Self {
        let ((recall, false_positive_rate), pairs) = (rates(rows), Pairs::of(rows));
        let is_whole = rows.len() == result.cases.len();
        Self {
            dual_evidence: if is_whole { Some(result.dual_evidence) } else { summary::dual_evidence(rows) },
            ceiling: result.ceiling,
            balanced: summary::rates(rows).1.map(|rate| summary::balanced(recall.share, rate)),
            recall: recall.share,
            recall_interval: recall.interval,
            false_alarm_rate: false_positive_rate.share,
            false_alarm_interval: false_positive_rate.interval,
            patches_flagged: pairs.patches_flagged(),
            pairs,
            confirmed: rows.iter().filter(|row| row.flawed.verdict == Verdict::Confirmed).count(),
            decoy_hits: rows.iter().map(|row| row.decoys_hit.len()).sum(),
        }
    }
}

/// How many each twin and each task on a decoy has.
fn false_positives_on_harmless(rows: &[&CaseRow]) -> Vec<usize> {
    rows.iter().flat_map(|row| row.harmless_sides()).map(SideRow::false_positives_as_twin).collect()
}

/// Recall, and the share of harmless sides that are noisy.
fn rates(rows: &[&CaseRow]) -> (Rate, Rate) {
    let (found, on_harmless) = (rows.iter().filter(|row| row.is_found()).count(), false_positives_on_harmless(rows));
    let noisy = on_harmless.iter().filter(|false_positives| **false_positives > 0).count();
    (Rate::of(found, rows.len()), Rate::of(noisy, on_harmless.len()))
}

fn projected(rows: &[&CaseRow], prevalence: f64) -> AtPrevalence {
    let (recall, false_positive_rate) = rates(rows);
    let on_vulnerable = rows.iter().map(|row| row.flawed.buckets.false_positives()).collect();
    let mean = |each: Vec<usize>| each.iter().sum::<usize>() as f64 / each.len() as f64;
    at_prevalence(prevalence, recall, false_positive_rate, [on_vulnerable, false_positives_on_harmless(rows)].map(mean))
}
