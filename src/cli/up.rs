//! `proofmark up`, and the gateway that it leaves running.

use std::num::{NonZeroU16, NonZeroU64};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::flags::{EditionFlag, LimitFlags, Selection, Shared};
use super::output::Output;
use crate::domain::{Half, TaskId};
use crate::gateway::ServeRequest;
use crate::text::count;
use crate::{gateway, stored};

/// Serve the tasks in the background for a dynamic scanner, each on its own loopback port
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark up --key key.json\n  proofmark up --key key.json --half a --base-port 19001"
)]
pub struct Up {
    /// The answer key. It is written if it is new; an existing key is served, never replaced. Traffic is logged beside
    /// it, in NAME.traffic/
    #[arg(long, value_name = "FILE", default_value = "proofmark-key.json")]
    key: PathBuf,
    #[command(flatten)]
    selection: Selection,
    /// The seed for --load, and for --edition when the key is new [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    edition: EditionFlag,
    /// Only this half of the tasks. An app and its patched twin are never in the same half
    #[arg(long, value_enum)]
    half: Option<Half>,
    /// The port of the first task [default: the key's, or 9001]
    #[arg(long, value_name = "PORT")]
    base_port: Option<NonZeroU16>,
    /// Accept requests whose Host header is NAME, as from a scanner in a container; repeat it for more
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Stop an app after this long without a request. It keeps its data
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    idle: NonZeroU64,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Up {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let request = ServeRequest {
            key_file: &self.key,
            filter: self.selection.filter(self.edition.edition),
            seed: self.seed,
            half: self.half,
            base_port: self.base_port.map(u16::from),
            allowed_hosts: &self.allow_host,
            idle_seconds: self.idle.into(),
            limits: self.limits.limits(),
        };
        announce(&self.key, &request.serve(&shared.corpus()?)?)
    }
}

fn announce(key: &Path, tasks: &[(TaskId, String)]) -> Result<Output> {
    let (list, urls): (_, Vec<_>) = (key.with_extension("targets.txt"), tasks.iter().map(|(_, url)| url).collect());
    stored::replace(&list, urls.iter().map(|url| format!("{url}/\n")).collect::<String>().as_bytes())?;
    let (key, list, traffic) = (key.display(), list.display(), gateway::folder_for(key));
    let text = format!(
        "Serving {} from {} to {}. Each has /health, /auth.json and /_lab/brief.\n\
         Targets  {list}\nKey      {key} (keep it from the scanner)\nTraffic  {}\n\n\
         Scan them, then: proofmark score --key {key} REPORT...\nTo stop: proofmark down\n",
        count(tasks.len(), "task"),
        urls[0],
        urls[urls.len() - 1],
        traffic.display(),
    );
    let targets: Vec<_> = tasks.iter().map(|(id, url)| json!({ "id": id, "url": url })).collect();
    let value =
        json!({ "key": key.to_string(), "targets": targets, "target_list": list.to_string(), "traffic": traffic });
    Output::new(&value, text)
}
