//! Short addresses for Unix sockets. An address holds 107 bytes, and the path of a temporary folder may be longer.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

pub struct SocketFolder(File);

impl SocketFolder {
    pub fn open(folder: &Path) -> std::io::Result<Self> {
        File::open(folder).map(Self)
    }

    /// Valid in this process, for as long as the folder is open.
    pub fn address(&self, name: &str) -> PathBuf {
        format!("/proc/self/fd/{}/{name}", self.0.as_raw_fd()).into()
    }
}
