//! A language's interpreter and libraries: installed on first use, and shown to its apps' sandboxes.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::bubblewrap::{SYSTEM_PATH, Sandbox};
use super::cache;
use super::installation::Installation;
use crate::error::{OrAdvise, advise};
use crate::languages::{Packages, Runtime, Support};

const INSTALLERS: [&str; 3] = ["micromamba", "mamba", "conda"];
/// Where an app finds its interpreter, in a sandbox and in a container.
pub const RUNTIME_PREFIX: &str = "/opt/runtime";
pub const CONDA_CREATE: [&str; 5] = ["create", "--yes", "--override-channels", "--channel", "conda-forge"];

pub fn find_conda() -> Result<PathBuf> {
    INSTALLERS.iter().find_map(|name| which::which(name).ok()).ok_or_else(|| {
        advise(
            format!(
                "the interpreters of these apps come from conda-forge, and none of {} is on PATH",
                INSTALLERS.join(", ")
            ),
            "install micromamba, which is one file and needs no root. The suite `classic` runs without it",
        )
    })
}

/// Every sandbox has Python and its packages already.
pub fn install_into(sandbox: &mut Sandbox, support: &Support, runtime: &Runtime) -> Result<()> {
    let Some(conda) = &runtime.conda else { return Ok(()) };
    let prefix = program(conda)?;
    sandbox.read_only(&prefix, RUNTIME_PREFIX).env("PATH", format!("/opt/bin:{RUNTIME_PREFIX}/bin:{SYSTEM_PATH}"));
    if let Some(packages) = &runtime.packages {
        sandbox.read_only(libraries(&prefix, support.title, packages)?, Path::new("/").join(packages.folder));
    }
    Ok(())
}

fn program(pin: &str) -> Result<PathBuf> {
    let name = format!("program-{}", hex::encode(&Sha256::digest(pin)[..8]));
    let home = Installation::named(&name)?.provide(Path::exists, |draft| {
        let mut conda = Command::new(find_conda()?);
        // With hard links, damage would reach conda's own cache, and come back from there.
        conda
            .args(CONDA_CREATE)
            .args(["--copy", "--prefix"])
            .arg(draft.join("prefix"))
            .arg("--")
            .args(pin.split_whitespace());
        cache::run_installer(&format!("Installing {pin} into the cache (first use only)"), conda)
            .with_context(|| format!("cannot install {pin}"))
            .or_advise("check that conda-forge can be reached, then run the command again")
    })?;
    Ok(home.join("prefix"))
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
