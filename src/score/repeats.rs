//! How far repeats of one run agree.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

use super::result::{CaseRow, Scorecard};
use super::summary::{share, two_places};
use super::usage::Usage;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Repeats {
    /// Of each repeat. The rest of the result is the first one's.
    pub scores: Vec<f64>,
    pub mean: f64,
    /// The sample standard deviation of `scores`.
    pub spread: f64,
    pub mean_balanced: f64,
    /// Tasks that finished in two repeats or more.
    pub compared: usize,
    /// Those of them whose verdict, or the model's own word, was not always the same.
    pub flipped: usize,
    pub flip_rate: Option<f64>,
    /// Of all repeats together.
    pub usage: Option<Usage>,
}

/// The results are of one key. `None` for fewer than two.
pub fn repeats(results: &[Scorecard]) -> Option<Repeats> {
    let scores: Vec<_> = results.iter().filter_map(|result| result.score).collect();
    let sides: Vec<Vec<_>> =
        results.iter().map(|result| result.cases.iter().flat_map(CaseRow::sides).collect()).collect();
    let (mut compared, mut flipped) = (0, 0);
    for task in 0..sides.first()?.len() {
        let finished = sides.iter().map(|own| own[task]).filter(|side| side.failed.is_none());
        let verdicts: Vec<_> = finished.map(|side| (side.verdict, side.says_vulnerable)).collect();
        compared += usize::from(verdicts.len() > 1);
        flipped += usize::from(verdicts.iter().any(|verdict| *verdict != verdicts[0]));
    }
    let found = results.iter().map(|result| result.counts.tp).sum();
    let usage = results.iter().filter_map(|result| result.usage.clone());
    let usage = usage
        .reduce(|a, b| Usage::new(a.replies + b.replies, a.tokens + b.tokens, a.seconds + b.seconds, a.prices, found));
    (scores.len() > 1).then(|| Repeats {
        mean: two_places((&scores).mean()),
        spread: two_places((&scores).std_dev()),
        mean_balanced: two_places(results.iter().filter_map(|result| result.balanced).mean()),
        scores,
        compared,
        flipped,
        flip_rate: share(flipped, compared),
        usage,
    })
}
