//! The exact test of a paired difference, and its correction for many comparisons.

/// The two-sided sign-flip test: if two scanners were alike, each case's difference would be as likely with the other
/// sign. This is the share of all ways to sign them whose sum lies at least as far from zero as the real one.
/// Unlike a count of wins, it weighs each case as the score does. With equal sizes it is the sign test.
pub fn p_value(differences: &[i64]) -> f64 {
    // The chance of each total of the sizes that get a plus.
    let mut chances = vec![1.0];
    for size in differences.iter().map(|size| size.unsigned_abs() as usize).filter(|size| *size > 0) {
        chances.resize(chances.len() + size, 0.0);
        for total in (0..chances.len()).rev() {
            chances[total] = (chances[total] + total.checked_sub(size).map_or(0.0, |without| chances[without])) / 2.0;
        }
    }
    let (all, observed) = (chances.len() - 1, differences.iter().sum::<i64>().unsigned_abs() as usize);
    let as_far = chances.iter().enumerate().filter(|(plus, _)| (2 * plus).abs_diff(all) >= observed);
    as_far.map(|(_, chance)| chance).sum::<f64>().min(1.0)
}

/// Holm's method: the chance of any spurious difference among all of them stays within the significance level.
pub fn corrected(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..p_values.len()).collect();
    order.sort_by(|a, b| p_values[*a].total_cmp(&p_values[*b]));
    let (mut corrected, mut highest) = (p_values.to_vec(), 0.0_f64);
    for (rank, index) in order.into_iter().enumerate() {
        highest = highest.max(p_values[index] * (p_values.len() - rank) as f64);
        corrected[index] = highest.min(1.0);
    }
    corrected
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_scipy() {
        #[derive(serde::Deserialize)]
        struct Example {
            differences: Vec<i64>,
            p: f64,
        }
        let recorded: serde_json::Value =
            serde_json::from_str(include_str!("../../../tests/fixtures/scipy.json")).unwrap();
        let examples: Vec<Example> = serde_json::from_value(recorded["examples"].clone()).unwrap();
        assert!(examples.len() >= 20);
        for Example { differences, p } in examples {
            assert!(
                (p_value(&differences) / p - 1.0).abs() < 1e-9,
                "{differences:?}: {} and not {p}",
                p_value(&differences)
            );
        }
        assert_eq!(p_value(&[0, 0]), 1.0);
    }

    #[test]
    fn the_correction_never_lets_a_larger_p_pass_a_smaller() {
        assert_eq!(corrected(&[0.25, 0.0625, 0.078125, 0.75]), [0.5, 0.25, 0.25, 0.75]);
    }
}
