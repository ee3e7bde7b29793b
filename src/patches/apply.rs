//! Applies a patch to a task's files, in memory.

use anyhow::{Context, Result, ensure};

use super::hunk::Kind;
use super::limits::{MOST_BYTES, MOST_MEBIBYTES};
use super::parse::{self, FileChange, Operation};
use super::paths::{self, checked, locate, shown};
use super::placement::{Budget, patched};
use crate::tree::Tree;

/// `text` is a unified diff as git, `diff` or a model writes it. The error says why it does not apply.
pub fn apply(files: &Tree, text: &str) -> Result<Tree> {
    ensure!(text.len() <= MOST_BYTES, "the patch is larger than {MOST_MEBIBYTES} MiB");
    let changes = parse::changes(text)?;
    let root = changes.iter().find_map(|change| root_of(files, change));
    let mut patching = Patching { files: files.clone(), root, budget: Budget::default(), copied: 0 };
    changes.iter().try_for_each(|change| patching.apply(change))?;
    paths::check_no_file_is_a_folder(&patching.files)?;
    Ok(patching.files)
}

/// The leading folders that stand for the task's own, as an edited file shows them.
fn root_of(files: &Tree, change: &FileChange) -> Option<String> {
    let name = match change.operation {
        Operation::Create => None,
        Operation::Edit | Operation::Delete => change.new.as_ref().or(change.old.as_ref()),
        Operation::Rename | Operation::Copy => change.old.as_ref(),
    };
    Some(locate(files, &checked(name?).ok()?)?.0.to_owned())
}

struct Patching {
    files: Tree,
    root: Option<String>,
    budget: Budget,
    /// Bytes, since a short patch can copy a large file many times.
    copied: usize,
}

impl Patching {
    fn apply(&mut self, change: &FileChange) -> Result<()> {
        let (old, new) = (change.old.as_deref(), change.new.as_deref());
        // `diff -u app.py.orig app.py` and `diff -u app.py fixed.py` each name the file once.
        let edited = || match new.map(checked).transpose()? {
            Some(name) if locate(&self.files, &name).is_some() => self.existing(new),
            _ => self.existing(old),
        };
        let only_adds = !change.hunks.is_empty() && change.hunks.iter().all(|hunk| hunk.has_only(Kind::Added));
        let (source, target) = match change.operation {
            Operation::Edit => match edited() {
                Ok(path) => (Some(path.clone()), Some(path)),
                Err(_) if only_adds && change.hunks[0].start == Some(0) => (None, Some(self.vacant(change)?)),
                Err(error) => return Err(error),
            },
            Operation::Create => (None, Some(self.vacant(change)?)),
            Operation::Delete => (Some(edited()?), None),
            Operation::Rename | Operation::Copy => (Some(self.existing(old)?), Some(self.vacant(change)?)),
        };
        let before = source.as_ref().map_or(&[][..], |path| &self.files.0[path]);
        let name = shown(source.as_deref().or(target.as_deref()).unwrap_or_default());
        let after = patched(before, &change.hunks, &mut self.budget)
            .map_err(|error| anyhow::anyhow!("the patch does not apply to {name}: {error:#}"))?;
        let has_nul = change.hunks.iter().flat_map(|hunk| &hunk.lines).any(|line| line.text.contains('\0'));
        ensure!(!has_nul, "the patch has binary data for {name}, and a fix may only change text");
        if change.operation == Operation::Copy {
            self.copied += after.len();
            ensure!(self.copied <= MOST_BYTES, "the patch copies more than {MOST_MEBIBYTES} MiB");
        } else if let Some(source) = source {
            self.files.0.remove(&source);
        }
        self.files.0.extend(target.map(|target| (target, after)));
        Ok(())
    }

    fn existing(&self, name: Option<&str>) -> Result<String> {
        let name = checked(name.context("a header of the patch names no file")?)?;
        let (_, path) = locate(&self.files, &name).with_context(|| format!("the task has no file {}", shown(&name)))?;
        Ok(path.to_owned())
    }

    /// The path of a file that the change adds.
    fn vacant(&self, change: &FileChange) -> Result<String> {
        let name = checked(change.new.as_deref().context("a header of the patch names no file")?)?;
        // `diff -ruN old new` names a new file in both folders.
        let in_both = || {
            let (old, (_, path)) = (change.old.as_ref()?, name.split_once('/').filter(|(top, _)| !top.is_empty())?);
            (change.operation == Operation::Create && *old != name && old.split_once('/')?.1 == path).then_some(path)
        };
        let in_root = self.root.as_ref().and_then(|root| name.strip_prefix(root.as_str()));
        let path = in_root.or_else(in_both).unwrap_or(&name);
        ensure!(!path.starts_with('/'), "the path {} leaves the task's files", shown(path));
        ensure!(!self.files.0.contains_key(path), "the patch adds {}, which the task already has", shown(path));
        Ok(path.to_owned())
    }
}
