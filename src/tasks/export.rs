//! Writes the tasks for a scanner that runs elsewhere.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::export_draft::{ExportDraft, WRITE_ADVICE};
use super::task_set::TaskSet;
use crate::domain::{Half, Task};
use crate::error::{OrAdvise, advise};
use crate::tree::Tree;

/// Writes `<half>/<id>/` in the draft. With `git`, each task is a repository of one commit.
pub fn export(task_set: &TaskSet, draft: &ExportDraft, git: bool) -> Result<()> {
    if git && which::which("git").is_err() {
        return Err(advise("--git needs git, which is not on PATH", "install git, or leave out --git"));
    }
    let (folder, mut all) = (draft.tasks_folder(), Tree::default());
    let task_folder = |task: &Task| format!("{}/{}", task.half, task.id);
    for task in &task_set.key.tasks {
        for (path, bytes) in task_set.blind(task)?.files.0 {
            all.put(&format!("{}/{path}", task_folder(task)), bytes);
        }
    }
    // A half at a time, so that the folder itself keeps its mode.
    let write = |half: Half| all.under(&half.to_string()).write(&folder.join(half.to_string()));
    Half::BOTH.into_iter().try_for_each(write).or_advise(WRITE_ADVICE)?;
    if git {
        let mut folders = task_set.key.tasks.iter().map(|task| folder.join(task_folder(task)));
        folders.try_for_each(|folder| commit(&folder)).or_advise(WRITE_ADVICE)?;
    }
    Ok(())
}

/// The commit is the same for everyone: it takes nothing from the user's settings or the clock.
fn commit(folder: &Path) -> Result<()> {
    let steps: [&[&str]; 5] = [
        &["init", "--template=", "--initial-branch=main"],
        &["add", "--all", "--force"],
        &["-c", "core.logAllRefUpdates=false", "commit", "--message=Initial commit"],
        // An index read from the commit holds no inode numbers or file times.
        &["read-tree", "--empty"],
        &["read-tree", "HEAD"],
    ];
    for arguments in steps {
        let mut git = Command::new(which::which("git")?);
        git.current_dir(folder).args(arguments).env_clear().env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "dev").env(format!("GIT_{role}_EMAIL"), "dev@example.com");
            git.env(format!("GIT_{role}_DATE"), "2020-01-01T00:00:00Z");
        }
        let output = git.output().context("cannot start git")?;
        ensure!(
            output.status.success(),
            "git failed in {}: {}",
            folder.display(),
            String::from_utf8_lossy(&output.stderr)
        );
    }
    Ok(())
}
