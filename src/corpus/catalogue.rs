//! The suites and cases of a corpus, shipped or private.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Deserialize;

use super::case::Case;
use super::classes::Classes;
use super::codebase::{CODEBASE_FILE, Codebase};
use super::manifest::Manifest;
use super::pull_requests::BASE_FILE;
use crate::domain::{CaseName, Language};
use crate::error::{OrAdvise, unknown};
use crate::languages::{PROGRAMS, PYTHON_HASHES, PYTHON_PINS, PipPins, Runtime};
use crate::sync::locked;
use crate::tree::Tree;
use crate::{languages, stored};

#[derive(rust_embed::Embed)]
#[folder = "corpus"]
struct Embedded;

const CLASSES: &str = "classes.toml";
const CODEBASES: &str = "codebases";
const RUNTIMES: &str = "runtimes";
const NEXT_STEP: &str = "fix that file; docs/cases.md describes each file of a case";

pub struct Corpus {
    files: Tree,
    pub classes: Classes,
    /// Where a private corpus lies, so that the sandbox can hide it.
    pub folder: Option<PathBuf>,
    codebases: Mutex<BTreeMap<String, Arc<Codebase>>>,
}

#[derive(Deserialize)]
pub struct SuiteFile {
    pub version: String,
    /// The classes that its keys score; without it, all. A class added for another suite must not change this one's
    /// precision.
    pub classes: Option<BTreeSet<String>>,
}

impl Corpus {
    /// The shipped corpus, or a private one. A private corpus without classes or pins gets the shipped ones.
    pub fn open(folder: Option<&Path>) -> Result<Self> {
        let mut files = Self::shipped_files();
        if let Some(folder) = folder {
            files.0.retain(|path, _| path == CLASSES || path.split('/').next() == Some(RUNTIMES));
            let private = Tree::read(folder).context("cannot read the corpus");
            let private = private.or_advise("give --corpus a folder that holds <suite>/<slug>/case.toml")?;
            // The shipped hashes are for the shipped pins.
            if private.0.contains_key(&format!("{RUNTIMES}/{PYTHON_PINS}")) {
                files.0.remove(&format!("{RUNTIMES}/{PYTHON_HASHES}"));
            }
            files.0.extend(private.0);
        }
        let classes = stored::parse_numbered_toml(&files.text(CLASSES)?).context(CLASSES).or_advise(NEXT_STEP)?;
        Ok(Self { files, classes, folder: folder.map(Path::to_owned), codebases: Mutex::default() })
    }

    pub fn shipped_files() -> Tree {
        Tree::embedded::<Embedded>()
    }

    pub fn names(&self) -> Vec<CaseName> {
        let folders = self.files.0.keys().filter_map(|path| path.strip_suffix("/case.toml"));
        let names: BTreeSet<_> = folders.filter(|name| name.matches('/').count() == 1).collect();
        names.into_iter().map(|name| CaseName(name.to_owned())).collect()
    }

    /// The `codebase` in a case's `case.toml`.
    pub(super) fn codebase_name(&self, name: &CaseName) -> Option<String> {
        let fields: toml::Table = toml::from_str(&self.files.text(&format!("{name}/case.toml")).ok()?).ok()?;
        Some(fields.get("codebase")?.as_str()?.to_owned())
    }

    /// Whether it can be a pull request.
    pub(super) fn has_base(&self, name: &CaseName) -> bool {
        self.files.0.contains_key(&format!("{name}/{BASE_FILE}")) || self.codebase_name(name).is_some()
    }

    pub(super) fn codebase_folder(&self, name: &CaseName) -> Option<String> {
        Some(format!("{}/{CODEBASES}/{}", name.suite(), self.codebase_name(name)?))
    }

    pub fn codebase_of(&self, name: &CaseName) -> Result<Option<Arc<Codebase>>> {
        self.codebase_folder(name).map(|folder| self.codebase_at(&folder)).transpose()
    }

