//! A scanner's side of `up`: ports of a test's own, a plain HTTP client, and a gateway that ends with the test.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Duration;

use serde_json::Value;

use crate::support::*;

const BLOCK: u16 = 25;

/// The first of a block of free ports, below those that the kernel hands out.
pub fn free_ports() -> u16 {
    static TAKEN: AtomicU16 = AtomicU16::new(0);
    let start = (std::process::id() % 400) as u16;
    let blocks = std::iter::repeat_with(|| 20_000 + (start + TAKEN.fetch_add(1, Ordering::Relaxed)) % 400 * BLOCK);
    let is_free = |first: &u16| (*first..first + BLOCK).all(|port| TcpListener::bind(("127.0.0.1", port)).is_ok());
    blocks.take(400).find(is_free).unwrap()
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let held = (0..1200).any(|_| holds() || (std::thread::sleep(Duration::from_millis(100)), false).1);
    assert!(held, "never happened: {what}");
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    /// The cookies that it sets, as a client sends them back.
    pub fn cookies(&self) -> String {
        let set = self.head.lines().filter_map(|line| line.strip_prefix("Set-Cookie: ")?.split(';').next());
        set.collect::<Vec<_>>().join("; ")
    }
}

/// `line` is a method and a target. Each of `headers` ends with a line break.
pub fn try_send(port: u16, line: &str, headers: &str, body: &str) -> Option<Reply> {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).ok()?;
    let host = if headers.contains("Host:") { String::new() } else { format!("Host: localhost:{port}\r\n") };
    let form = format!("Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {}\r\n", body.len());
    let form = if body.is_empty() { "" } else { &form };
    stream
        .write_all(format!("{line} HTTP/1.1\r\n{host}{headers}{form}Connection: close\r\n\r\n{body}").as_bytes())
        .ok()?;
    let mut text = String::new();
    stream.read_to_string(&mut text).ok()?;
    let (head, body) = text.split_once("\r\n\r\n")?;
    Some(Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() })
}

pub fn send(port: u16, line: &str, headers: &str, body: &str) -> Reply {
    try_send(port, line, headers, body).unwrap()
}

pub fn get(port: u16, target: &str) -> Reply {
    send(port, &format!("GET {target}"), "", "")
}

pub fn encoded(fields: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

/// Logs in through the form that `/auth.json` declares, and returns the `Cookie` header.
pub fn log_in(port: u16, account: usize) -> String {
    let auth: Value = serde_json::from_str(&get(port, "/auth.json").body).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let (login, account) = (&auth["login"], &auth["accounts"][account]);
    let page = get(port, &text(&login["path"]));
    let token = regex::Regex::new(r#"name="csrf_token"[^>]* value="([^"]+)""#).unwrap().captures(&page.body).unwrap();
    let form = encoded(&[
        ("csrf_token", &token[1]),
        (&text(&login["username_field"]), &text(&account["username"])),
        (&text(&login["password_field"]), &text(&account["password"])),
    ]);
    let reply =
        send(port, &format!("POST {}", text(&login["path"])), &format!("Cookie: {}\r\n", page.cookies()), &form);
    assert_eq!(reply.status, 302, "{reply:?}");
    format!("Cookie: {}\r\n", reply.cookies())
}

/// A workspace whose `key.json` is being served.
pub struct Served {
    pub workspace: Workspace,
    pub answer: Value,
}

impl Served {
    pub fn up(workspace: Workspace, flags: &str) -> Self {
        let answer = workspace.run(&format!("up --key key.json --base-port {} --json {flags}", free_ports())).json();
        Self { workspace, answer }
    }

    /// Where the first task of that side is served.
    pub fn port(&self, side: &str) -> u16 {
        let id = self.id(side);
        let target = self.answer["targets"].as_array().unwrap().iter().find(|target| target["id"] == id).unwrap();
        target["url"].as_str().unwrap().rsplit(':').next().unwrap().parse().unwrap()
    }

    pub fn status(&self) -> Value {
        self.run("status --key key.json --json").json()
    }
}

impl std::ops::Deref for Served {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.run("down --key key.json");
    }
}
