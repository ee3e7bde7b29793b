//! A recipe: how to install a scanner, run it on one task and read its report.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::Limits;
use super::rule_table::corrections;
use crate::domain::{Access, Language, TaskKind};
use crate::error::{OrAdvise, advise};
use crate::formats::{Corrections, ParseOptions};
use crate::languages::PipPins;
use crate::text::is_plain_name;
use crate::tree::Tree;
use crate::{formats, stored};

#[derive(rust_embed::Embed)]
#[folder = "recipes"]
struct Shipped;

/// How to run one scanner.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "proofmark recipe")]
pub struct Recipe {
    format: u32,
    /// Letters, digits, `-`, `_` and `.`.
    pub name: String,
    pub version: Option<String>,
    /// What it runs, in a line.
    pub about: Option<String>,
    pub access: Access,
    /// The kinds of task that it can do; without this, all.
    pub tasks: Option<BTreeSet<TaskKind>>,
    /// The languages that it supports; without this, all. Tasks in others are not scanned, and count as unsupported.
    pub languages: Option<BTreeSet<Language>>,
    /// The program and its arguments, run in the task's folder with no shell. `{source}` is that folder, `{task}` its
    /// id, `{files}` the folder that holds `files`, and `{report}` the file to write. Without `{report}`, standard
    /// output is the report. With `live` or `both` access, `{url}` is the app's address, `{auth}` the file auth.json
    /// and `{brief}` a file with the brief. With `report = "review"`, `{prompt}` is the prompt that models get.
    /// `{task_file}` is a JSON file with the pull request's text or the alert. For a fix, the report is the patch, or
    /// else the command edits `{source}`.
    pub command: Vec<String>,
    /// A command that runs once before the scans, with no task, for work that they share. It writes in the folder
    /// `{prepared}`, which `command` can then read.
    #[serde(default)]
    pub prepare: Vec<String>,
    /// The report's format. Without it, the content decides.
    pub report: Option<String>,
    /// The exit codes of a scan that finished.
    #[serde(default = "only_zero")]
    pub exit_codes: Vec<i32>,
    /// The time limit for each task, in seconds.
    #[serde(default = "five_minutes")]
    pub timeout: u64,
    #[serde(default)]
    pub limits: Limits,
    /// Whether the scanner may use the machine's network. The result records it.
    #[serde(default)]
    pub network: bool,
    /// The names of the user's variables that the scanner gets, such as an API key. The run keeps none of their values.
    #[serde(default)]
    pub env: Vec<String>,
    /// Files and folders that the scanner needs, relative to the recipe's folder. Each appears as `{files}/<name>`.
    #[serde(default)]
    files: Vec<PathBuf>,
    /// Files or folders that the user must give with `--with NAME=PATH`, each with what it is. One appears as
    /// `{files}/NAME`.
    #[serde(default)]
    pub inputs: BTreeMap<String, String>,
    pub install: Option<Install>,
    /// Rule ids, and the CWEs that replace those the scanner gives them.
    #[serde(default, deserialize_with = "corrections")]
    pub rules: Corrections,
    /// Do not correct the CWEs of rules that the scanner is known to mislabel.
    #[serde(default)]
    pub as_it_comes: bool,
    /// Rules whose findings say that a file could not be scanned. They fail the task.
    #[serde(default)]
    pub failure_rules: BTreeSet<String>,
    /// What `files` and `inputs` stand for: each name under `{files}`, and its real path.
    #[serde(skip)]
    pub mounts: BTreeMap<PathBuf, PathBuf>,
    /// The `files` of a shipped recipe, which are embedded in the binary.
    #[serde(skip)]
    pub embedded_files: Tree,
    /// The kind of task that it is run on.
    #[serde(skip)]
    pub kind: TaskKind,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Install {
    /// Every Python package that the scanner needs, each as `name==version`. An empty list gives just `python3`.
    /// Hashes for the packages of `NAME.toml` go beside it in `NAME.hashes.txt`, in pip's requirements format.
    pub pip: Vec<String>,
    /// The text of that file. It is not in the recipe's digest, since it decides no report.
    #[serde(skip)]
    hashes: Option<String>,
}

fn only_zero() -> Vec<i32> {
    vec![0]
}

fn five_minutes() -> u64 {
    300
}

impl Recipe {
    pub fn shipped() -> Result<Vec<Self>> {
        let files = Tree::embedded::<Shipped>();
        let load = |file: &String| {
            let mut recipe = Self::parse(&files.text(file)?).with_context(|| file.clone())?;
            if let Some(install) = &mut recipe.install {
                install.hashes = Some(files.text(&PipPins::hashes_file(file.as_ref()).to_string_lossy())?);
            }
            for name in recipe.files.iter().filter_map(|name| name.to_str()) {
                recipe.embedded_files.put(name, files.text(name)?);
            }
            Ok(recipe)
        };
        files.0.keys().filter(|file| file.ends_with(".toml")).map(load).collect()
    }

    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let mut recipe = Self::parse(&stored::read_text(path)?)?;
            if let Some(install) = &mut recipe.install {
                let hashes = PipPins::hashes_file(path);
                install.hashes = hashes.exists().then(|| stored::read_text(&hashes)).transpose()?;
                install.pins()?;
            }
            for file in &recipe.files {
                let missing = || format!("in `files`: there is no {} beside the recipe", file.display());
                let real = path.parent().unwrap_or(path).join(file).canonicalize().with_context(missing)?;
                let name = file.file_name().or(real.file_name()).with_context(missing)?;
                ensure!(
                    recipe.mounts.insert(name.into(), real.clone()).is_none(),
                    "in `files`: two are named {}",
                    name.display()
                );
            }
            Ok(recipe)
        };
        read()
            .with_context(|| path.display().to_string())
            .or_advise("correct the recipe; `proofmark schema recipe` lists its fields")
    }

    fn parse(text: &str) -> Result<Self> {
        let recipe: Self = stored::parse_numbered_toml(text)?;
        ensure!(is_plain_name(&recipe.name), "in `name`: use letters, digits, `-`, `_` and `.`");
        ensure!(!recipe.command.is_empty(), "in `command`: it is empty");
        ensure!(recipe.languages != Some(BTreeSet::new()), "in `languages`: name one, or leave it out for all");
        ensure!(
            !recipe.prepare.is_empty() || !recipe.mentions("{prepared}"),
            "in `command`: {{prepared}} needs a `prepare` command"
        );
        ensure!(recipe.tasks != Some(BTreeSet::new()), "in `tasks`: name one, or leave it out for all");
        ensure!(recipe.timeout > 0, "in `timeout`: give at least one second");
        ensure!(
            recipe.access != Access::Live || !recipe.mentions("{source}"),
            "in `command`: `live` access has no {{source}}; use `both`"
        );
        ensure!(
            recipe.inputs.keys().all(|name| is_plain_name(name)),
            "in `inputs`: use letters, digits, `-`, `_` and `.`"
        );
        for name in &recipe.env {
            // The sandbox sets these, and bubblewrap itself would obey the dynamic loader's `LD_*`.
            let is_reserved = name.starts_with("LD_") || ["PATH", "HOME"].contains(&name.as_str());
            ensure!(
                !is_reserved && !name.contains('='),
                "in `env`: `{name}` cannot be passed; list names such as API_KEY"
            );
        }
        recipe.report.as_deref().map(formats::format_named).transpose().context("in `report`")?;
        for pin in recipe.install.iter().flat_map(|install| &install.pip) {
            ensure!(pin.contains("=="), "in `install.pip`: `{pin}` is not pinned as `name==version`");
        }
        Ok(recipe)
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.command.iter().any(|word| word.contains(placeholder))
    }

    pub fn takes_prompt(&self) -> bool {
        self.report == ParseOptions::of_reviews().format && self.mentions("{prompt}")
    }

    /// The variables of `env`, with their values.
    pub fn variables(&self) -> Result<Vec<(String, String)>> {
        let value = |name: &String| match std::env::var(name) {
            Ok(value) if !value.is_empty() => Ok((name.clone(), value)),
            _ => Err(advise(
                format!("the recipe {} needs the variable {name}", self.name),
                "set it, or take it out of `env`",
            )),
        };
        self.env.iter().map(value).collect()
    }

    pub fn use_for(&mut self, kind: TaskKind) -> Result<()> {
        if let Some(kinds) = self.tasks.as_ref().filter(|kinds| !kinds.contains(&kind)) {
            let kinds: Vec<_> = kinds.iter().map(|kind| format!("--task {kind}")).collect();
            let cause = format!("the recipe {} does no `{kind}` tasks", self.name);
            return Err(advise(cause, format!("run it with {}", kinds.join(" or "))));
        }
        self.kind = kind;
        Ok(())
    }

    pub fn mount_inputs(&mut self, given: &BTreeMap<String, PathBuf>) -> Result<()> {
        for (name, what) in &self.inputs {
            let next = format!("add --with {name}=PATH");
            let path =
                given.get(name).ok_or_else(|| advise(format!("the recipe {} needs {what}", self.name), &next))?;
            let real =
                path.canonicalize().with_context(|| format!("cannot read {}", path.display())).or_advise(next)?;
            // A lone file goes in a folder, so that the command is the same and the file keeps its extension.
            let inside =
                if real.is_dir() { name.into() } else { Path::new(name).join(path.file_name().unwrap_or_default()) };
            self.mounts.insert(inside, real);
        }
        Ok(())
    }

    pub fn parse_options(&self) -> ParseOptions {
        ParseOptions {
            format: self.report.clone(),
            rules: self.rules.clone(),
            failure_rules: self.failure_rules.clone(),
            as_it_comes: self.as_it_comes,
            ..ParseOptions::default().for_kind(self.kind)
        }
    }

    /// Covers what decides the reports, so that a run folder is never resumed with another scanner.
    pub fn digest_parts(&self) -> Result<Tree> {
        let mut parts = self.embedded_files.clone();
        parts.put("access", self.access.to_string());
        parts.put("prepare", serde_json::to_vec(&self.prepare)?);
        parts.put(
            "recipe",
            serde_json::to_vec(&(
                &self.version,
                &self.command,
                &self.report,
                &self.exit_codes,
                self.network,
                &self.install,
            ))?,
        );
        for (name, root) in &self.mounts {
            for entry in walkdir::WalkDir::new(root) {
                let entry = entry?;
                if entry.path().is_file() {
                    let mut file = Tree::default();
                    file.put("", std::fs::read(entry.path())?);
                    parts.put(&name.join(entry.path().strip_prefix(root)?).to_string_lossy(), file.digest());
                }
            }
        }
        Ok(parts)
    }
}

impl Install {
    pub fn pins(&self) -> Result<PipPins> {
        PipPins::new(self.pip.clone(), self.hashes.as_deref())
    }

    /// The name of the first package, so that recipes with the same pins share an installation.
    pub fn label(&self) -> &str {
        let first = self.pip.first().and_then(|pin| pin.split(['=', '[']).next());
        first.filter(|name| is_plain_name(name)).unwrap_or("python")
    }
}
