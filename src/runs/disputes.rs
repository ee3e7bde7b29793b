//! The review file: a run's near misses and its false positives on patched twins, for a person to accept or reject.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::domain::{CaseName, CaseRow, CitedFinding, Scorecard, SideRow, TaskId};
use crate::error::OrAdvise;
use crate::scoring::{has_false_positive, is_near_miss};
use crate::stored;

const HEADER: &str = "\
# Set `accept = true` where the scanner deserves it, and say why in `note`. Then: proofmark review RUN --rescore
# near_miss:  the first finding does describe the vulnerability. The same finding on the twin then counts there too.
# twin_alarm: the finding is not a false positive: the patched twin is vulnerable. Please report that as well.
# Decoys are proved safe, so findings on them always cost.
# `proofmark show CASE` explains a case. The strict score never changes.

";

#[derive(Serialize, Deserialize)]
pub struct Disputes {
    format: u32,
    #[serde(default, rename = "dispute")]
    pub all: Vec<Dispute>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dispute {
    accept: bool,
    #[serde(default)]
    note: String,
    pub kind: DisputeKind,
    case: CaseName,
    #[serde(default)]
    class: String,
    task: TaskId,
    /// The findings' digest, so that a decision never applies to different findings.
    digest: String,
    #[serde(default)]
    strict: String,
    #[serde(default)]
    findings: Vec<DisputedFinding>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DisputeKind {
    NearMiss,
    TwinAlarm,
}

#[derive(Serialize, Deserialize)]
struct DisputedFinding {
    what: String,
    /// In the scanner's words.
    reason: Option<String>,
}

fn dispute(row: &CaseRow, side: &SideRow, kind: DisputeKind) -> Dispute {
    let others = side.findings.iter().filter(|finding| Some(*finding) != side.nearest.as_ref());
    let disputed = |cited: &CitedFinding| DisputedFinding { what: cited.to_string(), reason: cited.reason.clone() };
    let findings: Vec<_> = side.nearest.iter().chain(others).map(disputed).collect();
    Dispute {
        accept: false,
        note: String::new(),
        kind,
        case: row.case.clone(),
        class: row.class.clone(),
        task: side.task.clone(),
        digest: hex::encode(&Sha256::digest(serde_json::json!([side.task, findings]).to_string())[..6]),
        strict: side.reason.clone(),
        findings,
    }
}

impl Disputes {
    pub fn of(result: &Scorecard) -> Self {
        let misses = result.cases.iter().filter(|row| is_near_miss(&row.flawed));
        let false_positives = result
            .cases
            .iter()
            .filter_map(|row| Some((row, row.twin.as_ref().filter(|twin| has_false_positive(twin))?)));
        let misses = misses.map(|row| dispute(row, &row.flawed, DisputeKind::NearMiss));
        Self {
            format: stored::FORMAT,
            all: misses.chain(false_positives.map(|(row, twin)| dispute(row, twin, DisputeKind::TwinAlarm))).collect(),
        }
    }

    pub fn write(&self, file: &Path) -> Result<()> {
        stored::create(file, format!("{HEADER}{}", toml::to_string(self)?).as_bytes())
    }

    /// The sides whose dispute the file accepts. It may leave any dispute out.
    pub fn accepted_in(&self, file: &Path) -> Result<BTreeSet<(CaseName, TaskId)>> {
        let digests: BTreeMap<_, _> =
            self.all.iter().map(|dispute| ((&dispute.case, &dispute.task), &dispute.digest)).collect();
        let read = |text: String| -> Result<_> {
            let (mut seen, in_file) = (BTreeSet::new(), stored::parse_numbered_toml::<Self>(&text)?.all);
            for Dispute { case, task, digest, accept, .. } in &in_file {
                ensure!(seen.insert((case, task)), "the task {task} is listed twice");
                ensure!(
                    !accept || digests.get(&(case, task)) == Some(&digest),
                    "the run has no such dispute on the task {task}"
                );
            }
            Ok(in_file
                .into_iter()
                .filter(|dispute| dispute.accept)
                .map(|dispute| (dispute.case, dispute.task))
                .collect())
        };
        let accepted = read(stored::read_text(file)?).with_context(|| file.display().to_string());
        accepted
            .or_advise("change only `accept` and `note`; if the run has changed, write a new review file with --file")
    }
}
