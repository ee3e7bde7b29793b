//! `proofmark audit`.

use anyhow::Result;
use clap::Args;

use super::flags::{SeededEdition, Selection, Shared};
use super::output::{CHECK_FAILED, Output};
use crate::proof::ProofHost;
use crate::sandbox::AppHost;
use crate::{audit, render};

/// Check cases for wording that gives the answer away, near-duplicates and other defects
#[derive(Args)]
#[command(after_help = "Examples:\n  proofmark audit\n  proofmark audit --corpus my-benchmark --suite all")]
pub struct AuditCommand {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    edition: SeededEdition,
    /// Read only the files. This needs no sandbox, but does not check the pages that the apps serve
    #[arg(long)]
    files_only: bool,
}

impl AuditCommand {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let (corpus, names) = shared.select(&self.selection, self.edition.flag.edition)?;
        let host = (!self.files_only).then(|| ProofHost::new(AppHost::prepare(&corpus, &names)?)).transpose()?;
        let audit = audit::audit(&corpus, &names, self.edition.draw()?, host.as_ref());
        Ok(Output::new(&audit, render::audit(&audit))?.exit_unless(audit.problems.is_empty(), CHECK_FAILED))
    }
}
