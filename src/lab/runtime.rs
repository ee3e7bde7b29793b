//! Node.js and PHP for the apps: installed from conda-forge on first use, and shown to their sandboxes.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::{SYSTEM_PATH, Sandbox, cache};
use crate::corpus::{Runtimes, Tree};
use crate::domain::Language;
use crate::error::{OrAdvise, advise};

const INSTALLERS: [&str; 3] = ["micromamba", "mamba", "conda"];
/// Where an app finds its interpreter, in a sandbox and in a container.
pub const RUNTIME_PREFIX: &str = "/opt/runtime";
pub const CONDA_CREATE: [&str; 5] = ["create", "--yes", "--override-channels", "--channel", "conda-forge"];
/// Exactly the lock file's packages, and none of them runs anything at install time.
pub const NPM_INSTALL: [&str; 5] = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"];

pub struct Runtime {
    prefix: PathBuf,
    node_modules: Option<PathBuf>,
}

pub fn find_conda() -> Result<PathBuf> {
    INSTALLERS.iter().find_map(|name| which::which(name).ok()).ok_or_else(|| {
        advise(
            format!("Node.js and PHP come from conda-forge, and none of {} is on PATH", INSTALLERS.join(", ")),
            "install micromamba, which is one file and needs no root. The suite `classic` runs without it",
        )
    })
}

impl Runtime {
    /// Python has none: the lab's own programs need it in every sandbox.
    pub fn provide(language: Language, runtimes: &Runtimes) -> Result<Option<Self>> {
        Ok(match language {
            Language::Python => None,
            Language::Php => Some(Self { prefix: program(&runtimes.programs.php)?, node_modules: None }),
            Language::Javascript => {
                let prefix = program(&runtimes.programs.node)?;
                let node_modules = Some(node_modules(&prefix, &runtimes.node_packages)?);
                Some(Self { prefix, node_modules })
            }
        })
    }

    pub fn enter(&self, sandbox: &mut Sandbox) {
        sandbox.read_only(&self.prefix, RUNTIME_PREFIX);
        sandbox.env("PATH", format!("/opt/bin:{RUNTIME_PREFIX}/bin:{SYSTEM_PATH}"));
        if let Some(folder) = &self.node_modules {
            // Node.js looks in every folder above /app.
            sandbox.read_only(folder, "/node_modules");
        }
    }
}

fn program(pin: &str) -> Result<PathBuf> {
    let name = format!("program-{}", hex::encode(&Sha256::digest(pin)[..8]));
    let home = cache::provide(&name, Path::exists, |draft| {
        let mut conda = Command::new(find_conda()?);
        conda.args(CONDA_CREATE).arg("--prefix").arg(draft.join("prefix")).arg("--").args(pin.split_whitespace());
        cache::run_installer(&format!("Installing {pin} into the cache (first use only)"), conda)
            .with_context(|| format!("cannot install {pin}"))
            .or_advise("check that conda-forge can be reached, then run the command again")
    })?;
    Ok(home.join("prefix"))
}

fn node_modules(prefix: &Path, packages: &Tree) -> Result<PathBuf> {
    let home = cache::provide(&format!("node-packages-{}", &packages.digest()[..16]), Path::exists, |draft| {
        packages.write(draft)?;
        let mut npm = Command::new(prefix.join("bin").join(NPM_INSTALL[0]));
        npm.args(&NPM_INSTALL[1..]).current_dir(draft).env("PATH", format!("{}/bin:{SYSTEM_PATH}", prefix.display()));
        cache::run_installer("Installing the Node.js apps' packages into the cache (first use only)", npm)
            .context("cannot install the Node.js apps' packages")
            .or_advise("check that npm reaches its registry, then run the command again")?;
        Ok(std::fs::create_dir_all(draft.join("node_modules"))?)
    })?;
    Ok(home.join("node_modules"))
}
