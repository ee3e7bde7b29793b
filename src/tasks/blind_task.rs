//! All that a scanner gets of a task.

use std::path::Path;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::git::{self, Commit};
use super::selection::Cases;
use super::task_app::TaskApp;
use crate::domain::{Assignment, Task, TaskId, TaskKind};
use crate::stored;
use crate::tree::Tree;

/// It has no field for the case or the side.
pub struct BlindTask {
    pub id: TaskId,
    pub files: Tree,
    pub assignment: Assignment,
    /// The whole app before a pull request.
    pub base: Option<Tree>,
}

/// What a scanner is told of a task, in `<id>.task.json`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "proofmark task")]
pub struct TaskFile<'a> {
    format: u32,
    id: &'a TaskId,
    #[serde(flatten)]
    assignment: &'a Assignment,
}

impl BlindTask {
    pub fn to_scan(id: TaskId, files: Tree) -> Self {
        Self { id, files, assignment: Assignment::Scan, base: None }
    }

    pub fn of(kind: TaskKind, task: &Task, cases: &Cases) -> Result<Self> {
        let mut blind = Self::to_scan(task.id.clone(), TaskApp::of(task, cases)?.files);
        let (target, alert) = (&task.targets[0], || task.alert.clone().context("the task has no alert"));
        blind.assignment = match kind {
            TaskKind::Scan => Assignment::Scan,
            TaskKind::Triage => Assignment::Triage { alert: alert()? },
            TaskKind::Fix => Assignment::Fix { alert: alert()? },
            TaskKind::Pr => {
                let case = &cases[&target.case];
                let base = case.base(target.side, task.is_on_decoy)?;
                blind.base = Some(case.codebase().map(|codebase| codebase.with(&base)).transpose()?.unwrap_or(base));
                Assignment::Pr(case.pull_requests.text(task.is_on_decoy))
            }
        };
        Ok(blind)
    }

    pub fn task_file_name(&self) -> String {
        format!("{}.task.json", self.id)
    }

    pub fn task_file(&self) -> Result<String> {
        stored::to_json(&TaskFile { format: stored::FORMAT, id: &self.id, assignment: &self.assignment })
    }

    /// A pull request is always a Git repository. With `as_repository`, any other task is one too.
    pub fn write(&self, folder: &Path, as_repository: bool) -> Result<()> {
        self.files.write(folder)?;
        let first = |branch, files| Commit { branch, message: "Initial commit", files };
        match (&self.assignment, &self.base) {
            (Assignment::Pr(text), Some(base)) => {
                let message = format!("{}\n\n{}", text.title, text.description);
                git::init(
                    folder,
                    &[first("base", base), Commit { branch: "head", message: &message, files: &self.files }],
                )
            }
            _ if as_repository => git::init(folder, &[first("main", &self.files)]),
            _ => Ok(()),
        }
    }
}
