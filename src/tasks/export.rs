//! Writes the tasks and the key for a scanner that runs elsewhere.

use std::path::{Component, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::task_set::TaskSet;
use crate::domain::{Half, Task};
use crate::error::{OrAdvise, advise};
use crate::stored;
use crate::tree::Tree;

/// Writes `folder/<half>/<id>/`. With `git`, each task is a repository of one commit.
pub fn export(task_set: &TaskSet, folder: &Path, key_file: &Path, git: bool) -> Result<()> {
    if !stored::is_missing_or_empty(folder) {
        return Err(advise(
            format!("{} exists and is not an empty folder", folder.display()),
            "name a new or empty folder",
        ));
    }
    if key_file.symlink_metadata().is_ok() {
        let next = "give --key a new file name: the reports of an earlier export cannot be scored without its key";
        return Err(advise(format!("{} already exists", key_file.display()), next));
    }
    if resolved(key_file)?.starts_with(resolved(folder)?) {
        let cause = format!(
            "the key {} would lie inside {}, where the scanner can read it",
            key_file.display(),
            folder.display()
        );
        return Err(advise(cause, "give --key a file outside that folder"));
    }
    if git && which::which("git").is_err() {
        return Err(advise("--git needs git, which is not on PATH", "install git, or leave out --git"));
    }

    let mut all = Tree::default();
    let task_folder = |task: &Task| format!("{}/{}", task.half, task.id);
    for task in &task_set.key.tasks {
        for (path, bytes) in task_set.blind(task)?.files.0 {
            all.put(&format!("{}/{path}", task_folder(task)), bytes);
        }
    }
    // The key is written first, since tasks are useless without it. It is removed if they cannot be written.
    stored::create(key_file, stored::to_json(&task_set.key)?.as_bytes())?;
    // A half at a time, so that the user's folder keeps its mode.
    let write = |half: Half| all.under(&half.to_string()).write(&folder.join(half.to_string()));
    if let Err(error) = [Half::A, Half::B].into_iter().try_for_each(write) {
        std::fs::remove_file(key_file)?;
        return Err(error).or_advise("name a folder where you may write");
    }
    if git {
        task_set.key.tasks.iter().try_for_each(|task| commit(&folder.join(task_folder(task))))?;
    }
    Ok(())
}

/// The absolute path with symbolic links resolved. Its last components need not exist yet.
pub fn resolved(path: &Path) -> Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    Ok(real)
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
