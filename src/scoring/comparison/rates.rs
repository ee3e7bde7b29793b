//! Rates with their intervals, and what they mean where vulnerabilities are rare.

use serde::Serialize;

use crate::scoring::interval::wilson;

const Z: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Serialize)]
pub struct Rate {
    pub share: f64,
    /// Wilson's, 95%.
    pub interval: [f64; 2],
}

impl Rate {
    pub fn of(part: usize, whole: usize) -> Self {
        let share = part as f64 / whole as f64;
        Self { share, interval: wilson(share, whole as f64, Z) }
    }
}

/// All are null for a scanner that finds nothing.
#[derive(Serialize)]
pub struct AtPrevalence {
    /// Of the apps that it flags, the share whose vulnerability it has found.
    pub precision: Option<f64>,
    /// The flagged apps that a team looks at for each vulnerability that is found.
    pub alarms_per_flaw: Option<f64>,
    /// From the better and the worse ends of both rates' intervals.
    pub alarms_interval: Option<[f64; 2]>,
    /// The same in single findings, of which an app may have many.
    pub findings_per_flaw: Option<f64>,
}

/// `mean_false_positives` are the mean numbers on a vulnerable side and on a harmless one.
pub fn at_prevalence(
    prevalence: f64,
    recall: Rate,
    false_positive_rate: Rate,
    mean_false_positives: [f64; 2],
) -> AtPrevalence {
    let finds = recall.share > 0.0;
    let flagged_per_found = |recall: f64, on_clean: f64| 1.0 + (1.0 - prevalence) * on_clean / (prevalence * recall);
    let ([low, high], [fewest, most]) = (recall.interval, false_positive_rate.interval);
    let [on_vulnerable, on_twin] = mean_false_positives;
    AtPrevalence {
        precision: finds.then(|| 1.0 / flagged_per_found(recall.share, false_positive_rate.share)),
        alarms_per_flaw: finds.then(|| flagged_per_found(recall.share, false_positive_rate.share)),
        alarms_interval: finds.then(|| [flagged_per_found(high, fewest), flagged_per_found(low, most)]),
        findings_per_flaw: finds.then(|| flagged_per_found(recall.share, on_twin) + on_vulnerable / recall.share),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scanner_that_is_right_nine_times_in_ten_drowns_a_rare_vulnerability() {
        let rare = at_prevalence(0.01, Rate::of(54, 60), Rate::of(6, 60), [0.9, 0.2]);
        assert!(
            (rare.alarms_per_flaw.unwrap() - 12.0).abs() < 1e-9
                && (rare.findings_per_flaw.unwrap() - 24.0).abs() < 1e-9
        );
        // No false positive on sixty twins leaves room for 6.0%.
        let perfect = at_prevalence(0.01, Rate::of(60, 60), Rate::of(0, 60), [0.0, 0.0]);
        assert_eq!(perfect.alarms_interval.unwrap().map(|end| (10.0 * end).round()), [10.0, 73.0]);
    }
}
