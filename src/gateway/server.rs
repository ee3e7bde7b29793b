//! The gateway: a runtime, and the tasks that it serves on listening sockets or to a proof.

use std::net::TcpListener;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;

use super::client::Request;
use super::session::Session;
use super::settings::{GatewaySettings, TaskProfile};
use super::task::{ServedTask, SharedState};
use super::traffic::{HEALTH, User, log_name};
use super::upstream::Backend;
use super::visit::BrowserSource;
use crate::domain::Task;
use crate::error::advise;
use crate::sandbox::{AppHost, SandboxedApp};
use crate::tasks::{Cases, TaskApp};

const FOREVER: Duration = Duration::from_secs(1 << 32);

pub struct Gateway {
    pub(super) runtime: Runtime,
    shared: Arc<SharedState>,
}

/// A task that a scanner can reach.
pub struct Listening {
    pub(super) task: Arc<ServedTask>,
    /// `None` without a socket.
    accepting: Option<JoinHandle<()>>,
}

impl Gateway {
    pub fn new(settings: GatewaySettings, browsers: BrowserSource) -> Result<Self> {
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        // Sandboxes are started on blocking threads, and die with them.
        let runtime = runtime.worker_threads(1).thread_keep_alive(FOREVER).enable_all().build()?;
        let (browser_permit, fault) = (Semaphore::new(1), OnceLock::new());
        let shared = SharedState { settings, runtime: runtime.handle().clone(), browsers, browser_permit, fault };
        Ok(Self { runtime, shared: shared.into() })
    }

    /// Serves a task of a key in a sandbox, which starts at the first request. Its log goes in the folder `traffic`.
    pub fn serve_sandboxed(
        &self,
        host: &Arc<AppHost>,
        task: &Task,
        cases: &Cases,
        listener: TcpListener,
        traffic: &Path,
    ) -> Result<Listening> {
        self.serve(TaskProfile::of(task, cases)?, sandboxed(host, task, cases)?, listener, traffic)
    }

    /// The same for a model's tools: only `Listening::sessions` reaches it.
    pub fn serve_without_socket(
        &self,
        host: &Arc<AppHost>,
        task: &Task,
        cases: &Cases,
        traffic: &Path,
    ) -> Result<Listening> {
        let (profile, log) = (TaskProfile::of(task, cases)?, traffic.join(log_name(&task.id, &task.canary)));
        let task = ServedTask::new(self.shared.clone(), profile, sandboxed(host, task, cases)?, Some(&log))?;
        Ok(Listening { task, accepting: None })
    }

    pub(super) fn serve(
        &self,
        profile: TaskProfile,
        backend: Backend,
        listener: TcpListener,
        traffic: &Path,
    ) -> Result<Listening> {
        let log = traffic.join(log_name(&profile.id, &profile.canary));
        let task = ServedTask::new(self.shared.clone(), profile, backend, Some(&log))?;
        Ok(Listening { accepting: Some(task.handler().listen(listener, self.runtime.handle())?), task })
    }

    /// With no socket: only the task's own `client` reaches it.
    pub fn serve_to_proof(
        &self,
        profile: TaskProfile,
        app: Arc<SandboxedApp>,
        log: Option<&Path>,
    ) -> Result<Arc<ServedTask>> {
        ServedTask::new(self.shared.clone(), profile, Backend::Sandbox(app), log)
    }

    /// Why it has stopped serving, if it has.
    pub(super) fn fault(&self) -> Option<String> {
        self.shared.fault.get().cloned()
    }

    /// Ends a scan, and returns whether the scanner reached a route. It is an error if the scan was not logged whole.
    pub fn close(&self, listening: Listening) -> Result<bool> {
        let was_reached = self.stop(listening)?;
        self.check_log().map(|()| was_reached)
    }

    pub fn check_log(&self) -> Result<()> {
        self.fault().map_or(Ok(()), |why| Err(advise(why, "make room on that disk, then run the command again")))
    }

    /// Frees the port, stops the app and discards its data.
    pub(super) fn stop(&self, Listening { task, accepting }: Listening) -> Result<bool> {
        self.runtime.block_on(async {
            if let Some(accepting) = accepting {
                accepting.abort();
                let _aborted = accepting.await;
            }
            task.close().await?;
            Ok(task.was_reached.load(Ordering::Relaxed))
        })
    }
}

fn sandboxed(host: &Arc<AppHost>, task: &Task, cases: &Cases) -> Result<Backend> {
    let app = SandboxedApp::new(host.clone(), &task.id.0, TaskApp::of(task, cases)?.into(), task.canary.clone())?;
    Ok(Backend::Sandbox(app.into()))
}

impl Listening {
    /// Opens sessions whose requests take the same way as any scanner's.
    pub fn sessions(&self) -> impl Fn(User) -> Result<Session> + use<> {
        let task = self.task.clone();
        move |user| Session::open(user.name(), task.client(), &task.profile)
    }

    /// Starts the app and waits for its answer, so that a fault of the sandbox is never taken for a scanner's.
    pub fn check_health(&self) -> Result<()> {
        let headers = vec![("host".to_owned(), "localhost".to_owned())];
        let replies = self.task.client().send(&Request { headers, ..Request::get(HEALTH) }, 1);
        let last_output = || self.task.upstream.app().map(|app| app.last_output()).unwrap_or_default();
        let is_healthy = replies.is_ok_and(|replies| replies.iter().all(|reply| (200..300).contains(&reply.status)));
        anyhow::ensure!(is_healthy, "the app does not start:\n{}", last_output());
        Ok(())
    }
}
