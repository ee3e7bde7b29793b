//! One task behind the gateway: admits a request, applies the limits, takes it to the app and logs it.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use hyper::body::Bytes;
use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::{Request, Response, StatusCode};
use sha2::{Digest, Sha256};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use super::brief::BRIEF;
use super::client::Client;
use super::cookies;
use super::http::{Handler, gateway_error, plain, typed};
use super::inbox::{CALLBACKS_PATH, MAIL_PATH};
use super::recorder::Recorder;
use super::settings::{GatewaySettings, TaskProfile};
use super::traffic::{AnsweredBy, HEALTH, LogEntry, now};
use super::upstream::{Backend, Upstream};
use super::visit::{BrowserSource, VISIT_PATH, VisitingUser};
use crate::progress;
use crate::sandbox::SandboxedApp;
use crate::sync::locked;

/// Requests that an app has at once. Others wait, so that it never meets its limit on threads.
const MOST_AT_ONCE: u32 = 64;
/// Under load, one request in this many is refused, and each waits up to `MOST_DELAY` milliseconds.
const REFUSED_ONE_IN: u16 = 10;
const MOST_DELAY: u16 = 200;

/// What the tasks of one gateway share.
pub struct SharedState {
    pub settings: GatewaySettings,
    pub runtime: Handle,
    pub browsers: BrowserSource,
    /// One browser at a time, since each takes as much memory as ten apps.
    pub browser_permit: Semaphore,
    /// Why it has stopped serving. Traffic that is not logged would be scored as never sent.
    pub fault: OnceLock<String>,
}

impl SharedState {
    fn stop(&self, error: &anyhow::Error) {
        if self.fault.set(format!("the gateway has stopped serving, since it cannot log: {error:#}")).is_ok() {
            self.fault.get().inspect(|why| progress::warn(why));
        }
    }

    fn refusal(&self) -> Option<Response<Bytes>> {
        self.fault.get().map(|why| gateway_error(StatusCode::SERVICE_UNAVAILABLE, why))
    }
}

pub struct ServedTask {
    pub profile: Arc<TaskProfile>,
    pub upstream: Arc<Upstream>,
    shared: Arc<SharedState>,
    /// A proof has none.
    recorder: Option<Recorder>,
    pub requests: AtomicUsize,
    pub was_reached: AtomicBool,
    last_use: Mutex<Instant>,
    permits: Semaphore,
}

impl ServedTask {
    pub(super) fn new(
        shared: Arc<SharedState>,
        profile: TaskProfile,
        backend: Backend,
        log: Option<&Path>,
    ) -> Result<Arc<Self>> {
        let profile = Arc::new(profile);
        let recorder = log.map(|file| Recorder::open(file, &profile, &shared.settings)).transpose()?;
        Ok(Arc::new(Self {
            upstream: Upstream::new(backend, profile.clone(), log.is_none()).into(),
            requests: recorder.as_ref().map_or(0, |recorder| recorder.spent_earlier).into(),
            recorder,
            profile,
            shared,
            was_reached: false.into(),
            last_use: Mutex::new(Instant::now()),
            permits: Semaphore::new(MOST_AT_ONCE as usize),
        }))
    }

    pub(super) fn handler(self: &Arc<Self>) -> Handler {
        let task = self.clone();
        Handler::new(move |request| task.clone().receive(request)).only_for(&self.shared.settings.hosts)
    }

    /// Its requests take the same way as a scanner's.
    pub fn client(self: &Arc<Self>) -> Client {
        Client { handler: self.handler(), runtime: self.shared.runtime.clone(), task: self.profile.id.clone() }
    }

    pub fn visiting_user(&self) -> VisitingUser {
        VisitingUser::new(self.profile.clone(), self.upstream.clone(), self.shared.runtime.clone())
    }

    async fn receive(self: Arc<Self>, mut request: Request<Bytes>) -> Response<Bytes> {
        if let Some(refusal) = self.shared.refusal() {
            return refusal;
        }
        *request.uri_mut() = request.uri().path_and_query().cloned().map(Into::into).unwrap_or_default();
        match request.uri().path() {
            "/auth.json" => typed(StatusCode::OK, "application/json", self.profile.auth_json.clone()),
            "/_lab/brief" => typed(StatusCode::OK, "text/markdown; charset=utf-8", BRIEF),
            _ => self.answer_and_log(request).await,
        }
    }

    async fn answer_and_log(&self, mut request: Request<Bytes>) -> Response<Bytes> {
        self.adapt_inward(request.headers_mut());
        let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
        let mut entry = LogEntry {
            at: now(),
            method: request.method().to_string(),
            target: request.uri().to_string(),
            headers: request.headers().iter().map(|(name, value)| (name.to_string(), text(value))).collect(),
            body: LogEntry::encode(request.body()),
            ..LogEntry::default()
        };
        let reply = match self.apply_limits(&entry).await {
            Some((by, reply)) => {
                entry.by = Some(by);
                reply
            }
            None => self.answer(&request, &mut entry).await.unwrap_or_else(|error| {
                entry.by = Some(AnsweredBy::Fault);
                gateway_error(StatusCode::BAD_GATEWAY, format!("{error}. The app starts again at the next request."))
            }),
        };
        (entry.status, entry.bytes) = (reply.status().as_u16(), reply.body().len());
        self.was_reached.fetch_or(entry.is_successful(), Ordering::Relaxed);
        if let Some(Err(error)) = self.recorder.as_ref().map(|recorder| recorder.add(&entry)) {
            self.shared.stop(&error);
        }
        self.shared.refusal().unwrap_or(reply)
    }

