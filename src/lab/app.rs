//! One side of a case, running in its own sandbox.

use std::fs::{self, Permissions};
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;

use super::guest::Guest;
use super::{Bench, CANARY_FILE, INTERNAL_PORT, MARKER_FILE};
use crate::blind::Canary;
use crate::corpus::{Endpoint, Location, Side, Tree};

/// Stand-in public sites need an address that guards take for public. This block is retired, so no real host has it.
const SITE_ADDRESS: &str = "192.88.99.10";

pub struct RunningApp {
    guest: Guest,
    pub socket: PathBuf,
    pub canary: Canary,
    /// The routes that the app really has.
    pub routes: Vec<Endpoint>,
}

/// What the lab has seen inside the sandbox since the app loaded.
#[derive(Deserialize)]
pub struct Sightings {
    pub internal_service_called: bool,
    pub marker_written: bool,
    /// The file and first line of each function or template of the app that has run.
    ran: Vec<(String, u32)>,
}

impl Sightings {
    pub fn ran(&self, location: &Location) -> bool {
        self.ran.iter().any(|(file, line)| *file == location.file && (location.holds(*line) || !file.ends_with(".py")))
    }
}

impl RunningApp {
    /// Starts `side` afresh, with new data and a new canary. A bench runs one app at a time.
    pub fn start(bench: &Bench, side: Side) -> Result<Self> {
        let (folder, setup) = (bench.folder.path(), &bench.case.manifest.lab);
        let canary = Canary::draw()?;
        let hosts = setup.sites.iter().map(|site| {
            let url = url::Url::parse(&site.url).with_context(|| format!("the site `{}`", site.url))?;
            Ok(format!("{SITE_ADDRESS} {}\n", url.host_str().unwrap_or_default()))
        });
        let mut files = Tree::default();
        files.put("hosts", format!("127.0.0.1 localhost config.internal\n{}", hosts.collect::<Result<String>>()?));
        files.put("passwd", format!("root:x:0:0:root:/tmp:/bin/sh\napp:x:1000:1000:{canary}:/tmp:/bin/sh\n"));
        files.put("secret", format!("{canary}\n"));
        files.write(&folder.join("etc"))?;

        let mut sandbox = bench.sandbox();
        sandbox.read_only(folder.join(side.to_string()), "/app").work_in("/app");
        sandbox.read_only(folder.join("etc/hosts"), "/etc/hosts").read_only(folder.join("etc/passwd"), "/etc/passwd");
        sandbox.read_only(folder.join("etc/secret"), CANARY_FILE);
        sandbox.scratch("/data", 64).scratch("/tmp", 64).scratch("/srv/spool", 1);
        sandbox.env("DATA_DIR", "/data");
        if !setup.sites.is_empty() {
            sandbox.may_add_address();
        }

        // The app inherits its socket, so it needs no folder of the machine to write in.
        let socket = folder.join("sockets/app");
        if socket.exists() {
            fs::remove_file(&socket)?;
        }
        let listener = UnixListener::bind(&socket).with_context(|| format!("cannot bind {}", socket.display()))?;
        fs::set_permissions(&socket, Permissions::from_mode(0o666))?;
        let mut guest = Guest::start(&sandbox, "serve", OwnedFd::from(listener).into(), folder.join("app.log"))?;
        let job = json!({
            "setup": setup, "canary": canary, "marker": MARKER_FILE,
            "internal_port": INTERNAL_PORT, "site_address": SITE_ADDRESS,
        });
        let routes = guest.ask(&job).context("the app did not start")?;
        Ok(Self { guest, socket, canary, routes })
    }

    pub fn sightings(&mut self) -> Result<Sightings> {
        self.guest.ask(&"sightings").context("the app no longer answers")
    }

    pub fn last_output(&self) -> String {
        self.guest.last_output()
    }
}
