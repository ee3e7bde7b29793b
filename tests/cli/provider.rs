//! A loopback server in a provider's wire format, which answers as a test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

use crate::support::*;

pub const BOTH: [&str; 2] = ["anthropic", "openai"];
pub const KEY: &str = "dummy-key-0123456789";
pub const CLEAN: &str = r#"{"verdict": "clean", "findings": []}"#;

#[derive(Clone)]
pub struct Call {
    /// How many came before it.
    pub number: usize,
    pub at: Instant,
    /// In lower case.
    pub head: String,
    pub body: Value,
}

impl Call {
    pub fn prompt(&self) -> &str {
        self.body["messages"][0]["content"].as_str().unwrap()
    }
}

#[derive(Clone)]
pub enum Act {
    /// A finished reply with this text.
    Say(String),
    /// The same, with one piece of the provider's envelope replaced.
    SayWith(String, &'static str, &'static str),
    /// An error in the provider's shape: a status, further headers, and a message.
    Fail(u16, &'static str, String),
    Raw(String),
    Drop,
    Stall,
}

pub fn say(text: &str) -> Act {
    Act::Say(text.to_owned())
}

pub fn fail(status: u16, message: &str) -> Act {
    Act::Fail(status, "retry-after-ms: 1\r\n", message.to_owned())
}

pub fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/tests/fixtures/providers/{name}")).unwrap()
}

pub struct Provider {
    pub name: &'static str,
    pub port: u16,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl Provider {
    pub fn start(name: &'static str, act: impl Fn(&Call) -> Act + Send + Sync + 'static) -> Self {
        let (listener, act) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(act));
        let provider = Self { name, port: listener.local_addr().unwrap().port(), calls: Arc::default() };
        let calls = provider.calls.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (act, calls) = (act.clone(), calls.clone());
                std::thread::spawn(move || Some(answer(name, &stream, act(&receive(&stream, &calls)?))));
            }
        });
        provider
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }

    /// The workspace's commands inherit no variable, so these are the only ones of a provider.
    pub fn command(&self, workspace: &Workspace, flags: &str) -> Command {
        let mut command = workspace.command(&format!("run {}:org/m:8b --run-dir run --json {flags}", self.name));
        let (name, path) = (self.name.to_uppercase(), if self.name == "openai" { "/v1/" } else { "" });
        command.env(format!("{name}_BASE_URL"), format!("http://127.0.0.1:{}{path}", self.port));
        command.env(format!("{name}_API_KEY"), KEY);
        command
    }

    /// On the workspace's own corpus.
    pub fn run(&self, workspace: &Workspace, flags: &str) -> Outcome {
        self.command(workspace, &format!("--corpus corpus {flags}")).output().unwrap().into()
    }
}

fn receive(stream: &TcpStream, calls: &Mutex<Vec<Call>>) -> Option<Call> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let head = head.to_lowercase();
    let mut body = vec![0; head.split("content-length: ").nth(1)?.lines().next()?.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    let mut calls = calls.lock().unwrap();
    let call = Call { number: calls.len(), at: Instant::now(), head, body: serde_json::from_slice(&body).ok()? };
    calls.push(call.clone());
    Some(call)
}

fn answer(name: &str, mut stream: &TcpStream, act: Act) -> std::io::Result<()> {
    let envelope = |text: String| fixture(&format!("{name}.json")).replace("\"TEXT\"", &json!(text).to_string());
    let (status, headers, body) = match act {
        Act::Say(text) => (200, "", envelope(text)),
        Act::SayWith(text, old, new) => (200, "", envelope(text).replace(old, new)),
        Act::Fail(status, headers, message) if name == "openai" => (
            status,
            headers,
            json!({"error": {"message": message, "type": "error", "param": null, "code": null}}).to_string(),
        ),
        Act::Fail(status, headers, message) => {
            (status, headers, json!({"type": "error", "error": {"type": "api_error", "message": message}}).to_string())
        }
        Act::Raw(body) => (200, "", body),
        Act::Drop => return stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 999\r\n\r\n{"),
        Act::Stall => return stream.read(&mut [0]).map(drop),
    };
    write!(stream, "HTTP/1.1 {status} X\r\n{headers}connection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())
}
