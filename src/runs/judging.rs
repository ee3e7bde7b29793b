//! Applies and judges the patches of `fix` tasks, several at once.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::corpus::{Case, Corpus};
use crate::domain::{FixRow, Key, Side, Task, TaskId};
use crate::error::OrAdvise;
use crate::proof::Judge;
use crate::tasks::{Cases, TaskApp};
use crate::text::count;
use crate::tree::Tree;
use crate::{patches, progress, stored};

/// The folder of a run that has one judgement for each patch.
pub const JUDGEMENTS: &str = "judgements";
const MAX_SHOWN_BYTES: usize = 20_000;

pub type Patches = BTreeMap<TaskId, String>;

#[derive(Serialize, Deserialize)]
struct StoredJudgement {
    format: u32,
    /// Of the patch, since a task that is tried again may have another.
    digest: String,
    fix: FixRow,
}

/// Reads no further than shows that it is too large to apply.
pub fn read_patch(file: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(file).and_then(|file| file.take(4 * patches::MOST_BYTES as u64).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", file.display())).or_advise("check the path of the patch")?;
    Ok(stored::decode(&bytes))
}

/// A blank patch is none. With `run`, each judgement is saved there as it ends, and never made again, so `load` is
/// called only if any is left to make.
pub fn judge(
    key: &Key,
    patches: &Patches,
    run: Option<&Path>,
    load: impl FnOnce() -> Result<(Corpus, Cases)>,
) -> Result<BTreeMap<TaskId, FixRow>> {
    let file_of = |task: &Task| Some(run?.join(JUDGEMENTS).join(format!("{}.json", task.id)));
    let (mut judged, mut pending) = (BTreeMap::new(), Vec::new());
    for task in &key.tasks {
        let Some(patch) = patches.get(&task.id).filter(|patch| !patch.trim().is_empty()) else { continue };
        let (digest, file) = (hex::encode(Sha256::digest(patch)), file_of(task).filter(|file| file.exists()));
        let earlier = file.map(|file| stored::read_json::<StoredJudgement>(&file)).transpose();
        match earlier.or_advise("delete that file to judge its patch again")? {
            Some(earlier) if earlier.digest == digest => drop(judged.insert(task.id.clone(), earlier.fix)),
            _ => pending.push((task, patch, digest)),
        }
    }
    if pending.is_empty() {
        return Ok(judged);
    }
    let (corpus, cases) = load()?;
    let judge = Judge::new(&corpus, &Vec::from_iter(pending.iter().map(|(task, ..)| task.targets[0].case.clone())))?;
    let bar = progress::bar(&format!("Judging the patches of {}", count(pending.len(), "task")), pending.len());
    let judge_one = |(task, patch, digest): (&Task, &String, String)| {
        let fix = judged_patch(&judge, &cases[&task.targets[0].case], &TaskApp::of(task, &cases)?.files, patch)?;
        let made = StoredJudgement { format: stored::FORMAT, digest, fix };
        file_of(task).map(|file| stored::replace(&file, stored::to_json(&made)?.as_bytes())).transpose()?;
        bar.inc(1);
        Ok((task.id.clone(), made.fix))
    };
    let made = pending.into_iter().par_bridge().map(judge_one).collect::<Result<Vec<_>>>();
    bar.finish_and_clear();
    judged.extend(made?);
    Ok(judged)
}

fn judged_patch(judge: &Judge, case: &Case, files: &Tree, patch: &str) -> Result<FixRow> {
    let (own, is_small) = (&case.app(Side::Vulnerable).files, case.codebase().is_none());
    let as_given = || is_small.then(|| shortened(patch.to_owned()));
    let patched = match patches::apply(files, patch) {
        Ok(patched) if patched != *files => patched,
        Ok(_) => return Ok(FixRow { patch: as_given(), ..FixRow::not_applied("the patch changes nothing") }),
        Err(error) => return Ok(FixRow { patch: as_given(), ..FixRow::not_applied(format!("{error:#}")) }),
    };
    let shown = patched.0.iter().filter(|(file, _)| is_small || own.0.contains_key(*file));
    let shown = Tree(shown.map(|(file, bytes)| (file.clone(), bytes.clone())).collect());
    let patch = Some(shortened(patches::difference(own, &shown)));
    Ok(FixRow { patch, judgement: judge.judge(case, patched).with_context(|| case.name.to_string())? })
}

fn shortened(mut patch: String) -> String {
    if patch.len() > MAX_SHOWN_BYTES {
        patch.truncate(patch.floor_char_boundary(MAX_SHOWN_BYTES));
        patch += "\n(The rest is cut.)\n";
    }
    patch
}
