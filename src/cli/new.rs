//! `proofmark new`.

use std::path::Path;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use serde_json::json;

use super::flags::Shared;
use super::output::{CHECK_FAILED, Output};
use crate::corpus::Corpus;
use crate::domain::Side;
use crate::error::{OrAdvise, advise};
use crate::runs::RunOptions;
use crate::scanners::ScannerGroup;
use crate::tasks::TaskSet;
use crate::text::is_plain_name;
use crate::tree::Tree;
use crate::{progress, render, runs, sandbox, stored};

#[derive(rust_embed::Embed)]
#[folder = "scaffold"]
struct Scaffold;

/// Start a case or a recipe of your own from one that works
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark new case mine/parcel-tracker\n  proofmark new recipe mine -- my-scanner --sarif ."
)]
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
    /// Write NAME.toml and check it on one pair. Exit 1 means that the scanner failed there
    #[command(after_help = "Example:\n  proofmark new recipe mine -- my-scanner --sarif {report} .")]
    Recipe {
        name: String,
        /// The scanner's command [default: a search with grep, to show the parts]
        #[arg(last = true)]
        command: Vec<String>,
    },
}

/// A plain SQL injection, on which nearly any scanner has something to say.
const TRIAL_CASE: &str = "classic/ferry-timetable";
/// A scanner that any machine has. It takes every call of `execute` for an SQL injection.
const EXAMPLE: [&str; 3] =
    ["sh", "-c", r"echo cwe,file,line; grep -rnoF --include=*.py .execute . | cut -d: -f1,2 | sed 's/^/89,/; s/:/,/'"];

impl New {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        match &self.what {
            What::Case { name } => case(name, shared.corpus.as_deref().unwrap_or(Path::new("corpus"))),
            What::Recipe { name, command } => recipe(name, command),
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

fn recipe(name: &str, command: &[String]) -> Result<Output> {
    if !is_plain_name(name) {
        return Err(advise(format!("`{name}` cannot name a recipe"), "use letters, digits, `-`, `_` and `.`"));
    }
    let file = format!("{name}.toml");
    if Path::new(&file).symlink_metadata().is_ok() {
        return Err(advise(
            format!("{file} already exists"),
            format!("choose another name, or check it with `proofmark run {file} --limit 1 -v`"),
        ));
    }
    let command = if command.is_empty() { toml::Value::try_from(EXAMPLE) } else { toml::Value::try_from(command) }?;
    let text = Tree::embedded::<Scaffold>()
        .text("recipe.toml")?
        .replace("@NAME@", name)
        .replace("@COMMAND@", &command.to_string());
    stored::create(Path::new(&file), text.as_bytes())?;

    let corpus = Corpus::open(None)?;
    let task_set = TaskSet::draw(&corpus, &corpus.select(&[], &[TRIAL_CASE.to_owned()])?, 1, None, &Side::BOTH)?;
    let result = runs::run(
        &ScannerGroup::named(&file, &Default::default())?,
        &task_set,
        &sandbox::private_folder()?.path().join("run"),
        &RunOptions::default(),
    );
    let result = result.with_context(|| format!("wrote {file}, but cannot run it"))?;
    result.warnings.iter().for_each(|warning| progress::warn(warning));
    let text = format!("Wrote {file} and checked it on one pair.\n\n{}", render::scorecard(&result, true));
    Ok(Output::new(&json!({ "recipe": file, "result": result }), text)?
        .exit_unless(result.tasks.failed == 0, CHECK_FAILED))
}
