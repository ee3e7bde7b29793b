//! `--dry-run`: what a run would still scan and send. It writes nothing and needs no key.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::Entrant;
use super::folder::{KEY, check_resumable};
use super::run::{Options, pending, record};
use crate::blind::{self, TaskSet};
use crate::domain::Tokens;
use crate::model::estimated_tokens;

/// A verdict with a finding or two. Reasoning comes on top, and cannot be foreseen.
const USUAL_REPLY: u64 = 300;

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
}

pub fn estimate(entrant: &Entrant, task_set: &TaskSet, path: &Path, options: &Options) -> Result<Estimate> {
    let (mut scans, mut requests, mut tokens) = (0, 0, Tokens::default());
    let record = record(entrant, task_set, path, options)?;
    for folder in options.folders(path) {
        let is_begun = check_resumable(&folder, &record)? && folder.join(KEY).exists();
        let stored = is_begun.then(|| blind::read_key(&folder.join(KEY))).transpose()?;
        for scanner in &entrant.0 {
            let tasks = pending(scanner, stored.as_ref().unwrap_or(&task_set.key), &folder, options)?;
            if scanner.model().is_none() {
                scans += tasks.len();
                continue;
            }
            requests += tasks.len();
            for task in tasks {
                let input_tokens = estimated_tokens(&options.model.prompt.about(&task_set.blind(task)?.files));
                tokens = tokens + Tokens { input_tokens, output_tokens: USUAL_REPLY };
            }
        }
    }
    Ok(Estimate {
        scanner: entrant.name(),
        scans,
        requests,
        tokens,
        cost: options.prices.map(|prices| prices.of(tokens)),
    })
}
