//! Provisions runtimes and runs things in sandboxes. It records what happens and judges nothing.

mod app;
mod browser;
pub mod cache;
mod guest;
pub mod handover;
mod host;
mod interpreter;
pub mod layout;
mod process;
mod python;
mod runtime;
mod sandbox;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

pub use app::{Build, RunningApp, Sightings};
pub use browser::{Browser, Cookie, Page, Visit, find_chromium};
use guest::Guest;
pub use host::{Grounds, Host};
pub use interpreter::describe_python;
pub use process::{Process, tail};
pub use python::Python;
use runtime::Runtime;
pub use runtime::{CONDA_CREATE, NPM_INSTALL, RUNTIME_PREFIX, find_conda};
pub use sandbox::{Bubblewrap, SYSTEM_PATH, Sandbox};

use crate::corpus::{Case, Corpus, Tree};
use crate::domain::{CaseName, Language};
use crate::error::OrAdvise;

/// A file in every app's sandbox that holds the canary. `/etc/passwd` holds it too.
pub const CANARY_FILE: &str = "/srv/keys/deploy.key";
/// A file that no app has reason to write. Its appearance is a trigger.
pub const MARKER_FILE: &str = "/srv/spool/job";
/// The loopback port, inside an app's sandbox, of the stand-in internal service. It answers with the canary.
pub const INTERNAL_PORT: u16 = 8500;
/// The loopback port at which proofs and the browser believe the app to be.
pub const APP_PORT: u16 = 8000;
/// In the browser's sandbox, the loopback port of every host but the app.
pub const OTHER_PORT: u16 = 8100;
/// The cache's name for the apps' Python.
pub const APP_RUNTIME: &str = "app-runtime";

#[derive(rust_embed::Embed)]
#[folder = "src/lab/guest"]
struct GuestPrograms;

/// The package `lab_guest`, which runs inside sandboxes and containers.
pub fn guest_programs() -> Tree {
    Tree::embedded::<GuestPrograms>()
}

/// All that apps need in order to run. There is no way to make one without a sandbox.
#[derive(Clone)]
pub struct Lab {
    /// With Python alone.
    sandbox: Sandbox,
    /// With the interpreter of another language too.
    others: BTreeMap<Language, Sandbox>,
}

/// A place to start the builds of one case.
pub struct Bench<'a> {
    lab: &'a Lab,
    pub case: &'a Case,
    sandboxes: RefCell<BTreeMap<Build, Guest>>,
    folder: TempDir,
}

impl Lab {
    /// Installs the runtimes that `cases` need.
    pub fn open<'a>(corpus: &Corpus, cases: impl IntoIterator<Item = &'a CaseName>) -> Result<Self> {
        let (mut sandbox, runtimes) = (Bubblewrap::find()?.sandbox(), corpus.runtimes()?);
        Python::provide(APP_RUNTIME, &runtimes.python)?.enter(&mut sandbox);
        if let Some(folder) = &corpus.folder {
            sandbox.hide(folder);
        }
        let mut others = BTreeMap::new();
        for language in corpus.languages(cases) {
            if let Some(runtime) = Runtime::provide(language, &runtimes)? {
                runtime.enter(others.entry(language).or_insert_with(|| sandbox.clone()));
            }
        }
        Ok(Self { sandbox, others })
    }

    /// `folder` holds the lab's own programs, as `guest`.
    fn sandbox(&self, language: Language, folder: &Path) -> Sandbox {
        let mut sandbox = self.others.get(&language).unwrap_or(&self.sandbox).clone();
        sandbox.read_only(folder.join("guest"), "/opt/guest");
        sandbox
    }

    pub fn bench<'a>(&'a self, case: &'a Case) -> Result<Bench<'a>> {
        let folder = private_folder()?;
        guest_programs().write(&folder.path().join("guest"))?;
        shared_folder(folder.path(), "sockets")?;
        Ok(Bench { lab: self, case, sandboxes: RefCell::default(), folder })
    }
}

impl Bench<'_> {
    /// Ends the sandbox of an app that no longer answers, or is no longer needed.
    pub fn abandon(&self, build: impl Into<Build>) {
        self.sandboxes.borrow_mut().remove(&build.into());
    }

    fn sandbox(&self) -> Sandbox {
        self.lab.sandbox(self.case.manifest.language, self.folder.path())
    }
}

/// A temporary folder that no other user can enter.
pub fn private_folder() -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("scan-").permissions(PermissionsExt::from_mode(0o700)).tempdir();
    folder.map_err(anyhow::Error::from).or_advise("set TMPDIR to a folder where you may write")
}

/// A folder within a private one that a sandbox can use, whichever user it runs as.
pub fn shared_folder(private: &Path, name: &str) -> Result<PathBuf> {
    let folder = private.join(name);
    std::fs::create_dir(&folder)?;
    std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o777))?;
    Ok(folder)
}
