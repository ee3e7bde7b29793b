//! The score. Results, comparisons, gates and disputes all get it from here.

use std::borrow::Borrow;

use crate::domain::CaseRow;

/// What the score is made of: one case's part of it, or the sum over cases.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub weight: f64,
    pub points: f64,
    pub true_positives: f64,
    pub false_positives: f64,
    /// Whether any finding matches, even if only one link of a chain.
    pub has_match: bool,
    /// Whether it is of `fix` tasks, which have no findings and so no precision.
    pub is_of_fixes: bool,
}

impl Totals {
    pub fn of_case(row: &CaseRow) -> Self {
        let net_credit = row.flawed.credit - row.twin.as_ref().map_or(0.0, |twin| twin.credit);
        // A failure forfeits the gain and keeps the cost, so that crashing on the twin never pays.
        let net_credit = if row.has_failed() { net_credit.min(0.0) } else { net_credit };
        Self {
            weight: f64::from(row.weight),
            points: f64::from(row.weight) * net_credit,
            true_positives: f64::from(row.is_found()),
            false_positives: row.sides().map(|side| side.buckets.false_positives() as f64).sum(),
            has_match: row.flawed.credit > 0.0,
            is_of_fixes: row.fix.is_some(),
        }
    }

    pub fn of_cases(rows: &[impl Borrow<CaseRow>]) -> Vec<Self> {
        rows.iter().map(|row| Self::of_case(row.borrow())).collect()
    }

    pub fn sum(cases: &[Self]) -> Self {
        cases.iter().fold(Self::default(), |sum, case| Self {
            weight: sum.weight + case.weight,
            points: sum.points + case.points,
            true_positives: sum.true_positives + case.true_positives,
            false_positives: sum.false_positives + case.false_positives,
            has_match: sum.has_match || case.has_match,
            is_of_fixes: case.is_of_fixes,
        })
    }

    pub fn findings(self) -> f64 {
        self.true_positives + self.false_positives
    }

    pub fn detection(self) -> f64 {
        self.points / self.weight
    }

    /// A partly found chain is not a true positive. With no false positive, its precision is still 1.
    pub fn precision(self) -> Option<f64> {
        if self.findings() > 0.0 { Some(self.true_positives / self.findings()) } else { self.has_match.then_some(1.0) }
    }

    pub fn score(self) -> f64 {
        if self.is_of_fixes {
            100.0 * self.detection()
        } else {
            score(self.detection(), self.precision().unwrap_or(0.0))
        }
    }
}

/// The harmonic mean lies near the lower of the two, so neither can make up for the other.
pub fn score(detection: f64, precision: f64) -> f64 {
    if detection > 0.0 && precision > 0.0 { 200.0 * detection * precision / (detection + precision) } else { 0.0 }
}

pub fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

pub fn two_places(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 100.0).round() / 100.0 + 0.0
}
