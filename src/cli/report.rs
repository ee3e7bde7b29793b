//! `proofmark report`.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::compare::Runs;
use super::{Output, Shared};
use crate::error::{OrAdvise, advise};
use crate::scanner::{Finished, Sources};
use crate::scoring::comparison::RunSet;
use crate::text::count;
use crate::{blind, progress, report, stored};

const CONTENTS: &str = ".proofmark-report.json";

/// What an earlier report wrote, so that a new one leaves no page of it behind and touches nothing else.
#[derive(Serialize, Deserialize)]
struct Contents {
    format: u32,
    files: Vec<String>,
}

/// Write runs as a static site that opens from disk, with Markdown, CSV and SVG charts
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark report runs/bandit runs/mine --out site")]
pub struct Report {
    #[command(flatten)]
    runs: Runs,
    /// A new or empty folder, or that of an earlier report
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Leave out all that would tell of a private corpus: its cases, source, findings and names
    #[arg(long)]
    public: bool,
}

impl Report {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let (earlier, runs) = (self.earlier_files()?, self.runs.read()?);
        // A folder's own name, and not its path, so that a copy of the runs gives the same pages.
        let name = |index: usize| match runs[index].path.file_name().filter(|_| !self.public) {
            Some(name) => name.display().to_string(),
            None => format!("run {}", index + 1),
        };
        let named: Vec<_> = runs.iter().enumerate().map(|(index, run)| (name(index), &run.result)).collect();
        let (set, comparison) = self.runs.compare(&named)?;
        let sources = (!self.public).then(|| texts(&runs, &set, shared)).transpose()?;
        let mut site = report::site(&set, comparison, sources.as_ref())?;
        let files: Vec<_> = site.0.keys().cloned().collect();
        site.put(CONTENTS, stored::to_json(&Contents { format: stored::FORMAT, files: files.clone() })?);

        let write = || -> Result<()> {
            earlier.iter().filter(|file| file.exists()).try_for_each(std::fs::remove_file)?;
            for (path, bytes) in &site.0 {
                let file = self.out.join(path);
                std::fs::create_dir_all(file.parent().unwrap_or(&self.out))?;
                std::fs::write(file, bytes)?;
            }
            Ok(())
        };
        anyhow::Context::context(write(), format!("cannot write in {}", self.out.display()))
            .or_advise("give --out a folder where you may write")?;
        let index = self.out.join("index.html");
        let text = format!("Wrote the report on {}. Open {}\n", count(runs.len(), "run"), index.display());
        Output::new(&json!({ "dir": self.out, "index": index, "files": files }), text)
    }

    fn earlier_files(&self) -> Result<Vec<PathBuf>> {
        if stored::is_vacant(&self.out) {
            return Ok(Vec::new());
        }
        let contents: Contents = stored::read_json(&self.out.join(CONTENTS)).map_err(|_| {
            advise(
                format!("{} is not empty and is not a report", self.out.display()),
                "give --out a new or empty folder",
            )
        })?;
        let is_inside = |file: &&String| Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
        Ok(contents.files.iter().filter(is_inside).map(|file| self.out.join(file)).collect())
    }
}

fn texts(runs: &[Finished], set: &RunSet, shared: &Shared) -> Result<report::Texts> {
    let mut by_edition = BTreeMap::<_, Vec<_>>::new();
    runs.iter().for_each(|run| by_edition.entry(run.result.edition).or_default().push(run));
    by_edition.into_iter().map(|(edition, runs)| Ok((edition, sources(&runs, set, shared)?))).collect()
}

/// From the first run that keeps them, or else from the corpus, if it has the same digests.
fn sources(runs: &[&Finished], set: &RunSet, shared: &Shared) -> Result<Sources> {
    for run in runs {
        let kept = Sources::read(&run.path)?;
        if set.runs[0].rows.iter().all(|row| kept.cases.contains_key(&row.case)) {
            return Ok(kept);
        }
    }
    let result = &runs[0].result;
    let names: Vec<_> = result.cases.iter().map(|row| row.case.clone()).collect();
    let cases = blind::cases_named(&shared.corpus()?, &names, &result.suites, result.edition);
    Ok(cases.map(|cases| Sources::of(&cases)).unwrap_or_else(|error| {
        progress::warn(&format!(
            "the pages have no source, since the runs keep none and {error:#}; --corpus may have it"
        ));
        Sources::default()
    }))
}
