//! One app in its own sandbox, for scanners and proofs alike. It runs only while it is used, and keeps its data in
//! between.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::build::build;
use super::fault::Fault;
use super::guest::Guest;
use super::host::AppHost;
use super::layout;
use super::observations::Observations;
use super::process::tail;
use crate::corpus::{Case, Codebase, Setup};
use crate::domain::{Canary, Endpoint, Language, Side};
use crate::languages;
use crate::sync::locked;
use crate::tasks::TaskApp;
use crate::tree::Tree;

/// The scratch folders, and room for an archive's own headers.
const LARGEST_ARCHIVE: u64 = (4 * layout::SCRATCH_MEBIBYTES) << 20;

/// What to run.
pub struct AppSpec {
    pub files: Tree,
    pub language: Language,
    pub setup: Setup,
    /// It brings its own runtime and initial data.
    pub codebase: Option<Arc<Codebase>>,
    /// Whether to note which of its functions run, as a proof needs.
    pub is_traced: bool,
}

impl AppSpec {
    /// In a codebase, with the change of this case alone.
    pub fn of(case: &Case, side: Side) -> Result<Self> {
        let (language, setup, own) = (case.manifest.language, case.manifest.lab.clone(), &case.app(side).files);
        let files = case.codebase().map_or_else(|| Ok(own.clone()), |codebase| codebase.with(own))?;
        Ok(Self { files, language, setup, codebase: case.codebase().cloned(), is_traced: false })
    }
}

impl From<TaskApp> for AppSpec {
    fn from(TaskApp { files, setup, language, codebase, .. }: TaskApp) -> Self {
        Self { files, language, setup, codebase, is_traced: false }
    }
}

/// A sandbox dies with the thread that started it, so start one only on threads that stay.
pub struct SandboxedApp {
    host: Arc<AppHost>,
    spec: AppSpec,
    folder: PathBuf,
    pub socket: PathBuf,
    state: Mutex<State>,
}

struct State {
    supervisor: Option<Guest>,
    canary: Canary,
    /// It holds the app's secret, which outlasts a stop so that sessions do too.
    job: Value,
    is_written: bool,
    is_closed: bool,
}

#[derive(Deserialize)]
struct Loaded {
    routes: Option<Vec<Endpoint>>,
}

impl SandboxedApp {
    /// Writes and starts nothing yet. `name` is unique on the host.
    pub fn new(host: Arc<AppHost>, name: &str, spec: AppSpec, canary: Canary) -> Result<Self> {
        let (folder, job) =
            (host.folder().join(name), layout::job(&spec.setup, spec.language, &canary, spec.is_traced)?);
        let state = State { supervisor: None, canary, job, is_written: false, is_closed: false };
        Ok(Self { socket: host.sockets.address(&format!("{name}.socket")), host, spec, folder, state: state.into() })
    }

    fn saved(&self) -> PathBuf {
        self.folder.join("saved.tar")
    }

    pub fn name(&self) -> impl std::fmt::Display {
        self.folder.file_name().unwrap_or_default().display()
    }

    pub fn is_closed(&self) -> bool {
        locked(&self.state).is_closed
    }

    pub fn is_running(&self) -> bool {
        self.state.try_lock().map_or(true, |state| state.supervisor.is_some())
    }

    /// Starts the sandbox unless it takes connections, and returns whether it had to. The app starts at the first one.
    pub fn ensure_running(&self) -> Result<bool> {
        let mut state = locked(&self.state);
        if state.supervisor.is_some() && UnixStream::connect(&self.socket).is_ok() {
            return Ok(false);
        }
        self.open_sandbox(&mut state).map(|()| true)
    }

