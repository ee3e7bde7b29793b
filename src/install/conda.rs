//! Programs from conda-forge.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::cache;
use super::installation::Installation;
use crate::error::{OrAdvise, advise};

const INSTALLERS: [&str; 3] = ["micromamba", "mamba", "conda"];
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

/// The folder that holds the packages in `pin`, which has spaces between them.
pub fn conda_prefix(pin: &str) -> Result<PathBuf> {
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
            .or_advise("check that conda-forge can be reached, then run the command again")?;
        compile_python(&draft.join("prefix"))
    })?;
    Ok(home.join("prefix"))
}

/// Copying makes a Python's bytecode stale, and a sandbox cannot write new.
fn compile_python(prefix: &Path) -> Result<()> {
    let mut python = Command::new(prefix.join("bin/python3"));
    if !Path::new(python.get_program()).exists() {
        return Ok(());
    }
    python.args(["-m", "compileall", "-q", "-j0", "-x", "site-packages|/tests?/"]).arg(prefix.join("lib"));
    cache::run_installer("Compiling Python's library (first use only)", python)
}
