//! The patches and edited folders of a scanner that ran elsewhere: finding them, and keeping them as a run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::folder::{RunFolder, RunRecord, StoredReport};
use super::imported_reports::split_owner;
use super::judging::{Patches, read_patch};
use crate::domain::{FixRow, Key, Task, TaskId};
use crate::error::{OrAdvise, advise};
use crate::scoring::TaskIndex;
use crate::tasks::{Cases, TaskApp};
use crate::{patches, stored};

#[derive(Default)]
pub struct ImportedPatches {
    pub patches: Patches,
    /// The edited folders that make no patch.
    pub refused: BTreeMap<TaskId, FixRow>,
}

impl ImportedPatches {
    /// Each argument is a patch, a task's folder, a folder that holds either, or `ID=PATH`.
    pub fn read(key: &Key, cases: &Cases, arguments: &[PathBuf]) -> Result<Self> {
        let (mut imported, found) = (Self::default(), find(key, arguments)?);
        for (task, paths) in key.tasks.iter().filter_map(|task| Some((task, found.get(&task.id)?))) {
            let path = chosen(task, paths)?;
            if !path.is_dir() {
                imported.patches.insert(task.id.clone(), read_patch(path)?);
                continue;
            }
            let files = TaskApp::of(task, cases)?.files;
            // It would be read as a patch that deletes the app.
            if !files.0.keys().any(|file| path.join(file).exists()) {
                let cause = format!("{} has none of its task's files", path.display());
                return Err(advise(
                    cause,
                    format!("give the whole edited folder, or name the patch {}.patch", task.id),
                ));
            }
            match patches::read_edited(&files, path) {
                Ok(edited) => drop(imported.patches.insert(task.id.clone(), patches::difference(&files, &edited))),
                Err(error) => drop(imported.refused.insert(task.id.clone(), FixRow::not_applied(format!("{error:#}")))),
            }
        }
        Ok(imported)
    }

    /// Starts a run folder with the key and the patches.
    pub fn keep(&self, path: &Path, key: &Key, name: &str) -> Result<RunFolder> {
        let stored_patch = |id: &TaskId| StoredReport {
            file: format!("reports/{id}.patch"),
            task: Some(id.clone()),
            parse_options: Default::default(),
        };
        let record = RunRecord::of_import(name, key, self.patches.keys().map(stored_patch).collect());
        let folder = RunFolder::open_for_copy(path, &record, key)?;
        for (patch, report) in self.patches.values().zip(&record.reports) {
            stored::replace(&path.join(&report.file), patch.as_bytes())?;
        }
        Ok(folder)
    }
}

/// The files and folders that are named after each task.
fn find(key: &Key, arguments: &[PathBuf]) -> Result<BTreeMap<TaskId, Vec<PathBuf>>> {
    let (directory, mut found) = (TaskIndex::new(key), BTreeMap::<_, Vec<_>>::new());
    let id_in = |text: &str| directory.named_in(text).map(|(task, _)| key.tasks[task].id.clone());
    for argument in arguments {
        let (named, root) = split_owner(argument, id_in)?;
        let real = root.canonicalize().with_context(|| format!("cannot read {}", root.display()));
        let real = real.or_advise("check the path, and that the scanner wrote its patches there")?;
        let name = if real.is_dir() { real.file_name().unwrap_or_default() } else { root.as_os_str() };
        let mut here = Vec::from_iter(named.or_else(|| id_in(&name.to_string_lossy())).map(|id| (id, real.clone())));
        let mut walk = WalkDir::new(&real).min_depth(1).max_depth(if here.is_empty() { 8 } else { 0 }).into_iter();
        while let Some(entry) = walk.next() {
            let entry = entry.context("cannot list the patches").or_advise("check that you may read them all")?;
            let name = entry.file_name().to_string_lossy();
            let id = id_in(&name).filter(|_| !name.starts_with('.') && !name.ends_with(".task.json"));
            if entry.file_type().is_dir() && (id.is_some() || name.starts_with('.')) {
                walk.skip_current_dir();
            }
            here.extend(id.map(|id| (id, entry.into_path())));
        }
        if here.is_empty() {
            let (cause, id) =
                (format!("{} has no patch or folder of a task of this key", root.display()), &key.tasks[0].id);
            return Err(advise(cause, format!("name each after its task, as in `{id}.patch`, or write `{id}=FILE`")));
        }
        for (id, path) in here {
            // A tool that works in the task's folder leaves its patch there.
            let inside = Some(path.join(format!("{id}.patch"))).filter(|inside| inside.is_file());
            found.entry(id).or_default().push(inside.unwrap_or(path));
        }
    }
    Ok(found)
}

/// A file that is named as a patch comes first, and then any other that holds a diff. A log beside an edited folder
/// comes last.
fn chosen<'a>(task: &Task, paths: &'a [PathBuf]) -> Result<&'a Path> {
    let rank = |path: &Path| {
        let is_named_so = path.extension().is_some_and(|ending| ending == "patch" || ending == "diff");
        (is_named_so, paths.len() > 1 && read_patch(path).is_ok_and(|text| text.contains("@@")), path.is_dir())
    };
    let best = paths.iter().max_by_key(|path| rank(path)).context("there is no patch")?;
    match paths.iter().find(|other| *other != best && rank(other) == rank(best)) {
        Some(other) => Err(advise(
            format!("both {} and {} are for the task {}", other.display(), best.display(), task.id),
            "give one patch for each task",
        )),
        None => Ok(best),
    }
}
