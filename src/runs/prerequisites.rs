//! Checks that this machine has what runs need, for `doctor`. It installs nothing.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::corpus::Corpus;
use crate::error::{OrAdvise, advise};
use crate::install::Installation;
use crate::sandbox::{Bubblewrap, Python};
use crate::scanners::Recipe;
use crate::{error, install, sandbox};

const CONDA: &str = "conda";

#[derive(Serialize)]
pub struct Prerequisite {
    pub name: &'static str,
    pub ok: bool,
    /// Whether it is there, but not as it was installed.
    pub damaged: bool,
    pub needed_for: &'static str,
    pub detail: String,
    pub next: Option<String>,
}

impl Prerequisite {
    /// A machine that can run the `classic` suite passes `doctor`.
    pub fn is_optional(&self) -> bool {
        self.name == CONDA
    }
}

fn check(name: &'static str, needed_for: &'static str, outcome: Result<String>) -> Prerequisite {
    let next = outcome.as_ref().err().and_then(error::next_step).map(str::to_owned);
    Prerequisite {
        name,
        ok: outcome.is_ok(),
        damaged: false,
        needed_for,
        detail: outcome.unwrap_or_else(|failure| format!("{failure:#}")),
        next,
    }
}

pub fn check_prerequisites(corpus: Option<&Path>) -> Vec<Prerequisite> {
    vec![
        check(
            "sandbox",
            "verify, up, replays, and isolating scanners",
            Bubblewrap::find().map(|_| "bubblewrap works".to_owned()),
        ),
        check("python", "the apps, and scanners from pip", install::interpreter::describe_python()),
        check(
            "browser",
            "verify, and the simulated user's browser",
            sandbox::find_chromium().map(|program| program.display().to_string()),
        ),
        check_cache(corpus),
        check(
            CONDA,
            "the Node.js and PHP apps, and running the suite large",
            install::find_conda().map(|program| program.display().to_string()),
        ),
    ]
}

fn check_cache(corpus: Option<&Path>) -> Prerequisite {
    // Where there is no cache folder, `describe_cache` says so.
    let damaged = Installation::damaged().unwrap_or_default();
    let outcome = if damaged.is_empty() {
        describe_cache(corpus)
    } else {
        let folders: Vec<_> = damaged.iter().map(|folder| folder.display().to_string()).collect();
        Err(advise(
            format!("files are missing, changed or added in {}", folders.join(" and ")),
            "run a command that needs it, which installs it again, or delete the folder",
        ))
    };
    Prerequisite { damaged: !damaged.is_empty(), ..check("cache", "installing runtimes and scanners", outcome) }
}

fn describe_cache(corpus: Option<&Path>) -> Result<String> {
    let folder = install::cache::folder()?;
    let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(&folder);
    let written = tempfile::tempfile_in(nearest).with_context(|| format!("cannot write in {}", nearest.display()));
    written.or_advise(install::cache::RELOCATE_HINT)?;
    let mut installed = Vec::new();
    if Python::is_installed(sandbox::APP_RUNTIME, &Corpus::open(corpus)?.python_requirements()?) {
        installed.push(sandbox::APP_RUNTIME.to_owned());
    }
    for recipe in Recipe::shipped()? {
        if let Some(install) = recipe.install
            && Python::is_installed(install.label(), &install.pins()?)
        {
            installed.push(recipe.name);
        }
    }
    let installed = if installed.is_empty() { "nothing yet".to_owned() } else { installed.join(", ") };
    Ok(format!("{} (installed: {installed})", folder.display()))
}
