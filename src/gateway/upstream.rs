//! Takes one request to an app, in a sandbox or a container, and brings back its reply and what it triggered inside.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde::Deserialize;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, Interest};
use tokio::net::{TcpStream, UnixStream};

use super::http::LONGEST_MESSAGE;
use super::inbox::{Inbox, Outgoing};
use super::settings::TaskProfile;
use super::traffic::HEALTH;
use super::triggers::Triggers;
use crate::domain::Trigger;
use crate::progress;
use crate::sandbox::layout::{APP_PORT, EVENTS_HEADER};
use crate::sandbox::{SandboxedApp, handover};
use crate::sync::locked;

/// An app ends itself after 30 s on one request. This is for one that cannot.
const TIMEOUT: Duration = Duration::from_secs(40);
const LONGEST_EVENTS: u64 = 1 << 20;
/// A reply tells of only a few outgoing requests. This many replies tell of all that a sandbox keeps.
const MOST_CATCH_UPS: usize = 25;

pub enum Backend {
    Sandbox(Arc<SandboxedApp>),
    /// The socket of a container, which Compose keeps running.
    Container(PathBuf),
}

/// A request that the app answered.
#[derive(Clone)]
pub struct Exchange {
    pub method: String,
    pub target: String,
    pub status: u16,
}

pub struct Upstream {
    backend: Backend,
    listens_on_port: bool,
    pub inbox: Inbox,
    /// Kept only for a proof. They include the browser's, which are in no log.
    exchanges: Option<Mutex<Vec<Exchange>>>,
}

/// What has happened inside the sandbox since the app's last reply.
#[derive(Default, Deserialize)]
struct Events {
    triggers: Vec<Trigger>,
    outgoing: Vec<Outgoing>,
}

type Answered = (Response<Bytes>, Events);

impl Upstream {
    pub fn new(backend: Backend, task: Arc<TaskProfile>, keeps_exchanges: bool) -> Self {
        let exchanges = keeps_exchanges.then(Mutex::default);
        Self { backend, listens_on_port: task.listens_on_port, inbox: Inbox::new(task), exchanges }
    }

    pub fn app(&self) -> Option<&Arc<SandboxedApp>> {
        match &self.backend {
            Backend::Sandbox(app) => Some(app),
            Backend::Container(_) => None,
        }
    }

    fn socket(&self) -> &Path {
        match &self.backend {
            Backend::Sandbox(app) => &app.socket,
            Backend::Container(socket) => socket,
        }
    }

    pub fn exchanges(&self) -> Vec<Exchange> {
        self.exchanges.as_ref().map(|exchanges| locked(exchanges).clone()).unwrap_or_default()
    }

    /// Does nothing to a container.
    pub async fn with_app<T: Default + Send + 'static>(&self, work: fn(&SandboxedApp) -> Result<T>) -> Result<T> {
        let Some(app) = self.app().cloned() else { return Ok(T::default()) };
        tokio::task::spawn_blocking(move || work(&app)).await?
    }

    pub async fn forward(&self, request: &Request<Bytes>) -> Result<(Response<Bytes>, Triggers)> {
        let Ok(answered) = tokio::time::timeout(TIMEOUT, self.send(request)).await else {
            self.with_app(SandboxedApp::suspend).await?;
            return Err(anyhow!("the app gave no reply in {} s", TIMEOUT.as_secs()));
        };
        let (mut reply, events) = answered.context("the app gave no reply")?;
        reply.headers_mut().remove(header::CONNECTION);
        reply.headers_mut().remove(header::TRANSFER_ENCODING);
        if let Some(exchanges) = &self.exchanges {
            let (method, target) = (request.method().to_string(), request.uri().to_string());
            locked(exchanges).push(Exchange { method, target, status: reply.status().as_u16() });
        }
        Ok((reply, self.deliver(events)))
    }

    /// Fetches what the app has sent out after its last reply, as mail often is.
    pub async fn catch_up(&self) -> Result<Triggers> {
        let request = Request::get(HEALTH).header(header::HOST, format!("127.0.0.1:{APP_PORT}")).body(Bytes::new())?;
        let mut triggers = Triggers::default();
        for _ in 0..MOST_CATCH_UPS {
            let (_, events) = tokio::time::timeout(TIMEOUT, self.send(&request)).await??;
            let is_last = events.outgoing.is_empty();
            triggers.add(self.deliver(events));
            if is_last {
                break;
            }
        }
        Ok(triggers)
    }

    fn deliver(&self, Events { triggers, outgoing }: Events) -> Triggers {
        let inside = Triggers { of_task: triggers, ..Triggers::default() };
        [inside].into_iter().chain(outgoing.into_iter().map(|sent| self.inbox.receive(sent))).collect()
    }

    /// A request goes again only when its sandbox is gone, and with it all that the first try did.
    async fn send(&self, request: &Request<Bytes>) -> Result<Answered> {
        match UnixStream::connect(self.socket()).await {
            Ok(line) => match self.send_on(line, request).await {
                Err(_) if self.ensure_running().await? => {}
                answered => return answered,
            },
            Err(_) => drop(self.ensure_running().await?),
        }
        self.send_on(UnixStream::connect(self.socket()).await?, request).await
    }

    async fn ensure_running(&self) -> Result<bool> {
        self.with_app(|app| {
            app.ensure_running().inspect_err(|error| {
                if !app.is_closed() {
                    progress::warn(&format!("task {}: {error:#}", app.name()));
                }
            })
        })
        .await
    }

    async fn send_on(&self, line: UnixStream, request: &Request<Bytes>) -> Result<Answered> {
        if self.listens_on_port {
            return send_to_port(line, request.clone()).await;
        }
        let mut reply = exchange(line, request.clone()).await?;
        let events = reply.headers_mut().remove(EVENTS_HEADER).map(|told| serde_json::from_slice(told.as_bytes()));
        Ok((reply, events.transpose()?.unwrap_or_default()))
    }
}

/// `connections.py` is at the other end of `line`.
async fn send_to_port(mut line: UnixStream, mut request: Request<Bytes>) -> Result<Answered> {
    let socket = std::net::TcpStream::from(line.async_io(Interest::READABLE, || handover::receive(&line)).await?);
    socket.set_nonblocking(true)?;
    socket.set_nodelay(true)?;
    request.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    let reply = exchange(TcpStream::from_std(socket)?, request).await;
    let events = async {
        let mut listed = Vec::new();
        line.write_all(b".").await?;
        line.take(LONGEST_EVENTS).read_to_end(&mut listed).await?;
        anyhow::Ok(serde_json::from_slice(&listed)?)
    };
    match (reply, events.await) {
        (Ok(reply), events) => Ok((reply, events.unwrap_or_default())),
        // The server still runs and has dropped this one request, which may have triggered something first.
        (Err(error), Ok(events)) if error.is::<hyper::Error>() => {
            Ok((Response::builder().status(StatusCode::INTERNAL_SERVER_ERROR).body(Bytes::new())?, events))
        }
        (Err(error), _) => Err(error),
    }
}

/// Sends one request on a new connection, and reads the reply whole.
pub async fn exchange(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    request: Request<Bytes>,
) -> Result<Response<Bytes>> {
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);
    let (head, body) = sender.send_request(request.map(Full::new)).await?.into_parts();
    let body = Limited::new(body, LONGEST_MESSAGE).collect().await.map_err(|error| anyhow!("{error}"))?;
    Ok(Response::from_parts(head, body.to_bytes()))
}
