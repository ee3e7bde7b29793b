//! A gate's ruling as text.

use super::figures::{interval_text, or_dash, parts};
use super::kinds::{fixes_in_words, words};
use crate::domain::TaskKind;
use crate::scoring::comparison::gate::GateResult;
use crate::text::excerpt;

pub fn ruling(ruling: &GateResult) -> String {
    let word = |passed| if passed { "passed" } else { "FAILED" };
    let (name, score) = (excerpt(&ruling.scanner, 80), or_dash(ruling.score));
    let mut text = format!("{}: {name} scores {score} {}\n", word(ruling.passed), beside_score(ruling));
    for check in &ruling.checks {
        text += &format!("  {}  {}: {}\n", word(check.passed), check.name, check.detail);
        let cases = check.cases.iter().filter(|_| check.name != "baseline");
        text.extend(cases.map(|case| format!("            {case}\n")));
    }
    for change in &ruling.worse {
        text += &format!(
            "\nWorse: {}, from {} to {} points\n  {}\n",
            change.case,
            change.before,
            change.after,
            excerpt(&change.why, 400)
        );
    }
    text.extend(ruling.difference.iter().map(|difference| {
        let verdict = difference.verdict.to_string().replace('_', " ");
        format!(
            "\nAgainst the baseline: {:+.2} (95% interval {}), {verdict}\n",
            difference.difference,
            interval_text(difference.interval)
        )
    }));
    text
}

fn beside_score(ruling: &GateResult) -> String {
    let parts = ruling.fixes.as_ref().map_or_else(|| parts(ruling.detection, ruling.precision), fixes_in_words);
    if ruling.task != TaskKind::Scan {
        return format!("on {} ({parts})", words(ruling.task).title.to_lowercase());
    }
    let (dual_evidence, balanced) = (or_dash(ruling.dual_evidence), or_dash(ruling.balanced));
    format!(
        "with {} access ({parts}; dual evidence {dual_evidence} of {}, balanced {balanced})",
        ruling.access, ruling.ceiling
    )
}
