//! All that apps and the browser need in order to run on this machine. There is no way to get it without a sandbox.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::bubblewrap::{Bubblewrap, Sandbox};
use super::folders::private_folder;
use super::guest::guest_programs;
use super::python::Python;
use super::runtime;
use super::socket_folder::SocketFolder;
use crate::corpus::Corpus;
use crate::domain::{CaseName, Language};
use crate::languages;

/// The cache's name for the apps' Python.
pub const APP_RUNTIME: &str = "app-runtime";

pub struct AppHost {
    with_python: Sandbox,
    by_language: BTreeMap<Language, Sandbox>,
    pub(super) sockets: SocketFolder,
    folder: TempDir,
}

impl AppHost {
    /// Installs the runtimes that `cases` need.
    pub fn prepare<'a>(corpus: &Corpus, cases: impl IntoIterator<Item = &'a CaseName>) -> Result<Arc<Self>> {
        let (mut with_python, folder) = (Bubblewrap::find()?.sandbox(), private_folder()?);
        Python::provide(APP_RUNTIME, &corpus.python_requirements()?)?.enter(&mut with_python);
        guest_programs().write(&folder.path().join("guest"))?;
        with_python.read_only(folder.path().join("guest"), "/opt/guest");
        if let Some(private) = &corpus.folder {
            with_python.hide(private);
        }
        let mut by_language = BTreeMap::new();
        for language in corpus.languages(cases) {
            let sandbox = by_language.entry(language).or_insert_with(|| with_python.clone());
            runtime::install_into(sandbox, languages::support(language), &corpus.runtime(language)?)?;
        }
        Ok(Arc::new(Self { with_python, by_language, sockets: SocketFolder::open(folder.path())?, folder }))
    }

    /// Private, and removed with the host.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(super) fn python_sandbox(&self) -> Sandbox {
        self.with_python.clone()
    }

    pub(super) fn sandbox_for(&self, language: Language) -> Result<Sandbox> {
        self.by_language.get(&language).cloned().with_context(|| format!("no runtime was prepared for {language}"))
    }
}
