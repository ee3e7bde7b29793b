//! The cases of a run as its report shows them, kept in the run so that the report needs no corpus.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::excerpts::{Excerpts, excerpts};
use crate::corpus::Case;
use crate::domain::{CaseName, Decoy, Side, Vulnerability};
use crate::error::OrAdvise;
use crate::stored;
use crate::tasks::Cases;

const FILE: &str = "cases.json";

#[derive(Default, Serialize, Deserialize)]
pub struct CaseSources {
    format: u32,
    pub cases: BTreeMap<CaseName, CaseSource>,
}

#[derive(Serialize, Deserialize)]
pub struct CaseSource {
    pub title: String,
    pub why: String,
    pub origin: String,
    pub fix: String,
    pub flawed: SideSource,
    /// Its `files` are only those that the fix changes.
    pub twin: SideSource,
    /// Of the vulnerable side, for a case in a real codebase. Its sides then have no `files`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpts: Option<Excerpts>,
}

#[derive(Serialize, Deserialize)]
pub struct SideSource {
    pub files: BTreeMap<String, String>,
    pub flaw: Vulnerability,
    pub decoys: Vec<Decoy>,
}

fn source(case: &Case) -> CaseSource {
    let excerpts = case.codebase().map(|_| excerpts(case.app(Side::Vulnerable)));
    let side = |side| {
        let (app, vulnerable) = (case.app(side), &case.app(Side::Vulnerable).files.0);
        let stored_files =
            app.files.0.iter().filter(|(path, bytes)| side == Side::Vulnerable || vulnerable.get(*path) != Some(bytes));
        let files = stored_files
            .filter(|(_, bytes)| excerpts.is_none() && !bytes.contains(&0))
            .map(|(path, bytes)| (path.clone(), stored::decode(bytes)));
        SideSource { files: files.collect(), flaw: app.flaw.clone(), decoys: app.decoys.clone() }
    };
    let manifest = &case.manifest;
    let (title, why, origin) = (manifest.title.clone(), manifest.why.trim().to_owned(), manifest.origin.clone());
    let [flawed, twin] = Side::BOTH.map(side);
    CaseSource { title, why, origin, fix: case.fix.clone(), flawed, twin, excerpts }
}

impl CaseSources {
    pub fn of(cases: &Cases) -> Self {
        Self { format: stored::FORMAT, cases: cases.iter().map(|(name, case)| (name.clone(), source(case))).collect() }
    }

    /// Empty for a run that keeps none.
    pub fn read(run: &Path) -> Result<Self> {
        let sources = run.join(FILE).exists().then(|| stored::read_json(&run.join(FILE))).transpose();
        Ok(sources.or_advise("delete that file to take the cases from the corpus")?.unwrap_or_default())
    }

    pub fn save(&self, run: &Path) -> Result<()> {
        stored::replace(
            &run.join(FILE),
            serde_json::to_vec(&serde_json::json!({ "format": stored::FORMAT, "cases": self.cases }))?.as_slice(),
        )
    }
}
