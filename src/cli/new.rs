//! `proofmark new`.

use std::path::Path;

use anyhow::Result;
use clap::{Args, Subcommand};
use serde_json::json;

use super::flags::Shared;
use super::output::{CHECK_FAILED, Output};
use crate::{progress, render, runs};

/// Create a case, or a recipe (a file that says how to run a scanner), from a working template
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark new case mine/parcel-tracker\n  proofmark new recipe mine -- my-scanner --sarif ."
)]
pub struct New {
    #[command(subcommand)]
    command: NewCommand,
}

#[derive(Subcommand)]
enum NewCommand {
    /// Write a small case that passes `verify` and `audit`, in the folder of --corpus [default: corpus]
    #[command(after_help = "Example:\n  proofmark new case mine/parcel-tracker --corpus corpus")]
    Case {
        #[arg(value_name = "SUITE/SLUG")]
        name: String,
    },
    /// Write NAME.toml and try it on one app and its patched twin. Exit 1 means that the scanner failed there
    #[command(after_help = "Example:\n  proofmark new recipe mine -- my-scanner --sarif {report} .")]
    Recipe {
        name: String,
        /// The scanner's command [default: an example that uses grep]
        #[arg(last = true)]
        command: Vec<String>,
    },
}

impl New {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        match &self.command {
            NewCommand::Case { name } => case(name, shared.corpus.as_deref().unwrap_or(Path::new("corpus"))),
            NewCommand::Recipe { name, command } => recipe(name, command),
        }
    }
}

fn case(name: &str, corpus: &Path) -> Result<Output> {
    let folder = runs::scaffold_case(name, corpus)?;
    let flags = format!("--corpus {} --case {name}", corpus.display());
    let text = format!(
        "Wrote {}. Edit it, then check it:\n  proofmark verify {flags}\n  proofmark audit {flags}\n",
        folder.display()
    );
    Output::new(&json!({ "case": name, "dir": folder.display().to_string() }), text)
}

fn recipe(name: &str, command: &[String]) -> Result<Output> {
    let file = runs::scaffold_recipe(name, command)?;
    let result = runs::try_recipe(&file)?;
    result.warnings.iter().for_each(|warning| progress::warn(warning));
    let text = format!("Wrote {file} and checked it on one pair.\n\n{}", render::scorecard(&result, true));
    Ok(Output::new(&json!({ "recipe": file, "result": result }), text)?
        .exit_unless(result.tasks.failed == 0, CHECK_FAILED))
}
