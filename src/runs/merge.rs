//! Joins the shards of one run into the run that one machine would have made.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::case_sources::CaseSources;
use super::finished_run::FinishedRun;
use super::folder::{KEY, RECORD, RunFolder, RunRecord, is_finished, not_empty, record_in, repeat_folder};
use super::judging::JUDGEMENTS;
use super::rescore::{ResultContext, score_folder};
use crate::domain::{Conditions, Isolation, Key, Scorecard};
use crate::error::advise;
use crate::{proof, scoring, stored, tasks};

/// The folders of a run whose files each belong to one task. The status is last, since it marks a task as done.
const BY_TASK: [&str; 6] = ["reports", "rejected", "replies", "key.traffic", JUDGEMENTS, "status"];

struct ShardRun {
    run: FinishedRun,
    record: RunRecord,
    repeats: usize,
}

/// Repeating it finishes a merge that was killed.
pub fn merge(paths: &[PathBuf], target: &Path, corpus: Option<&Path>) -> Result<Scorecard> {
    let parts = FinishedRun::read_all(&without_target(paths, target))?;
    let mut parts = parts.into_iter().map(ShardRun::new).collect::<Result<Vec<_>>>()?;
    check(&parts)?;
    // The merged key takes the first shard's secret, whichever order they were named in.
    parts.sort_by_key(|part| part.record.shard.map(|shard| shard.number));
    let open = |repeat| Repeat::open(&parts, repeat, target);
    let first = open(1)?;
    if is_finished(target) {
        // Its tasks may have been scanned again since, here or in a shard, and neither is to be lost or passed over.
        for repeat in 1..=parts[0].repeats {
            let files = task_files(&shard_folders(&parts, repeat), &repeat_folder(target, repeat))?;
            if files.iter().any(|(source, copy)| fs::read(source).ok() != fs::read(copy).ok()) {
                return Err(not_empty(target));
            }
        }
        return Ok(FinishedRun::read(target)?.result);
    }

    let mut results = vec![first.fill(&parts, corpus)?];
    for repeat in 2..=parts[0].repeats {
        let repeat = open(repeat)?;
        let result = repeat.fill(&parts, corpus)?;
        repeat.merged.finish(&result)?;
        results.push(result);
    }
    let mut sources = CaseSources::default();
    for part in &parts {
        sources.cases.extend(CaseSources::read(&part.run.path)?.cases);
    }
    sources.save(target)?;
    // The top-level result goes last, since it marks the run as finished.
    let result = scoring::with_repeats(results);
    first.merged.finish(&result)?;
    Ok(result)
}

/// A folder of shards may hold the target too, which is no shard.
fn without_target(paths: &[PathBuf], target: &Path) -> Vec<PathBuf> {
    let Ok(target) = target.canonicalize() else { return paths.to_vec() };
    let expand = |path: &PathBuf| {
        let entries = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
        let (own, mut others): (Vec<_>, Vec<_>) = entries
            .filter(|entry| entry.join(RECORD).exists())
            .partition(|entry| entry.canonicalize().is_ok_and(|entry| entry == target));
        others.sort();
        if own.is_empty() || others.is_empty() { vec![path.clone()] } else { others }
    };
    paths.iter().flat_map(expand).collect()
}

impl ShardRun {
    fn new(run: FinishedRun) -> Result<Self> {
        let record = run.path.is_dir().then(|| record_in(&run.path)).transpose()?.flatten();
        let record = record.filter(|record| record.shard.is_some()).ok_or_else(|| {
            advise(format!("{} is not a shard", run.path.display()), "give the folders that `run --shard I/N` made")
        })?;
        Ok(Self { repeats: run.result.repeats.as_ref().map_or(1, |repeats| repeats.scores.len()), run, record })
    }

    fn unsharded_record(&self) -> RunRecord {
        RunRecord { shard: None, ..self.record.clone() }
    }

