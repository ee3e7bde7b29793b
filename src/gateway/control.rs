//! Starts a gateway in the background, finds those that run, and gives them commands.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::IpAddr;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::settings::TrafficLimits;
use crate::domain::{Task, TaskId};
use crate::error::{OrAdvise, advise};
use crate::install::cache;
use crate::sandbox::{SocketFolder, tail};
use crate::stored;

/// What a gateway prints once it serves.
pub const READY: &str = "ready";
const SOCKET: &str = "commands";

/// All that `up` was asked for. Paths are absolute.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DaemonPlan {
    pub key: PathBuf,
    pub corpus: Option<PathBuf>,
    pub tasks: Vec<TaskId>,
    pub address: IpAddr,
    pub base_port: u16,
    pub allowed_hosts: Vec<String>,
    pub idle_seconds: u64,
    #[serde(rename = "rules")]
    pub limits: TrafficLimits,
}

impl DaemonPlan {
    pub fn url(&self, task: &Task) -> String {
        let address = if self.address.is_unspecified() { std::net::Ipv4Addr::LOCALHOST.into() } else { self.address };
        format!("http://{}", std::net::SocketAddr::new(address, task.port))
    }
}

#[derive(Serialize, Deserialize)]
pub enum DaemonCommand {
    Status,
    Reset { tasks: Vec<TaskId>, traffic: bool },
    Down,
}

/// A gateway's answer to any command.
#[derive(Serialize, Deserialize)]
pub struct DaemonState {
    pub key: PathBuf,
    pub pid: u32,
    /// Why it has stopped serving.
    pub fault: Option<String>,
    pub targets: Vec<TargetState>,
}

impl DaemonState {
    pub fn unless_stopped(self) -> Result<Self> {
        let next = "what was logged until then still scores. To go on, make room on that disk, then run `proofmark down` \
                    and `proofmark up`";
        self.fault.clone().map_or(Ok(self), |why| Err(advise(why, next)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct TargetState {
    pub id: TaskId,
    pub url: String,
    pub running: bool,
    pub requests: usize,
}

/// A gateway's entry in the cache folder, by which later commands find it.
#[derive(Serialize, Deserialize)]
pub struct DaemonRecord {
    format: u32,
    pub plan: DaemonPlan,
    pub started_in: PathBuf,
    /// The gateway's own temporary folder.
    folder: PathBuf,
}

fn records_folder() -> Result<PathBuf> {
    Ok(cache::folder()?.join("gateways"))
}

fn file_for(key: &Path, ending: &str) -> Result<PathBuf> {
    let name = hex::encode(&Sha256::digest(key.as_os_str().as_encoded_bytes())[..8]);
    Ok(records_folder()?.join(name).with_extension(ending))
}

impl DaemonRecord {
    pub(super) fn new(plan: DaemonPlan, folder: &Path) -> Result<Self> {
        Ok(Self { format: stored::FORMAT, plan, started_in: std::env::current_dir()?, folder: folder.to_owned() })
    }

    pub(super) fn listen(&self) -> std::io::Result<UnixListener> {
        UnixListener::bind(SocketFolder::open(&self.folder)?.address(SOCKET))
    }

    fn connect(&self) -> std::io::Result<UnixStream> {
        UnixStream::connect(SocketFolder::open(&self.folder)?.address(SOCKET))
    }

    pub(super) fn save(&self) -> Result<()> {
        stored::replace(&file_for(&self.plan.key, "json")?, stored::to_json(self)?.as_bytes())
    }

    pub(super) fn remove(&self) {
        // Another command may be clearing up after the same gateway.
        let _ = fs::remove_dir_all(&self.folder);
        for file in ["json", "log"].into_iter().flat_map(|ending| file_for(&self.plan.key, ending)) {
            let _ = fs::remove_file(file);
        }
    }

    pub fn send(&self, command: &DaemonCommand) -> Result<DaemonState> {
        let ask = || -> Result<DaemonState> {
            let (mut line, mut answer) = (self.connect()?, String::new());
            writeln!(line, "{}", serde_json::to_string(command)?)?;
            BufReader::new(line).read_line(&mut answer)?;
            Ok(serde_json::from_str(&answer)?)
        };
        let log = file_for(&self.plan.key, "log")?;
        ask().context("the gateway did not answer").or_advise(format!("see its last output in {}", log.display()))
    }
}

/// The gateways that run. What a killed one left behind is cleared away.
pub fn running() -> Result<Vec<DaemonRecord>> {
    let files = fs::read_dir(records_folder()?).into_iter().flatten().flatten().map(|entry| entry.path());
    let records = files.filter(|file| file.extension().is_some_and(|ending| ending == "json"));
    let mut records: Vec<DaemonRecord> = records.filter_map(|file| stored::read_json(&file).ok()).collect();
    records.extract_if(.., |record| record.connect().is_err()).for_each(|dead| dead.remove());
    records.sort_by(|a, b| a.plan.key.cmp(&b.plan.key));
    Ok(records)
}

/// Returns when the new gateway serves.
pub fn start(plan: &DaemonPlan) -> Result<()> {
    let log = file_for(&plan.key, "log")?;
    let errors = fs::create_dir_all(records_folder()?).and_then(|()| File::create(&log));
    let errors = errors.with_context(|| format!("cannot write {}", log.display())).or_advise(cache::RELOCATE_HINT)?;
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("gateway").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors);
    let mut gateway = command.spawn().context("cannot start the gateway")?;
    serde_json::to_writer(gateway.stdin.take().context("the gateway has no input")?, plan)?;
    let mut line = String::new();
    BufReader::new(gateway.stdout.take().context("the gateway has no output")?).read_line(&mut line)?;
    if line.trim() == READY {
        return Ok(());
    }
    gateway.wait()?;
    let words = tail(&log);
    let (cause, next) = words.rsplit_once("\nnext: ").unwrap_or((&words, "check the machine with `proofmark doctor`"));
    Err(advise(format!("the gateway did not start: {}", cause.trim_start_matches("error: ")), next))
}
