//! The file in which someone rules on a run's near misses and its false positives on twins.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::domain::{CaseName, CaseRow, Cited, Scorecard, SideRow, TaskId};
use crate::error::OrAdvise;
use crate::scoring::{has_false_positive, is_near_miss};
use crate::stored;

const HEAD: &str = "\
# Set `accept = true` where the scanner deserves it, and say why in `note`. Then: proofmark review RUN --rescore
# near_miss:  the first finding does describe the vulnerability. The same finding on the twin then counts there too.
# twin_alarm: the finding is no false positive: the twin is vulnerable. Please report that as well.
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
    pub kind: Kind,
    case: CaseName,
    #[serde(default)]
    class: String,
    task: TaskId,
    /// Of the findings, so that a ruling never stands for others.
    digest: String,
    #[serde(default)]
    strict: String,
    #[serde(default)]
    findings: Vec<Claimed>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    NearMiss,
    TwinAlarm,
}

#[derive(Serialize, Deserialize)]
struct Claimed {
    what: String,
    /// In the scanner's words.
    reason: Option<String>,
}

fn dispute(row: &CaseRow, side: &SideRow, kind: Kind) -> Dispute {
    let others = side.findings.iter().filter(|own| Some(*own) != side.nearest.as_ref());
    let claimed = |cited: &Cited| Claimed { what: cited.to_string(), reason: cited.reason.clone() };
    let findings: Vec<_> = side.nearest.iter().chain(others).map(claimed).collect();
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
        let alarms = result
            .cases
            .iter()
            .filter_map(|row| Some((row, row.twin.as_ref().filter(|twin| has_false_positive(twin))?)));
        let misses = misses.map(|row| dispute(row, &row.flawed, Kind::NearMiss));
        Self {
            format: stored::FORMAT,
            all: misses.chain(alarms.map(|(row, twin)| dispute(row, twin, Kind::TwinAlarm))).collect(),
        }
    }

    pub fn write(&self, file: &Path) -> Result<()> {
        stored::create(file, format!("{HEAD}{}", toml::to_string(self)?).as_bytes())
    }

    /// The sides whose dispute the file accepts. It may leave any dispute out.
    pub fn accepted_in(&self, file: &Path) -> Result<BTreeSet<(CaseName, TaskId)>> {
        let open: BTreeMap<_, _> = self.all.iter().map(|own| ((&own.case, &own.task), &own.digest)).collect();
        let read = |text: String| -> Result<_> {
            let (mut seen, ruled) = (BTreeSet::new(), stored::parse_numbered_toml::<Self>(&text)?.all);
            for Dispute { case, task, digest, accept, .. } in &ruled {
                ensure!(seen.insert((case, task)), "the task {task} stands twice");
                ensure!(
                    !accept || open.get(&(case, task)) == Some(&digest),
                    "the run has no such dispute on the task {task}"
                );
            }
            Ok(ruled.into_iter().filter(|own| own.accept).map(|own| (own.case, own.task)).collect())
        };
        let accepted = read(stored::read_text(file)?).with_context(|| file.display().to_string());
        accepted
            .or_advise("change only `accept` and `note`; if the run has changed, list its disputes anew with --file")
    }
}
