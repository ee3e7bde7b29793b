//! The app of one task: a side of a small case, or a codebase with the changes of all its targets.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::selection::Cases;
use crate::corpus::{Case, Codebase, Setup};
use crate::domain::{Language, Task};
use crate::tree::Tree;

pub struct TaskApp {
    pub files: Tree,
    /// In a codebase, its plants hold their targets' canaries.
    pub setup: Setup,
    pub language: Language,
    pub codebase: Option<Arc<Codebase>>,
}

impl TaskApp {
    /// `task` may be of any key for these cases, such as that of a run being resumed.
    pub fn of(task: &Task, cases: &Cases) -> Result<Self> {
        let mut parts: Vec<(&Case, _)> = Vec::new();
        for target in &task.targets {
            let name = &target.case;
            let case = cases.get(name).with_context(|| format!("the key has the case {name}, and the run does not"))?;
            parts.push((case, target.side));
        }
        let (first, side) = parts[0];
        let (files, setup) = match first.codebase() {
            None => (first.app(side).files.clone(), first.manifest.lab.clone()),
            Some(codebase) => {
                let planted = parts.iter().zip(&task.targets);
                let planted =
                    planted.map(|((case, _), target)| (&case.manifest.lab, Some(task.canary_of(target).clone())));
                (codebase.with(&Case::edited_files(codebase, &parts)?)?, codebase.manifest.lab.with_cases(planted))
            }
        };
        Ok(Self { files, setup, language: task.language, codebase: first.codebase().cloned() })
    }
}
