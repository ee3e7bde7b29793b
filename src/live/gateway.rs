//! Publishes tasks on listening sockets, refuses foreign hosts, and answers what is the lab's to answer.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HOST, HeaderValue};
use hyper::server::conn::http1;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;

use super::lenient::Lenient;
use super::target::{LONGEST_MESSAGE, Target};
use super::traffic::HEALTH;
use super::{BRIEF, guard};
use crate::blind::Cases;
use crate::domain::{Key, Task};
use crate::lab::{Grounds, Lab};
use crate::progress;

const FOREVER: Duration = Duration::from_secs(1 << 32);

/// What a gateway does to a scanner's requests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    /// The most requests for each task.
    pub budget: Option<usize>,
    /// Whether to add seeded delays and refusals.
    pub load: bool,
}

pub struct Shared {
    pub grounds: Arc<Grounds>,
    pub rules: Rules,
    pub seed: u64,
    pub tasks: BTreeSet<String>,
    /// One browser at a time, since each takes as much memory as ten apps.
    pub browser: Semaphore,
    hosts: Vec<String>,
}

pub struct Gateway {
    pub(super) runtime: Runtime,
    pub(super) shared: Arc<Shared>,
    cases: Cases,
}

/// A task that is being served.
pub struct Served {
    pub(super) target: Arc<Target>,
    accepting: JoinHandle<()>,
}

impl Gateway {
    /// `hosts` are the names that a request may use, beside those of loopback.
    pub fn new(lab: &Lab, key: &Key, cases: Cases, rules: Rules, hosts: Vec<String>) -> Result<Self> {
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        // Sandboxes are started on blocking threads, and die with them.
        let runtime = runtime.worker_threads(1).thread_keep_alive(FOREVER).enable_all().build()?;
        let shared = Shared {
            grounds: Grounds::new(lab)?.into(),
            rules,
            seed: key.seed,
            tasks: key.tasks.iter().map(|task| task.id.0.clone()).collect(),
            browser: Semaphore::new(1),
            hosts,
        };
        Ok(Self { runtime, shared: shared.into(), cases })
    }

    pub fn serve(&self, task: &Task, listener: std::net::TcpListener, log: PathBuf) -> Result<Served> {
        let target = Arc::new(Target::new(self.shared.clone(), task, self.cases[&task.target().case].clone(), log)?);
        listener.set_nonblocking(true)?;
        let _inside = self.runtime.enter();
        let accepting = tokio::spawn(accept(tokio::net::TcpListener::from_std(listener)?, target.clone()));
        Ok(Served { target, accepting })
    }

    /// Starts the app and waits for its answer, so that a fault of the lab is never taken for a scanner's.
    pub fn check(&self, served: &Served) -> Result<()> {
        let health = Request::get(HEALTH).header(HOST, "localhost").body(Bytes::new())?;
        let status = self.runtime.block_on(served.target.clone().answer(health)).status();
        anyhow::ensure!(status.is_success(), "the app does not start:\n{}", served.target.host.last_output());
        Ok(())
    }

    /// Frees the port, stops the app and discards its data. Returns whether the scanner reached a route.
    pub fn close(&self, served: Served) -> Result<bool> {
        served.accepting.abort();
        self.runtime.block_on(async {
            let _aborted = served.accepting.await;
            served.target.close().await?;
            Ok(served.target.was_reached.load(Ordering::Relaxed))
        })
    }
}

async fn accept(listener: tokio::net::TcpListener, target: Arc<Target>) {
    loop {
        let stream = match listener.accept().await {
            Ok((stream, _)) => stream,
            Err(error) => {
                progress::warn(&format!("task {}: cannot take a connection: {error}", target.id));
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        tokio::spawn(converse(stream, target.clone()));
    }
}

async fn converse(stream: TcpStream, target: Arc<Target>) {
    let _ = stream.set_nodelay(true);
    let ((reader, writer), awaits_request) = (stream.into_split(), Arc::new(AtomicBool::new(true)));
    let stream = TokioIo::new(tokio::io::join(Lenient::new(reader, awaits_request.clone()), writer));
    let service = hyper::service::service_fn(|request| async {
        let reply = receive(target.clone(), request).await;
        awaits_request.store(true, Ordering::Relaxed);
        Ok::<_, Infallible>(reply.map(Full::new))
    });
    // A scanner may hang up or send nonsense, and hyper has answered what can be answered.
    let _ = http1::Builder::new().half_close(true).title_case_headers(true).serve_connection(stream, service).await;
}

async fn receive(target: Arc<Target>, request: Request<Incoming>) -> Response<Bytes> {
    let (mut head, body) = request.into_parts();
    let named = head.headers.get_all(HOST).iter().map(|host| host.to_str().unwrap_or_default());
    let named: Vec<_> = named.chain(head.uri.authority().map(|authority| authority.as_str())).collect();
    if named.is_empty() || !named.iter().all(|host| guard::is_admitted(host, &target.shared.hosts)) {
        return plain(StatusCode::FORBIDDEN, "This Host is refused. To admit a name: proofmark up --allow-host NAME");
    }
    match head.uri.path() {
        "/auth.json" => return typed(StatusCode::OK, "application/json", target.auth_json.clone()),
        "/_lab/brief" => return typed(StatusCode::OK, "text/markdown; charset=utf-8", BRIEF),
        _ => head.uri = head.uri.path_and_query().cloned().map(Into::into).unwrap_or_default(),
    }
    let Ok(body) = Limited::new(body, LONGEST_MESSAGE).collect().await else {
        return plain(StatusCode::PAYLOAD_TOO_LARGE, "The request is cut off, or longer than 32 MiB.");
    };
    // In a task of its own, so that it is logged even when the scanner hangs up.
    let answered = tokio::spawn(target.answer(Request::from_parts(head, body.to_bytes()))).await;
    answered.unwrap_or_else(|_| plain(StatusCode::BAD_GATEWAY, "The gateway failed."))
}

pub fn plain(status: StatusCode, text: impl std::fmt::Display) -> Response<Bytes> {
    typed(status, "text/plain; charset=utf-8", format!("{text}\n"))
}

pub fn typed(status: StatusCode, media_type: &'static str, body: impl Into<Bytes>) -> Response<Bytes> {
    let mut reply = Response::new(body.into());
    *reply.status_mut() = status;
    reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    reply
}
