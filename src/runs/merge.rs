//! Joins the shards of one run into the run that one machine would have made.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::case_sources::CaseSources;
use super::finished_run::FinishedRun;
use super::folder::{KEY, RunFolder, RunRecord, record_in, repeat_folder};
use super::rescore::{ResultContext, score_folder};
use crate::domain::{Conditions, Isolation, Scorecard};
use crate::error::advise;
use crate::{proof, scoring, stored, tasks};

/// The folders of a run whose files each belong to one task.
const BY_TASK: [&str; 5] = ["reports", "rejected", "replies", "status", "key.traffic"];

struct ShardRun {
    run: FinishedRun,
    record: RunRecord,
    repeats: usize,
}

pub fn merge(paths: &[PathBuf], target: &Path, corpus: Option<&Path>) -> Result<Scorecard> {
    if !stored::is_missing_or_empty(target) {
        return Err(advise(
            format!("{} is not an empty folder", target.display()),
            "give --run-dir a new or empty folder",
        ));
    }
    let parts = FinishedRun::read_all(paths)?.into_iter().map(ShardRun::new).collect::<Result<Vec<_>>>()?;
    check(&parts)?;
    let joined =
        (1..=parts[0].repeats).map(|repeat| join(&parts, repeat, target, corpus)).collect::<Result<Vec<_>>>()?;
    let mut sources = CaseSources::default();
    for part in &parts {
        sources.cases.extend(CaseSources::read(&part.run.path)?.cases);
    }
    sources.save(target)?;
    let result = scoring::with_repeats(joined);
    RunFolder::lock(target)?.finish(&result)?;
    Ok(result)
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

/// Each shard drew its own ids and canaries, so each task comes from its shard's key.
fn join(parts: &[ShardRun], repeat: usize, target: &Path, corpus: Option<&Path>) -> Result<Scorecard> {
    let folders: Vec<_> = parts.iter().map(|part| repeat_folder(&part.run.path, repeat)).collect();
    let mut keys = folders.iter().map(|folder| tasks::read_key(&folder.join(KEY))).collect::<Result<Vec<_>>>()?;
    let mut key = keys.swap_remove(0);
    key.tasks.extend(keys.into_iter().flat_map(|other| other.tasks));
    key.tasks.sort_by_key(|task| task.port);

    let (record, first) = (parts[0].unsharded_record(), &parts[0].run.result);
    let (merged, key) = RunFolder::open(&repeat_folder(target, repeat), &record, &key)?;
    for (folder, name) in folders.iter().flat_map(|folder| BY_TASK.map(|name| (folder, name))) {
        for entry in walkdir::WalkDir::new(folder.join(name)).into_iter().filter(|_| folder.join(name).exists()) {
            let entry = entry?;
            if entry.file_type().is_file() {
                stored::create(&merged.path.join(entry.path().strip_prefix(folder)?), File::open(entry.path())?)?;
            }
        }
    }
    proof::join_replays(folders.iter().map(|folder| folder.join(proof::REPLAYS)), &merged.replays())?;
    let edition_proved = parts.iter().map(|part| part.run.result.conditions.edition_proved).min().flatten();
    let conditions =
        Conditions { shard: None, isolation: Isolation::Builtin, edition_proved, ..first.conditions.clone() };
    let context = ResultContext { conditions, prices: first.usage.as_ref().and_then(|usage| usage.prices) };
    let result = score_folder(&merged, &record, &key, context, corpus, None)?;
    merged.finish(&result)?;
    Ok(result)
}
