//! Writes a working case or recipe for the user to start from, for `new`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::options::RunOptions;
use super::run::run;
use crate::corpus::{CaseFilter, Corpus};
use crate::domain::{Scorecard, Side, TaskKind};
use crate::error::{OrAdvise, advise};
use crate::scanners::ScannerGroup;
use crate::tasks::TaskSet;
use crate::text::is_plain_name;
use crate::tree::Tree;
use crate::{install, stored};

#[derive(rust_embed::Embed)]
#[folder = "scaffold"]
struct Scaffold;

/// A plain SQL injection, which nearly any scanner reports.
const TRIAL_CASE: &str = "classic/ferry-timetable";
/// A scanner that any machine has. It reports every call of `execute` as an SQL injection.
const EXAMPLE_COMMAND: [&str; 3] =
    ["sh", "-c", r"echo cwe,file,line; grep -rnoF --include=*.py .execute . | cut -d: -f1,2 | sed 's/^/89,/; s/:/,/'"];

/// Returns the folder of the new case.
pub fn scaffold_case(name: &str, corpus: &Path) -> Result<PathBuf> {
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
    Ok(folder)
}

/// Returns the name of the new file.
pub fn scaffold_recipe(name: &str, command: &[String]) -> Result<String> {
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
    let command =
        if command.is_empty() { toml::Value::try_from(EXAMPLE_COMMAND) } else { toml::Value::try_from(command) }?;
    let text = Tree::embedded::<Scaffold>()
        .text("recipe.toml")?
        .replace("@NAME@", name)
        .replace("@COMMAND@", &command.to_string());
    stored::create(Path::new(&file), text.as_bytes())?;
    Ok(file)
}

/// Runs a recipe that was just written on one pair, in a temporary folder.
pub fn try_recipe(file: &str) -> Result<Scorecard> {
    let corpus = Corpus::open(None)?;
    let task_set = TaskSet::draw(
        TaskKind::Scan,
        &corpus,
        &CaseFilter { cases: &[TRIAL_CASE.to_owned()], ..CaseFilter::default() }.select(&corpus)?,
        1,
        None,
        &Side::BOTH,
    )?;
    let result = run(
        &ScannerGroup::named(file, &Default::default())?,
        &task_set,
        &install::private_folder()?.path().join("run"),
        &RunOptions::default(),
    );
    result.with_context(|| format!("wrote {file}, but cannot run it"))
}
