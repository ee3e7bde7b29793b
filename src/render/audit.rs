//! The result of `audit` as text.

use super::figures::in_edition;
use crate::audit::{Audit, Problem};
use crate::text::count;

pub fn audit(audit: &Audit) -> String {
    audit.problems.iter().map(problem_line).chain([summary(audit)]).collect()
}

fn problem_line(problem: &Problem) -> String {
    let place: Vec<_> = problem.case.iter().map(ToString::to_string).chain(problem.place.clone()).collect();
    format!("{}: {}: {}\n", place.join(", "), problem.kind, problem.detail.trim().replace('\n', "\n    "))
}

fn summary(Audit { cases, edition, problems, pages_read, measures }: &Audit) -> String {
    let guessed = [(measures.guesser_accuracy, "tasks"), (measures.pull_request_guesser_accuracy, "pull requests")];
    let shares = guessed.map(|(accuracy, what)| accuracy.map(|accuracy| format!("{:.1}% of {what}", 100.0 * accuracy)));
    let shares: Vec<_> = shares.into_iter().flatten().collect();
    let guesser =
        (!shares.is_empty()).then(|| format!(" A word-count classifier is right on {}.", shares.join(" and ")));
    format!(
        "The median app has {} lines. Two apps share at most {:.1}% of their five-line runs.{}\n\
         Decoys: {}; cases with one of another class: {}. Cross-function: {}; cross-file: {}; wrong guard: {}.\n\
         Found {} in {}{}{}.\n",
        measures.median_lines,
        100.0 * measures.most_shared,
        guesser.unwrap_or_default(),
        measures.decoys,
        measures.with_foreign_decoy,
        measures.cross_function,
        measures.cross_file,
        measures.wrong_guard,
        count(problems.len(), "problem"),
        count(*cases, "case"),
        in_edition(*edition),
        if *pages_read { "" } else { ", without reading their pages" },
    )
}
