//! Reads a task's folder as an untrusted tool left it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use rustix::fs::{Mode, OFlags};
use walkdir::WalkDir;

use super::difference::as_text;
use super::limits::{MOST_BYTES, MOST_FILES, MOST_MEBIBYTES};
use super::paths::{checked, has_folder, shown};
use crate::tree::Tree;

const LEFT_BEHIND_NAMES: [&str; 10] = [
    ".git",
    "__pycache__",
    "node_modules",
    ".venv",
    "venv",
    ".tox",
    ".mypy_cache",
    ".ruff_cache",
    ".pytest_cache",
    ".DS_Store",
];
const LEFT_BEHIND_ENDINGS: [&str; 3] = [".orig", ".rej", ".pyc"];
/// Files and folders that the task did not have, even those that are then left out.
const MOST_NEW_ENTRIES: usize = 20_000;
/// A file with a NUL among its first bytes is binary, as git sees it.
const SNIFFED_BYTES: usize = 8000;

/// `files` are those that the tool was given. An error names paths from `folder` only, since it is published.
pub fn read_edited(files: &Tree, folder: &Path) -> Result<Tree> {
    // Rebuilt from its parts, since a last slash would lead through a link.
    let folder: std::path::PathBuf = folder.components().collect();
    ensure!(folder.symlink_metadata().is_ok_and(|found| found.is_dir()), "the task's folder is gone, or is a link");
    let (mut edited, mut new_entries, mut changed_files, mut changed_bytes) = (Tree::default(), 0, 0, 0);
    let mut walk = WalkDir::new(&folder).min_depth(1).into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|_| anyhow!("a folder of the task cannot be read"))?;
        let (path, kind) = (entry.path().strip_prefix(&folder)?.to_string_lossy().into_owned(), entry.file_type());
        let original = files.0.get(&path);
        if original.is_none() && !has_folder(files, &path) {
            new_entries += 1;
            ensure!(new_entries <= MOST_NEW_ENTRIES, "the folder has more than {MOST_NEW_ENTRIES} new entries");
            let is_special = !(kind.is_dir() || kind.is_file() || kind.is_symlink());
            if is_special || is_left_behind(entry.path(), kind.is_dir()) {
                if kind.is_dir() {
                    walk.skip_current_dir();
                }
                continue;
            }
            checked(&path)?;
        }
        if kind.is_dir() {
            continue;
        }
        ensure!(kind.is_file(), "{} is a link or a special file, and a fix may only have plain files", shown(&path));
        let most = original.map_or(0, Vec::len).max(MOST_BYTES);
        let read = read(entry.path(), most, original.is_none());
        let Some(bytes) = read.with_context(|| format!("{} cannot be read", shown(&path)))? else { continue };
        if original != Some(&bytes) {
            (changed_files, changed_bytes) = (changed_files + 1, changed_bytes + bytes.len());
            ensure!(changed_files <= MOST_FILES, "more than {MOST_FILES} files are new or changed");
            ensure!(changed_bytes <= MOST_BYTES, "the new and changed files are larger than {MOST_MEBIBYTES} MiB");
        }
        if original.is_some() || as_text(&bytes).is_some() {
            edited.put(&path, bytes);
        }
    }
    Ok(edited)
}

fn is_left_behind(path: &Path, is_folder: bool) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    LEFT_BEHIND_NAMES.contains(&&*name)
        || LEFT_BEHIND_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || (is_folder && path.join("pyvenv.cfg").symlink_metadata().is_ok())
}

/// Up to one byte more than `most`. `None` for a new file that is binary.
fn read(path: &Path, most: usize, is_new: bool) -> Result<Option<Vec<u8>>> {
    // The file may have been swapped since it was listed.
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    ensure!(file.metadata()?.is_file(), "it is not a plain file");
    let (mut file, mut bytes) = (file.take(most as u64 + 1), Vec::new());
    file.by_ref().take(SNIFFED_BYTES as u64).read_to_end(&mut bytes)?;
    if is_new && bytes.contains(&0) {
        return Ok(None);
    }
    file.read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}
