//! Finds and reads the results that `compare`, `report`, `gate`, `merge` and `review` work from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::folder::{RECORD, RESULT, repeat_folder};
use super::migration::migrate_result;
use crate::domain::{CaseRow, Scorecard, TaskKind};
use crate::error::{OrAdvise, advise};
use crate::stored;

pub struct FinishedRun {
    /// As the user named it: a run folder, or a result saved by itself.
    pub path: PathBuf,
    pub result: Scorecard,
}

fn is_run(path: &Path) -> bool {
    path.join(RESULT).exists() || path.join(RECORD).exists()
}

fn check(result: &Scorecard) -> Result<()> {
    let is_valid =
        |row: &CaseRow| (1..=100).contains(&row.weight) && row.sides().all(|side| (0.0..=1.0).contains(&side.credit));
    ensure!(!result.cases.is_empty(), "`cases` is empty");
    ensure!(result.cases.iter().all(is_valid), "a case has a weight or a credit that is out of range");
    let is_of_fixes = result.conditions.task == TaskKind::Fix;
    ensure!(
        result.fixes.is_some() == is_of_fixes && result.cases.iter().all(|row| row.fix.is_some() == is_of_fixes),
        "`task` is `{}`, and the cases are of another kind",
        result.conditions.task
    );
    Ok(())
}

impl FinishedRun {
    pub fn read(path: &Path) -> Result<Self> {
        let file = if path.is_dir() { path.join(RESULT) } else { path.to_owned() };
        if path.is_dir() && !file.exists() {
            return Err(match is_run(path) {
                true => {
                    advise(format!("the run in {} is not finished", path.display()), "repeat its command to finish it")
                }
                false => advise(
                    format!("{} is not a run", path.display()),
                    "name a folder that `run` or `score --run-dir` made",
                ),
            });
        }
        let read_repeat = |number| Some(Self::read(&repeat_folder(file.parent()?, number)).ok()?.result);
        let result = stored::read_json(&file).and_then(|stored| {
            check(&stored)
                .and_then(|()| migrate_result(stored, read_repeat))
                .with_context(|| file.display().to_string())
        });
        Ok(Self {
            path: path.to_owned(),
            result: result.or_advise("name a run folder, or a result that proofmark wrote")?,
        })
    }

    /// A folder of runs, such as `run A B` makes, stands for those runs.
    pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let runs_in = |path: &PathBuf| {
            let entries = std::fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
            let mut runs: Vec<_> = entries.filter(|entry| !is_run(path) && is_run(entry)).collect();
            runs.sort();
            if runs.is_empty() { vec![path.clone()] } else { runs }
        };
        let paths: Vec<_> = paths.iter().flat_map(runs_in).collect();
        paths.par_iter().map(|path| Self::read(path)).collect::<Vec<_>>().into_iter().collect()
    }
}
