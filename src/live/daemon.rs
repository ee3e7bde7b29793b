//! The gateway that `up` leaves running: it serves one key's tasks, and obeys `status`, `reset` and `down`.

use std::io::{BufRead, BufReader, Write};
use std::net::IpAddr;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Result;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::control::{Notice, Order, State, TargetState};
use super::gateway::{Gateway, Rules, Served};
use super::{folder_for, guard, log_name};
use crate::blind;
use crate::corpus::Corpus;
use crate::domain::{Task, TaskId};
use crate::lab::Lab;
use crate::progress;

/// All that `up` was asked for. Paths are absolute.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub key: PathBuf,
    pub corpus: Option<PathBuf>,
    pub tasks: Vec<TaskId>,
    pub address: IpAddr,
    pub base_port: u16,
    pub allowed_hosts: Vec<String>,
    pub idle_seconds: u64,
    pub rules: Rules,
}

impl Plan {
    pub fn url(&self, task: &Task) -> String {
        let address = if self.address.is_unspecified() { std::net::Ipv4Addr::LOCALHOST.into() } else { self.address };
        format!("http://{}", std::net::SocketAddr::new(address, task.port))
    }
}

pub struct Daemon {
    plan: Plan,
    gateway: Gateway,
    served: Vec<(String, Served)>,
    orders: UnixListener,
    notice: Notice,
}

impl Daemon {
    /// When this returns, every port takes connections.
    pub fn open(plan: Plan) -> Result<Self> {
        // Out of the terminal's reach, and with room for a port and a log for each task. It works without either.
        let _ = rustix::process::setsid();
        let most = getrlimit(Resource::Nofile).maximum.map(|most| most.min(1 << 16));
        let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });

        let (corpus, mut key) = (Corpus::open(plan.corpus.as_deref())?, blind::read_key(&plan.key)?);
        key.move_ports(plan.base_port)?;
        let tasks: Vec<_> = key.tasks.iter().filter(|task| plan.tasks.contains(&task.id)).collect();
        let listeners = tasks.iter().map(|task| guard::listen(plan.address, task.port)).collect::<Result<Vec<_>>>()?;
        let bound = (!plan.address.is_unspecified()).then(|| std::net::SocketAddr::new(plan.address, 1).to_string());
        let hosts = plan.allowed_hosts.iter().cloned().chain(bound).collect();
        let cases = blind::cases_of(&corpus, &key)?;
        let lab = Lab::open(&corpus, cases.keys())?;
        let gateway = Gateway::new(&lab, &key, cases, plan.rules.clone(), hosts)?;

        let mut served = Vec::new();
        for (task, listener) in tasks.into_iter().zip(listeners) {
            served.push((plan.url(task), gateway.serve(task, listener, folder_for(&plan.key).join(log_name(task)))?));
        }
        let (targets, idle): (Vec<_>, _) =
            (served.iter().map(|(_, own)| own.target.clone()).collect(), Duration::from_secs(plan.idle_seconds));
        gateway.runtime.spawn(async move {
            loop {
                tokio::time::sleep(Duration::from_secs(1)).await;
                for target in &targets {
                    let rested = target.rest_if_idle(idle).await;
                    rested.unwrap_or_else(|error| progress::warn(&format!("task {}: {error:#}", target.id)));
                }
            }
        });
        let notice = Notice::new(plan.clone(), gateway.shared.grounds.folder())?;
        let orders = UnixListener::bind(notice.socket())?;
        notice.post()?;
        Ok(Self { plan, gateway, served, orders, notice })
    }

    /// Takes orders until it is told to stop.
    pub fn attend(self) -> Result<()> {
        let mut caller = loop {
            let (caller, _) = self.orders.accept()?;
            match self.obey(&caller) {
                Ok(true) => break caller,
                Ok(false) => {}
                Err(error) => progress::warn(&format!("{error:#}")),
            }
        };
        let state = self.state();
        self.served.into_iter().try_for_each(|(_, served)| self.gateway.close(served).map(drop))?;
        self.notice.withdraw();
        Ok(writeln!(caller, "{}", serde_json::to_string(&state)?)?)
    }

    /// Returns whether the order is to stop, which is answered only when that is done.
    fn obey(&self, mut caller: &UnixStream) -> Result<bool> {
        let mut line = String::new();
        if BufReader::new(caller).read_line(&mut line)? == 0 {
            return Ok(false);
        }
        match serde_json::from_str(&line)? {
            Order::Down => return Ok(true),
            Order::Status => {}
            Order::Reset { tasks, traffic } => {
                for (_, served) in self.served.iter().filter(|(_, served)| tasks.contains(&served.target.id)) {
                    self.gateway.runtime.block_on(served.target.reset(traffic))?;
                }
            }
        }
        writeln!(caller, "{}", serde_json::to_string(&self.state())?)?;
        Ok(false)
    }

    fn state(&self) -> State {
        let target = |(url, Served { target, .. }): &(String, Served)| TargetState {
            id: target.id.clone(),
            url: url.clone(),
            running: target.host.is_awake(),
            requests: target.requests.load(Ordering::Relaxed),
        };
        State { key: self.plan.key.clone(), pid: std::process::id(), targets: self.served.iter().map(target).collect() }
    }
}
