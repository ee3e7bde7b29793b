//! Serves one task to the one scan that has it, and to nothing else.

use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result};

use super::launch::Stage;
use crate::domain::Task;
use crate::lab::{Process, handover, tail};
use crate::live::{Gateway, Served, log_name};

pub struct App<'a> {
    pub gateway: &'a Gateway,
    pub task: &'a Task,
    /// The folder for this scanner's traffic.
    pub logs: PathBuf,
}

impl App<'_> {
    /// Starts the app and then the scanner. `spawn` takes what goes before the scanner's command, and its input.
    pub fn open_to(
        &self,
        stage: &mut Stage,
        shares_network: bool,
        spawn: impl FnOnce(&Stage, &[String], Stdio) -> Result<Process>,
    ) -> Result<(Process, Served)> {
        if shares_network {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            stage.url = Some(format!("http://{}", listener.local_addr()?));
            let served = self.serve(listener)?;
            return Ok((spawn(stage, &[], Stdio::null())?, served));
        }
        stage.url = Some(format!("http://127.0.0.1:{}", self.task.port));
        let (ours, theirs) = UnixStream::pair()?;
        let process = spawn(stage, &handover::prefix(self.task.port), OwnedFd::from(theirs).into())?;
        let listener = handover::receive(&ours).with_context(|| tail(&stage.folder.path().join("log")))?;
        Ok((process, self.serve(listener)?))
    }

    fn serve(&self, listener: TcpListener) -> Result<Served> {
        // That of a scan which failed or was stopped must not count for this one.
        let log = self.logs.join(log_name(self.task));
        if log.exists() {
            std::fs::remove_file(&log)?;
        }
        let served = self.gateway.serve(self.task, listener, log)?;
        self.gateway.check(&served)?;
        Ok(served)
    }
}