    fn open_sandbox(&self, state: &mut State) -> Result<()> {
        ensure!(!state.is_closed, "the task is closed");
        state.supervisor = None;
        let (sandbox, build_command) = (
            self.host.sandbox_for(self.spec.language, self.spec.codebase.as_deref())?,
            languages::support(self.spec.language).build_command,
        );
        let (code, system) = (self.folder.join("app"), self.folder.join("etc"));
        if !state.is_written {
            match self.spec.is_traced {
                true => languages::instrumented(&self.spec.files)?.write(&code)?,
                false => self.spec.files.write(&code)?,
            }
            if !build_command.is_empty() {
                build(sandbox.clone(), build_command, &self.folder)?;
            }
            self.write_system_files(&state.canary)?;
            state.is_written = true;
        }
        let mut sandbox = layout::around(sandbox, &code, &system, &self.spec.setup);
        for (outside, inside) in [(self.saved(), "/run/saved.tar"), (self.folder.join("build"), "/build")] {
            if outside.exists() {
                sandbox.read_only(outside, inside);
            }
        }
        let mut supervisor =
            Guest::start(&sandbox, "supervisor", layout::listen(&self.socket)?, self.folder.join("log"))?;
        supervisor.ask::<IgnoredAny>(&state.job).context("the sandbox did not start")?;
        state.supervisor = Some(supervisor);
        Ok(())
    }

    /// In place, so that a sandbox that is already open sees the new ones.
    fn write_system_files(&self, canary: &Canary) -> Result<()> {
        layout::system_files(&self.spec.setup, canary)?.write(&self.folder.join("etc"))
    }

    /// For the next restart. `setup` differs from the app's own only in its canaries.
    pub fn replant(&self, setup: &Setup) {
        locked(&self.state).job["setup"] = json!(setup);
    }

    /// Before the first start: the files of Django migrations that its seeded data has not had.
    pub fn migrate_with(&self, files: &[String]) {
        locked(&self.state).job["migrations"] = json!(files);
    }

    /// Starts the app afresh: a new process, no data, and this canary. Returns its routes, if it is traced and its
    /// server can list them.
    pub fn restart(&self, canary: &Canary) -> Result<Option<Vec<Endpoint>>> {
        let (mut state, secret) = (locked(&self.state), layout::fresh_app_secret()?);
        state.canary = canary.clone();
        (state.job["canary"], state.job["secret"]) = (json!(canary), json!(secret));
        if state.is_written {
            self.write_system_files(canary)?;
        }
        let command = json!({ "restart": { "canary": canary, "secret": secret, "setup": state.job["setup"] } });
        // A sandbox that cannot be cleared is replaced.
        if let Some(Ok(Loaded { routes })) = state.supervisor.as_mut().map(|supervisor| supervisor.ask(&command)) {
            return Ok(routes);
        }
        self.open_sandbox(&mut state)?;
        let supervisor = state.supervisor.as_mut().context("the sandbox did not start")?;
        Ok(supervisor.ask::<Loaded>(&command).context(Fault::DidNotStart)?.routes)
    }

    /// Since the last restart.
    pub fn observe(&self) -> Result<Observations> {
        let mut state = locked(&self.state);
        let seen = state.supervisor.as_mut().map(|supervisor| supervisor.ask::<Option<Observations>>(&"observe"));
        let seen = seen.transpose().context(Fault::NoAnswer)?.flatten();
        seen.with_context(|| format!("its last output:\n{}", self.last_output())).context(Fault::NoAnswer)
    }

    /// Stops the app, and keeps its data for the next start. The archive is only ever opened inside a sandbox.
    pub fn suspend(&self) -> Result<()> {
        let mut state = locked(&self.state);
        let Some(mut supervisor) = state.supervisor.take() else { return Ok(()) };
        supervisor.ask::<IgnoredAny>(&"save").context("the app's data cannot be saved")?;
        std::io::copy(&mut supervisor.rest().take(LARGEST_ARCHIVE), &mut File::create(self.saved())?)?;
        Ok(fs::set_permissions(self.saved(), Permissions::from_mode(0o644))?)
    }

    /// Stops the app, and discards its data.
    pub fn reset(&self) -> Result<()> {
        let mut state = locked(&self.state);
        state.supervisor = None;
        layout::remove_stale(&self.socket)?;
        Ok(layout::remove_stale(&self.saved())?)
    }

    /// Resets the app for good: a request that is still under way cannot start it again.
    pub fn close(&self) -> Result<()> {
        locked(&self.state).is_closed = true;
        self.reset()?;
        if self.folder.exists() {
            fs::remove_dir_all(&self.folder)?;
        }
        Ok(())
    }

    pub fn last_output(&self) -> String {
        tail(&self.folder.join("log"))
    }
}
