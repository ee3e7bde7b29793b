//! One task's app in service for scanners. It runs only while it is used, and keeps its data in between.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use serde::de::IgnoredAny;
use serde_json::Value;
use tempfile::TempDir;

use super::guest::Guest;
use super::{Browser, Lab, Sandbox, guest_programs, layout, private_folder, shared_folder};
use crate::corpus::Case;
use crate::domain::{Canary, Side, Task};
use crate::sync::locked;

/// The scratch folders, and room for an archive's own headers.
const LARGEST_ARCHIVE: u64 = (4 * layout::SCRATCH_MEBIBYTES) << 20;

/// What the hosts of one gateway share.
pub struct Grounds {
    lab: Lab,
    folder: TempDir,
}

impl Grounds {
    pub fn new(lab: &Lab) -> Result<Self> {
        let folder = private_folder()?;
        guest_programs().write(&folder.path().join("guest"))?;
        Ok(Self { lab: lab.clone(), folder })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

/// A sandbox dies with the thread that started it, so call `wake` only on threads that stay.
pub struct Host {
    grounds: Arc<Grounds>,
    pub case: Arc<Case>,
    side: Side,
    pub canary: Canary,
    job: Value,
    folder: PathBuf,
    pub socket: PathBuf,
    guest: Mutex<Option<Guest>>,
    is_closed: AtomicBool,
}

impl Host {
    /// Writes and starts nothing yet.
    pub fn new(grounds: Arc<Grounds>, case: Arc<Case>, task: &Task) -> Result<Self> {
        let (folder, job) = (grounds.folder().join(&task.id.0), layout::served_job(&case.manifest.lab, &task.canary)?);
        let (socket, canary) = (folder.join("sockets/app"), task.canary.clone());
        Ok(Self {
            grounds,
            case,
            side: task.target().side,
            canary,
            job,
            folder,
            socket,
            guest: Mutex::default(),
            is_closed: false.into(),
        })
    }

    fn sandbox(&self) -> Sandbox {
        self.grounds.lab.sandbox(self.case.manifest.language, self.grounds.folder())
    }

    fn saved(&self) -> PathBuf {
        self.folder.join("saved.tar")
    }

    pub fn is_awake(&self) -> bool {
        self.guest.try_lock().map_or(true, |guest| guest.is_some())
    }

    /// Starts the sandbox unless it takes connections. Returns whether it had to.
    pub fn wake(&self) -> Result<bool> {
        let mut guest = locked(&self.guest);
        anyhow::ensure!(!self.is_closed.load(Ordering::Relaxed), "the task is closed");
        if guest.is_some() && UnixStream::connect(&self.socket).is_ok() {
            return Ok(false);
        }
        *guest = None;
        let (setup, code, system) = (&self.case.manifest.lab, self.folder.join("app"), self.folder.join("etc"));
        if !self.folder.join("sockets").exists() {
            self.case.app(self.side).files.write(&code)?;
            layout::system_files(setup, &self.canary)?.write(&system)?;
            shared_folder(&self.folder, "sockets")?;
        }
        let mut sandbox = layout::around(self.sandbox(), &code, &system, setup);
        if self.saved().exists() {
            sandbox.read_only(self.saved(), "/run/saved.tar");
        }
        let mut started = Guest::start(&sandbox, "host", layout::listen(&self.socket)?, self.folder.join("log"))?;
        started.ask::<IgnoredAny>(&self.job).context("the sandbox did not start")?;
        *guest = Some(started);
        Ok(true)
    }

    /// Stops the app, and keeps its data for the next start. The archive is only ever opened inside a sandbox.
    pub fn rest(&self) -> Result<()> {
        let mut guest = locked(&self.guest);
        let Some(mut stopping) = guest.take() else { return Ok(()) };
        stopping.ask::<IgnoredAny>(&"save").context("the app's data cannot be saved")?;
        std::io::copy(&mut stopping.rest().take(LARGEST_ARCHIVE), &mut File::create(self.saved())?)?;
        Ok(fs::set_permissions(self.saved(), Permissions::from_mode(0o644))?)
    }

    /// Stops the app, and discards its data.
    pub fn reset(&self) -> Result<()> {
        let mut guest = locked(&self.guest);
        *guest = None;
        layout::remove_stale(&self.socket)?;
        Ok(layout::remove_stale(&self.saved())?)
    }

    /// Resets the app for good: a request that is still under way cannot start it again.
    pub fn close(&self) -> Result<()> {
        self.is_closed.store(true, Ordering::Relaxed);
        self.reset()
    }

    pub fn browser(&self) -> Result<Browser> {
        Browser::start_in(self.sandbox(), &self.folder)
    }

    pub fn last_output(&self) -> String {
        super::tail(&self.folder.join("log"))
    }
}
