//! The difference between each two runs, case by case.

use serde::Serialize;

use super::exact;
use super::runs::{Run, Scored};
use crate::domain::display_as_json;
use crate::scoring::metric::{Totals, two_places};

const SIGNIFICANCE_LEVEL: f64 = 0.05;
/// The exact test works on whole numbers, so the largest difference is scaled to this.
const STEPS: f64 = 60.0;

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
    /// When false, the two had different access, and are ranked separately.
    pub same_access: bool,
    /// When false, they read different rewrites of the cases.
    pub same_edition: bool,
    /// The score of `a` less that of `b`.
    pub difference: f64,
    /// 95%, for this pair alone.
    pub interval: [f64; 2],
    /// Cases in which `a` adds more to its score, and those in which `b` does.
    pub a_ahead: usize,
    pub b_ahead: usize,
    pub p_value: f64,
    /// Corrected for the number of comparisons. The verdict rests on this.
    pub p_corrected: f64,
    pub verdict: Judgement,
}

pub type Pair<'a> = (&'a Run<'a>, &'a Run<'a>);

/// Each two runs, unless they had different read budgets.
pub fn pairs<'a>(runs: &'a [&'a Run]) -> impl Iterator<Item = Pair<'a>> {
    let all = runs.iter().enumerate().flat_map(|(index, a)| runs[index + 1..].iter().map(move |b| (*a, *b)));
    all.filter(|(a, b)| a.result.conditions.has_budget_of(&b.result.conditions))
}

/// The verdicts allow for the number of pairs.
pub fn judged<'a>(pairs: impl Iterator<Item = Pair<'a>>) -> Vec<Difference> {
    let tested: Vec<_> = pairs.map(|(a, b)| (a, b, Test::of(&a.scored, &b.scored))).collect();
    let corrected = exact::corrected(&tested.iter().map(|(_, _, test)| test.p_value).collect::<Vec<_>>());
    let difference = |((a, b, test), p_corrected): ((&Run, &Run, Test), f64)| Difference {
        a: a.label.clone(),
        b: b.label.clone(),
        same_access: a.access() == b.access(),
        same_edition: a.result.edition == b.result.edition,
        difference: two_places(a.scored.score - b.scored.score),
        interval: test.interval,
        a_ahead: test.a_ahead,
        b_ahead: test.b_ahead,
        p_value: test.p_value,
        p_corrected,
        verdict: test.verdict(p_corrected),
    };
    tested.into_iter().zip(corrected).map(difference).collect()
}

/// The paired test of two scores on the same cases.
pub struct Test {
    pub interval: [f64; 2],
    pub p_value: f64,
    a_ahead: usize,
    b_ahead: usize,
}

impl Test {
    pub fn of(a: &Scored, b: &Scored) -> Self {
        // The slopes come from both runs together. Swapping a case between them changes none, so the test is exact.
        let slopes = Slopes::at(Totals::sum(&[&a.cases[..], &b.cases].concat()), 2 * a.cases.len());
        let leads: Vec<_> =
            a.cases.iter().zip(&b.cases).map(|(a, b)| slopes.contribution(a) - slopes.contribution(b)).collect();
        let largest = leads.iter().fold(f64::MIN_POSITIVE, |largest, lead| largest.max(lead.abs()));
        let steps: Vec<_> = leads.iter().map(|lead| (STEPS * lead / largest).round() as i64).collect();
        // Runs that lead in different ways can have a sum that points against their scores. It is then no evidence.
        let agrees = steps.iter().sum::<i64>() as f64 * (a.score - b.score) >= 0.0;
        Self {
            interval: interval(a, b),
            p_value: if agrees { exact::p_value(&steps) } else { 1.0 },
            a_ahead: leads.iter().filter(|lead| **lead > 0.0).count(),
            b_ahead: leads.iter().filter(|lead| **lead < 0.0).count(),
        }
    }

    /// The interval must agree, so that a reader never sees a verdict beside one that contains zero.
    pub fn verdict(&self, p: f64) -> Judgement {
        match self.interval {
            [low, _] if p < SIGNIFICANCE_LEVEL && low > 0.0 => Judgement::Better,
            [_, high] if p < SIGNIFICANCE_LEVEL && high < 0.0 => Judgement::Worse,
            _ => Judgement::TooCloseToCall,
        }
    }
}

/// How much the score moves for a point, a true positive and a false positive: its slopes, up to a common factor.
struct Slopes {
    point: f64,
    true_positive: f64,
    false_positive: f64,
}

impl Slopes {
    fn at(all: Totals, cases: usize) -> Self {
        if all.is_of_fixes {
            return Self { point: 1.0 / all.weight, true_positive: 0.0, false_positive: 0.0 };
        }
        // The score is flat at 0, so the slopes are taken where half a case has been found.
        let detection = all.detection().max(0.5 / cases as f64);
        let (findings, precision) = (all.findings() + 1.0, (all.true_positives + 0.5) / (all.findings() + 1.0));
        Self {
            point: precision.powi(2) / all.weight,
            true_positive: detection.powi(2) * (1.0 - precision) / findings,
            false_positive: detection.powi(2) * precision / findings,
        }
    }

    fn contribution(&self, case: &Totals) -> f64 {
        self.point * case.points + self.true_positive * case.true_positives - self.false_positive * case.false_positives
    }
}

/// Newcombe's method: each end comes from the two scores' own intervals, less what the runs have in common.
pub fn interval(a: &Scored, b: &Scored) -> [f64; 2] {
    let rho = correlation(a, b);
    let margin = |one: f64, other: f64| (one.powi(2) + other.powi(2) - 2.0 * rho * one * other).sqrt();
    let ([a_low, a_high], [b_low, b_high], middle) = (a.interval, b.interval, a.score - b.score);
    let ends = [middle - margin(a.score - a_low, b_high - b.score), middle + margin(a_high - a.score, b.score - b_low)];
    ends.map(|end| two_places(end.clamp(-100.0, 100.0)))
}

/// Of what each case does to either score. Each run also gets one case that the other lacks, since agreeing on a few
/// cases does not prove two scanners the same.
fn correlation(a: &Scored, b: &Scored) -> f64 {
    let [(a, a_case), (b, b_case)] = [a, b].map(|run| {
        let all = Totals::sum(&run.cases);
        let slopes = Slopes::at(all, run.cases.len());
        let influence =
            |case: &Totals| slopes.contribution(case) - slopes.contribution(&all) * case.weight / all.weight;
        (run.cases.iter().map(influence).collect::<Vec<_>>(), slopes.point * all.weight / run.cases.len() as f64)
    });
    let product = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(one, other)| one * other).sum::<f64>();
    product(&a, &b) / ((product(&a, &a) + a_case.powi(2)) * (product(&b, &b) + b_case.powi(2))).sqrt()
}
