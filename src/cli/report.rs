//! `proofmark report`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::compare::Runs;
use super::flags::Shared;
use super::output::Output;
use crate::domain::TaskKind;
use crate::render;
use crate::render::{Section, SiteFolder};
use crate::scoring::comparison;
use crate::text::count;

/// Write runs as a static site that opens from disk, with Markdown, CSV and SVG charts. Each kind of task gets its
/// own pages
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark report runs/bandit runs/mine --out site")]
pub struct Report {
    #[command(flatten)]
    runs: Runs,
    /// A new or empty folder, or that of an earlier report
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Leave out everything that would reveal a private corpus: its cases, source, findings and names
    #[arg(long)]
    public: bool,
}

impl Report {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let (folder, runs) = (SiteFolder::open(&self.out)?, self.runs.read()?);
        // The folder's name, not its path, so that a copy of the runs gives the same pages.
        let name = |index: usize| match runs[index].path.file_name().filter(|_| !self.public) {
            Some(name) => name.display().to_string(),
            None => format!("run {}", index + 1),
        };
        let named: Vec<_> = runs.iter().enumerate().map(|(index, run)| (name(index), &run.result)).collect();
        let (kinds, mut sections) = (comparison::by_kind(named), Vec::new());
        for (kind, named) in &kinds {
            let mut questions = self.runs.questions();
            // Beside fixes, it is asked of the other kinds.
            questions.prevalence.take_if(|_| *kind == TaskKind::Fix && kinds.len() > 1);
            let (set, comparison) = self.runs.compare(named, &questions)?;
            let sources = (!self.public).then(|| render::sources_by_edition(&runs, &set, shared.corpus.as_deref()));
            sections.push(Section { sources: sources.transpose()?, set, comparison });
        }
        let files = folder.write(render::site(sections)?)?;
        let index = self.out.join("index.html");
        let text = format!("Wrote the report on {}. Open {}\n", count(runs.len(), "run"), index.display());
        Output::new(&json!({ "dir": self.out, "index": index, "files": files }), text)
    }
}
