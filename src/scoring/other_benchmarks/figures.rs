//! What is reported of a score by another benchmark's rule.

use serde::Serialize;

use crate::domain::Counts;

#[derive(Serialize)]
pub struct BenchmarkResult {
    pub format: u32,
    /// `owasp` or `realvuln`.
    pub benchmark: &'static str,
    #[serde(flatten)]
    pub scored: Scored,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Scored {
    One(Figures),
    Several { scanners: Vec<ScannerFigures> },
}

#[derive(Serialize)]
pub struct ScannerFigures {
    pub name: String,
    #[serde(flatten)]
    pub figures: Figures,
}

/// The benchmark's own figure, and how far it can be trusted.
#[derive(Serialize)]
pub struct Figures {
    pub counts: Counts,
    pub score: f64,
    /// The findings that the benchmark's rule takes in.
    pub findings: usize,
    pub no_line: NoLine,
    pub order: OrderEffect,
    /// By category for OWASP, and by repository for RealVuln.
    pub parts: Vec<Part>,
}

/// What rests on findings with no line.
#[derive(Serialize)]
pub struct NoLine {
    pub findings: usize,
    pub counts_without: Counts,
    pub score_without: f64,
}

/// The lowest and highest score over the orders of findings that were tried.
#[derive(Serialize)]
pub struct OrderEffect {
    pub changes_score: bool,
    pub changes_counts: bool,
    pub low: f64,
    pub high: f64,
}

#[derive(Serialize)]
pub struct Part {
    pub name: String,
    pub counts: Counts,
}

pub(super) fn total(parts: &[Part]) -> Counts {
    let sum = |field: fn(&Counts) -> usize| parts.iter().map(|part| field(&part.counts)).sum();
    Counts {
        tp: sum(|counts| counts.tp),
        fp: sum(|counts| counts.fp),
        r#fn: sum(|counts| counts.r#fn),
        tn: sum(|counts| counts.tn),
    }
}

pub(super) fn rate(part: usize, rest: usize) -> f64 {
    part as f64 / (part + rest).max(1) as f64
}

pub(super) fn rounded(value: f64, places: usize) -> f64 {
    // By way of text, which rounds the exact value as Python's round() does. Adding zero turns -0 into 0.
    format!("{value:.places$}").parse().unwrap_or(value) + 0.0
}
