//! A real web app that cases change. The corpus holds only its pins, its site's configuration and its seed.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use globset::{Glob, GlobSet};
use schemars::JsonSchema;
use serde::Deserialize;

use super::setup::Setup;
use crate::domain::{Language, TaskCodebase};
use crate::error::OrAdvise;
use crate::install::SourcePackage;
use crate::languages::{self, Runtime, is_template};
use crate::stored;
use crate::sync::locked;
use crate::tree::Tree;

pub const CODEBASE_FILE: &str = "codebase.toml";
/// A wheel's list of hashes, which would point at every changed file.
const WHEEL_RECORD: &str = "*.dist-info/RECORD*";

/// Where a real codebase comes from, and how it starts.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "proofmark codebase")]
pub struct CodebaseManifest {
    #[serde(rename = "format")]
    _format: u32,
    pub title: String,
    pub about: String,
    pub homepage: String,
    pub licence: String,
    pub language: Language,
    /// Written by `codebase pin`, so that `list` needs no download.
    pub lines: Option<usize>,
    /// Patterns of the packages' files that a task does not get.
    #[serde(default)]
    leave_out: Vec<String>,
    /// Patterns of files that are not the codebase's own lines.
    #[serde(default)]
    not_counted: Vec<String>,
    /// The command that creates the initial data.
    #[serde(default)]
    pub seed: Vec<String>,
    /// None, if all of the code is in `app/`.
    #[serde(default)]
    pub packages: Vec<SourcePackage>,
    pub lab: Setup,
}

#[derive(Debug)]
pub struct Codebase {
    pub name: String,
    /// Its folder in the corpus, which is unique there.
    pub folder: String,
    pub manifest: CodebaseManifest,
    /// The folder `app/`.
    pub site: Tree,
    pub seed: Tree,
    /// Its `runtimes/`, over the corpus's `programs.toml`.
    pub pins: Tree,
    /// Of all that a task is made of, beside its changes.
    pub digest: String,
    source: Mutex<Option<Arc<Tree>>>,
}

impl Codebase {
    pub(super) fn load(folder: &str, files: &Tree, mut pins: Tree) -> Result<Self> {
        let manifest: CodebaseManifest =
            stored::parse_numbered_toml(&files.text(CODEBASE_FILE)?).context(CODEBASE_FILE)?;
        manifest.lab.check(manifest.language).context(CODEBASE_FILE)?;
        let is_planted = !manifest.lab.plant.is_empty() || manifest.lab.condition.is_some();
        ensure!(!is_planted, "{CODEBASE_FILE}: `lab` has no `plant` or `condition`; each case plants its own canary");
        manifest.packages.iter().try_for_each(|package| check_path(&package.into)).context(CODEBASE_FILE)?;
        pins.0.extend(files.under("runtimes").0);
        let (site, seed) = (files.under("app"), files.under("seed"));
        let mut parts = Tree::default();
        let origin = (&manifest.packages, &manifest.leave_out, &manifest.seed, site.digest(), seed.digest());
        parts.put(CODEBASE_FILE, serde_json::to_vec(&origin)?);
        let name = folder.rsplit('/').next().unwrap_or_default().to_owned();
        let (folder, digest, source) = (folder.to_owned(), parts.digest(), Mutex::default());
        Ok(Self { name, folder, manifest, site, seed, pins, digest, source })
    }

    /// The whole app with no change. The first use downloads its packages.
    pub fn source(&self) -> Result<Arc<Tree>> {
        let mut source = locked(&self.source);
        if let Some(known) = &*source {
            return Ok(known.clone());
        }
        let left_out = patterns(self.manifest.leave_out.iter().map(String::as_str).chain([WHEEL_RECORD]))?;
        let mut files = Tree::default();
        for package in &self.manifest.packages {
            let in_task = |path: &str| {
                format!("{}/{path}", package.into.trim_end_matches('/')).trim_start_matches('/').to_owned()
            };
            let folder = package.provide(self.manifest.language, &self.pins)?;
            let kept = Tree::read_where(&folder, |path| !left_out.is_match(path) && !left_out.is_match(in_task(path)))?;
            files.0.extend(kept.0.into_iter().map(|(path, bytes)| (in_task(&path), bytes)));
        }
        files.0.extend(self.site.0.clone());
        Ok(source.insert(files.into()).clone())
    }

    /// The whole app, with `changed` in place of its own files.
    pub fn with(&self, changed: &Tree) -> Result<Tree> {
        let mut files = Tree::clone(&*self.source()?);
        files.0.extend(changed.0.clone());
        Ok(files)
    }

    /// The lines of its code and templates. The site's own files count only where there are no packages.
    pub fn count_lines(&self) -> Result<usize> {
        let not_counted = patterns(self.manifest.not_counted.iter().map(String::as_str))?;
        let is_counted = |path: &String| {
            (languages::of_file(path).is_some() || is_template(path))
                && !not_counted.is_match(path)
                && (self.manifest.packages.is_empty() || !self.site.0.contains_key(path))
        };
        let source = self.source()?;
        let counted = source.0.iter().filter(|(path, _)| is_counted(path));
        Ok(counted.map(|(_, bytes)| memchr::memchr_iter(b'\n', bytes).count()).sum())
    }

    pub fn runtime(&self) -> Result<Runtime> {
        let (language, read) = (self.manifest.language, languages::support(self.manifest.language).runtime);
        let runtime = read(&self.pins).and_then(|runtime| {
            let python = (language == Language::Python).then(|| languages::conda_packages(&self.pins, "python"));
            Ok(Runtime { python: python.transpose()?, ..runtime })
        });
        runtime
            .with_context(|| format!("{}/runtimes", self.folder))
            .or_advise("fix that file; docs/codebases.md describes it")
    }

    pub fn summary(&self) -> Result<TaskCodebase> {
        let lines = self.manifest.lines.map_or_else(|| self.count_lines(), Ok)?;
        Ok(TaskCodebase { name: self.name.clone(), lines })
    }
}

fn patterns<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<GlobSet> {
    Ok(GlobSet::new(patterns.map(Glob::new).collect::<Result<Vec<_>, _>>().context(CODEBASE_FILE)?)?)
}

/// A path that is written must stay inside its task.
pub(super) fn check_path(path: &str) -> Result<()> {
    let leaves = path.starts_with('/') || path.split('/').any(|part| [".", "..", ".git"].contains(&part));
    ensure!(!leaves, "`{path}` is not a plain path within the task");
    Ok(())
}
