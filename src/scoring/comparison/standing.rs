//! One run's line on the leaderboard, over the cases that all runs have.

use std::collections::BTreeMap;

use serde::Serialize;

use super::rates::{AtPrevalence, Rate, at_prevalence};
use super::runs::Run;
use crate::domain::{Access, Group, Isolation, Outcome, Pairs, ReadBudget, SideRow, Verdict};
use crate::scoring::metric::Totals;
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
    pub detection: f64,
    pub precision: Option<f64>,
    /// Null for some of the cases of a result whose rows do not have it.
    pub dual_evidence: Option<f64>,
    pub ceiling: u32,
    pub balanced: Option<f64>,
    pub recall: f64,
    pub recall_interval: [f64; 2],
    /// The share of patched twins that have any false positive, or that failed.
    pub false_alarm_rate: f64,
    pub false_alarm_interval: [f64; 2],
    /// The twins on which the patched vulnerability itself is still reported.
    pub patches_flagged: usize,
    pub pairs: Pairs,
    pub confirmed: usize,
    pub decoy_hits: usize,
    pub failed_tasks: usize,
    pub isolation: Isolation,
    /// Short labels for the ways in which the run differs from a standard one.
    pub marks: Vec<String>,
    /// Empty when the cases are of one suite.
    pub suites: Vec<Group>,
    pub classes: BTreeMap<String, ClassCounts>,
    pub at_prevalence: Option<AtPrevalence>,
}

#[derive(Clone, Default, Serialize)]
pub struct ClassCounts {
    pub cases: usize,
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
        let (totals, counts, pairs) = (Totals::sum(&scored.cases), summary::counts(rows), Pairs::of(rows));
        let (recall, false_positive_rate) = (Rate::of(counts.tp, rows.len()), Rate::of(counts.fp, rows.len()));
        let on_vulnerable: usize = rows.iter().map(|row| row.flawed.buckets.false_positives()).sum();
        let on_twins = rows.iter().filter_map(|row| row.twin.as_ref()).map(SideRow::false_positives_as_twin).sum();
        let mean_false_positives = [on_vulnerable, on_twins].map(|all| all as f64 / rows.len() as f64);
        let mut classes = BTreeMap::<_, ClassCounts>::new();
        for row in rows {
            let told_apart = usize::from(row.outcome == Some(Outcome::ToldApart));
            let case = ClassCounts { cases: 1, found: row.is_found().into(), told_apart };
            classes.entry(row.class.clone()).or_default().add(&case);
        }
        let ahead = ranked.iter().filter(|other| run.is_ranked_against(other) && other.scored.score > scored.score);
        let is_whole = rows.len() == result.cases.len();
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
            detection: totals.detection(),
            precision: totals.precision(),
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
            failed_tasks: summary::tasks(rows).failed,
            isolation: result.conditions.isolation,
            marks: result.marks().into_iter().filter(|mark| !run.label.ends_with(&format!("({mark})"))).collect(),
            suites: Some(summary::by_suite(rows)).filter(|suites| suites.len() > 1).unwrap_or_default(),
            classes,
            at_prevalence: prevalence
                .map(|prevalence| at_prevalence(prevalence, recall, false_positive_rate, mean_false_positives)),
        }
    }
}
