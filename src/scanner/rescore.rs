//! Scores what a run folder holds, so that a resumed run scores exactly as an unbroken one.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::folder::{Record, RunFolder};
use crate::blind::Key;
use crate::live::Inquiry;
use crate::score::{self, Access, Conditions, Isolation, Scorecard, Submitted};

/// The statuses decide `isolation`. `corpus` is needed only for a replay that the folder does not hold yet.
pub fn score_folder(
    folder: &RunFolder,
    record: &Record,
    key: &Key,
    mut conditions: Conditions,
    corpus: Option<&Path>,
) -> Result<Scorecard> {
    let (mut reports, mut failed) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for scanner in &record.scanners {
        for task in &key.tasks {
            let status =
                folder.status(&scanner.name, &task.id)?.with_context(|| format!("{} has no status", task.id))?;
            conditions.isolation = conditions.isolation.max(status.isolation);
            if let Some(reason) = status.failure() {
                let who = if record.scanners.len() > 1 { format!("{}: ", scanner.name) } else { String::new() };
                failed.entry(task.id.clone()).or_default().push(who + &reason);
                continue;
            }
            let report = scanner.reading.read(&folder.report(&scanner.name, &task.id))?;
            let name = format!("the report on {}", task.id);
            reports.push(Submitted { name, owner: Some(task.id.clone()), report });
        }
    }
    if conditions.isolation == Isolation::None {
        conditions.network = Some(true);
    }
    let mut inquiry = Inquiry::open(key, &folder.traffic(), &folder.replays())?;
    if conditions.access != Access::Source {
        inquiry.replay(key, &reports, conditions.place, corpus)?;
        inquiry.save_replays(&folder.replays())?;
    }
    let failed = failed.into_iter().map(|(task, reasons)| (task, reasons.join("\n"))).collect();
    score::score(key, &reports, failed, &inquiry.observed, conditions)
}
