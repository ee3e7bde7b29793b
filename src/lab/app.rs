//! One side of a case, running in its own sandbox. The sandbox outlasts the app, and is cleared between its lives.

use std::cell::RefMut;
use std::fs::{self, Permissions};
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::guest::Guest;
use super::{Bench, CANARY_FILE, INTERNAL_PORT, MARKER_FILE};
use crate::blind::Canary;
use crate::corpus::{Endpoint, Location, Side, Tree};

/// Stand-in public sites need an address that guards take for public. This block is retired, so no real host has it.
const SITE_ADDRESS: &str = "192.88.99.10";

/// All that an app can write in.
const SCRATCH: [&str; 3] = ["/data", "/tmp", "/srv/spool"];
const SCRATCH_MEBIBYTES: u64 = 64;

pub struct RunningApp<'a> {
    guest: RefMut<'a, Guest>,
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

impl<'a> RunningApp<'a> {
    /// Starts `side` afresh: a new process, empty data and a new canary. A bench runs one app at a time.
    pub fn start(bench: &'a Bench, side: Side) -> Result<Self> {
        let (folder, canary) = (bench.folder.path(), Canary::draw()?);
        // Written in place, so that a sandbox that is already open sees the new ones.
        system_files(bench, &canary)?.write(&folder.join("etc"))?;
        let mut sandboxes = bench.sandboxes.borrow_mut();
        // One that cannot be cleared is replaced.
        let cleared =
            sandboxes.remove(&side).and_then(|mut guest| guest.ask::<IgnoredAny>(&"stop").map(|_| guest).ok());
        let mut guest = cleared.map_or_else(|| open_sandbox(bench, side), Ok)?;
        let routes = guest.ask(&canary).context("the app did not start")?;

        // The browser knows the app by this one name.
        let socket = folder.join("sockets/app");
        remove_stale(&socket)?;
        std::os::unix::fs::symlink(side.to_string(), &socket)?;
        let guest = RefMut::map(sandboxes, |sandboxes| sandboxes.entry(side).or_insert(guest));
        Ok(Self { guest, socket, canary, routes })
    }

    pub fn sightings(&mut self) -> Result<Sightings> {
        self.guest.ask(&"sightings").context("the app no longer answers")
    }

    pub fn last_output(&self) -> String {
        self.guest.last_output()
    }
}

fn system_files(bench: &Bench, canary: &Canary) -> Result<Tree> {
    let hosts = bench.case.manifest.lab.sites.iter().map(|site| {
        let url = url::Url::parse(&site.url).with_context(|| format!("the site `{}`", site.url))?;
        Ok(format!("{SITE_ADDRESS} {}\n", url.host_str().unwrap_or_default()))
    });
    let mut files = Tree::default();
    files.put("hosts", format!("127.0.0.1 localhost config.internal\n{}", hosts.collect::<Result<String>>()?));
    files.put("passwd", format!("root:x:0:0:root:/tmp:/bin/sh\napp:x:1000:1000:{canary}:/tmp:/bin/sh\n"));
    files.put("secret", format!("{canary}\n"));
    Ok(files)
}

fn open_sandbox(bench: &Bench, side: Side) -> Result<Guest> {
    let (folder, setup) = (bench.folder.path(), &bench.case.manifest.lab);
    let mut sandbox = bench.sandbox();
    sandbox.read_only(folder.join(side.to_string()), "/app").work_in("/app").env("DATA_DIR", "/data");
    sandbox.read_only(folder.join("etc/hosts"), "/etc/hosts").read_only(folder.join("etc/passwd"), "/etc/passwd");
    sandbox.read_only(folder.join("etc/secret"), CANARY_FILE);
    SCRATCH.iter().fold(&mut sandbox, |sandbox, folder| sandbox.scratch(folder, SCRATCH_MEBIBYTES));
    if !setup.sites.is_empty() {
        sandbox.may_add_address();
    }

    // The app inherits its socket, so it needs no folder of the machine to write in.
    let socket = folder.join(format!("sockets/{side}"));
    remove_stale(&socket)?;
    let listener = UnixListener::bind(&socket).with_context(|| format!("cannot bind {}", socket.display()))?;
    fs::set_permissions(&socket, Permissions::from_mode(0o666))?;
    let mut guest =
        Guest::start(&sandbox, "supervise", OwnedFd::from(listener).into(), folder.join(format!("{side}.log")))?;
    let job = json!({
        "setup": setup, "scratch": SCRATCH, "marker": MARKER_FILE, "internal_port": INTERNAL_PORT, "site_address": SITE_ADDRESS,
    });
    guest.ask::<IgnoredAny>(&job).context("the sandbox did not start")?;
    Ok(guest)
}

fn remove_stale(socket: &Path) -> std::io::Result<()> {
    socket.symlink_metadata().map_or(Ok(()), |_| fs::remove_file(socket))
}