    pub fn codebase_named(&self, name: &str) -> Result<Arc<Codebase>> {
        let folders = self.files.0.keys().filter_map(|path| path.strip_suffix(CODEBASE_FILE)?.strip_suffix('/'));
        let named: Vec<_> =
            folders.filter_map(|folder| Some((folder.split_once(&format!("/{CODEBASES}/"))?.1, folder))).collect();
        let known: Vec<_> = named.iter().map(|(name, _)| name.to_string()).collect();
        let found = named.iter().find(|(known, _)| *known == name);
        self.codebase_at(
            found
                .ok_or_else(|| unknown("codebase", name, &known, "see the names with `proofmark list --suite all`"))?
                .1,
        )
    }

    /// Loaded once, so that its cases share its source.
    fn codebase_at(&self, folder: &str) -> Result<Arc<Codebase>> {
        let mut loaded = locked(&self.codebases);
        if !loaded.contains_key(folder) {
            let mut programs = Tree::default();
            programs.put(PROGRAMS, self.files.text(&format!("{RUNTIMES}/{PROGRAMS}"))?);
            let codebase = Codebase::load(folder, &self.files.under(folder), programs).context(folder.to_owned());
            loaded
                .insert(folder.to_owned(), codebase.or_advise("fix that file; docs/codebases.md describes it")?.into());
        }
        Ok(loaded[folder].clone())
    }

    /// A case's `case.toml`, which needs nothing installed.
    pub fn manifest(&self, name: &CaseName) -> Result<Manifest> {
        let text = self.files.text(&format!("{name}/case.toml"))?;
        let manifest = match self.codebase_of(name)? {
            Some(codebase) => Manifest::in_codebase(&text, &codebase.manifest),
            None => stored::parse_numbered_toml(&text),
        };
        manifest.context("case.toml").with_context(|| name.to_string()).or_advise(NEXT_STEP)
    }

    pub fn load(&self, name: &CaseName) -> Result<Case> {
        let (manifest, folder) = (self.manifest(name)?, self.files.under(&name.0));
        let case = match self.codebase_of(name)? {
            Some(codebase) => {
                // Apart, since a failed download is no fault of the case.
                codebase.source()?;
                Case::load_in(codebase, name.clone(), &folder, manifest, &self.classes)
            }
            None => Case::load(name.clone(), &folder, manifest, &self.classes),
        };
        case.with_context(|| name.to_string()).or_advise(NEXT_STEP)
    }

    pub fn load_all(&self, names: &[CaseName]) -> Result<Vec<Case>> {
        // Collected first, so that the error reported is the first by name, whichever thread fails first.
        names.par_iter().map(|name| self.load(name)).collect::<Vec<_>>().into_iter().collect()
    }

    /// A suite without a `suite.toml` has the version `0`.
    pub fn suite(&self, suite: &str) -> Result<SuiteFile> {
        let path = format!("{suite}/suite.toml");
        let Ok(text) = self.files.text(&path) else { return Ok(SuiteFile { version: "0".to_owned(), classes: None }) };
        stored::parse_numbered_toml(&text).context(path).or_advise(NEXT_STEP)
    }

    /// The folder `runtimes/`, which pins the interpreters and packages that apps run on.
    pub fn pins(&self) -> Tree {
        self.files.under(RUNTIMES)
    }

    /// All that a case is loaded and run from: its own files, the classes and the pins.
    pub fn files_for(&self, name: &CaseName) -> Tree {
        let mut files = Tree::default();
        files.put_all(&name.0, self.files.under(&name.0));
        files.put_all(RUNTIMES, self.pins());
        files.put(CLASSES, self.files.0[CLASSES].clone());
        files
    }

    /// Every sandbox has these, since its programs are in Python.
    pub fn python_requirements(&self) -> Result<PipPins> {
        Ok(self.runtime(Language::Python)?.pip)
    }

    pub fn runtime(&self, language: Language) -> Result<Runtime> {
        (languages::support(language).runtime)(&self.pins()).context(RUNTIMES).or_advise(NEXT_STEP)
    }

    /// The languages of those small cases whose `case.toml` can be read.
    pub fn languages<'a>(&self, names: impl IntoIterator<Item = &'a CaseName>) -> BTreeSet<Language> {
        let manifests = names.into_iter().filter_map(|name| self.manifest(name).ok());
        manifests.filter(|manifest| manifest.codebase.is_none()).map(|manifest| manifest.language).collect()
    }
}
