//! A folder of files held in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, FileTimes, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};

use crate::stored;

/// What editors and tools leave behind. None of it may reach a task or a digest.
const IGNORED_NAMES: [&str; 6] = ["__pycache__", ".mypy_cache", ".ruff_cache", ".git", ".DS_Store", "Thumbs.db"];

/// 2020-01-01, the time of every written file, so that timestamps cannot reveal a task's side.
const FILE_TIME: Duration = Duration::from_secs(1_577_836_800);

/// Files by their path from the root, with `/` between its parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree(pub BTreeMap<String, Vec<u8>>);

impl Tree {
    pub fn embedded<E: rust_embed::Embed>() -> Self {
        let kept = E::iter().filter(|path| !path.split('/').any(|part| IGNORED_NAMES.contains(&part)));
        Self(kept.filter_map(|path| Some((path.to_string(), E::get(&path)?.data.into_owned()))).collect())
    }

    pub fn read(root: &Path) -> Result<Self> {
        Self::read_where(root, |_| true)
    }

    /// The files whose path from `root` is wanted.
    pub fn read_where(root: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let mut files = BTreeMap::new();
        let walk = walkdir::WalkDir::new(root).into_iter();
        for entry in walk.filter_entry(|entry| !IGNORED_NAMES.iter().any(|name| entry.file_name() == *name)) {
            let entry = entry?;
            if entry.depth() > 0 && entry.file_type().is_symlink() {
                bail!("{} is a link; put the file itself there", entry.path().display());
            }
            let path = entry.path().strip_prefix(root)?.to_string_lossy().into_owned();
            if entry.file_type().is_file() && is_wanted(&path) {
                let bytes =
                    fs::read(entry.path()).with_context(|| format!("cannot read {}", entry.path().display()))?;
                files.insert(path, bytes);
            }
        }
        Ok(Self(files))
    }

    pub fn under(&self, folder: &str) -> Self {
        let prefix = format!("{folder}/");
        let inside =
            self.0.range(prefix.clone()..).map_while(|(path, bytes)| Some((path.strip_prefix(&prefix)?, bytes)));
        Self(inside.map(|(path, bytes)| (path.to_owned(), bytes.clone())).collect())
    }

    pub fn text(&self, path: &str) -> Result<String> {
        Ok(stored::decode(self.0.get(path).with_context(|| format!("{path} is missing"))?))
    }

    pub fn put(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.0.insert(path.to_owned(), bytes.into());
    }

    pub fn put_all(&mut self, folder: &str, files: Self) {
        self.0.extend(files.0.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)));
    }

    /// Writes every file in name order, with one time and one mode.
    pub fn write(&self, root: &Path) -> Result<()> {
        let mut folders = BTreeSet::new();
        for (path, bytes) in &self.0 {
            let file = root.join(path);
            let parents = Path::new(path).ancestors().skip(1).map(|parent| root.join(parent));
            folders.extend(parents);
            file.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(&file, bytes))
                .and_then(|()| set_mode_and_time(&file, 0o644))
                .with_context(|| format!("cannot write {}", file.display()))?;
        }
        Ok(folders.iter().try_for_each(|folder| set_folder_mode_and_time(folder))?)
    }

    pub fn digest(&self) -> String {
        let mut hash = Sha256::new();
        for (path, bytes) in &self.0 {
            hash.update(format!("{path}\0{}\0", bytes.len()));
            hash.update(bytes);
        }
        hex::encode(hash.finalize())
    }
}

pub fn set_folder_mode_and_time(folder: &Path) -> std::io::Result<()> {
    set_mode_and_time(folder, 0o755)
}

fn set_mode_and_time(path: &Path, mode: u32) -> std::io::Result<()> {
    let time = SystemTime::UNIX_EPOCH + FILE_TIME;
    let file = File::open(path)?;
    file.set_permissions(Permissions::from_mode(mode))?;
    file.set_times(FileTimes::new().set_accessed(time).set_modified(time))
}
