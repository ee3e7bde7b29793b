//! A child process that cannot outlive its handle, and its last output.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use wait_timeout::ChildExt;

use super::bubblewrap::SYSTEM_PATH;
use crate::processes::{ProcessTable, Running};
use crate::text::Secrets;
use crate::{interrupt, tasks};

const TAIL_BYTES: u64 = 2000;
/// The variable by which the watchdog knows a program's descendants.
const MARK: &str = "PROOFMARK_SCAN";

/// A sandbox dies with the thread that spawned it, so drop this on that thread.
pub struct Process {
    child: Child,
    watchdog: Option<Child>,
}

impl Process {
    /// Takes the command by value: it holds our copies of the child's streams, which must close.
    pub fn spawn(command: Command) -> Result<Self> {
        Ok(Self { child: start_group(command)?, watchdog: None })
    }

    /// For a program that no sandbox ends. A second process does that, even if proofmark is killed.
    pub fn spawn_unsandboxed(mut command: Command) -> Result<Self> {
        let (mark, mut watchdog) = (tasks::fresh_secret()?.0, Command::new("/bin/sh"));
        watchdog.args(["-c", include_str!("watchdog.sh"), "watchdog", &format!("{MARK}={mark}")]);
        watchdog.env_clear().env("PATH", SYSTEM_PATH).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let watchdog = start_group(watchdog)?;
        command.env(MARK, mark);
        let process = Self { child: start_group(command)?, watchdog: Some(watchdog) };
        let mut input = process.watchdog.iter().find_map(|child| child.stdin.as_ref()).context("it has no input")?;
        writeln!(input, "{}", process.child.id())?;
        Ok(process)
    }

    /// The exit status, or `None` while it still runs after `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> Result<Option<ExitStatus>> {
        let status = self.child.wait_timeout(timeout)?;
        interrupt::stop_if_interrupted();
        Ok(status)
    }

    pub fn with_descendants(&self) -> Vec<Running> {
        ProcessTable::recent().group_and_descendants(self.child.id().cast_signed())
    }
}

fn start_group(mut command: Command) -> Result<Child> {
    let _until_started = interrupt::postpone();
    command.process_group(0).spawn().with_context(|| format!("cannot start {}", command.get_program().display()))
}

impl Drop for Process {
    fn drop(&mut self) {
        // Each of these fails only when there is nothing left to stop.
        if self.watchdog.is_some() {
            let all = ProcessTable::read().group_and_descendants(self.child.id().cast_signed());
            for process in all.iter().filter_map(|process| Pid::from_raw(process.id)) {
                let _ = kill_process(process, Signal::KILL);
            }
        }
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        // Waiting closes its input, which sets it to work.
        let _ = self.watchdog.as_mut().map(Child::wait);
        let _ = self.child.wait();
    }
}

/// The end of a log file; empty when there is none.
pub fn tail(log: &Path) -> String {
    redacted_tail(log, &Secrets::default())
}

/// As `tail`, with no part of a secret, even of one that begins before it.
pub fn redacted_tail(log: &Path, secrets: &Secrets) -> String {
    let read = || -> std::io::Result<Vec<u8>> {
        let (mut file, length) = (File::open(log)?, TAIL_BYTES + secrets.longest_spelling() as u64);
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(length)))?;
        let mut bytes = Vec::new();
        file.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let bytes = read().unwrap_or_default();
    secrets.redact_from(&bytes, bytes.len().saturating_sub(TAIL_BYTES as usize)).trim().to_owned()
}
