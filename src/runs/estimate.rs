//! `--dry-run`: what a run would still scan and send. It writes nothing and needs no API key.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::folder::{KEY, check_resumable, replies_in};
use super::options::RunOptions;
use super::run::record;
use super::scanning::pending;
use crate::domain::Tokens;
use crate::scanners::ScannerGroup;
use crate::tasks;
use crate::tasks::TaskSet;

#[derive(Serialize)]
pub struct Estimate {
    pub scanner: String,
    /// By recipes and baselines.
    pub scans: usize,
    /// To models.
    pub requests: usize,
    #[serde(flatten)]
    pub tokens: Tokens,
    pub cost: Option<f64>,
    /// Whether the requests, tokens and cost are the most that they can be, as for a model with tools.
    pub is_bound: bool,
}

pub fn estimate(group: &ScannerGroup, task_set: &TaskSet, path: &Path, options: &RunOptions) -> Result<Estimate> {
    let (mut scans, mut requests, mut tokens, mut is_bound) = (0, 0, Tokens::default(), false);
    let record = record(group, task_set, path, options)?;
    for folder in options.folders(path) {
        let is_started = check_resumable(&folder, &record)? && folder.join(KEY).exists();
        let stored = is_started.then(|| tasks::read_key(&folder.join(KEY))).transpose()?;
        for scanner in group.0.iter().map(Box::as_ref) {
            for task in pending(scanner, stored.as_ref().unwrap_or(&task_set.key), &folder, options)? {
                match scanner.estimate(&task_set.blind(task)?, &replies_in(&folder, &scanner.name()))? {
                    Some(left) => {
                        (requests, tokens, is_bound) = (requests + left.requests, tokens + left.tokens, left.is_bound);
                    }
                    None => scans += 1,
                }
            }
        }
    }
    Ok(Estimate {
        scanner: group.name(),
        scans,
        requests,
        tokens,
        cost: options.prices.map(|prices| if is_bound { prices.at_most(tokens) } else { prices.of(tokens) }),
        is_bound,
    })
}
