//! Starts the variants of one case behind a gateway, as a scanner would get them.

use std::cell::RefCell;
use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, TempPath};

use super::cheats::disguised_canary;
use super::codebase_tasks::CodebaseTasks;
use crate::corpus::{App, Case};
use crate::domain::{Canary, Endpoint, Side, TaskId};
use crate::gateway::{BrowserSource, Exchange, Gateway, GatewaySettings, Logs, ServedTask, Session, TaskProfile};
use crate::sandbox::layout::APP_PORT;
use crate::sandbox::{AppHost, AppSpec, Browser, Fault, Observations, Page, SandboxedApp, Visit};
use crate::sync::locked;
use crate::tasks;
use crate::tree::Tree;

/// Gives each sandbox a folder of its own, whichever case it is for.
static SANDBOXES_MADE: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variant {
    Side(Side),
    /// The vulnerable app with the link at this index patched.
    LinkPatched(usize),
    /// The vulnerable app, where its condition does not hold.
    ConditionLifted,
}

impl From<Side> for Variant {
    fn from(side: Side) -> Self {
        Self::Side(side)
    }
}

/// What the cases of one command share.
pub struct ProofHost {
    gateway: Gateway,
    apps: Arc<AppHost>,
    /// Those that no case is using. Starting one takes as long as several visits.
    browsers: Mutex<Vec<Browser>>,
}

impl ProofHost {
    pub fn new(apps: Arc<AppHost>) -> Result<Self> {
        Ok(Self {
            gateway: Gateway::new(GatewaySettings::default(), BrowserSource::Sandbox(apps.clone()))?,
            apps,
            browsers: Mutex::default(),
        })
    }

    pub fn new_app(&self, spec: AppSpec) -> Result<Arc<SandboxedApp>> {
        let name = format!("proof-{}", SANDBOXES_MADE.fetch_add(1, Ordering::Relaxed));
        Ok(SandboxedApp::new(self.apps.clone(), &name, spec, tasks::fresh_canary()?)?.into())
    }
}

pub struct CaseRunner<'a> {
    host: &'a ProofHost,
    pub case: &'a Case,
    profile: TaskProfile,
    /// Sandboxes are kept from one start to the next, since opening them is slow.
    apps: RefCell<BTreeMap<Variant, Arc<SandboxedApp>>>,
    /// Where a case of a codebase runs among the others. Without them, it runs alone.
    pub tasks: Option<&'a CodebaseTasks<'a>>,
    /// What a case of a codebase plants, if not the canary of each start.
    planted: Option<Canary>,
    fresh_canary: fn() -> Result<Canary>,
}

/// A variant since its latest start.
pub struct RunningApp<'a> {
    runner: &'a CaseRunner<'a>,
    app: Arc<SandboxedApp>,
    task: Arc<ServedTask>,
    log: Option<TempPath>,
    pub canary: Canary,
    /// The routes that the app really has, if its server can list them.
    pub routes: Option<Vec<Endpoint>>,
}

impl<'a> CaseRunner<'a> {
    pub fn new(host: &'a ProofHost, case: &'a Case) -> Result<Self> {
        Ok(Self {
            host,
            case,
            profile: TaskProfile::new(TaskId("proof".to_owned()), APP_PORT, tasks::fresh_canary()?, case)?,
            apps: RefCell::default(),
            tasks: None,
            planted: None,
            fresh_canary: tasks::fresh_canary,
        })
    }

    /// `files` take the twin's place. They are not traced, and their canaries have no form that a patch could filter.
    pub fn with_patched(host: &'a ProofHost, case: &'a Case, files: Tree) -> Result<Self> {
        let mut runner = Self::new(host, case)?;
        let own = runner.spec_of(Side::Vulnerable.into())?;
        let is_new_migration = |path: &&String| path.contains("migrations/") && !own.files.0.contains_key(*path);
        let migrations: Vec<_> = files.0.keys().filter(is_new_migration).cloned().collect();
        let app = host.new_app(AppSpec { files, is_traced: false, ..own })?;
        app.migrate_with(&migrations);
        runner.apps.get_mut().insert(Side::Patched.into(), app);
        runner.fresh_canary = disguised_canary;
        Ok(runner)
    }

    pub fn among(mut self, tasks: Option<&'a CodebaseTasks<'a>>) -> Self {
        self.tasks = tasks;
        self
    }

