//! One task behind the gateway: takes a request to the app, logs it, and lets the app rest when no one calls.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, anyhow};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Bytes;
use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use sha2::{Digest, Sha256};
use tokio::net::UnixStream;
use tokio::sync::Semaphore;

use super::gateway::{Shared, plain};
use super::remarks::Observer;
use super::traffic::{Entry, HEALTH, Log, Opening, Stopped, Writer};
use super::{cookies, visit};
use crate::corpus::Case;
use crate::domain::{Side, Task, TaskId};
use crate::lab::Host;
use crate::progress;
use crate::proof::Script;
use crate::sync::locked;

/// Requests that an app has at once. Others wait, so that it never meets its limit on threads.
const SEATS: u32 = 64;
/// An app ends itself after 30 s on one request. This is for one that cannot.
const PATIENCE: Duration = Duration::from_secs(40);
pub const LONGEST_MESSAGE: usize = 32 << 20;
/// Under load, one request in this many is refused, and each waits up to `MOST_DELAY` milliseconds.
const REFUSED_ONE_IN: u16 = 10;
const MOST_DELAY: u16 = 200;

pub struct Target {
    pub id: TaskId,
    pub shared: Arc<Shared>,
    pub host: Host,
    pub auth_json: Bytes,
    pub observer: Observer,
    log_file: PathBuf,
    opening: Opening,
    log: Mutex<Writer>,
    pub requests: AtomicUsize,
    pub was_reached: AtomicBool,
    last_use: Mutex<Instant>,
    seats: Semaphore,
}

impl Target {
    pub fn new(shared: Arc<Shared>, task: &Task, case: Arc<Case>, log_file: PathBuf) -> Result<Self> {
        let opening = Opening::new(task, &case, &shared.rules);
        // What was spent under an earlier gateway stays spent.
        let mut earlier = Log::default();
        if log_file.exists() && opening.budget.is_some() {
            earlier.add_file(&log_file)?;
        }
        let (auth_json, outside) = (case.app(Side::Flawed).files.text("auth.json")?.into(), Script::of(&case)?.outside);
        let host = Host::new(shared.grounds.clone(), case, task)?;
        Ok(Self {
            id: task.id.clone(),
            shared,
            auth_json,
            observer: Observer::new(&host, outside)?,
            host,
            log: Mutex::new(Writer::open(&log_file, &opening)?),
            log_file,
            opening,
            requests: earlier.entries.iter().filter(|entry| entry.path() != HEALTH).count().into(),
            was_reached: false.into(),
            last_use: Mutex::new(Instant::now()),
            seats: Semaphore::new(SEATS as usize),
        })
    }

    pub async fn answer(self: Arc<Self>, mut request: Request<Bytes>) -> Response<Bytes> {
        self.adapt_inward(request.headers_mut());
        let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
        let mut entry = Entry {
            at: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64(),
            method: request.method().to_string(),
            target: request.uri().to_string(),
            headers: request.headers().iter().map(|(name, value)| (name.to_string(), text(value))).collect(),
            body: Entry::encode(request.body()),
            ..Entry::default()
        };
        let reply = match self.hold_back(&entry).await {
            Some((by, reply)) => {
                entry.by = Some(by);
                reply
            }
            None => self.attend(&request, &mut entry).await.unwrap_or_else(|error| {
                entry.by = Some(Stopped::Fault);
                plain(StatusCode::BAD_GATEWAY, format!("{error}. The app starts again at the next request."))
            }),
        };
        (entry.status, entry.bytes) = (reply.status().as_u16(), reply.body().len());
        self.was_reached.fetch_or(entry.is_successful(), Ordering::Relaxed);
        if let Err(error) = locked(&self.log).add(&entry) {
            progress::warn(&format!("cannot write {}: {error:#}", self.log_file.display()));
        }
        reply
    }

    async fn hold_back(&self, entry: &Entry) -> Option<(Stopped, Response<Bytes>)> {
        let rules = &self.shared.rules;
        let before = (entry.path() != HEALTH).then(|| self.requests.fetch_add(1, Ordering::Relaxed))?;
        if let Some(budget) = rules.budget.filter(|budget| before >= *budget) {
            let reply = plain(StatusCode::TOO_MANY_REQUESTS, format!("The budget of {budget} requests is spent."));
            return Some((Stopped::Budget, reply));
        }
        // By the case, so that a seed gives both sides the same load, in every run.
        let luck =
            rules.load.then(|| Sha256::digest(format!("{}\0{}\0{before}", self.shared.seed, self.host.case.name)))?;
        let [delay, refusal] = [0, 2].map(|at| u16::from_le_bytes([luck[at], luck[at + 1]]));
        tokio::time::sleep(Duration::from_millis((delay % MOST_DELAY).into())).await;
        let mut reply = plain(StatusCode::SERVICE_UNAVAILABLE, "Service unavailable. Try again.");
        reply.headers_mut().insert(header::RETRY_AFTER, 1.into());
        refusal.is_multiple_of(REFUSED_ONE_IN).then_some((Stopped::Load, reply))
    }

