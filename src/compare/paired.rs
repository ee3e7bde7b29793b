//! The difference between each two runs, case by case.

use serde::Serialize;

use super::exact;
use super::field::{Entry, score_of, tenths};
use crate::corpus::display_as_json;
use crate::score::{CaseRow, Sample, interval, two_places};

const LEVEL: f64 = 0.05;

/// Of `a` against `b`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Judgement {
    Better,
    Worse,
    TooCloseToCall,
}

display_as_json!(Judgement);

#[derive(Serialize)]
pub struct Difference {
    pub a: String,
    pub b: String,
    /// When false, one had more to go on, and the two are ranked apart.
    pub same_access: bool,
    /// When false, they read different rewrites of the cases.
    pub same_edition: bool,
    /// The score of `a` less that of `b`.
    pub difference: f64,
    /// 95%, for this pair alone.
    pub interval: [f64; 2],
    /// Cases in which `a` earns more, and those in which `b` does.
    pub a_ahead: usize,
    pub b_ahead: usize,
    pub p_value: f64,
    /// For the number of comparisons. The verdict rests on this.
    pub p_corrected: f64,
    pub verdict: Judgement,
}

/// The interval of a score, or of a difference, that these cases add up to. `ceiling` is the most that one can earn.
pub fn interval_of(tenths: &[i64], rows: &[&CaseRow], ceiling: u32) -> [f64; 2] {
    let sample = |(tenths, row): (&i64, &&CaseRow)| {
        let weight = f64::from(row.weight);
        Sample { weight, value: 10.0 * *tenths as f64 / weight }
    };
    let [low, high] = interval(&tenths.iter().zip(rows).map(sample).collect::<Vec<_>>(), f64::from(ceiling));
    let middle = score_of(tenths.iter().sum(), rows);
    [two_places(low.min(middle)), two_places(high.max(middle))]
}

pub type Pair<'a> = (&'a Entry<'a>, &'a Entry<'a>);

pub fn pairs<'a>(entries: &'a [Entry]) -> impl Iterator<Item = Pair<'a>> {
    entries.iter().enumerate().flat_map(|(index, a)| entries[index + 1..].iter().map(move |b| (a, b)))
}

/// The verdicts allow for the number of pairs.
pub fn judged<'a>(pairs: impl Iterator<Item = Pair<'a>>) -> Vec<Difference> {
    let mut all: Vec<_> = pairs.map(|(a, b)| difference(a, b)).collect();
    let corrected = exact::corrected(&all.iter().map(|own| own.p_value).collect::<Vec<_>>());
    for (own, p) in all.iter_mut().zip(corrected) {
        own.p_corrected = p;
        // The interval must agree, so that a reader never sees a verdict beside one that holds zero.
        own.verdict = match own.interval {
            [low, _] if p < LEVEL && low > 0.0 => Judgement::Better,
            [_, high] if p < LEVEL && high < 0.0 => Judgement::Worse,
            _ => Judgement::TooCloseToCall,
        };
    }
    all
}

fn difference(a: &Entry, b: &Entry) -> Difference {
    let each: Vec<_> = a.rows.iter().zip(&b.rows).map(|(own, other)| tenths(own) - tenths(other)).collect();
    Difference {
        a: a.label.clone(),
        b: b.label.clone(),
        same_access: a.access() == b.access(),
        same_edition: a.result.edition == b.result.edition,
        difference: score_of(each.iter().sum(), &a.rows),
        interval: interval_of(&each, &a.rows, a.result.ceiling.max(b.result.ceiling)),
        a_ahead: each.iter().filter(|own| **own > 0).count(),
        b_ahead: each.iter().filter(|own| **own < 0).count(),
        p_value: exact::p_value(&each),
        p_corrected: 1.0,
        verdict: Judgement::TooCloseToCall,
    }
}
