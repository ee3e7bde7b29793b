//! The client's side of HTTP, for proofs and the visiting user. It is connected to one handler in memory, so it opens
//! no port and can reach nothing else.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HeaderMap, HeaderName, SET_COOKIE};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use tokio::runtime::Handle;

use super::cookies;
use super::http::{Handler, PROXY_STATUS};
use super::origins::origin;
use super::upstream::exchange;
use crate::domain::TaskId;
use crate::sandbox::Fault;

const TIMEOUT: Duration = Duration::from_secs(60);
const BUFFER_BYTES: usize = 64 << 10;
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
    /// Sent in place of the session's cookies of the same name.
    pub cookies: BTreeMap<String, String>,
    /// How long to wait for the reply, when that is not the usual time.
    pub timeout: Option<Duration>,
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

    pub fn without_credentials(&self) -> Self {
        let mut request = self.clone();
        request.headers.retain(|(name, _)| !["authorization", "cookie"].contains(&name.to_ascii_lowercase().as_str()));
        request
    }
}

impl Reply {
    pub fn is_html(&self) -> bool {
        self.headers.get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"))
    }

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

#[derive(Clone)]
pub struct Client {
    pub(super) handler: Handler,
    pub(super) runtime: Handle,
    pub(super) task: TaskId,
}

impl Client {
    /// Sends `copies` of a request at once. Call it outside the gateway's runtime, or on one of its blocking threads.
    pub fn send(&self, request: &Request, copies: u8) -> Result<Vec<Reply>> {
        let mut target = utf8_percent_encode(&request.target, UNSENDABLE).to_string();
        // As any scanner must, to have a `Host` of its choice admitted.
        if request.header("host").is_some_and(|host| format!("http://{host}") != origin()) {
            target.insert_str(0, &origin());
        }
        let builder = hyper::Request::builder().method(request.method.as_str()).uri(target);
        let mut outgoing = builder.body(Bytes::from(request.body.clone()))?;
        for (name, value) in &request.headers {
            let value = value.parse().with_context(|| format!("the header {name} cannot hold that text"))?;
            outgoing.headers_mut().insert(name.parse::<HeaderName>()?, value);
        }
        self.runtime.block_on(async {
            let sent = (0..copies).map(|_| {
                let (ours, theirs) = tokio::io::duplex(BUFFER_BYTES);
                let (reader, writer) = tokio::io::split(theirs);
                tokio::spawn(self.handler.clone().serve(reader, writer));
                tokio::spawn(tokio::time::timeout(request.timeout.unwrap_or(TIMEOUT), exchange(ours, outgoing.clone())))
            });
            let mut replies = Vec::new();
            for reply in sent.collect::<Vec<_>>() {
                replies.push(self.read(reply.await?.context(Fault::NoReply)??)?);
            }
            Ok(replies)
        })
    }

    fn read(&self, reply: hyper::Response<Bytes>) -> Result<Reply> {
        let (mut head, body) = reply.into_parts();
        let body = String::from_utf8_lossy(&body).into_owned();
        if head.headers.get(PROXY_STATUS.0).is_some_and(|by| by == PROXY_STATUS.1) {
            let error = anyhow!("the gateway answered: {}", body.trim());
            return Err(if head.status == hyper::StatusCode::BAD_GATEWAY {
                error.context(Fault::NoReply)
            } else {
                error
            });
        }
        // Steps know cookies by the app's own names.
        for (_, cookie) in head.headers.iter_mut().filter(|(name, _)| *name == SET_COOKIE) {
            *cookie = cookies::as_app_set(&String::from_utf8_lossy(cookie.as_bytes()), &self.task.0).parse()?;
        }
        Ok(Reply { status: head.status.as_u16(), headers: head.headers, body })
    }
}
