//! The suites and cases of a corpus, shipped or private.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Deserialize;

use super::case::Case;
use super::classes::Classes;
use super::manifest::Manifest;
use crate::domain::{CaseName, Language};
use crate::error::{OrAdvise, advise, unknown};
use crate::languages::{PYTHON_HASHES, PYTHON_PINS, PipPins, Runtime};
use crate::tree::Tree;
use crate::{languages, stored};

#[derive(rust_embed::Embed)]
#[folder = "corpus"]
struct Embedded;

const CLASSES: &str = "classes.toml";
const RUNTIMES: &str = "runtimes";
const NEXT_STEP: &str = "fix that file; docs/cases.md describes each file of a case";

pub struct Corpus {
    files: Tree,
    pub classes: Classes,
    /// Where a private corpus lies, so that the sandbox can hide it.
    pub folder: Option<PathBuf>,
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
        Ok(Self { files, classes, folder: folder.map(Path::to_owned) })
    }

    pub fn shipped_files() -> Tree {
        Tree::embedded::<Embedded>()
    }

    pub fn names(&self) -> Vec<CaseName> {
        let folders = self.files.0.keys().filter_map(|path| path.strip_suffix("/case.toml"));
        let names: BTreeSet<_> = folders.filter(|name| name.matches('/').count() == 1).collect();
        names.into_iter().map(|name| CaseName(name.to_owned())).collect()
    }

    /// The cases of `suites`, or just those in `cases`. With neither, the suite is `classic`.
    pub fn select(&self, suites: &[String], cases: &[String]) -> Result<Vec<CaseName>> {
        let mut names = self.names();
        if names.is_empty() {
            return Err(advise("the corpus has no case", "give --corpus a folder that holds <suite>/<slug>/case.toml"));
        }
        let default = [if cases.is_empty() { "classic" } else { "all" }.to_owned()];
        let suites = if suites.is_empty() { &default } else { suites };
        let mut known: Vec<_> = names.iter().map(|name| name.suite().to_owned()).collect();
        known.dedup();
        if let Some(unmatched) = suites.iter().find(|suite| *suite != "all" && !known.contains(suite)) {
            return Err(unknown(
                "suite",
                unmatched,
                &known,
                &format!("give --suite one of: {}, all", known.join(", ")),
            ));
        }
        names.retain(|name| suites.iter().any(|suite| suite == "all" || suite == name.suite()));

        let is_named = |name: &CaseName, wanted: &str| name.0 == wanted || name.slug() == wanted;
        if let Some(unmatched) = cases.iter().find(|wanted| !names.iter().any(|name| is_named(name, wanted))) {
            let known: Vec<_> = names.iter().flat_map(|name| [name.0.clone(), name.slug().to_owned()]).collect();
            return Err(unknown("case", unmatched, &known, "see the names with `proofmark list`"));
        }
        names.retain(|name| cases.is_empty() || cases.iter().any(|wanted| is_named(name, wanted)));
        Ok(names)
    }

    pub fn load(&self, name: &CaseName) -> Result<Case> {
        let case = Case::load(name.clone(), &self.files.under(&name.0), &self.classes);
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

    /// The languages of those cases whose `case.toml` can be read.
    pub fn languages<'a>(&self, names: impl IntoIterator<Item = &'a CaseName>) -> BTreeSet<Language> {
        let manifest = |name| stored::parse_numbered_toml::<Manifest>(&self.files.text(&format!("{name}/case.toml"))?);
        names.into_iter().filter_map(|name| Some(manifest(name).ok()?.language)).collect()
    }
}