    fn mismatch(&self, first: &Self) -> Option<String> {
        let total = |part: &Self| part.record.shard.map_or(0, |shard| shard.of);
        let others = [
            (total(self) != total(first), format!("another number of shards, {}", total(self))),
            (self.repeats != first.repeats, format!("another --repeat, {}", self.repeats)),
            (self.run.result.conditions.place != first.run.result.conditions.place, "another --place".to_owned()),
        ];
        self.unsharded_record()
            .difference(&first.unsharded_record())
            .or(others.into_iter().find_map(|(differs, what)| differs.then_some(what)))
    }
}

/// Reports every problem at once, since each retry may mean another job on a cluster.
fn check(parts: &[ShardRun]) -> Result<()> {
    let (first, mut problems, mut by_number) = (&parts[0], Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for part in parts {
        let (path, first_path) = (part.run.path.display().to_string(), first.run.path.display());
        match (part.mismatch(first), part.record.shard) {
            (Some(what), _) => problems.push(format!("{path} does not match {first_path}: it has {what}")),
            (None, shard) => by_number.entry(shard.map_or(0, |shard| shard.number)).or_default().push(path),
        }
    }
    let total = first.record.shard.map_or(0, |shard| shard.of);
    for number in 1..=total {
        match by_number.get(&number).map_or(&[][..], Vec::as_slice) {
            [] => problems.push(format!("shard {number}/{total} is missing")),
            [_] => {}
            several => problems.push(format!("shard {number}/{total} is duplicated, in {}", several.join(" and "))),
        }
    }
    match problems.is_empty() {
        true => Ok(()),
        false => Err(advise(
            format!("these shards do not make one run:\n  {}", problems.join("\n  ")),
            "give each shard once, all from the same command and seed",
        )),
    }
}

fn shard_folders(parts: &[ShardRun], repeat: usize) -> Vec<PathBuf> {
    parts.iter().map(|part| repeat_folder(&part.run.path, repeat)).collect()
}

/// Each file of the shards' tasks, and where its copy goes.
fn task_files(shards: &[PathBuf], merged: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut files = Vec::new();
    for (folder, name) in shards.iter().flat_map(|folder| BY_TASK.map(|name| (folder, name))) {
        for entry in walkdir::WalkDir::new(folder.join(name)).into_iter().filter(|_| folder.join(name).exists()) {
            let entry = entry?;
            if entry.file_type().is_file() && !stored::is_partial_file(entry.path()) {
                files.push((entry.path().to_owned(), merged.join(entry.path().strip_prefix(folder)?)));
            }
        }
    }
    Ok(files)
}

/// One repeat of the merged run.
struct Repeat {
    shards: Vec<PathBuf>,
    merged: RunFolder,
    key: Key,
}

impl Repeat {
    /// Each shard drew its own ids and canaries, so each task comes from its shard's key.
    fn open(parts: &[ShardRun], repeat: usize, target: &Path) -> Result<Self> {
        let shards = shard_folders(parts, repeat);
        let mut keys = shards.iter().map(|folder| tasks::read_key(&folder.join(KEY))).collect::<Result<Vec<_>>>()?;
        let mut key = keys.swap_remove(0);
        key.tasks.extend(keys.into_iter().flat_map(|other| other.tasks));
        key.tasks.sort_by_key(|task| task.port);
        let merged = RunFolder::open_for_copy(&repeat_folder(target, repeat), &parts[0].unsharded_record(), &key)?;
        Ok(Self { shards, merged, key })
    }

    fn fill(&self, parts: &[ShardRun], corpus: Option<&Path>) -> Result<Scorecard> {
        for (source, copy) in task_files(&self.shards, &self.merged.path)? {
            stored::replace(&copy, File::open(source)?)?;
        }
        proof::join_replays(self.shards.iter().map(|folder| folder.join(proof::REPLAYS)), &self.merged.replays())?;
        let (first, result) = (&parts[0], &parts[0].run.result);
        let edition_proved = parts.iter().map(|part| part.run.result.conditions.edition_proved).min().flatten();
        let conditions =
            Conditions { shard: None, isolation: Isolation::Builtin, edition_proved, ..result.conditions.clone() };
        let context = ResultContext { conditions, prices: result.usage.as_ref().and_then(|usage| usage.prices) };
        score_folder(&self.merged, &first.unsharded_record(), &self.key, context, corpus, None)
    }
}
