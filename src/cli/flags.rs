//! Flags that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::corpus::{CaseFilter, Corpus};
use crate::domain::{CaseName, Edition, TaskKind};
use crate::gateway::TrafficLimits;
use crate::tasks;

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Shared {
    /// Print only JSON on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// Use a private corpus in place of the shipped one
    #[arg(long, global = true, value_name = "DIR")]
    pub corpus: Option<PathBuf>,
}

#[derive(Args)]
pub struct Selection {
    /// The suite (a named set of cases); repeat it, or give `all` [default: classic]
    #[arg(long, value_name = "NAME")]
    pub suite: Vec<String>,
    /// Only this case; repeat it for more
    #[arg(long, value_name = "NAME")]
    pub case: Vec<String>,
    /// Only the cases in this real codebase; repeat it for more
    #[arg(long, value_name = "NAME")]
    pub codebase: Vec<String>,
}

impl Selection {
    pub fn filter(&self, is_edition: bool) -> CaseFilter<'_> {
        CaseFilter { suites: &self.suite, cases: &self.case, codebases: &self.codebase, is_edition }
    }
}

#[derive(Args)]
pub struct TaskFlag {
    /// The kind of task. With `pr`, the default suite is large, and small cases that have no base are left out
    #[arg(long, value_enum, value_name = "KIND", default_value_t)]
    pub task: TaskKind,
}

#[derive(Args)]
pub struct EditionFlag {
    /// Use an edition: the same apps with names, routes, data and layout rewritten by the seed, to counter
    /// training-data contamination
    #[arg(long)]
    pub edition: bool,
}

impl EditionFlag {
    pub fn of(&self, seed: u64) -> Option<Edition> {
        self.edition.then(|| Edition::new(seed))
    }
}

/// For a command that needs a seed only for an edition.
#[derive(Args)]
pub struct SeededEdition {
    #[command(flatten)]
    pub flag: EditionFlag,
    /// The seed for --edition [default: random]
    #[arg(long, value_name = "N", requires = "edition")]
    pub seed: Option<u64>,
}

impl SeededEdition {
    pub fn draw(&self) -> Result<Option<Edition>> {
        Ok(self.flag.of(self.seed.map_or_else(tasks::fresh_seed, Ok)?))
    }
}

impl Shared {
    pub fn corpus(&self) -> Result<Corpus> {
        Corpus::open(self.corpus.as_deref())
    }

    pub fn select(&self, selection: &Selection, is_edition: bool) -> Result<(Corpus, Vec<CaseName>)> {
        self.select_for(TaskKind::Scan, selection, is_edition)
    }

    pub fn select_for(
        &self,
        kind: TaskKind,
        selection: &Selection,
        is_edition: bool,
    ) -> Result<(Corpus, Vec<CaseName>)> {
        if kind == TaskKind::Pr {
            tasks::require_git("--task pr")?;
        }
        let corpus = self.corpus()?;
        let names = selection.filter(is_edition).select_for(kind, &corpus)?;
        Ok((corpus, names))
    }
}

#[derive(Args)]
pub struct LimitFlags {
    /// The most requests that a live scanner may send to each task. Further ones get 429
    #[arg(long, value_name = "N")]
    budget: Option<NonZeroUsize>,
    /// Simulate load: delay responses by up to 200 ms and refuse one request in ten with 503, chosen by the seed
    #[arg(long)]
    load: bool,
}

impl LimitFlags {
    pub fn limits(&self) -> TrafficLimits {
        TrafficLimits { budget: self.budget.map(usize::from), load: self.load }
    }
}
