//! `proofmark doctor`.

use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::flags::Shared;
use super::output::{BAD_INPUT, Output};
use crate::error::OrAdvise;
use crate::sandbox::{Bubblewrap, Python};
use crate::scanners::Recipe;
use crate::{error, sandbox};

/// Check this machine, and say how to get what it lacks. It installs nothing
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark doctor")]
pub struct Doctor {}

const CONDA: &str = "conda";

#[derive(Serialize)]
struct Check {
    name: &'static str,
    ok: bool,
    needed_for: &'static str,
    detail: String,
    next: Option<String>,
}

fn check(name: &'static str, needed_for: &'static str, outcome: Result<String>) -> Check {
    let next = outcome.as_ref().err().and_then(error::next_step).map(str::to_owned);
    Check {
        name,
        ok: outcome.is_ok(),
        needed_for,
        detail: outcome.unwrap_or_else(|failure| format!("{failure:#}")),
        next,
    }
}

impl Doctor {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let checks = [
            check(
                "sandbox",
                "verify, up, replays, and isolating scanners",
                Bubblewrap::find().map(|_| "bubblewrap works".to_owned()),
            ),
            check("python", "the apps, and scanners from pip", sandbox::describe_python()),
            check(
                "browser",
                "verify, and the visiting user",
                sandbox::find_chromium().map(|program| program.display().to_string()),
            ),
            check("cache", "installing runtimes and scanners", cache(shared)),
            check(
                CONDA,
                "the Node.js and PHP apps of the suites field and chains",
                sandbox::find_conda().map(|program| program.display().to_string()),
            ),
        ];
        let line = |check: &Check| match &check.next {
            Some(next) => format!(
                "missing  {:<9}{}\n         needed for: {}\n         next: {next}\n",
                check.name, check.detail, check.needed_for
            ),
            None => format!("{:<9}{:<9}{}\n", if check.ok { "ok" } else { "missing" }, check.name, check.detail),
        };
        // A machine that is fit for `classic` passes.
        let ok = checks.iter().all(|check| check.ok || check.name == CONDA);
        Ok(Output::new(&json!({ "ok": ok, "checks": checks }), checks.iter().map(line).collect())?
            .exit_unless(ok, BAD_INPUT))
    }
}

fn cache(shared: &Shared) -> Result<String> {
    let folder = sandbox::cache::folder()?;
    let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(&folder);
    let written = tempfile::tempfile_in(nearest).with_context(|| format!("cannot write in {}", nearest.display()));
    written.or_advise(sandbox::cache::ELSEWHERE)?;
    let mut installed = Vec::new();
    if Python::is_installed(sandbox::APP_RUNTIME, &shared.corpus()?.python_requirements()?) {
        installed.push(sandbox::APP_RUNTIME.to_owned());
    }
    for recipe in Recipe::shipped()? {
        if recipe.install.is_some_and(|install| Python::is_installed(install.label(), &install.pip)) {
            installed.push(recipe.name);
        }
    }
    let installed = if installed.is_empty() { "nothing yet".to_owned() } else { installed.join(", ") };
    Ok(format!("{} (installed: {installed})", folder.display()))
}
