//! `proofmark list` and `proofmark show`.

use anyhow::Result;
use clap::Args;

use super::flags::{Selection, Shared};
use super::output::Output;
use crate::corpus::CaseFilter;
use crate::error::advise;
use crate::render;

/// List the cases. A case is an app with one vulnerability, and its patched twin
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark list --suite all")]
pub struct List {
    #[command(flatten)]
    selection: Selection,
}

/// Show one case: its vulnerability, its decoys (safe code that looks vulnerable) and its fix
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark show classic/seed-library")]
pub struct Show {
    /// A case name from `list`
    case: String,
}

impl List {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let (corpus, names) = shared.select(&self.selection, false)?;
        let (value, text) = render::case_list(&corpus, &names)?;
        Output::new(&value, text)
    }
}

impl Show {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let corpus = shared.corpus()?;
        let names = CaseFilter { cases: std::slice::from_ref(&self.case), ..CaseFilter::default() }.select(&corpus)?;
        let [name] = &names[..] else {
            let names: Vec<_> = names.iter().map(ToString::to_string).collect();
            return Err(advise(
                format!("several suites have a case `{}`", self.case),
                format!("name one of: {}", names.join(", ")),
            ));
        };
        let (value, text) = render::case_details(&corpus.load(name)?, &corpus)?;
        Output::new(&value, text)
    }
}
