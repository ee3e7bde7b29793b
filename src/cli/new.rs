//! `proofmark new`.

use std::path::Path;

use anyhow::Result;
use clap::{Args, Subcommand};
use serde_json::json;

use super::{Output, Shared};
use crate::corpus::Tree;
use crate::error::{OrAdvise, advise};
use crate::text::is_plain_name;

#[derive(rust_embed::Embed)]
#[folder = "scaffold"]
struct Scaffold;

/// Start a case of your own from one that works
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark new case mine/parcel-tracker --corpus corpus")]
pub struct New {
    #[command(subcommand)]
    what: What,
}

#[derive(Subcommand)]
enum What {
    /// Write a small case that passes `verify` and `audit`, in the folder of --corpus [default: corpus]
    #[command(after_help = "Example:\n  proofmark new case mine/parcel-tracker --corpus corpus")]
    Case {
        #[arg(value_name = "SUITE/SLUG")]
        name: String,
    },
}

impl New {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        match &self.what {
            What::Case { name } => case(name, shared.corpus.as_deref().unwrap_or(Path::new("corpus"))),
        }
    }
}

fn case(name: &str, corpus: &Path) -> Result<Output> {
    if !name.split_once('/').is_some_and(|(suite, slug)| is_plain_name(suite) && is_plain_name(slug) && suite != "all")
    {
        return Err(advise(
            format!("`{name}` is not <suite>/<slug>"),
            "write two plain words, as in mine/parcel-tracker",
        ));
    }
    let folder = corpus.join(name);
    if folder.symlink_metadata().is_ok() {
        return Err(advise(format!("{} already exists", folder.display()), "choose another slug"));
    }
    Tree::embedded::<Scaffold>()
        .under("case")
        .write(&folder)
        .or_advise("give --corpus a folder where you may write")?;
    let flags = format!("--corpus {} --case {name}", corpus.display());
    let text = format!(
        "Wrote {}. Make it your own, then check it:\n  proofmark verify {flags}\n  proofmark audit {flags}\n",
        folder.display()
    );
    Output::new(&json!({ "case": name, "dir": folder.display().to_string() }), text)
}
