//! The 95% interval of a score, with the case as the unit.

use statrs::distribution::{ContinuousCDF, StudentsT};

pub struct Sample {
    pub weight: f64,
    /// The case's own score, on the scale of the headline.
    pub value: f64,
}

/// A t interval on the weighted mean, after adding half a case of mean weight at `-extreme` and at `extreme`.
/// Without them, a scanner that misses every case would get an interval of no width.
pub fn interval(samples: &[Sample], extreme: f64) -> [f64; 2] {
    let cases = samples.len() as f64;
    let usual = samples.iter().map(|sample| sample.weight).sum::<f64>() / cases;
    let added = [(0.5, usual, -extreme), (0.5, usual, extreme)];
    let all = || samples.iter().map(|sample| (1.0, sample.weight, sample.value)).chain(added);
    let total: f64 = all().map(|(share, weight, _)| share * weight).sum();
    let mean = all().map(|(share, weight, value)| share * weight * value).sum::<f64>() / total;
    let squares: f64 = all().map(|(share, weight, value)| share * (weight * (value - mean)).powi(2)).sum();
    let error = (squares * (cases + 1.0) / cases).sqrt() / total;
    let t = StudentsT::new(0.0, 1.0, cases).map_or(f64::INFINITY, |distribution| distribution.inverse_cdf(0.975));
    [mean - t * error, mean + t * error]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_misses_leave_room_on_both_sides() {
        let misses: Vec<_> = (0..12).map(|_| Sample { weight: 3.0, value: 0.0 }).collect();
        // Variance 2500 / 12 over 13 cases, and t(0.975, 12) = 2.1788.
        let reach = 2.1788 * (2500.0_f64 / 12.0 / 13.0).sqrt();
        let [low, high] = interval(&misses, 50.0);
        assert!((low + reach).abs() < 0.001 && (high - reach).abs() < 0.001, "{low} to {high}");
    }
}
