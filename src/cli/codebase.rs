//! `proofmark codebase`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use serde_json::json;

use super::flags::Shared;
use super::output::Output;
use crate::error::advise;
use crate::text::count;
use crate::{corpus, stored};

/// Tools for writing cases in a real codebase
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark codebase source wagtail --out wagtail\n  proofmark codebase pin shop --corpus my-benchmark"
)]
pub struct CodebaseCommand {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Write a codebase without any change, to look up its line numbers
    Source {
        /// A codebase's name from `list`
        name: String,
        /// A new or empty folder
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Add to each edit the hash of the lines at its place, and to codebase.toml its size
    Pin {
        /// A codebase's name from `list`
        name: String,
    },
}

impl CodebaseCommand {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let corpus = shared.corpus()?;
        match &self.action {
            Action::Source { name, out } => {
                if !stored::is_missing_or_empty(out) {
                    return Err(advise(format!("{} is not empty", out.display()), "give --out a new or empty folder"));
                }
                let source = corpus.codebase_named(name)?.source()?;
                source.write(out)?;
                let text = format!("Wrote {} to {}.\n", count(source.0.len(), "file"), out.display());
                Output::new(&json!({ "dir": out, "files": source.0.len() }), text)
            }
            Action::Pin { name } => {
                let folder = corpus.folder.as_deref();
                let folder =
                    folder.ok_or_else(|| advise("the shipped corpus cannot be changed", "give --corpus DIR"))?;
                let changed = corpus::pin(&corpus, folder, &*corpus.codebase_named(name)?)?;
                Output::new(&json!({ "changed": changed }), format!("Changed {}.\n", count(changed.len(), "file")))
            }
        }
    }
}
