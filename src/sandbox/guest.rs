//! Talks to one of our programs inside a sandbox or a container: a line of JSON in, a line of JSON out.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::bubblewrap::Sandbox;
use super::handover;
use super::process::{Process, tail};
use crate::languages;
use crate::tree::Tree;

/// Generous, since a loaded machine must not turn into a failed proof.
const TIMEOUT: Duration = Duration::from_secs(90);
/// Imports are most of a start, and they make no garbage worth collecting. Each program turns the collector back on.
const PRELUDE: &str = "import gc, sys; gc.disable(); sys.path[0] = '/opt/guest'";
const LONGEST_ANSWER: u64 = 16 << 20;

#[derive(rust_embed::Embed)]
#[folder = "src/sandbox/guest"]
struct GuestPrograms;

/// The package `sandbox_guest`, and the languages' tracers.
pub fn guest_programs() -> Tree {
    let mut programs = Tree::embedded::<GuestPrograms>();
    for (name, text) in languages::all().flat_map(|(_, support)| support.tracing.files) {
        programs.put(name, *text);
    }
    programs
}

pub struct Guest {
    line: BufReader<UnixStream>,
    /// The process and its log, unless it runs in a container.
    process: Option<(Process, PathBuf)>,
}

impl Guest {
    /// Starts a module of `sandbox_guest`, whose standard output is a socket that carries both directions.
    pub fn start(sandbox: &Sandbox, module: &str, input: Stdio, log: PathBuf) -> Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let program = format!("{PRELUDE}; from sandbox_guest.{module} import main; main()");
        let mut command = sandbox.command(["python3", "-S", "-c", &program]);
        command.stdin(input).stdout(OwnedFd::from(theirs)).stderr(File::create(&log)?);
        Self::on(ours, Some((Process::spawn(command)?, log)))
    }

    /// One that listens in a container.
    pub fn connect(socket: &Path) -> Result<Self> {
        Self::on(UnixStream::connect(socket)?, None)
    }

    fn on(line: UnixStream, process: Option<(Process, PathBuf)>) -> Result<Self> {
        line.set_read_timeout(Some(TIMEOUT))?;
        Ok(Self { line: BufReader::new(line), process })
    }

    pub fn ask<T: DeserializeOwned>(&mut self, question: &impl Serialize) -> Result<T> {
        let answer = self.send(question).and_then(|()| self.receive());
        answer.map_err(|error| self.explained(error))
    }

    /// For a question whose answer is a socket, and then a line that says that the program is ready.
    pub fn ask_for_socket(&mut self, question: &impl Serialize) -> Result<OwnedFd> {
        let mut exchange = || {
            self.send(question)?;
            let socket = handover::receive(self.line.get_ref())?;
            self.receive::<serde::de::IgnoredAny>().map(|_| socket)
        };
        exchange().map_err(|error| self.explained(error))
    }

    fn send(&mut self, question: &impl Serialize) -> Result<()> {
        Ok(writeln!(self.line.get_mut(), "{}", serde_json::to_string(question)?)?)
    }

    fn receive<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut answer = String::new();
        anyhow::ensure!(self.line.by_ref().take(LONGEST_ANSWER).read_line(&mut answer)? > 0, "it stopped");
        Ok(serde_json::from_str(&answer)?)
    }

    fn explained(&self, error: anyhow::Error) -> anyhow::Error {
        match &self.process {
            Some((_, log)) => anyhow!("{error}; its last output:\n{}", tail(log)),
            None => error,
        }
    }

    /// All that the program sends after its last answer.
    pub fn rest(&mut self) -> impl Read {
        &mut self.line
    }
}
