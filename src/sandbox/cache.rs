//! The user's cache folder, where each installation is made once and whole.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::error::{OrAdvise, advise};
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

/// The installation called `name`, made by `install` unless `is_ready` says that it is there.
pub fn provide(
    name: &str,
    is_ready: impl Fn(&Path) -> bool,
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let cache = folder()?;
    let home = cache.join(name);
    if is_ready(&home) {
        return Ok(home);
    }
    let lock = fs::create_dir_all(&cache).and_then(|()| File::create(cache.join(format!("{name}.lock"))));
    let lock = lock.with_context(|| format!("cannot write in {}", cache.display())).or_advise(RELOCATE_HINT)?;
    lock.lock()?;
    if is_ready(&home) {
        return Ok(home);
    }
    let draft = cache.join(format!("{name}.draft"));
    for stale in [&draft, &home].into_iter().filter(|folder| folder.exists()) {
        fs::remove_dir_all(stale)?;
    }
    fs::create_dir(&draft)?;
    install(&draft)?;
    // A sandbox may run as another user, whatever the umask is.
    Command::new("chmod").args(["-R", "a+rX"]).arg(&draft).status()?;
    fs::rename(&draft, &home)?;
    Ok(home)
}

/// Runs an installer, showing its latest line as it goes and its last lines if it fails.
pub fn run_installer(message: &str, mut command: Command) -> Result<()> {
    let spinner = progress::spinner(message);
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
        bail!("the installer failed:\n{}", lines[lines.len().saturating_sub(8)..].join("\n"));
    }
    Ok(())
}
