//! One side of a case, running in its own sandbox. The sandbox outlasts the app, and is cleared between its lives.

use std::cell::RefMut;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::guest::Guest;
use super::{Bench, layout};
use crate::blind::Canary;
use crate::corpus::{Endpoint, Location, Side};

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
        layout::system_files(&bench.case.manifest.lab, &canary)?.write(&folder.join("etc"))?;
        let mut sandboxes = bench.sandboxes.borrow_mut();
        // One that cannot be cleared is replaced.
        let cleared =
            sandboxes.remove(&side).and_then(|mut guest| guest.ask::<IgnoredAny>(&"stop").map(|_| guest).ok());
        let mut guest = cleared.map_or_else(|| open_sandbox(bench, side), Ok)?;
        let routes = guest.ask(&canary).context("the app did not start")?;

        // The browser knows the app by this one name.
        let socket = folder.join("sockets/app");
        layout::remove_stale(&socket)?;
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

fn open_sandbox(bench: &Bench, side: Side) -> Result<Guest> {
    let (folder, setup) = (bench.folder.path(), &bench.case.manifest.lab);
    let sandbox = layout::around(bench.sandbox(), &folder.join(side.to_string()), &folder.join("etc"), setup);
    let listener = layout::listen(&folder.join(format!("sockets/{side}")))?;
    let mut guest = Guest::start(&sandbox, "supervise", listener, folder.join(format!("{side}.log")))?;
    guest.ask::<IgnoredAny>(&layout::job(setup)).context("the sandbox did not start")?;
    Ok(guest)
}
