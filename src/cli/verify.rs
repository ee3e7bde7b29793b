//! `proofmark verify`.

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Args;

use super::flags::{SeededEdition, Selection, Shared};
use super::output::{CHECK_FAILED, Output};
use crate::proof;
use crate::render::in_edition;
use crate::text::count;

/// Prove the ground truth: each exploit works on the vulnerable app and fails on its patched twin, and normal use works
/// on both
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark verify\n  proofmark verify --edition --seed 7\n  proofmark verify --corpus corpus --case classic/seed-library"
)]
pub struct Verify {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    edition: SeededEdition,
    /// Prove instead that each case is fair to live scanners: its exploits earn evidence with only what the brief
    /// offers, and normal use and junk earn none
    #[arg(long)]
    live: bool,
    /// How many cases to prove at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Verify {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let (corpus, names) = shared.select(&self.selection, self.edition.flag.edition)?;
        let edition = self.edition.draw()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, usize::from)).build()?;
        let outcome = pool.install(|| match self.live {
            true => proof::verify_live(&corpus, &names, edition),
            false => proof::verify(&corpus, &names, edition, true),
        })?;
        let failed = outcome
            .failed
            .iter()
            .map(|failed| format!("{}: {}\n", failed.case, failed.why.trim().replace('\n', "\n    ")));
        let text = format!(
            "{}Proved {} of {}{}.\n",
            failed.collect::<String>(),
            outcome.proven,
            count(outcome.cases, "case"),
            in_edition(edition)
        );
        Ok(Output::new(&outcome, text)?.exit_unless(outcome.failed.is_empty(), CHECK_FAILED))
    }
}
