//! `proofmark audit`.

use anyhow::Result;
use clap::Args;

use super::flags::{SeededEdition, Selection, Shared, in_edition};
use super::output::{CHECK_FAILED, Output};
use crate::audit;
use crate::audit::{Audit, Problem};
use crate::sandbox::AppHost;
use crate::text::count;

/// Look for hints, tells, near copies and other defects in cases
#[derive(Args)]
#[command(after_help = "Examples:\n  proofmark audit\n  proofmark audit --corpus my-benchmark --suite all")]
pub struct AuditCommand {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    edition: SeededEdition,
    /// Read only the files. This needs no sandbox, and misses what the apps serve
    #[arg(long)]
    files_only: bool,
}

impl AuditCommand {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let (corpus, names) = shared.select(&self.selection)?;
        let host = (!self.files_only).then(|| AppHost::prepare(&corpus, &names)).transpose()?;
        let audit = audit::audit(&corpus, &names, self.edition.draw()?, host.as_ref());
        let text = audit.problems.iter().map(line).chain([summary(&audit)]).collect();
        Ok(Output::new(&audit, text)?.exit_unless(audit.problems.is_empty(), CHECK_FAILED))
    }
}

fn line(problem: &Problem) -> String {
    let place: Vec<_> = problem.case.iter().map(ToString::to_string).chain(problem.place.clone()).collect();
    format!("{}: {}: {}\n", place.join(", "), problem.kind, problem.detail.trim().replace('\n', "\n    "))
}

fn summary(Audit { cases, edition, problems, pages_read, measures }: &Audit) -> String {
    let guesser = measures
        .guesser_accuracy
        .map(|accuracy| format!(" A word-counting guesser is right on {:.1}% of tasks.", 100.0 * accuracy));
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
