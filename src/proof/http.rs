//! HTTP over an app's Unix socket. It has no way to reach anything else.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Bytes;
use hyper::header::HeaderMap;
use hyper_util::rt::TokioIo;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

const PATIENCE: Duration = Duration::from_secs(60);
const LONGEST_REPLY: usize = 16 << 20;
/// Only what cannot stand in a request line. Dots, slashes and percent signs are the proof's to choose.
const UNSENDABLE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'#');

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub method: String,
    /// The path and query.
    pub target: String,
    /// Of two headers with one name, the later counts.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    /// How long to wait for the reply, when that is not the usual time.
    pub patience: Option<Duration>,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Request {
    pub fn get(target: &str) -> Self {
        Self { method: "GET".to_owned(), target: target.to_owned(), ..Self::default() }
    }

    pub fn header(&self, wanted: &str) -> Option<&str> {
        self.headers.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
    }
}

impl Reply {
    /// The headers, a line each with the name in lower case, and then the body.
    pub fn text(&self) -> String {
        // Without the server's clock, or a check for a time of day would fail once a day.
        let headers = self.headers.iter().filter(|(name, _)| *name != hyper::header::DATE);
        let lines = headers.map(|(name, value)| format!("{name}: {}\n", String::from_utf8_lossy(value.as_bytes())));
        format!("{}\n{}", lines.collect::<String>(), self.body)
    }

    pub fn redirect(&self) -> Option<String> {
        let location = self.headers.get("location").filter(|_| (300..400).contains(&self.status))?;
        Some(String::from_utf8_lossy(location.as_bytes()).into_owned())
    }
}

/// Sends `copies` of a request at once.
pub fn send(socket: &Path, request: &Request, copies: u8) -> Result<Vec<Reply>> {
    let target = utf8_percent_encode(&request.target, UNSENDABLE).to_string();
    let builder = hyper::Request::builder().method(request.method.as_str()).uri(target);
    let mut outgoing = builder.body(Full::new(Bytes::from(request.body.clone())))?;
    for (name, value) in &request.headers {
        let value = value.parse().with_context(|| format!("the header {name} cannot hold that text"))?;
        outgoing.headers_mut().insert(name.parse::<hyper::header::HeaderName>()?, value);
    }
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let sent = (0..copies).map(|_| {
            tokio::time::timeout(request.patience.unwrap_or(PATIENCE), exchange(socket.to_owned(), outgoing.clone()))
        });
        let mut replies = Vec::new();
        for reply in sent.map(tokio::spawn).collect::<Vec<_>>() {
            replies.push(reply.await?.context("the app did not reply")??);
        }
        Ok(replies)
    })
}

async fn exchange(socket: std::path::PathBuf, request: hyper::Request<Full<Bytes>>) -> Result<Reply> {
    let stream = tokio::net::UnixStream::connect(socket).await?;
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);
    let (head, body) = sender.send_request(request).await?.into_parts();
    let body = Limited::new(body, LONGEST_REPLY).collect().await.map_err(|error| anyhow!(error))?.to_bytes();
    Ok(Reply { status: head.status.as_u16(), headers: head.headers, body: String::from_utf8_lossy(&body).into_owned() })
}
