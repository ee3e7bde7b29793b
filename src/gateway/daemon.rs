//! The gateway that `up` leaves running: it serves one key's tasks, and obeys `status`, `reset` and `down`.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Result;

use super::admission;
use super::control::{DaemonCommand, DaemonPlan, DaemonRecord, DaemonState, TargetState};
use super::scan_record::ScanEnd;
use super::server::{Gateway, Listening};
use super::settings::GatewaySettings;
use super::traffic::folder_for;
use super::visit::BrowserSource;
use crate::corpus::Corpus;
use crate::domain::Key;
use crate::progress;
use crate::sandbox::AppHost;
use crate::tasks::Cases;

pub struct Daemon {
    plan: DaemonPlan,
    gateway: Gateway,
    served: Vec<(String, Listening)>,
    commands: UnixListener,
    record: DaemonRecord,
}

impl Daemon {
    /// When this returns, every port takes connections.
    pub fn open(plan: DaemonPlan, corpus: &Corpus, mut key: Key, cases: &Cases) -> Result<Self> {
        // Out of the terminal's reach. It works without that too.
        let _ = rustix::process::setsid();
        admission::raise_file_limit();
        key.move_ports(plan.base_port)?;
        let tasks: Vec<_> = key.tasks.iter().filter(|task| plan.tasks.contains(&task.id)).collect();
        let listeners =
            tasks.iter().map(|task| admission::listen(plan.address, task.port)).collect::<Result<Vec<_>>>()?;
        let hosts = plan.allowed_hosts.iter().cloned().chain(admission::name_of(plan.address)).collect();
        let host = AppHost::prepare(corpus, cases.keys())?;
        let settings = GatewaySettings { hosts, ..GatewaySettings::of(&key, plan.limits.clone()) };
        let gateway = Gateway::new(settings, BrowserSource::Sandbox(host.clone()))?;

        let (mut served, traffic) = (Vec::new(), folder_for(&plan.key));
        for (task, listener) in tasks.into_iter().zip(listeners) {
            let listening = gateway.serve_sandboxed(&host, task, cases, listener, &traffic)?;
            served.push((plan.url(task), listening));
        }
        let targets: Vec<_> = served.iter().map(|(_, listening)| listening.task.clone()).collect();
        let idle = Duration::from_secs(plan.idle_seconds);
        gateway.runtime.spawn(async move {
            loop {
                tokio::time::sleep(Duration::from_secs(1)).await;
                for target in &targets {
                    let suspended = target.suspend_if_idle(idle).await;
                    suspended.unwrap_or_else(|error| progress::warn(&format!("task {}: {error:#}", target.profile.id)));
                }
            }
        });
        let record = DaemonRecord::new(plan.clone(), host.folder())?;
        let commands = record.listen()?;
        record.save()?;
        Ok(Self { plan, gateway, served, commands, record })
    }

    /// Takes commands until it is told to stop.
    pub fn run(self) -> Result<()> {
        let mut caller = loop {
            let (caller, _) = self.commands.accept()?;
            match self.execute(&caller) {
                Ok(true) => break caller,
                Ok(false) => {}
                Err(error) => progress::warn(&format!("{error:#}")),
            }
        };
        let state = self.state();
        self.served.into_iter().try_for_each(|(_, served)| self.gateway.stop(served).map(drop))?;
        self.record.remove();
        Ok(writeln!(caller, "{}", serde_json::to_string(&state)?)?)
    }

    /// Returns whether the command is to stop, which is answered only when that is done.
    fn execute(&self, mut caller: &UnixStream) -> Result<bool> {
        let mut line = String::new();
        if BufReader::new(caller).read_line(&mut line)? == 0 {
            return Ok(false);
        }
        match serde_json::from_str(&line)? {
            DaemonCommand::Down => return Ok(true),
            DaemonCommand::Status => {}
            DaemonCommand::Reset { tasks, traffic } => {
                for (_, served) in self.served.iter().filter(|(_, served)| tasks.contains(&served.task.profile.id)) {
                    self.gateway.runtime.block_on(served.task.reset(traffic))?;
                }
                if traffic && self.served.iter().all(|(_, served)| tasks.contains(&served.task.profile.id)) {
                    ScanEnd::reset().append(&folder_for(&self.plan.key))?;
                }
            }
        }
        writeln!(caller, "{}", serde_json::to_string(&self.state())?)?;
        Ok(false)
    }

    fn state(&self) -> DaemonState {
        let target = |(url, Listening { task, .. }): &(String, Listening)| TargetState {
            id: task.profile.id.clone(),
            url: url.clone(),
            running: task.is_running(),
            requests: task.requests.load(Ordering::Relaxed),
        };
        DaemonState {
            key: self.plan.key.clone(),
            pid: std::process::id(),
            fault: self.gateway.fault(),
            targets: self.served.iter().map(target).collect(),
        }
    }
}
