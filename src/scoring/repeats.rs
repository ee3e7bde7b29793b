//! Sums up the repeats of one run.

use statrs::statistics::Statistics;

use super::metric::{Totals, share, two_places};
use crate::domain::{CaseRow, Repeats, Scorecard, Usage};

/// The first result, with the figures of all. It is complete only if each repeat is.
pub fn with_repeats(mut results: Vec<Scorecard>) -> Scorecard {
    let complete = results.iter().all(|result| result.complete);
    Scorecard { repeats: repeats(&results), complete, ..results.swap_remove(0) }
}

/// The results are of one key. `None` for fewer than two.
fn repeats(results: &[Scorecard]) -> Option<Repeats> {
    let scores: Vec<_> = results.iter().filter_map(|result| result.score).collect();
    let sides: Vec<Vec<_>> =
        results.iter().map(|result| result.cases.iter().flat_map(CaseRow::sides).collect()).collect();
    let (mut compared, mut flipped) = (0, 0);
    for task in 0..sides.first()?.len() {
        let finished = sides.iter().map(|repeat| repeat[task]).filter(|side| side.failed.is_none());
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
        mean_detection: results.iter().map(|result| Totals::sum(&Totals::of_cases(&result.cases)).detection()).mean(),
        mean_precision: Some(results.iter().filter_map(|result| result.precision).mean()).filter(|mean| !mean.is_nan()),
        mean_balanced: two_places(results.iter().map(|result| result.balanced.unwrap_or(0.0)).mean()),
        scores,
        compared,
        flipped,
        flip_rate: share(flipped, compared),
        usage,
    })
}