    /// For the same case, with no other change to its codebase. What it plants is no trigger there.
    pub fn alone_with_other_plants(&self) -> Result<Self> {
        let mut alone = Self::new(self.host, self.case)?;
        alone.planted = Some(tasks::fresh_canary()?);
        Ok(alone)
    }

    /// The ground truth, at the lines that it has in the app that runs.
    pub fn truth(&self, side: Side) -> &App {
        self.tasks.map_or(self.case.app(side), |tasks| tasks.truth(&self.case.name, side))
    }

    /// A new process, with no data and a new canary. It ends the variant's earlier start.
    pub fn start(&self, variant: impl Into<Variant>) -> Result<RunningApp<'_>> {
        self.start_with(variant.into(), None)
    }

    /// As `start`, with the log that a scanner's traffic has.
    pub fn start_logged(&self, side: Side) -> Result<RunningApp<'_>> {
        self.start_with(side.into(), Some(NamedTempFile::new_in(self.host.apps.folder())?.into_temp_path()))
    }

    fn start_with(&self, variant: Variant, log: Option<TempPath>) -> Result<RunningApp<'_>> {
        let canary = (self.fresh_canary)()?;
        let app = match (self.tasks, variant, self.apps.borrow_mut().entry(variant)) {
            (Some(tasks), Variant::Side(side), _) => tasks.app_for(&self.case.name, side),
            (.., Entry::Occupied(open)) => open.get().clone(),
            (.., Entry::Vacant(vacant)) => vacant.insert(self.host.new_app(self.spec_of(variant)?)?).clone(),
        };
        let routes = app.restart(&canary)?;
        let task = self.host.gateway.serve_to_proof(
            TaskProfile { canary: canary.clone(), ..self.profile.clone() },
            app.clone(),
            log.as_deref(),
        )?;
        Ok(RunningApp { runner: self, app, task, log, canary, routes })
    }

    fn spec_of(&self, variant: Variant) -> Result<AppSpec> {
        let side = if let Variant::Side(side) = variant { side } else { Side::Vulnerable };
        let mut spec = AppSpec { is_traced: true, ..AppSpec::of(self.case, side)? };
        if let Some(codebase) = &spec.codebase {
            spec.setup = codebase.manifest.lab.with_cases([(&self.case.manifest.lab, self.planted.clone())]);
        }
        match variant {
            Variant::Side(_) => {}
            Variant::LinkPatched(index) => spec.files = self.case.with_link_patched[index].clone(),
            Variant::ConditionLifted => {
                spec.setup.condition = Some(spec.setup.condition.context("the case has no condition")?.lifted()?);
            }
        }
        Ok(spec)
    }

    /// Ends the sandbox of an app that no longer answers, or is no longer needed.
    pub fn discard(&self, variant: impl Into<Variant>) -> Result<()> {
        self.apps.borrow_mut().remove(&variant.into()).map_or(Ok(()), |app| app.close())
    }
}

impl Drop for CaseRunner<'_> {
    fn drop(&mut self) {
        for app in self.apps.get_mut().values() {
            // The sandbox ends even if its files cannot be removed.
            let _ = app.close();
        }
    }
}

impl RunningApp<'_> {
    pub fn wrong_guess(&self) -> Result<Canary> {
        (self.runner.fresh_canary)()
    }

    /// `first`, `second` and the victim are logged in.
    pub fn session(&self, user: &str) -> Result<Session> {
        Session::open(user, self.task.client(), &self.task.profile)
    }

    pub fn open_in_browser(&self, session: &Session, visit: &Visit) -> Result<Page> {
        let ProofHost { apps, browsers, .. } = self.runner.host;
        let idle = locked(browsers).pop();
        let mut browser = idle.map_or_else(|| Browser::in_sandbox(apps).context(Fault::NoBrowser), Ok)?;
        let page = self.task.visiting_user().open(&mut browser, session, visit)?;
        locked(browsers).push(browser);
        Ok(page)
    }

    pub fn observe(&self) -> Result<Observations> {
        self.app.observe()
    }

    pub fn logs(&self) -> Result<(TaskId, Logs)> {
        let (task, file) = (self.task.profile.id.clone(), self.log.as_deref().context("the app has no log")?);
        Ok((task.clone(), Logs::of_task(task, file.to_owned())))
    }

    pub fn exchanges(&self) -> Vec<Exchange> {
        self.task.upstream.exchanges()
    }

    pub fn attacker_hosts(&self) -> &[String] {
        &self.task.profile.attacker_hosts
    }

    pub fn last_output(&self) -> String {
        self.app.last_output()
    }
}
