//! Finds a Python that can install packages, or unpacks the distribution's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::cache;
use super::conda::conda_prefix;
use super::installation::Installation;
use crate::error::OrAdvise;

const DESCRIBE: &str = "import os, sys, pip
assert sys.version_info >= (3, 10), 'it is older than Python 3.10'
print(os.path.realpath(sys._base_executable))";
const GET_PYTHON: &str = "install Python 3.10 or later with pip (`sudo apt-get install python3-pip`), \
                          or name one in PROOFMARK_PYTHON";

#[derive(Clone)]
pub struct Interpreter {
    /// The real file, `<prefix>/bin/python3.N`.
    pub executable: PathBuf,
    /// Whether it lies in the cache.
    pub is_unpacked: bool,
    /// What to run for pip.
    pip: Vec<OsString>,
}

/// The interpreter that the user has named, if any.
pub fn chosen() -> Option<OsString> {
    std::env::var_os("PROOFMARK_PYTHON").filter(|name| !name.is_empty())
}

/// Which Python an installation would use.
pub fn describe_python() -> Result<String> {
    Ok(match Interpreter::find()? {
        Some(found) => found.executable.display().to_string(),
        None => "none with pip; the distribution's will be unpacked into the cache".to_owned(),
    })
}

impl Interpreter {
    pub fn provide() -> Result<Self> {
        Self::find()?.map_or_else(Self::unpack, Ok).or_advise(GET_PYTHON)
    }

    pub fn from_conda(pin: &str) -> Result<Self> {
        let executable = conda_prefix(pin)?.join("bin/python3").canonicalize()?;
        Ok(Self { pip: vec![executable.clone().into(), "-m".into(), "pip".into()], executable, is_unpacked: false })
    }

    /// `None` when there is none to use, but one can be unpacked.
    fn find() -> Result<Option<Self>> {
        let chosen = chosen();
        match Self::describe(Path::new(chosen.as_deref().unwrap_or("python3".as_ref()))) {
            Err(_) if chosen.is_none() && which::which("apt-get").is_ok() => Ok(None),
            found => found.map(Some).or_advise(GET_PYTHON),
        }
    }

    fn describe(program: &Path) -> Result<Self> {
        let unusable = || format!("cannot use {}", program.display());
        let output = Command::new(program).args(["-B", "-c", DESCRIBE]).output().with_context(unusable)?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}: {}", unusable(), complaint.lines().last().unwrap_or_default());
        let executable = PathBuf::from(String::from_utf8_lossy(&output.stdout).trim());
        Ok(Self { executable, is_unpacked: false, pip: vec![program.into(), "-m".into(), "pip".into()] })
    }

    /// A fresh Debian or Ubuntu has no pip, and often no Python.
    pub fn unpack() -> Result<Self> {
        let home = Installation::named("python")?.provide(Path::exists, |draft| {
            let mut command = Command::new("sh");
            command.args(["-c", include_str!("unpack_python.sh"), "sh"]).arg(draft);
            cache::run_installer("Found no Python with pip; unpacking the distribution's into the cache", command)
        })?;
        let executable = home.join("usr/bin/python3").canonicalize()?;
        Ok(Self {
            pip: vec![executable.clone().into(), home.join("pip.whl/pip").into()],
            executable,
            is_unpacked: true,
        })
    }

    pub fn pip(&self) -> Command {
        let mut command = Command::new(&self.pip[0]);
        command.args(&self.pip[1..]).env("LD_LIBRARY_PATH", library_path(prefix(&self.executable)));
        // Bytecode would be a change to an unpacked Python. pip still compiles what it installs.
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        command
    }
}

pub fn prefix(executable: &Path) -> &Path {
    executable.ancestors().nth(2).unwrap_or(Path::new("/"))
}

/// `LD_LIBRARY_PATH` for an interpreter that was moved to `prefix` and so cannot find its own libraries.
pub fn library_path(prefix: &Path) -> String {
    format!("{0}/lib:{0}/lib/{1}-linux-gnu", prefix.display(), std::env::consts::ARCH)
}
