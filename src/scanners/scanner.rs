//! The one trait that every kind of scanner implements.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::model_settings::ModelSettings;
use super::prompt::Prompt;
use super::status::Status;
use super::token_budget::TokenBudget;
use crate::domain::{Access, Key, Language, ReadBudget, Task, TaskId, TaskKind, Tokens};
use crate::formats::ParseOptions;
use crate::gateway::TrafficLimits;
use crate::tasks::{BlindTask, Cases};
use crate::tree::Tree;

pub trait Scanner: Sync {
    /// The name that results show.
    fn title(&self) -> String;

    fn access(&self) -> Access;

    fn identity(&self) -> Result<Identity>;

    /// Installs and opens what its scans share.
    fn start<'a>(&'a self, context: ScanContext<'a>) -> Result<ScanFn<'a>>;

    /// Its folder in a run. A title may contain any character.
    fn name(&self) -> String {
        self.title().replace(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c), "-")
    }

    /// `None` when it supports every language.
    fn languages(&self) -> Option<&BTreeSet<Language>> {
        None
    }

    fn supports(&self, language: Language) -> bool {
        self.languages().is_none_or(|languages| languages.contains(&language))
    }

    fn has_network(&self) -> bool {
        false
    }

    /// Whether it sends requests through the gateway.
    fn is_live(&self) -> bool {
        false
    }

    fn prompt(&self) -> Option<&Prompt> {
        None
    }

    /// What it sends to a model's provider beside the prompt. `None` when it asks no provider.
    fn model_options(&self) -> Option<Map<String, Value>> {
        None
    }

    /// `None` unless it is a model that reads tasks with proofmark's tools.
    fn read_budget(&self) -> Option<ReadBudget> {
        None
    }

    /// What one task would still cost, if it is paid for in tokens. `replies` is its folder for those.
    fn estimate(&self, _task: &BlindTask, _replies: &Path) -> Result<Option<ScanEstimate>> {
        Ok(None)
    }

    /// The tokens of a review that stopped midway, beyond the replies that the task's status counts.
    fn spent_midway(&self, _task: &TaskId, _replies: &Path, _counted_replies: usize) -> Result<Tokens> {
        Ok(Tokens::default())
    }

    /// How many tasks to scan at once, when that is not one for each core.
    fn default_jobs(&self) -> Option<usize> {
        None
    }

    /// The names of `--with` that it takes. `None` when neither that flag nor `--languages` applies to it.
    fn inputs(&self) -> Option<Vec<&str>> {
        None
    }

    /// The user's variables that it gets, each with its value if it is set. `None` when it can be given none.
    fn variables(&self) -> Option<BTreeMap<&str, Option<String>>> {
        None
    }

    /// The named parts that the digest in its identity is made of, where a migration needs them.
    fn digest_parts(&self) -> Result<Option<Tree>> {
        Ok(None)
    }
}

pub struct ScanEstimate {
    pub requests: usize,
    pub tokens: Tokens,
    /// Whether these are the most that it can take, and not what is typical.
    pub is_bound: bool,
}

/// The user's options for all scanners in a run.
#[derive(Clone, Default)]
pub struct ScannerOptions {
    pub task: TaskKind,
    pub model: ModelSettings,
    /// From `--with`.
    pub inputs: BTreeMap<String, PathBuf>,
    /// Overrides a recipe's languages, unless empty.
    pub languages: BTreeSet<Language>,
}

/// What decides a scanner's reports, so that a run folder is never resumed with another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub name: String,
    pub version: Option<String>,
    /// For a recipe, `+` and the digest of the values of its `env` follow, once those are known. For a model with
    /// tools, `@` and its read budget follow, and `live:` or `both:` goes first if it has the running app.
    pub digest: Option<String>,
    /// The digest of the prompt for a model or an agent.
    pub prompt: Option<String>,
    #[serde(flatten)]
    pub parse_options: ParseOptions,
}

impl Identity {
    /// `None` unless it is a model that has the running app.
    pub fn live_access(&self) -> Option<&str> {
        Some(self.digest.as_ref()?.split_once(':')?.0)
    }

    pub fn read_budget(&self) -> Option<&str> {
        Some(self.digest.as_ref()?.split_once('@')?.1)
    }

    pub fn env_digest(&self) -> Option<&str> {
        Some(self.digest.as_ref()?.split_once('+')?.1)
    }

    pub fn add_env_digest(&mut self, env_digest: &str) {
        self.digest = self.digest.as_ref().map(|digest| format!("{digest}+{env_digest}"));
    }

    pub fn without_env_digest(&self) -> Self {
        let digest = self.digest.as_ref().and_then(|digest| digest.split('+').next());
        Self { digest: digest.map(str::to_owned), ..self.clone() }
    }
}

/// The run that scans are part of.
pub struct ScanContext<'a> {
    pub key: &'a Key,
    pub cases: &'a Cases,
    /// A private corpus.
    pub corpus: Option<&'a Path>,
    /// Hidden from the scanner, since it holds the answer key.
    pub run_folder: &'a Path,
    /// This scanner's folders in the run, for the gateway's logs and for a provider's raw replies.
    pub traffic: PathBuf,
    pub replies: PathBuf,
    pub timeout: Option<u64>,
    pub retries: u32,
    pub limits: &'a TrafficLimits,
    pub tokens: &'a TokenBudget,
}

pub struct ScanRequest<'a> {
    /// All that the scanner itself may get.
    pub blind: &'a BlindTask,
    /// For serving the app.
    pub task: &'a Task,
    /// The status of an earlier scan of this task that failed.
    pub earlier: Option<Status>,
}

/// How a scan ended, and its report, which a failed scan may have too.
pub type ScanOutput = (Status, Option<File>);

/// Gives `None` for a task that it leaves unfinished. An error is a fault of the machine, and stops the run.
pub type ScanFn<'a> = Box<dyn Fn(ScanRequest) -> Result<Option<ScanOutput>> + Sync + 'a>;
