//! Temporary folders for sandboxes.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

use crate::error::OrAdvise;
use crate::interrupt;

/// A temporary folder that no other user can enter. An interrupt removes it too.
pub fn private_folder() -> Result<TempDir> {
    let _until_listed = interrupt::postpone();
    let folder = tempfile::Builder::new().prefix("scan-").permissions(PermissionsExt::from_mode(0o700)).tempdir();
    let folder = folder.map_err(anyhow::Error::from).or_advise("set TMPDIR to a folder where you may write")?;
    interrupt::remove_on_interrupt(folder.path());
    Ok(folder)
}

/// A folder within a private one that a sandbox can use, whichever user it runs as.
pub fn shared_folder(private: &Path, name: &str) -> Result<PathBuf> {
    let folder = private.join(name);
    std::fs::create_dir(&folder)?;
    std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o777))?;
    Ok(folder)
}
