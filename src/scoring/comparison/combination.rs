//! Which two runs would do best as one.

use std::collections::BTreeMap;

use serde::Serialize;

use super::paired::pairs;
use super::runs::Run;
use crate::domain::{Access, Bucket, Buckets, CaseRow, CitedFinding, LinkRow, SideRow, Verdict};
use crate::scoring::credit::recredit;
use crate::scoring::metric::{Totals, two_places};

/// What `run A+B` would score, worked out from the two results.
#[derive(Serialize)]
pub struct Combination {
    pub a: String,
    pub b: String,
    pub access: Access,
    pub ceiling: u32,
    pub score: f64,
    pub detection: f64,
    pub precision: Option<f64>,
    /// Over the better of the two alone. False positives add up too, so it can be negative.
    pub gain: f64,
    pub found: usize,
}

pub fn best(runs: &[&Run]) -> Vec<Combination> {
    let mut best = BTreeMap::<Access, Combination>::new();
    for (a, b) in pairs(runs).filter(|(a, b)| a.result.edition == b.result.edition) {
        let access = a.access().with(b.access());
        let cases: Vec<_> = a.rows.iter().zip(&b.rows).map(|(a, b)| Totals::of_case(&joined(a, b, access))).collect();
        let totals = Totals::sum(&cases);
        let score = two_places(totals.score());
        if best.get(&access).is_none_or(|earlier| score > earlier.score) {
            let combination = Combination {
                a: a.label.clone(),
                b: b.label.clone(),
                access,
                ceiling: access.ceiling(),
                score,
                detection: totals.detection(),
                precision: totals.precision(),
                gain: two_places(score - a.scored.score.max(b.scored.score)),
                found: totals.true_positives as usize,
            };
            best.insert(access, combination);
        }
    }
    best.into_values().collect()
}

/// One case with the findings of both rows, as far as the score needs it.
fn joined(a: &CaseRow, b: &CaseRow, access: Access) -> CaseRow {
    let twin = a.twin.as_ref().zip(b.twin.as_ref()).map(|(a, b)| {
        let mut twin = joined_side(a, b);
        // A finding that reaches several links is one false positive.
        let links = twin.links.iter().filter(|link| link.found).count().max(1);
        twin.buckets.twin_alarm = links.min(a.buckets.twin_alarm + b.buckets.twin_alarm);
        twin
    });
    let decoy_tasks = a.decoy_tasks.iter().zip(&b.decoy_tasks).map(|(a, b)| joined_side(a, b)).collect();
    let flawed = joined_side(&a.flawed, &b.flawed);
    let mut row = CaseRow { flawed, twin, decoy_tasks, weight: a.weight, ..CaseRow::default() };
    recredit(&mut row, access);
    row
}

fn joined_side(a: &SideRow, b: &SideRow) -> SideRow {
    let link = |(a, b): (&LinkRow, &LinkRow)| LinkRow {
        class: String::new(),
        found: a.found || b.found,
        in_source: a.in_source || b.in_source,
    };
    let shared_decoys = a.decoys_hit.iter().filter(|decoy| b.decoys_hit.contains(decoy)).count();
    let shared_others =
        other_false_positives(a).filter(|one| other_false_positives(b).any(|other| is_duplicate(one, other))).count();
    let union = |a: usize, b: usize, shared: usize| a + b - shared.min(a).min(b);
    SideRow {
        verdict: if a.verdict == Verdict::Missed { b.verdict } else { a.verdict },
        in_source: a.in_source || b.in_source,
        at_endpoint: a.at_endpoint || b.at_endpoint,
        claims_evidence: a.claims_evidence || b.claims_evidence,
        evidence: [a.evidence, b.evidence].into_iter().flatten().find(|evidence| evidence.holds()),
        failed: a.failed.clone().or_else(|| b.failed.clone()),
        links: a.links.iter().zip(&b.links).map(link).collect(),
        buckets: Buckets {
            decoy: union(a.buckets.decoy, b.buckets.decoy, shared_decoys),
            other_false: union(a.buckets.other_false, b.buckets.other_false, shared_others),
            // Results hold no places for these, so none is known to be shared.
            unlabelled_false: a.buckets.unlabelled_false + b.buckets.unlabelled_false,
            ..Buckets::default()
        },
        ..SideRow::default()
    }
}

fn other_false_positives(side: &SideRow) -> impl Iterator<Item = &CitedFinding> {
    side.findings.iter().filter(|finding| finding.bucket == Bucket::OtherFalse)
}

fn is_duplicate(a: &CitedFinding, b: &CitedFinding) -> bool {
    (a.line, &a.file, &a.symbol, &a.path, &a.method) == (b.line, &b.file, &b.symbol, &b.path, &b.method)
        && a.cwe.iter().any(|cwe| b.cwe.contains(cwe))
}
