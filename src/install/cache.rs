//! The user's cache folder, and the running of installers that fill it.

use std::fmt;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::folders::private_folder;
use crate::error::advise;
use crate::progress;

pub const RELOCATE_HINT: &str = "set PROOFMARK_CACHE to a folder where you may write";

pub fn folder() -> Result<PathBuf> {
    match std::env::var_os("PROOFMARK_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => Ok(std::path::absolute(folder)?),
        None => {
            Ok(dirs::cache_dir().ok_or_else(|| advise("there is no cache folder", RELOCATE_HINT))?.join("proofmark"))
        }
    }
}

/// All that a failed installer printed. It shows the last lines.
#[derive(Debug)]
pub struct InstallerFailure(pub Vec<String>);

impl fmt::Display for InstallerFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the installer failed:\n{}", self.0[self.0.len().saturating_sub(8)..].join("\n"))
    }
}

/// Runs an installer, showing its latest line as it goes and its last lines if it fails.
pub fn run_installer(message: &str, mut command: Command) -> Result<()> {
    // An installer that is interrupted leaves its temporary files.
    let (spinner, temporary) = (progress::spinner(message), private_folder()?);
    command.env("TMPDIR", temporary.path());
    let (output, input) = std::io::pipe()?;
    command.stdin(Stdio::null()).stdout(input.try_clone()?).stderr(input);
    let mut child = command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    drop(command);
    let mut lines = Vec::new();
    for line in BufReader::new(output).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        spinner.set_message(line.clone());
        lines.push(line);
    }
    spinner.finish_and_clear();
    if !child.wait()?.success() {
        bail!(InstallerFailure(lines));
    }
    Ok(())
}
