//! The 95% interval of a score, with the case as the unit.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::metric::{Totals, score, two_places};

/// The score at the low ends of the intervals of detection and precision, and at their high ends. For fixes,
/// Wilson's interval of the share fixed.
pub fn of_score(cases: &[Totals]) -> [f64; 2] {
    let t = StudentsT::new(0.0, 1.0, cases.len() as f64).map_or(f64::MAX, |spread| spread.inverse_cdf(0.975));
    let all = Totals::sum(cases);
    if all.is_of_fixes {
        // Unequal weights count as fewer cases.
        let count = all.weight.powi(2) / cases.iter().map(|case| case.weight.powi(2)).sum::<f64>();
        return wilson(all.detection(), count, t).map(|end| two_places(100.0 * end));
    }
    let (detection, precision, middle) = (of_detection(cases, t), of_precision(cases, t), all.score());
    let [low, high] = [0, 1].map(|end| score(detection[end].min(1.0), precision[end]));
    [two_places(low.min(middle)), two_places(high.max(middle))]
}

/// A t interval on the weighted mean, after adding half a case of mean weight at -1 and at 1.
/// Without them, a scanner that misses every case would get an interval of no width.
fn of_detection(cases: &[Totals], t: f64) -> [f64; 2] {
    let count = cases.len() as f64;
    let mean_weight = Totals::sum(cases).weight / count;
    let added = [(0.5, mean_weight, -1.0), (0.5, mean_weight, 1.0)];
    let all = || cases.iter().map(|case| (1.0, case.weight, case.detection())).chain(added);
    let total: f64 = all().map(|(share, weight, _)| share * weight).sum();
    let mean = all().map(|(share, weight, value)| share * weight * value).sum::<f64>() / total;
    let squares: f64 = all().map(|(share, weight, value)| share * (weight * (value - mean)).powi(2)).sum();
    let error = (squares * (count + 1.0) / count).sqrt() / total;
    [mean - t * error, mean + t * error]
}

/// Wilson's interval. The false positives of one case come together, so they count as fewer independent findings.
fn of_precision(cases: &[Totals], t: f64) -> [f64; 2] {
    let all = Totals::sum(cases);
    if all.findings() == 0.0 {
        return [0.0, 1.0];
    }
    let share = all.true_positives / all.findings();
    let by_case: f64 = cases.iter().map(|case| (case.true_positives - share * case.findings()).powi(2)).sum();
    let by_finding = all.findings() * share * (1.0 - share);
    let independent = all.findings() / if by_finding > 0.0 { (by_case / by_finding).max(1.0) } else { 1.0 };
    wilson(share, independent, t)
}

/// `critical_value` is the interval's half width in standard errors. It has width even at a share of 0 or 1.
pub fn wilson(share: f64, count: f64, critical_value: f64) -> [f64; 2] {
    let adjustment = critical_value * critical_value / count;
    let width = (adjustment * share * (1.0 - share) + adjustment * adjustment / 4.0).sqrt();
    let end = |width: f64| (share + adjustment / 2.0 + width) / (1.0 + adjustment);
    [if share == 0.0 { 0.0 } else { end(-width) }, if share == 1.0 { 1.0 } else { end(width) }]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_misses_leave_room_above_zero() {
        // Variance 1 / 12 over 13 cases, and t(0.975, 12) = 2.1788. Precision is unknown, so it may be 1.
        let detection = 2.1788 * (1.0_f64 / 12.0 / 13.0).sqrt();
        let misses = [Totals { weight: 3.0, ..Totals::default() }; 12];
        assert_eq!(of_score(&misses), [0.0, two_places(200.0 * detection / (detection + 1.0))]);
    }
}
