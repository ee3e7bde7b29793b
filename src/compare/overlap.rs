//! What the runs miss together, what one alone finds, and which two do best as one.

use std::collections::BTreeMap;

use serde::Serialize;

use super::field::{Entry, score_of, tenths};
use super::paired::pairs;
use super::standing::is_found;
use crate::corpus::CaseName;
use crate::score::{Access, CaseRow, LinkRow, SideRow, Verdict};

#[derive(Serialize)]
pub struct Overlap {
    /// How many runs must miss a case for it to stand in `missed`.
    pub missed_by: usize,
    /// The most missed first.
    pub missed: Vec<Missed>,
    pub missed_by_all: Vec<CaseName>,
    pub found_by_one: Vec<Sole>,
}

#[derive(Serialize)]
pub struct Missed {
    pub case: CaseName,
    pub class: String,
    pub runs: usize,
}

#[derive(Serialize)]
pub struct Sole {
    pub case: CaseName,
    pub class: String,
    pub run: String,
}

/// What `run A+B` would score, worked out from the two results.
#[derive(Serialize)]
pub struct Combination {
    pub a: String,
    pub b: String,
    pub access: Access,
    pub ceiling: u32,
    pub score: f64,
    /// Over the better of the two alone. False alarms add up too, so it can be negative.
    pub gain: f64,
    pub found: usize,
}

impl Overlap {
    pub fn of(entries: &[Entry], missed_by: usize) -> Self {
        let mut all = Self { missed_by, missed: Vec::new(), missed_by_all: Vec::new(), found_by_one: Vec::new() };
        for (index, CaseRow { case, class, .. }) in entries[0].rows.iter().enumerate() {
            let finders: Vec<_> = entries.iter().filter(|entry| is_found(entry.rows[index])).collect();
            let runs = entries.len() - finders.len();
            all.missed.extend((runs >= missed_by).then(|| Missed { case: case.clone(), class: class.clone(), runs }));
            match finders[..] {
                [] => all.missed_by_all.push(case.clone()),
                [only] if runs > 0 => {
                    all.found_by_one.push(Sole { case: case.clone(), class: class.clone(), run: only.label.clone() });
                }
                _ => {}
            }
        }
        all.missed.sort_by_key(|missed| std::cmp::Reverse(missed.runs));
        all
    }
}

pub fn best_combinations(entries: &[Entry]) -> Vec<Combination> {
    let mut best = BTreeMap::<Access, Combination>::new();
    for (a, b) in pairs(entries).filter(|(a, b)| a.result.edition == b.result.edition) {
        let rows = || a.rows.iter().zip(&b.rows);
        let (access, score) =
            (a.access().with(b.access()), score_of(rows().map(|(a, b)| joined([a, b])).sum(), &a.rows));
        if best.get(&access).is_none_or(|earlier| score > earlier.score) {
            let found = rows().filter(|(a, b)| has_match(&[&a.flawed, &b.flawed])).count();
            let gain = crate::score::two_places(score - a.score.max(b.score));
            let (a, b) = (a.label.clone(), b.label.clone());
            best.insert(access, Combination { a, b, access, ceiling: access.ceiling(), score, gain, found });
        }
    }
    best.into_values().collect()
}

fn has_match(sides: &[&SideRow]) -> bool {
    sides.iter().any(|side| side.verdict != Verdict::Missed) || each_link(sides, |link| link.found)
}

/// Two scanners may find a chain between them.
fn each_link(sides: &[&SideRow], holds: fn(&LinkRow) -> bool) -> bool {
    let links = sides.first().map_or(0, |side| side.links.len());
    links > 0 && (0..links).all(|index| sides.iter().any(|side| side.links.get(index).is_some_and(holds)))
}

/// The tenths that a case earns with the findings of both rows.
fn joined(rows: [&CaseRow; 2]) -> i64 {
    let (flawed, twins) =
        (rows.map(|row| &row.flawed), rows.iter().filter_map(|row| row.twin.as_ref()).collect::<Vec<_>>());
    let best = |sides: &[&SideRow]| {
        let together = has_match(sides).then_some(Verdict::DetectedOnly);
        sides.iter().map(|side| side.verdict).chain(together).map(Verdict::tenths).max().unwrap_or(0)
    };
    let in_source =
        |sides: &[&SideRow]| sides.iter().any(|side| side.in_source) || each_link(sides, |link| link.in_source);
    let holds = flawed.iter().any(|side| side.evidence.is_some_and(|way| way.holds()));
    let twin_at_endpoint = twins.iter().any(|twin| twin.verdict != Verdict::Missed && !twin.in_source);
    let confirmed = |is_backed: bool| if is_backed { Verdict::Confirmed.tenths() } else { 0 };
    let on_flawed = best(&flawed).max(confirmed(in_source(&flawed) && holds));
    let on_twin = best(&twins).max(confirmed(in_source(&twins) && twin_at_endpoint && in_source(&flawed) && holds));
    let has_failed = rows.iter().flat_map(|row| row.sides()).any(|side| side.failed.is_some());
    let costs: BTreeMap<_, _> = rows.iter().flat_map(|row| row.decoys_hit.iter().zip(decoy_costs(row))).collect();
    rows[0].gain(on_flawed - on_twin, has_failed) - costs.values().sum::<i64>()
}

/// A result without `decoy_costs` gives only their sum, which is then shared evenly.
fn decoy_costs(row: &CaseRow) -> Vec<i64> {
    if row.decoy_costs.len() == row.decoys_hit.len() {
        return row.decoy_costs.iter().map(|cost| (10.0 * cost).round() as i64).collect();
    }
    let lead = row.flawed.verdict.tenths() - row.twin.as_ref().map_or(0, |twin| twin.verdict.tenths());
    let all = row.gain(lead, row.sides().any(|side| side.failed.is_some())) - tenths(row);
    vec![all / row.decoys_hit.len().max(1) as i64; row.decoys_hit.len()]
}
