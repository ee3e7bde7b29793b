//! Talks to one of our programs inside a sandbox: a line of JSON in, a line of JSON out.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::process::{Process, tail};
use super::sandbox::Sandbox;

/// Generous, since a loaded machine must not turn into a failed proof.
const PATIENCE: Duration = Duration::from_secs(90);
/// Imports are most of a start, and they make no garbage worth collecting. Each program turns the collector back on.
const PRELUDE: &str = "import gc, sys; gc.disable(); sys.path[0] = '/opt/guest'";
const LONGEST_ANSWER: u64 = 16 << 20;

pub struct Guest {
    line: BufReader<UnixStream>,
    log: PathBuf,
    _process: Process,
}

impl Guest {
    /// Starts a module of `lab_guest`, whose standard output is a socket that carries both directions.
    pub fn start(sandbox: &Sandbox, module: &str, input: Stdio, log: PathBuf) -> Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(PATIENCE))?;
        let mut command = sandbox.command([
            "python3",
            "-S",
            "-c",
            &format!("{PRELUDE}; from lab_guest.{module} import main; main()"),
        ]);
        command.stdin(input).stdout(OwnedFd::from(theirs)).stderr(File::create(&log)?);
        Ok(Self { line: BufReader::new(ours), log, _process: Process::spawn(command)? })
    }

    pub fn ask<T: DeserializeOwned>(&mut self, question: &impl Serialize) -> Result<T> {
        let mut exchange = || -> Result<T> {
            writeln!(self.line.get_mut(), "{}", serde_json::to_string(question)?)?;
            let mut answer = String::new();
            anyhow::ensure!(self.line.by_ref().take(LONGEST_ANSWER).read_line(&mut answer)? > 0, "it stopped");
            Ok(serde_json::from_str(&answer)?)
        };
        exchange().map_err(|error| anyhow!("{error}; its last output:\n{}", self.last_output()))
    }

    /// All that the program sends after its last answer.
    pub fn rest(&mut self) -> impl Read {
        &mut self.line
    }

    pub fn last_output(&self) -> String {
        tail(&self.log)
    }
}
