//! One side of a case, running in its own sandbox. The sandbox outlasts the app, and is cleared between its lives.

use std::cell::RefMut;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::guest::Guest;
use super::{Bench, layout};
use crate::blind;
use crate::corpus::{is_template, with_php_statement};
use crate::domain::{Canary, Endpoint, Language, Location, Side};

/// PHP cannot report the functions that run, so each says so itself, where `lab_guest.trace` looks.
const PHP_NOTE: &str = r#"\error_log(__FILE__ . ':' . __LINE__ . "\n", 3, '/tmp/.ran');"#;
/// The line that stands for a file that was opened.
const WHOLE_FILE: u32 = 0;

/// What a bench can start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Build {
    Side(Side),
    /// The flawed app with the link at this index fixed.
    LinkFixed(usize),
    /// The flawed app, where its condition does not hold.
    ConditionLifted,
}

impl From<Side> for Build {
    fn from(side: Side) -> Self {
        Self::Side(side)
    }
}

impl Build {
    fn name(self) -> String {
        match self {
            Self::Side(side) => side.to_string(),
            Self::LinkFixed(index) => format!("link{index}"),
            Self::ConditionLifted => "lifted".to_owned(),
        }
    }
}

pub struct RunningApp<'a> {
    guest: RefMut<'a, Guest>,
    pub socket: PathBuf,
    pub canary: Canary,
    /// The routes that the app really has, if its server can list them.
    pub routes: Option<Vec<Endpoint>>,
}

/// What the lab has seen inside the sandbox since the app loaded.
#[derive(Deserialize)]
pub struct Sightings {
    pub internal_service_called: bool,
    pub marker_written: bool,
    /// The file and first line of each function or template of the app that has run.
    ran: Vec<(String, u32)>,
    /// The method, target and status of each request to the app.
    pub served: Vec<(String, String, u16)>,
    /// The host and text of each request to a stand-in site.
    pub received: Vec<(String, String)>,
}

impl Sightings {
    pub fn ran(&self, location: &Location) -> bool {
        let file = &location.file;
        // A script that the server opens and does not load is one for the browser.
        let is_run_whole = is_template(file) || Language::of_file(file) == Some(Language::Javascript);
        let is_run = |line| location.holds(line) || (line == WHOLE_FILE && is_run_whole);
        self.ran.iter().any(|(seen, line)| seen == file && is_run(*line))
    }
}

impl<'a> RunningApp<'a> {
    /// Starts a build afresh: a new process, empty data and a new canary. A bench runs one app at a time.
    pub fn start(bench: &'a Bench, build: impl Into<Build>) -> Result<Self> {
        let build = build.into();
        let (folder, canary) = (bench.folder.path(), blind::fresh_canary()?);
        // Written in place, so that a sandbox that is already open sees the new ones.
        layout::system_files(&bench.case.manifest.lab, &canary)?.write(&folder.join("etc"))?;
        let mut sandboxes = bench.sandboxes.borrow_mut();
        // One that cannot be cleared is replaced.
        let cleared =
            sandboxes.remove(&build).and_then(|mut guest| guest.ask::<IgnoredAny>(&"stop").map(|_| guest).ok());
        let mut guest = cleared.map_or_else(|| open_sandbox(bench, build), Ok)?;
        let routes = guest.ask(&canary).context("the app did not start")?;

        // The browser knows the app by this one name.
        let socket = folder.join("sockets/app");
        layout::remove_stale(&socket)?;
        std::os::unix::fs::symlink(build.name(), &socket)?;
        let guest = RefMut::map(sandboxes, |sandboxes| sandboxes.entry(build).or_insert(guest));
        Ok(Self { guest, socket, canary, routes })
    }

    pub fn sightings(&mut self) -> Result<Sightings> {
        self.guest.ask(&"sightings").context("the app no longer answers")
    }

    pub fn last_output(&self) -> String {
        self.guest.last_output()
    }
}

fn open_sandbox(bench: &Bench, build: Build) -> Result<Guest> {
    let (case, folder, name) = (bench.case, bench.folder.path(), build.name());
    let setup = &case.manifest.lab;
    let mut job = layout::job(setup);
    let files = match build {
        Build::Side(side) => &case.app(side).files,
        Build::LinkFixed(index) => &case.with_link_fixed[index],
        Build::ConditionLifted => {
            let lifted = setup.condition.as_ref().context("the case has no condition")?.lifted()?;
            job["setup"]["condition"] = serde_json::to_value(lifted)?;
            &case.app(Side::Flawed).files
        }
    };
    with_php_statement(files, PHP_NOTE)?.write(&folder.join(&name))?;
    let sandbox = layout::around(bench.sandbox(), &folder.join(&name), &folder.join("etc"), setup);
    let listener = layout::listen(&folder.join("sockets").join(&name))?;
    let mut guest = Guest::start(&sandbox, "supervise", listener, folder.join(format!("{name}.log")))?;
    guest.ask::<IgnoredAny>(&job).context("the sandbox did not start")?;
    Ok(guest)
}
