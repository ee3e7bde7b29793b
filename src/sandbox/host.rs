//! All that apps and the browser need in order to run on this machine. There is no way to get it without a sandbox.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::bubblewrap::{Bubblewrap, Sandbox};
use super::guest::guest_programs;
use super::layout::SEEDED_DATA;
use super::python::Python;
use super::socket_folder::SocketFolder;
use super::{runtime, seed};
use crate::corpus::{Codebase, Corpus};
use crate::domain::{CaseName, Language};
use crate::install::private_folder;
use crate::languages;

/// The cache's name for the apps' Python.
pub const APP_RUNTIME: &str = "app-runtime";

pub struct AppHost {
    with_python: Sandbox,
    by_language: BTreeMap<Language, Sandbox>,
    /// Each with the archive of its initial data.
    by_codebase: BTreeMap<String, (Sandbox, PathBuf)>,
    pub(super) sockets: SocketFolder,
    folder: TempDir,
}

impl AppHost {
    /// Installs the runtimes that `cases` need, and creates their codebases' data.
    pub fn prepare<'a>(corpus: &Corpus, cases: impl IntoIterator<Item = &'a CaseName>) -> Result<Arc<Self>> {
        let (mut bare, folder, cases) = (Bubblewrap::find()?.sandbox(), private_folder()?, Vec::from_iter(cases));
        guest_programs().write(&folder.path().join("guest"))?;
        bare.read_only(folder.path().join("guest"), "/opt/guest");
        if let Some(private) = &corpus.folder {
            bare.hide(private);
        }
        let mut with_python = bare.clone();
        Python::provide(APP_RUNTIME, &corpus.python_requirements()?)?.enter(&mut with_python);
        let (mut by_language, mut by_codebase) = (BTreeMap::new(), BTreeMap::new());
        for language in corpus.languages(cases.iter().copied()) {
            let sandbox = by_language.entry(language).or_insert_with(|| with_python.clone());
            runtime::install_into(sandbox, languages::support(language), &corpus.runtime(language)?)?;
        }
        // A codebase that does not load is reported with its cases.
        for codebase in cases.iter().filter_map(|name| corpus.codebase_of(name).ok()?) {
            if let Entry::Vacant(vacant) = by_codebase.entry(codebase.folder.clone()) {
                let mut sandbox = with_runtime_of(&codebase, &bare, &with_python)?;
                let data = seed::provide(&codebase, &sandbox)?;
                sandbox.read_only(&data, SEEDED_DATA);
                vacant.insert((sandbox, data));
            }
        }
        let sockets = SocketFolder::open(folder.path())?;
        Ok(Arc::new(Self { with_python, by_language, by_codebase, sockets, folder }))
    }

    /// The archive with the initial data of a codebase that was prepared.
    pub fn seeded_data(&self, codebase: &Codebase) -> Result<&Path> {
        Ok(&self.prepared(codebase)?.1)
    }

    fn prepared(&self, codebase: &Codebase) -> Result<&(Sandbox, PathBuf)> {
        self.by_codebase.get(&codebase.folder).with_context(|| format!("{} was not prepared", codebase.name))
    }

    /// Private, and removed with the host.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(super) fn python_sandbox(&self) -> Sandbox {
        self.with_python.clone()
    }

    pub(super) fn sandbox_for(&self, language: Language, codebase: Option<&Codebase>) -> Result<Sandbox> {
        if let Some(codebase) = codebase {
            return Ok(self.prepared(codebase)?.0.clone());
        }
        self.by_language.get(&language).cloned().with_context(|| format!("no runtime was prepared for {language}"))
    }
}

fn with_runtime_of(codebase: &Codebase, bare: &Sandbox, with_python: &Sandbox) -> Result<Sandbox> {
    let (mut sandbox, pins) = (bare.clone(), codebase.runtime()?);
    // A Python app is forked from the sandbox's own programs, so those run on its interpreter.
    match &pins.python {
        Some(python) => {
            Python::provide_from_conda(&format!("{}-runtime", codebase.name), &pins.pip, python)?.enter(&mut sandbox)
        }
        None => sandbox = with_python.clone(),
    }
    runtime::install_into(&mut sandbox, languages::support(codebase.manifest.language), &pins)?;
    Ok(sandbox)
}
