//! The gateway as Compose's `gateway` service runs it.

use std::net::Ipv4Addr;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::gateway::admission;
use crate::gateway::server::Gateway;
use crate::gateway::settings::{GatewaySettings, TaskProfile};
use crate::gateway::upstream::Backend;
use crate::gateway::visit::BrowserSource;
use crate::stored;

/// Where the service finds what Compose mounts.
pub const PLAN_FILE: &str = "/run/gateway.json";
pub const TRAFFIC_FOLDER: &str = "/traffic";
pub const SOCKETS_FOLDER: &str = "/run/sockets";
pub const BROWSER_SERVICE: &str = "browser";

#[derive(Serialize, Deserialize)]
pub struct ServicePlan {
    pub format: u32,
    pub settings: GatewaySettings,
    pub tasks: Vec<TaskProfile>,
}

/// Returns only on an error.
pub fn serve_containers() -> Result<()> {
    // Compose publishes the ports on this address. Inside the container they are bound on all.
    let published_on = admission::bind_host()?;
    admission::raise_file_limit();
    let ServicePlan { mut settings, tasks, .. } = stored::read_json(Path::new(PLAN_FILE))?;
    let allowed = std::env::var("ALLOW_HOSTS").unwrap_or_default();
    settings.hosts.extend(allowed.split([',', ' ']).filter(|name| !name.is_empty()).map(str::to_owned));
    settings.hosts.extend(admission::name_of(published_on));

    let socket_of = |service: &str| Path::new(SOCKETS_FOLDER).join(service).join("listener");
    let gateway = Gateway::new(settings, BrowserSource::Container(socket_of(BROWSER_SERVICE)))?;
    for task in tasks {
        let listener = admission::listen(Ipv4Addr::UNSPECIFIED.into(), task.port)?;
        let backend = Backend::Container(socket_of(&task.id.0));
        gateway.serve(task, backend, listener, Path::new(TRAFFIC_FOLDER))?;
    }
    gateway.runtime.block_on(std::future::pending())
}
