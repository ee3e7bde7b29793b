//! Serves one task to the one scan that has it, and to nothing else.

use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::launch::ScanFolder;
use crate::domain::Task;
use crate::gateway::{Gateway, Listening, log_name};
use crate::sandbox::{AppHost, Process, handover, tail};
use crate::tasks::Cases;

pub struct LiveApp<'a> {
    pub gateway: &'a Gateway,
    pub host: &'a Arc<AppHost>,
    pub task: &'a Task,
    pub cases: &'a Cases,
    /// The folder for this scanner's traffic.
    pub logs: &'a Path,
}

impl LiveApp<'_> {
    /// Starts the app and then the scanner. `spawn` takes what goes before the scanner's command, and its input.
    pub fn start_with_scanner(
        &self,
        scan_folder: &mut ScanFolder,
        shares_network: bool,
        spawn: impl FnOnce(&ScanFolder, &[String], Stdio) -> Result<Process>,
    ) -> Result<(Process, Listening)> {
        if shares_network {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            scan_folder.url = Some(format!("http://{}", listener.local_addr()?));
            let served = self.serve(listener)?;
            return Ok((spawn(scan_folder, &[], Stdio::null())?, served));
        }
        scan_folder.url = Some(format!("http://127.0.0.1:{}", self.task.port));
        let (harness_end, scanner_end) = UnixStream::pair()?;
        let process = spawn(scan_folder, &handover::prefix(self.task.port), OwnedFd::from(scanner_end).into())?;
        let listener = handover::receive(&harness_end).with_context(|| tail(&scan_folder.folder.path().join("log")))?;
        Ok((process, self.serve(listener.into())?))
    }

    fn serve(&self, listener: TcpListener) -> Result<Listening> {
        // Traffic from an earlier scan that failed or was stopped must not count for this one.
        let log = self.logs.join(log_name(&self.task.id, &self.task.canary));
        if log.exists() {
            std::fs::remove_file(&log)?;
        }
        let served = self.gateway.serve_sandboxed(self.host, self.task, self.cases, listener, self.logs)?;
        served.check_health()?;
        Ok(served)
    }
}