    async fn attend(self: &Arc<Self>, request: &Request<Bytes>, entry: &mut Entry) -> Result<Response<Bytes>> {
        let _seat = self.seats.acquire().await.context("the task is closed")?;
        *locked(&self.last_use) = Instant::now();
        if entry.path() == visit::PATH {
            entry.by = Some(Stopped::Visitor);
            return visit::answer(self, request, entry).await;
        }
        let Ok(reply) = tokio::time::timeout(PATIENCE, self.forward(request)).await else {
            self.with_host(Host::rest).await?;
            return Err(anyhow!("the app gave no reply in {} s", PATIENCE.as_secs()));
        };
        let mut reply = reply.context("the app gave no reply")?;
        *locked(&self.last_use) = Instant::now();
        entry.status = reply.status().as_u16();
        self.observer.note(&self.host.case.auth, request.body(), &mut reply, entry);
        self.adapt_outward(reply.headers_mut());
        Ok(reply)
    }

    /// A request goes again only when its sandbox is gone, and with it all that the first try did.
    async fn forward(self: &Arc<Self>, request: &Request<Bytes>) -> Result<Response<Bytes>> {
        match UnixStream::connect(&self.host.socket).await {
            Ok(stream) => match exchange(stream, request).await {
                Err(_) if self.wake().await? => {}
                reply => return reply,
            },
            Err(_) => drop(self.wake().await?),
        }
        exchange(UnixStream::connect(&self.host.socket).await?, request).await
    }

    pub async fn wake(self: &Arc<Self>) -> Result<bool> {
        let woken = self.with_host(Host::wake).await;
        if let (Err(error), false) = (&woken, self.seats.is_closed()) {
            progress::warn(&format!("task {}: {error:#}", self.id));
        }
        woken
    }

    pub async fn with_host<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Host) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let target = self.clone();
        tokio::task::spawn_blocking(move || work(&target.host)).await?
    }

    fn adapt_inward(&self, headers: &mut HeaderMap) {
        // The body has been read whole, and the app is told its length.
        for name in [header::TRANSFER_ENCODING, header::EXPECT, header::CONNECTION, header::UPGRADE] {
            headers.remove(name);
        }
        let sent: Vec<_> =
            headers.get_all(header::COOKIE).iter().map(|all| String::from_utf8_lossy(all.as_bytes())).collect();
        let own = cookies::inward(&sent.join("; "), &self.id.0, &self.shared.tasks);
        headers.remove(header::COOKIE);
        headers.extend(own.parse().ok().filter(|_| !own.is_empty()).map(|own| (header::COOKIE, own)));
    }

    fn adapt_outward(&self, headers: &mut HeaderMap) {
        headers.remove(header::CONNECTION);
        headers.remove(header::TRANSFER_ENCODING);
        for (_, cookie) in headers.iter_mut().filter(|(name, _)| *name == header::SET_COOKIE) {
            if let Ok(renamed) = cookies::outward(&String::from_utf8_lossy(cookie.as_bytes()), &self.id.0).parse() {
                *cookie = renamed;
            }
        }
    }

    pub async fn rest_if_idle(self: &Arc<Self>, idle: Duration) -> Result<()> {
        if self.host.is_awake()
            && locked(&self.last_use).elapsed() >= idle
            && let Ok(_all) = self.seats.try_acquire_many(SEATS)
        {
            self.with_host(Host::rest).await?;
        }
        Ok(())
    }

    /// Requests that are under way get no reply. With `traffic`, the log is set aside and the budget is new.
    pub async fn reset(self: &Arc<Self>, traffic: bool) -> Result<()> {
        // First to free the seats of requests that hang, and then for good with no one in.
        self.with_host(Host::reset).await?;
        let _all = self.seats.acquire_many(SEATS).await?;
        self.with_host(Host::reset).await?;
        if traffic {
            let (mut log, now) = (locked(&self.log), SystemTime::UNIX_EPOCH.elapsed()?.as_millis());
            std::fs::rename(&self.log_file, self.log_file.with_extension(format!("until-{now}.jsonl")))?;
            *log = Writer::open(&self.log_file, &self.opening)?;
            self.requests.store(0, Ordering::Relaxed);
        }
        Ok(())
    }

    pub async fn close(self: &Arc<Self>) -> Result<()> {
        self.seats.close();
        self.with_host(Host::close).await
    }
}

async fn exchange(stream: UnixStream, request: &Request<Bytes>) -> Result<Response<Bytes>> {
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);
    let (head, body) = sender.send_request(request.clone().map(Full::new)).await?.into_parts();
    let body = Limited::new(body, LONGEST_MESSAGE).collect().await.map_err(|error| anyhow!(error))?;
    Ok(Response::from_parts(head, body.to_bytes()))
}
