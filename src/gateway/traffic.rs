//! The gateway's log: a file for each task, with a line of JSON for each request.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::brief::BRIEF_VERSION;
use super::settings::{TaskProfile, TrafficLimits};
use crate::domain::{Canary, Key, TaskId, Trigger};
use crate::error::OrAdvise;
use crate::stored;

pub const HEALTH: &str = "/health";
/// A longer body is left out, and its request cannot be replayed from the log.
const LONGEST_BODY: usize = 64 << 10;

/// The first line that each gateway writes.
#[derive(Clone, Serialize, Deserialize)]
pub struct LogHeader {
    pub format: u32,
    pub port: u16,
    /// The path of the app's login, if it has one.
    pub login: Option<String>,
    pub budget: Option<usize>,
    pub load: bool,
    pub brief: u32,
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub triggers: Vec<Trigger>,
    /// The account of `auth.json`, counted from 0, that this request logged in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<usize>,
}

impl LogEntry {
    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap_or_default()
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

pub struct LogWriter(File);

impl LogWriter {
    pub fn open(path: &Path, opening: &LogHeader) -> Result<Self> {
        let open = || -> Result<Self> {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            let mut file = File::options().create(true).append(true).open(path)?;
            // A gateway that was killed may have left half a line.
            if file.metadata()?.len() > 0 {
                writeln!(file)?;
            }
            let mut writer = Self(file);
            writer.add(opening)?;
            Ok(writer)
        };
        open().with_context(|| format!("cannot write {}", path.display())).or_advise("keep the key where you may write")
    }

    pub fn add(&mut self, line: &impl Serialize) -> Result<()> {
        Ok(self.0.write_all((serde_json::to_string(line)? + "\n").as_bytes())?)
    }
}

#[derive(Default)]
pub struct Log {
    /// That of the gateway which served the task last.
    pub opening: Option<LogHeader>,
    pub entries: Vec<LogEntry>,
}

impl Log {
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let mut read = || -> Result<()> {
            for (number, line) in (1..).zip(BufReader::new(File::open(path)?).lines()) {
                self.add_line(&line?).with_context(|| format!("line {number}"))?;
            }
            Ok(())
        };
        read().with_context(|| path.display().to_string()).or_advise("correct or delete that line of the gateway's log")
    }

    fn add_line(&mut self, line: &str) -> Result<()> {
        let value = match serde_json::from_str::<serde_json::Value>(line) {
            Err(cut_off) if cut_off.is_eof() => return Ok(()),
            value => value?,
        };
        if value.get("format").is_some() {
            self.opening = Some(stored::parse_numbered_json(line)?);
        } else {
            ensure!(self.opening.is_some() && value.get("target").is_some(), "it is no request");
            self.entries.push(serde_json::from_value(value)?);
        }
        Ok(())
    }
}

/// The log files of a key's tasks. A task has several when several scanners had it.
#[derive(Default)]
pub struct Logs(BTreeMap<TaskId, Vec<PathBuf>>);

impl Logs {
    pub fn find(folder: &Path, key: &Key) -> Self {
        let owners: BTreeMap<_, _> =
            key.tasks.iter().map(|task| (log_name(&task.id, &task.canary), &task.id)).collect();
        let mut logs = Self::default();
        for entry in walkdir::WalkDir::new(folder).max_depth(2).sort_by_file_name().into_iter().flatten() {
            if let Some(&id) = entry.file_name().to_str().and_then(|name| owners.get(name)) {
                logs.0.entry(id.clone()).or_default().push(entry.into_path());
            }
        }
        logs
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.values().flatten()
    }

    pub fn read(&self, task: &TaskId) -> Result<Log> {
        let mut log = Log::default();
        self.0.get(task).into_iter().flatten().try_for_each(|path| log.add_file(path))?;
        Ok(log)
    }
}
