//! A language's interpreter and libraries: installed on first use, and shown to its apps' sandboxes.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::bubblewrap::{SYSTEM_PATH, Sandbox};
use crate::error::OrAdvise;
use crate::install::{Installation, cache, conda_prefix};
use crate::languages::{Packages, Runtime, Support};

/// Where an app finds its interpreter, in a sandbox and in a container.
pub const RUNTIME_PREFIX: &str = "/opt/runtime";

/// Every sandbox has Python and its packages already.
pub fn install_into(sandbox: &mut Sandbox, support: &Support, runtime: &Runtime) -> Result<()> {
    let Some(conda) = &runtime.conda else { return Ok(()) };
    let prefix = conda_prefix(conda)?;
    sandbox.read_only(&prefix, RUNTIME_PREFIX).env("PATH", format!("/opt/bin:{RUNTIME_PREFIX}/bin:{SYSTEM_PATH}"));
    if let Some(packages) = &runtime.packages {
        sandbox.read_only(libraries(&prefix, support.title, packages)?, Path::new("/").join(packages.folder));
    }
    Ok(())
}

fn libraries(prefix: &Path, language: &str, Packages { files, command, folder }: &Packages) -> Result<PathBuf> {
    let name = format!("{folder}-{}", &files.digest()[..16]);
    let home = Installation::named(&name)?.provide(Path::exists, |draft| {
        files.write(draft)?;
        let mut installer = Command::new(prefix.join("bin").join(command[0]));
        installer.args(&command[1..]).current_dir(draft).env("PATH", format!("{}/bin:{SYSTEM_PATH}", prefix.display()));
        let message = format!("Installing the {language} apps' packages into the cache (first use only)");
        cache::run_installer(&message, installer)
            .with_context(|| format!("cannot install the {language} apps' packages"))
            .or_advise(format!("check that {} reaches its registry, then run the command again", command[0]))?;
        Ok(std::fs::create_dir_all(draft.join(folder))?)
    })?;
    Ok(home.join(folder))
}
