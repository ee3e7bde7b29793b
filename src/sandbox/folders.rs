//! Temporary folders for sandboxes.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

use crate::error::OrAdvise;

/// A temporary folder that no other user can enter.
pub fn private_folder() -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("scan-").permissions(PermissionsExt::from_mode(0o700)).tempdir();
    folder.map_err(anyhow::Error::from).or_advise("set TMPDIR to a folder where you may write")
}

/// A folder within a private one that a sandbox can use, whichever user it runs as.
pub fn shared_folder(private: &Path, name: &str) -> Result<PathBuf> {
    let folder = private.join(name);
    std::fs::create_dir(&folder)?;
    std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o777))?;
    Ok(folder)
}
