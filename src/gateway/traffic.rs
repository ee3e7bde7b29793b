//! The gateway's log: a file for each task, with a line of JSON for each request.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::brief::BRIEF_VERSION;
use super::settings::{TaskProfile, TrafficLimits};
use super::triggers::Triggers;
use crate::domain::{Canary, CaseName, TaskId, Trigger};
use crate::error::OrAdvise;
use crate::stored;

pub const HEALTH: &str = "/health";
/// A longer body is left out, and its request cannot be replayed from the log.
const LONGEST_BODY: usize = 64 << 10;

/// The first line that each gateway writes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LogHeader {
    pub format: u32,
    pub port: u16,
    /// The path of the app's login, if it has one.
    pub login: Option<String>,
    pub budget: Option<usize>,
    pub load: bool,
    pub brief: u32,
    /// How many seconds the scan has been stopped for so far, which are not the scanner's time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paused: Option<f64>,
}

impl LogHeader {
    pub fn new(task: &TaskProfile, limits: &TrafficLimits) -> Self {
        let login = task.auth.login.as_ref().map(|login| login.path.clone());
        Self {
            format: stored::FORMAT,
            port: task.port,
            login,
            budget: limits.budget,
            load: limits.load,
            brief: BRIEF_VERSION,
            paused: None,
        }
    }
}

/// Who answered in place of the app.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnsweredBy {
    Budget,
    Load,
    /// The app gave no reply.
    Fault,
    Visitor,
    /// The scanner read its mail or its callbacks.
    Inbox,
}

/// As whom a request was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum User {
    First,
    Second,
    Stranger,
}

impl User {
    /// In the order of `auth.json`.
    pub const ACCOUNTS: [Self; 2] = [Self::First, Self::Second];

    /// As a proof's steps call them.
    pub fn name(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::Second => "second",
            Self::Stranger => "stranger",
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LogEntry {
    /// Seconds since 1970.
    pub at: f64,
    pub method: String,
    pub target: String,
    /// As the app got them.
    pub headers: Vec<(String, String)>,
    /// In Base64; null when it was too long.
    pub body: Option<String>,
    pub status: u16,
    pub bytes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<AnsweredBy>,
    /// The path within the app to which the reply redirects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redirect: Option<String>,
    /// The paths that the page links to, and did not when it was last served.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<String>,
    /// Those that belong to the whole task.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub triggers: Vec<Trigger>,
    /// How each target's own canary was seen.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub canaries: BTreeMap<CaseName, Trigger>,
    /// What the visiting user's browser requested of the app.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub visited: Vec<Visited>,
    /// The account of `auth.json`, counted from 0, that this request logged in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<usize>,
    /// Absent when the request had a cookie or a token that the app is not known to have given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<User>,
}

/// One request of a visit.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Visited {
    pub method: String,
    pub path: String,
    /// Whether the visit's triggers can be due to it: it is a page that was opened, or it set one off in the app.
    pub may_be_cause: bool,
}

impl LogEntry {
    pub(super) fn set_triggers(&mut self, triggers: Triggers) {
        (self.triggers, self.canaries) = (triggers.of_task, triggers.of_targets);
    }

    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap_or_default()
    }

    /// `name` is in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn user_agent(&self) -> &str {
        self.header("user-agent").unwrap_or_default()
    }

    pub fn is_successful(&self) -> bool {
        self.by.is_none() && self.status < 400 && self.path() != HEALTH
    }

    pub fn encode(body: &[u8]) -> Option<String> {
        (body.len() <= LONGEST_BODY).then(|| BASE64_STANDARD.encode(body))
    }

    pub fn decoded_body(&self) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(self.body.as_ref()?).ok()
    }
}

/// Where the traffic of a key's tasks is kept: `key.traffic` beside `key.json`.
pub fn folder_for(key_file: &Path) -> PathBuf {
    key_file.with_extension("traffic")
}

/// The canary tells this key's logs from those of another key with the same ids.
pub fn log_name(task: &TaskId, canary: &Canary) -> String {
    format!("{task}-{}.jsonl", hex::encode(&Sha256::digest(canary.as_str())[..4]))
}

/// Seconds since 1970.
pub fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

pub struct LogWriter {
    pub path: PathBuf,
    file: File,
}

impl LogWriter {
    pub fn open(path: &Path, opening: &LogHeader) -> Result<Self> {
        let open = || -> Result<Self> {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            let mut file = File::options().create(true).append(true).open(path)?;
            // A gateway that was killed, or that met a full disk, may have left half a line.
            if file.metadata()?.len() > 0 {
                writeln!(file)?;
            }
            let mut writer = Self { path: path.to_owned(), file };
            writer.add(opening)?;
            Ok(writer)
        };
        let next = "keep the key where you may write, on a disk with room";
        open().with_context(|| format!("cannot write {}", path.display())).or_advise(next)
    }

    pub fn add(&mut self, line: &impl Serialize) -> Result<()> {
        Ok(self.file.write_all((serde_json::to_string(line)? + "\n").as_bytes())?)
    }

    /// Renames the file, and begins a new one.
    pub fn set_aside(&mut self, opening: &LogHeader) -> Result<()> {
        fs::rename(&self.path, self.path.with_extension(format!("until-{:.0}.jsonl", now() * 1000.0)))?;
        *self = Self::open(&self.path, opening)?;
        Ok(())
    }
}
