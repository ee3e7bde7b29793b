//! Writes the tasks for a scanner that runs elsewhere.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;

use super::export_draft::{ExportDraft, WRITE_ADVICE};
use super::git::require_git;
use super::task_set::TaskSet;
use crate::domain::{Half, Task, TaskKind};
use crate::error::OrAdvise;
use crate::progress;
use crate::text::count;
use crate::tree::{Tree, set_folder_mode_and_time};

/// Writes `<half>/<id>/` in the draft, and the task file beside it unless the task is a scan. With `git`, each task is
/// a repository.
pub fn export(task_set: &TaskSet, draft: &ExportDraft, git: bool) -> Result<()> {
    if git {
        require_git("--git")?;
    }
    let (key, mut halves) = (&task_set.key, BTreeMap::<Half, Tree>::new());
    let folder_of = |half: Half| draft.tasks_folder().join(half.to_string());
    let bar = progress::bar(&format!("Writing {}", count(key.tasks.len(), "task")), key.tasks.len());
    let write = |task: &Task| {
        let blind = task_set.blind(task)?;
        blind.write(&folder_of(task.half).join(&task.id.0), git).or_advise(WRITE_ADVICE)?;
        bar.inc(1);
        Ok((task.half, blind.task_file_name(), blind.task_file()?))
    };
    // The key has them by id, so the order of writing tells nothing.
    let task_files = key.tasks.par_iter().map(write).collect::<Result<Vec<_>>>();
    bar.finish_and_clear();
    for (half, name, text) in task_files? {
        halves.entry(half).or_default().0.extend((key.task != TaskKind::Scan).then(|| (name, text.into_bytes())));
    }
    for (half, task_files) in halves {
        task_files.write(&folder_of(half)).or_advise(WRITE_ADVICE)?;
        set_folder_mode_and_time(&folder_of(half))?;
    }
    Ok(())
}
