//! A task's files as text, found by the paths that a model writes.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::stored;
use crate::text::excerpt;
use crate::tree::Tree;

/// `None` for a file that is not text.
pub struct TaskFiles(BTreeMap<String, Option<String>>);

pub type TaskFile<'a> = (&'a str, Option<&'a str>);

impl TaskFiles {
    pub fn new(files: &Tree) -> Self {
        let text = |bytes: &[u8]| (!bytes.contains(&0)).then(|| stored::decode(bytes));
        Self(files.0.iter().map(|(path, bytes)| (path.clone(), text(bytes))).collect())
    }

    /// The file at `path`, or all in the folder there, in name order. There is at least one.
    pub fn at(&self, path: &str) -> Result<Vec<TaskFile<'_>>> {
        let wanted = plain_path(path);
        let folder = if wanted.is_empty() { String::new() } else { format!("{wanted}/") };
        let found = self.0.iter().filter(|(path, _)| **path == wanted || path.starts_with(&folder));
        let found: Vec<_> = found.map(|(path, text)| (path.as_str(), text.as_deref())).collect();
        ensure!(!found.is_empty(), "the app has no file or folder `{}`", excerpt(path, 200));
        Ok(found)
    }
}

/// `/` and `.` are the app's top folder. `..` stays, and names no file.
pub fn plain_path(path: &str) -> String {
    path.split('/').filter(|part| !["", "."].contains(part)).collect::<Vec<_>>().join("/")
}
