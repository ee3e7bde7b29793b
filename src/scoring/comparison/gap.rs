//! The memorisation gap: how much less a scanner scores on an edition than on the corpus as published.
//! It measures training-data contamination.

use serde::Serialize;

use super::paired;
use super::paired::Judgement;
use super::runs::Run;
use crate::domain::{Conditions, Edition, display_as_json};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GapVerdict {
    Drop,
    Rise,
    TooCloseToCall,
}

display_as_json!(GapVerdict);

#[derive(Serialize)]
pub struct Gap {
    pub scanner: String,
    pub edition: Edition,
    /// The two runs, by their names in the comparison.
    pub published_run: String,
    pub edition_run: String,
    pub published_score: f64,
    pub edition_score: f64,
    /// As published, and on the edition. Null for fixes.
    pub detection: [Option<f64>; 2],
    pub precision: [Option<f64>; 2],
    /// The score as published less that on the edition.
    pub gap: f64,
    /// 95%, from the differences case by case.
    pub interval: [f64; 2],
    /// Cases that add less to the score on the edition, and those that add more.
    pub lost: usize,
    pub gained: usize,
    pub p_value: f64,
    /// Corrected for the number of gaps. The verdict rests on this.
    pub p_corrected: f64,
    pub verdict: GapVerdict,
}

/// Runs of one scanner. Of just two runs the names may differ, since a user names the runs that were made elsewhere.
pub fn is_gap(runs: &[&Run], published: &Run, rewritten: &Run) -> bool {
    let (one, other) = (published.result, rewritten.result);
    (one.edition.is_none() && other.edition.is_some() && published.access() == rewritten.access())
        && one.conditions.has_budget_of(&other.conditions)
        && (one.conditions.scanner == other.conditions.scanner || runs.len() == 2)
}

pub fn gaps(runs: &[&Run], warnings: &mut Vec<String>) -> Vec<Gap> {
    let all = runs.iter().flat_map(|published| runs.iter().map(move |rewritten| (*published, *rewritten)));
    let pairs: Vec<_> = all.filter(|(published, rewritten)| is_gap(runs, published, rewritten)).collect();
    for (published, rewritten) in &pairs {
        let (a, b) = (&published.label, &rewritten.label);
        if published.result.conditions != (Conditions { edition_proved: None, ..rewritten.result.conditions.clone() }) {
            warnings.push(format!(
                "{a} and {b} differ in scanner, version or options, so their gap measures more than \
                 training-data contamination"
            ));
        }
        if published.result.tasks.failed + rewritten.result.tasks.failed > 0 {
            warnings.push(format!("{a} or {b} has failed tasks, which distort their gap"));
        }
    }
    let gaps = paired::judged(pairs.iter().copied()).into_iter().zip(&pairs).filter_map(
        |(difference, (published, rewritten))| {
            Some(Gap {
                scanner: published.result.conditions.scanner.clone(),
                edition: rewritten.result.edition?,
                published_run: difference.a,
                edition_run: difference.b,
                published_score: published.scored.score,
                edition_score: rewritten.scored.score,
                detection: [published, rewritten].map(|run| run.scored.detection()),
                precision: [published, rewritten].map(|run| run.scored.precision()),
                gap: difference.difference,
                interval: difference.interval,
                lost: difference.a_ahead,
                gained: difference.b_ahead,
                p_value: difference.p_value,
                p_corrected: difference.p_corrected,
                verdict: match difference.verdict {
                    Judgement::Better => GapVerdict::Drop,
                    Judgement::Worse => GapVerdict::Rise,
                    Judgement::TooCloseToCall => GapVerdict::TooCloseToCall,
                },
            })
        },
    );
    gaps.collect()
}
