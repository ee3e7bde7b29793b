//! A Python with a pinned list of packages, installed on first use.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::bubblewrap::{SYSTEM_PATH, Sandbox, is_system};
use crate::error::{OrAdvise, advise};
use crate::install::cache::InstallerFailure;
use crate::install::interpreter::Interpreter;
use crate::install::{Installation, cache, interpreter};
use crate::languages::PipPins;
use crate::stored;

const RECEIPT: &str = "receipt.json";
const ZONES: &str = "share/zoneinfo";
const REQUIREMENTS: &str = "requirements.txt";

#[derive(Serialize, Deserialize)]
struct Receipt {
    format: u32,
    executable: PathBuf,
    is_unpacked: bool,
}

impl Receipt {
    fn read(home: &Path) -> Option<Self> {
        stored::read_json(&home.join(RECEIPT)).ok()
    }
}

pub struct Python {
    home: PathBuf,
    executable: PathBuf,
}

impl Python {
    pub fn provide(label: &str, pins: &PipPins) -> Result<Self> {
        let installation = installation(label, pins)?;
        // An unpacked interpreter is an installation too, and needs its own check.
        let is_unpacked = Receipt::read(&installation.files()).is_some_and(|receipt| receipt.is_unpacked);
        let unpacked = is_unpacked.then(Interpreter::unpack).transpose()?;
        let is_usable = |home: &Path| {
            let is_checked = |path: &Path| unpacked.as_ref().is_none_or(|unpacked| unpacked.executable == path);
            Self::at(home).is_some_and(|python| is_checked(&python.executable))
        };
        let home = installation.provide(is_usable, |draft| install(label, pins, Interpreter::provide()?, draft))?;
        Self::installed_at(&home)
    }

    /// With the interpreter that `conda_pin` names, for packages that do not run on every Python.
    pub fn provide_from_conda(label: &str, pins: &PipPins, conda_pin: &str) -> Result<Self> {
        let interpreter = Interpreter::from_conda(conda_pin)?;
        let is_usable = |home: &Path| Self::at(home).is_some_and(|python| python.executable == interpreter.executable);
        let digest = Sha256::digest(format!("{pins:?}{conda_pin}"));
        let installation = Installation::named(&format!("{label}-{}", hex::encode(&digest[..8])))?;
        Self::installed_at(&installation.provide(is_usable, |draft| install(label, pins, interpreter.clone(), draft))?)
    }

    fn installed_at(home: &Path) -> Result<Self> {
        Self::at(home).with_context(|| format!("the installation in {} is damaged", home.display()))
    }

    pub fn is_installed(label: &str, pins: &PipPins) -> bool {
        installation(label, pins).is_ok_and(|found| Self::at(&found.files()).is_some() && found.is_intact())
    }

    /// An installation whose interpreter has gone, as after a system upgrade, counts as absent.
    fn at(home: &Path) -> Option<Self> {
        let receipt = Receipt::read(home)?;
        receipt.executable.exists().then(|| Self { home: home.to_owned(), executable: receipt.executable })
    }

    /// Puts `python3` and the packages in a sandbox, under names that tell nothing of the home folder.
    pub fn enter(&self, sandbox: &mut Sandbox) {
        let mut executable = self.executable.clone();
        if !is_system(&executable) {
            let (outside, inside) = (interpreter::prefix(&self.executable), Path::new("/opt/python"));
            executable = inside.join("bin/python3");
            sandbox.read_only(&self.executable, &executable).read_only(outside.join("lib"), inside.join("lib"));
            sandbox.env("LD_LIBRARY_PATH", interpreter::library_path(inside));
            // A Python that brings its own time zones looks for them where it was installed.
            if outside.join(ZONES).exists() {
                sandbox.read_only(outside.join(ZONES), inside.join(ZONES)).env("PYTHONTZPATH", inside.join(ZONES));
            }
        }
        sandbox.link("/opt/bin/python3", &executable).read_only(self.home.join("packages"), "/opt/packages");
        sandbox.env("PATH", format!("/opt/bin:/opt/packages/bin:{SYSTEM_PATH}"));
        sandbox.env("PYTHONPATH", "/opt/packages").env("PYTHONDONTWRITEBYTECODE", "1");
    }

    /// The variables that give the same to a program outside any sandbox.
    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        let path = format!("{0}/bin:{0}/packages/bin:{SYSTEM_PATH}", self.home.display());
        let libraries = interpreter::library_path(interpreter::prefix(&self.executable));
        vec![
            ("PATH", path.into()),
            ("PYTHONPATH", self.home.join("packages").into()),
            ("LD_LIBRARY_PATH", libraries.into()),
            ("PYTHONDONTWRITEBYTECODE", "1".into()),
        ]
    }
}

fn installation(label: &str, PipPins { pins, with_hashes }: &PipPins) -> Result<Installation> {
    let digest = Sha256::digest(format!("{pins:?}{with_hashes:?}{:?}", interpreter::chosen()));
    Installation::named(&format!("{label}-{}", hex::encode(&digest[..8])))
}

fn install(label: &str, PipPins { pins, with_hashes }: &PipPins, interpreter: Interpreter, home: &Path) -> Result<()> {
    let packages = home.join("packages");
    fs::create_dir(&packages)?;
    if !pins.is_empty() {
        let mut pip = interpreter.pip();
        // Wheels only and no resolving: nothing runs at install time, and nothing unpinned comes in.
        pip.args(["install", "--no-input", "--no-deps", "--only-binary=:all:", "--target"]).arg(&packages);
        if let Some(requirements) = with_hashes {
            fs::write(home.join(REQUIREMENTS), requirements)?;
            pip.args(["--require-hashes", "--requirement"]).arg(home.join(REQUIREMENTS));
        } else {
            pip.arg("--").args(pins);
        }
        cache::run_installer(&format!("Installing {label} into the cache (first use only)"), pip)
            .map_err(|error| hash_mismatch(&error).unwrap_or(error))
            .with_context(|| format!("cannot install {label}"))
            .or_advise("check the pinned versions and that pip reaches its index, then run the command again")?;
    }
    fs::create_dir(home.join("bin"))?;
    std::os::unix::fs::symlink(&interpreter.executable, home.join("bin/python3"))?;
    unbind_scripts(&packages.join("bin"))?;
    let receipt =
        Receipt { format: stored::FORMAT, executable: interpreter.executable, is_unpacked: interpreter.is_unpacked };
    stored::replace(&home.join(RECEIPT), stored::to_json(&receipt)?.as_bytes())
}

/// pip names the package before all of the hashes that it expected, so its last lines do not.
fn hash_mismatch(error: &anyhow::Error) -> Option<anyhow::Error> {
    let InstallerFailure(lines) = error.downcast_ref()?;
    let mut after = lines.iter().skip_while(|line| !line.contains("DO NOT MATCH THE HASHES")).skip(1);
    let package = after.next()?.split_whitespace().next()?;
    Some(advise(
        format!("the download of {package} matches none of its pinned hashes, so it may have been altered"),
        "check which index and cache pip uses (`pip config list`). If you changed the pin, write its hashes again",
    ))
}

/// pip writes the interpreter's path into each script, and that path does not exist in a sandbox.
fn unbind_scripts(folder: &Path) -> Result<()> {
    let bound = regex::Regex::new(r"\A#!(/bin/sh\n'''exec'.*\n' '''|.*python.*)\n")?;
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry?.path();
        if let Ok(script) = fs::read_to_string(&path) {
            fs::write(&path, &*bound.replace(&script, "#!/usr/bin/env python3\n"))?;
        }
    }
    Ok(())
}