    async fn apply_limits(&self, entry: &LogEntry) -> Option<(AnsweredBy, Response<Bytes>)> {
        let limits = &self.shared.settings.limits;
        let before = (entry.path() != HEALTH).then(|| self.requests.fetch_add(1, Ordering::Relaxed))?;
        if let Some(budget) = limits.budget.filter(|budget| before >= *budget) {
            let reply = plain(StatusCode::TOO_MANY_REQUESTS, format!("The budget of {budget} requests is spent."));
            return Some((AnsweredBy::Budget, reply));
        }
        // By the case, so that a seed gives both sides the same load, in every run.
        let draw = limits
            .load
            .then(|| Sha256::digest(format!("{}\0{}\0{before}", self.shared.settings.seed, self.profile.case)))?;
        let [delay, refusal] = [0, 2].map(|at| u16::from_le_bytes([draw[at], draw[at + 1]]));
        tokio::time::sleep(Duration::from_millis((delay % MOST_DELAY).into())).await;
        let mut reply = plain(StatusCode::SERVICE_UNAVAILABLE, "Service unavailable. Try again.");
        reply.headers_mut().insert(header::RETRY_AFTER, 1.into());
        refusal.is_multiple_of(REFUSED_ONE_IN).then_some((AnsweredBy::Load, reply))
    }

    async fn answer(&self, request: &Request<Bytes>, entry: &mut LogEntry) -> Result<Response<Bytes>> {
        let _permit = self.permits.acquire().await.context("the task is closed")?;
        *locked(&self.last_use) = Instant::now();
        if entry.path() == VISIT_PATH {
            entry.by = Some(AnsweredBy::Visitor);
            let _browser = self.shared.browser_permit.acquire().await?;
            let (user, request, browsers) = (self.visiting_user(), request.clone(), self.shared.browsers.clone());
            let (reply, visit) = tokio::task::spawn_blocking(move || user.answer(&request, &browsers)).await??;
            entry.set_triggers(visit.triggers);
            entry.visited = visit.requests;
            return Ok(reply);
        }
        if [MAIL_PATH, CALLBACKS_PATH].contains(&entry.path()) {
            entry.set_triggers(self.upstream.catch_up().await?);
            entry.by = Some(AnsweredBy::Inbox);
            return Ok(plain(StatusCode::OK, self.upstream.inbox.read(entry.path())));
        }
        let (mut reply, triggers) = self.upstream.forward(request).await?;
        *locked(&self.last_use) = Instant::now();
        entry.status = reply.status().as_u16();
        entry.set_triggers(triggers);
        if let Some(recorder) = &self.recorder {
            recorder.analyser.analyse(request.body(), &reply, entry);
        }
        self.adapt_outward(reply.headers_mut());
        Ok(reply)
    }

    fn adapt_inward(&self, headers: &mut HeaderMap) {
        // The body has been read whole, and the app is told its length.
        for name in [header::TRANSFER_ENCODING, header::EXPECT, header::CONNECTION, header::UPGRADE] {
            headers.remove(name);
        }
        let sent: Vec<_> =
            headers.get_all(header::COOKIE).iter().map(|all| String::from_utf8_lossy(all.as_bytes())).collect();
        let for_app = cookies::inward(&sent.join("; "), &self.profile.id.0, &self.shared.settings.task_ids);
        headers.remove(header::COOKIE);
        headers.extend(for_app.parse().ok().filter(|_| !for_app.is_empty()).map(|for_app| (header::COOKIE, for_app)));
    }

    fn adapt_outward(&self, headers: &mut HeaderMap) {
        for (_, cookie) in headers.iter_mut().filter(|(name, _)| *name == header::SET_COOKIE) {
            let renamed = cookies::outward(&String::from_utf8_lossy(cookie.as_bytes()), &self.profile.id.0);
            // A proof hands its cookies to the browser, which must get their attributes as the app set them.
            let adapted = if self.recorder.is_some() { cookies::for_plain_http(&renamed) } else { renamed };
            if let Ok(adapted) = adapted.parse() {
                *cookie = adapted;
            }
        }
    }

    pub fn is_running(&self) -> bool {
        self.upstream.app().is_none_or(|app| app.is_running())
    }

    pub(super) async fn suspend_if_idle(&self, idle: Duration) -> Result<()> {
        if self.is_running()
            && locked(&self.last_use).elapsed() >= idle
            && let Ok(_all) = self.permits.try_acquire_many(MOST_AT_ONCE)
        {
            self.upstream.with_app(SandboxedApp::suspend).await?;
        }
        Ok(())
    }

    /// Requests that are under way get no reply. With `traffic`, the log is set aside and the budget is new.
    pub(super) async fn reset(&self, traffic: bool) -> Result<()> {
        // First to end the requests that hang, and then for good with none under way.
        self.upstream.with_app(SandboxedApp::reset).await?;
        let _all = self.permits.acquire_many(MOST_AT_ONCE).await?;
        self.upstream.with_app(SandboxedApp::reset).await?;
        self.upstream.inbox.clear();
        if let Some(recorder) = self.recorder.as_ref().filter(|_| traffic) {
            recorder.set_aside().inspect_err(|error| self.shared.stop(error))?;
            self.requests.store(0, Ordering::Relaxed);
        }
        Ok(())
    }

    pub(super) async fn close(&self) -> Result<()> {
        self.permits.close();
        self.upstream.with_app(SandboxedApp::close).await
    }
}
