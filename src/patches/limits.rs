//! How large a fix may be. `docs/proofs.md` states these.

/// Of a patch, or of the files that are new or changed in an edited folder.
pub const MOST_MEBIBYTES: usize = 8;
pub const MOST_BYTES: usize = MOST_MEBIBYTES << 20;
/// That one fix adds, changes or deletes.
pub const MOST_FILES: usize = 1000;
pub const LONGEST_PATH: usize = 1024;
/// What file systems allow for one part of a path.
pub const LONGEST_NAME: usize = 255;
