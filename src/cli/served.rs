//! `proofmark status`, `reset`, `down` and `brief`: the commands about tasks that are being served.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::output::Output;
use crate::domain::TaskId;
use crate::error::{advise, unknown};
use crate::gateway::control::{DaemonCommand, DaemonRecord, DaemonState};
use crate::gateway::{BRIEF, BRIEF_VERSION, control};
use crate::render::table;
use crate::tasks;
use crate::text::count;

#[derive(Args)]
struct GatewayFlag {
    /// The answer key that `up` was given [default: the one being served]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
}

impl GatewayFlag {
    /// Without a key, a gateway that was started in this folder takes priority.
    fn gateway(&self) -> Result<Option<DaemonRecord>> {
        let (mut running, here) = (control::running()?, std::env::current_dir()?);
        if let Some(key) = self.key.as_deref().map(tasks::resolved).transpose()? {
            running.retain(|record| record.plan.key == key);
        } else if running.iter().any(|record| record.started_in == here) {
            running.retain(|record| record.started_in == here);
        }
        if running.len() > 1 {
            let keys: Vec<_> = running.iter().map(|record| record.plan.key.display().to_string()).collect();
            return Err(advise("several keys are being served", format!("give --key one of: {}", keys.join(", "))));
        }
        Ok(running.pop())
    }
}

const NOTHING_SERVED: &str = "Nothing is being served.\n";

/// Show the tasks that `up` serves: which apps run, and how many requests each has had
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark status")]
pub struct Status {
    #[command(flatten)]
    served: GatewayFlag,
}

impl Status {
    pub(super) fn execute(&self) -> Result<Output> {
        let Some(gateway) = self.served.gateway()? else {
            return Output::new(
                &json!({ "up": false, "key": null, "pid": null, "targets": [] }),
                NOTHING_SERVED.to_owned(),
            );
        };
        let DaemonState { key, pid, targets, .. } = gateway.send(&DaemonCommand::Status)?.unless_stopped()?;
        let rows = targets.iter().map(|target| {
            let state = if target.running { "running" } else { "idle" };
            vec![target.id.to_string(), target.url.clone(), state.to_owned(), target.requests.to_string()]
        });
        let text = format!(
            "Serving {} of {} (process {pid}), {} running.\n\n{}",
            count(targets.len(), "task"),
            key.display(),
            targets.iter().filter(|target| target.running).count(),
            table(&["task", "url", "app", ">requests"], rows)
        );
        Output::new(&json!({ "up": true, "key": key, "pid": pid, "targets": targets }), text)
    }
}

/// Restore the initial data of served tasks
#[derive(Args)]
#[command(after_help = "Examples:\n  proofmark reset\n  proofmark reset k3f9x2qa\n  proofmark reset --traffic")]
pub struct Reset {
    /// A task's id or port [default: all]
    #[arg(value_name = "TASK")]
    tasks: Vec<String>,
    #[command(flatten)]
    served: GatewayFlag,
    /// Also end the scan: set the traffic log aside, so that the next scanner has its own, and its full request budget
    #[arg(long)]
    traffic: bool,
}

impl Reset {
    pub(super) fn execute(&self) -> Result<Output> {
        let gateway = self.served.gateway()?;
        let gateway = gateway.ok_or_else(|| advise("nothing is being served", "start with `proofmark up`"))?;
        let targets = gateway.send(&DaemonCommand::Status)?.unless_stopped()?.targets;
        let ids: Vec<_> = targets.iter().map(|target| target.id.to_string()).collect();
        let find = |name: &String| {
            let found = targets.iter().find(|target| target.id.0 == *name || target.url.ends_with(&format!(":{name}")));
            found
                .map(|target| target.id.clone())
                .ok_or_else(|| unknown("served task", name, &ids, "see `proofmark status`"))
        };
        let tasks: Vec<TaskId> =
            if self.tasks.is_empty() { &ids } else { &self.tasks }.iter().map(find).collect::<Result<_>>()?;
        gateway.send(&DaemonCommand::Reset { tasks: tasks.clone(), traffic: self.traffic })?;
        Output::new(&json!({ "reset": tasks }), format!("Reset {}.\n", count(tasks.len(), "task")))
    }
}

/// Stop serving, and discard the apps' data. The answer key and the traffic log stay
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark down")]
pub struct Down {
    #[command(flatten)]
    served: GatewayFlag,
}

impl Down {
    pub(super) fn execute(&self) -> Result<Output> {
        let Some(gateway) = self.served.gateway()? else {
            return Output::new(&json!({ "key": null, "stopped": 0 }), NOTHING_SERVED.to_owned());
        };
        let DaemonState { key, targets, .. } = gateway.send(&DaemonCommand::Down)?;
        let text = format!("Stopped {} of {}.\n", count(targets.len(), "task"), key.display());
        Output::new(&json!({ "key": key, "stopped": targets.len() }), text)
    }
}

/// Print the brief: the instructions for an agent or a person who tests the running apps
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark brief")]
pub struct Brief {}

impl Brief {
    pub(super) fn execute(&self) -> Result<Output> {
        Output::new(&json!({ "version": BRIEF_VERSION, "text": BRIEF }), BRIEF.to_owned())
    }
}
