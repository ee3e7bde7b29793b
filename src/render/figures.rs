//! How figures are written, in every form of output.

use crate::domain::Edition;

pub fn or_dash(value: Option<f64>) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.2}"))
}

pub fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share + 0.0))
}

pub fn interval_text([low, high]: [f64; 2]) -> String {
    format!("{low:.2} to {high:.2}")
}

/// The two components of a score, shown beside it everywhere.
pub fn parts(detection: Option<f64>, precision: Option<f64>) -> String {
    format!("detection {}, precision {}", percent(detection), percent(precision))
}

pub fn p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".to_owned() } else { format!("{p:.3}") }
}

/// Names the edition, if there is one, as the end of a sentence.
pub fn in_edition(edition: Option<Edition>) -> String {
    edition.map(|edition| format!(" in {edition}")).unwrap_or_default()
}
