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
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, Interest};
use tokio::net::{TcpStream, UnixStream};

use super::http::LONGEST_MESSAGE;
use crate::domain::Trigger;
use crate::progress;
use crate::sandbox::layout::TRIGGER_HEADER;
use crate::sandbox::{SandboxedApp, handover};
use crate::sync::locked;

/// An app ends itself after 30 s on one request. This is for one that cannot.
const TIMEOUT: Duration = Duration::from_secs(40);
const LONGEST_TRIGGER_LIST: u64 = 1024;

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
    /// Kept only for a proof. They include the browser's, which are in no log.
    exchanges: Option<Mutex<Vec<Exchange>>>,
}

type Answered = (Response<Bytes>, Vec<Trigger>);

impl Upstream {
    pub fn new(backend: Backend, listens_on_port: bool, keeps_exchanges: bool) -> Self {
        Self { backend, listens_on_port, exchanges: keeps_exchanges.then(Mutex::default) }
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

    pub async fn forward(&self, request: &Request<Bytes>) -> Result<Answered> {
        let Ok(answered) = tokio::time::timeout(TIMEOUT, self.send(request)).await else {
            self.with_app(SandboxedApp::suspend).await?;
            return Err(anyhow!("the app gave no reply in {} s", TIMEOUT.as_secs()));
        };
        let (mut reply, triggers) = answered.context("the app gave no reply")?;
        reply.headers_mut().remove(header::CONNECTION);
        reply.headers_mut().remove(header::TRANSFER_ENCODING);
        if let Some(exchanges) = &self.exchanges {
            let (method, target) = (request.method().to_string(), request.uri().to_string());
            locked(exchanges).push(Exchange { method, target, status: reply.status().as_u16() });
        }
        Ok((reply, triggers))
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
        let names = reply.headers().get_all(TRIGGER_HEADER).iter();
        let triggers = names.filter_map(|name| serde_json::from_value(name.to_str().ok()?.into()).ok()).collect();
        reply.headers_mut().remove(TRIGGER_HEADER);
        Ok((reply, triggers))
    }
}

/// `connections.py` is at the other end of `line`.
async fn send_to_port(mut line: UnixStream, mut request: Request<Bytes>) -> Result<Answered> {
    let socket = std::net::TcpStream::from(line.async_io(Interest::READABLE, || handover::receive(&line)).await?);
    socket.set_nonblocking(true)?;
    socket.set_nodelay(true)?;
    request.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    let reply = exchange(TcpStream::from_std(socket)?, request).await;
    let triggers = async {
        let mut listed = Vec::new();
        line.write_all(b".").await?;
        line.take(LONGEST_TRIGGER_LIST).read_to_end(&mut listed).await?;
        anyhow::Ok(serde_json::from_slice(&listed)?)
    };
    match (reply, triggers.await) {
        (Ok(reply), triggers) => Ok((reply, triggers.unwrap_or_default())),
        // The server still runs and has dropped this one request, which may have triggered something first.
        (Err(error), Ok(triggers)) if error.is::<hyper::Error>() => {
            Ok((Response::builder().status(StatusCode::INTERNAL_SERVER_ERROR).body(Bytes::new())?, triggers))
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
