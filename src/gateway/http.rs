//! The server's side of HTTP: takes connections, and gives each request, read whole, to a handler.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::runtime::Handle;
use tokio::task::{JoinHandle, JoinSet};

use super::admission;
use super::lenient::Lenient;
use crate::progress;

pub const LONGEST_MESSAGE: usize = 32 << 20;
/// RFC 9209's header, which says that a reply is the gateway's and not the app's.
pub const PROXY_STATUS: (&str, &str) = ("proxy-status", "proofmark");

type PendingReply = Pin<Box<dyn Future<Output = Response<Bytes>> + Send>>;

#[derive(Clone)]
pub struct Handler {
    answer: Arc<dyn Fn(Request<Bytes>) -> PendingReply + Send + Sync>,
    /// The names that a request may use beside those of loopback. Without this, any.
    hosts: Option<Arc<[String]>>,
}

impl Handler {
    pub fn new<F: Future<Output = Response<Bytes>> + Send + 'static>(
        answer: impl Fn(Request<Bytes>) -> F + Send + Sync + 'static,
    ) -> Self {
        Self { answer: Arc::new(move |request| Box::pin(answer(request))), hosts: None }
    }

    pub fn only_for(self, hosts: &[String]) -> Self {
        Self { hosts: Some(hosts.into()), ..self }
    }

    /// Aborting the returned task frees the socket, and ends the connections that came by it.
    pub fn listen(self, listener: std::net::TcpListener, runtime: &Handle) -> Result<JoinHandle<()>> {
        listener.set_nonblocking(true)?;
        let _inside = runtime.enter();
        Ok(tokio::spawn(self.accept(tokio::net::TcpListener::from_std(listener)?)))
    }

    async fn accept(self, listener: tokio::net::TcpListener) {
        let mut connections = JoinSet::new();
        loop {
            match listener.accept().await {
                Ok((stream, _)) => {
                    let _ = stream.set_nodelay(true);
                    let (reader, writer) = stream.into_split();
                    connections.spawn(self.clone().serve(reader, writer));
                }
                Err(error) => {
                    progress::warn(&format!("cannot take a connection: {error}"));
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
            while connections.try_join_next().is_some() {}
        }
    }

    /// Serves one connection.
    pub async fn serve(self, reader: impl AsyncRead + Unpin, writer: impl AsyncWrite + Unpin) {
        let awaits_request = Arc::new(AtomicBool::new(true));
        let stream = TokioIo::new(tokio::io::join(Lenient::new(reader, awaits_request.clone()), writer));
        let service = hyper::service::service_fn(|request| {
            let (handler, awaits_request) = (self.clone(), awaits_request.clone());
            async move {
                let reply = handler.receive(request).await;
                awaits_request.store(true, Ordering::Relaxed);
                Ok::<_, Infallible>(reply.map(Full::new))
            }
        });
        // A scanner may hang up or send nonsense, and hyper has answered what can be answered.
        let _ = http1::Builder::new().half_close(true).title_case_headers(true).serve_connection(stream, service).await;
    }

    async fn receive(self, request: Request<Incoming>) -> Response<Bytes> {
        if self.hosts.is_some_and(|hosts| !admission::admits(&request, &hosts)) {
            let next = "To admit a name, give `proofmark up` --allow-host NAME, or set ALLOW_HOSTS for Compose.";
            return gateway_error(StatusCode::FORBIDDEN, format!("This Host is refused. {next}"));
        }
        let (head, body) = request.into_parts();
        let Ok(body) = Limited::new(body, LONGEST_MESSAGE).collect().await else {
            return gateway_error(StatusCode::PAYLOAD_TOO_LARGE, "The request is cut off, or longer than 32 MiB.");
        };
        // In a task of its own, so that it is logged even when the scanner hangs up.
        let answered = tokio::spawn((self.answer)(Request::from_parts(head, body.to_bytes()))).await;
        answered.unwrap_or_else(|_| gateway_error(StatusCode::BAD_GATEWAY, "The gateway failed."))
    }
}

/// For a request that the gateway refuses, or that the app does not answer.
pub fn gateway_error(status: StatusCode, text: impl std::fmt::Display) -> Response<Bytes> {
    let mut reply = plain(status, text);
    reply.headers_mut().insert(PROXY_STATUS.0, HeaderValue::from_static(PROXY_STATUS.1));
    reply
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
