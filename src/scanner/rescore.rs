//! Scores what a run folder holds, so that a resumed run scores exactly as an unbroken one.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::folder::{Record, RunFolder};
use super::status::{Ending, Spent};
use crate::blind::Cases;
use crate::domain::{Access, Conditions, Isolation, Key, Prices, Scorecard, Submitted, Tokens, Usage};
use crate::live::Inquiry;
use crate::scoring;

/// What a result says that its folder does not.
pub struct Terms {
    pub conditions: Conditions,
    pub prices: Option<Prices>,
}

/// The statuses decide `isolation`. `corpus` is needed only for a replay that the folder does not hold yet.
pub fn score_folder(
    folder: &RunFolder,
    record: &Record,
    key: &Key,
    Terms { mut conditions, prices }: Terms,
    corpus: Option<&Path>,
    dealt: Option<&Cases>,
) -> Result<Scorecard> {
    let (mut reports, mut failed) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let mut paid = Vec::new();
    for scanner in &record.scanners {
        for task in &key.tasks {
            let status =
                folder.status(&scanner.name, &task.id)?.with_context(|| format!("{} has no status", task.id))?;
            if status.ending == Ending::Unsupported {
                continue;
            }
            conditions.isolation = conditions.isolation.max(status.isolation);
            paid.extend(status.spent.map(|spent| (spent, status.seconds)));
            if let Some(reason) = status.failure() {
                let who = if record.scanners.len() > 1 { format!("{}: ", scanner.name) } else { String::new() };
                failed.entry(task.id.clone()).or_default().push(who + &reason);
                continue;
            }
            let report = scanner.reading.read_corrected(&folder.report(&scanner.name, &task.id))?;
            let name = format!("the report on {}", task.id);
            reports.push(Submitted { name, owner: Some(task.id.clone()), report });
        }
    }
    if conditions.isolation == Isolation::None {
        conditions.network = Some(true);
    }
    let mut inquiry = Inquiry::open(key, &folder.traffic(), &folder.replays())?;
    inquiry.dealt = dealt.cloned();
    if conditions.access != Access::Source {
        inquiry.replay(key, &reports, conditions.place, corpus)?;
        inquiry.save_replays(&folder.replays())?;
    }
    let failed = failed.into_iter().map(|(task, reasons)| (task, reasons.join("\n"))).collect();
    let mut result = scoring::score(key, &reports, failed, &inquiry.observed, conditions)?;
    add_usage(&mut result, &paid, prices);
    Ok(result)
}

fn add_usage(result: &mut Scorecard, paid: &[(Spent, f64)], prices: Option<Prices>) {
    let all = || paid.iter().map(|(spent, _)| spent);
    let (replies, tokens) =
        (all().map(|own| own.replies).sum(), all().fold(Tokens::default(), |sum, own| sum + own.tokens));
    let seconds = (paid.iter().map(|(_, seconds)| seconds).sum::<f64>() * 1000.0).round() / 1000.0;
    result.usage = (!paid.is_empty()).then(|| Usage::new(replies, tokens, seconds, prices, result.counts.tp));
    if all().any(|own| own.replies > 0 && !own.by_schema) {
        result.warnings.push("the server took no schema, so only the prompt asked for the reply's format".to_owned());
    }
    if all().any(|own| own.is_estimate) {
        result.warnings.push("the server counted no tokens, so they are estimated".to_owned());
    }
}
