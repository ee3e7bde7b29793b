//! Headless Chromium, in a sandbox of its own from which only the app can be reached.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, TempPath};

use super::bubblewrap::is_system;
use super::fault::Fault;
use super::guest::Guest;
use super::host::AppHost;
use super::layout::{APP_PORT, OTHER_PORT};
use crate::error::advise;

/// Debian's `chromium` is a script that needs `/etc`, so its real program comes first.
const NAMES: [&str; 5] = [
    "/usr/lib/chromium/chromium",
    "chromium",
    "google-chrome-stable",
    "google-chrome",
    "/usr/lib64/chromium-browser/chromium-browser",
];

pub fn find_chromium() -> Result<PathBuf> {
    let chosen = std::env::var("PROOFMARK_CHROMIUM").ok().filter(|name| !name.is_empty());
    let names = chosen.as_deref().map_or(NAMES.to_vec(), |name| vec![name]);
    let mut found = names.iter().filter_map(|name| which::which(name).ok()?.canonicalize().ok());
    found.find(|program| !program.ends_with("snap")).ok_or_else(|| {
        advise(
            format!("there is no browser: looked for {}", names.join(", ")),
            "install Debian's `chromium` or Google Chrome, or name one in PROOFMARK_CHROMIUM. \
             Ubuntu's snap cannot run in the sandbox",
        )
    })
}

/// One page view, in a profile of its own.
#[derive(Serialize)]
pub struct Visit {
    pub url: String,
    /// The HTML that every host but the app serves.
    pub page: Option<String>,
    /// Those of the app.
    pub cookies: Vec<Cookie>,
    /// A CSS selector to click once the page has settled.
    pub click: Option<String>,
}

/// As the DevTools protocol takes it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    pub path: String,
    pub secure: bool,
    pub http_only: bool,
    pub same_site: String,
}

#[derive(Deserialize)]
pub struct Page {
    pub status: u16,
    /// The document after its scripts ran.
    pub html: String,
    /// Of that document.
    pub origin: String,
    /// What scripts said in dialogs.
    pub dialogs: Vec<String>,
    /// Every address that the tab went to, in order.
    pub documents: Vec<String>,
    /// False when there was something to click and the page did not have it.
    pub clicked: bool,
    error: Option<String>,
}

pub struct Browser {
    guest: Guest,
    /// Where the browser believes the app to be. Whoever serves this socket is the app to it.
    pub listener: TcpListener,
    _log: Option<TempPath>,
}

impl Browser {
    pub fn in_sandbox(host: &AppHost) -> Result<Self> {
        let (mut sandbox, mut program) = (host.python_sandbox(), find_chromium()?);
        if let (false, Some(home), Some(name)) = (is_system(&program), program.parent(), program.file_name()) {
            sandbox.read_only(home, "/opt/browser");
            program = Path::new("/opt/browser").join(name);
        }
        sandbox.system("/etc/fonts").scratch("/tmp", 512);
        let log = NamedTempFile::new_in(host.folder())?.into_temp_path();
        Self::start(Guest::start(&sandbox, "browser", Stdio::null(), log.to_path_buf())?, &program, Some(log))
    }

    /// In Compose's `browser` service, which listens on `socket`.
    pub fn in_container(socket: &Path) -> Result<Self> {
        Self::start(
            Guest::connect(socket).context("the browser's container does not answer")?,
            Path::new(NAMES[0]),
            None,
        )
    }

    fn start(mut guest: Guest, program: &Path, log: Option<TempPath>) -> Result<Self> {
        let job = serde_json::json!({ "program": program, "port": APP_PORT, "other_port": OTHER_PORT });
        let listener = guest.ask_for_socket(&job).context("the browser did not start")?.into();
        Ok(Self { guest, listener, _log: log })
    }

    pub fn visit(&mut self, visit: &Visit) -> Result<Page> {
        let page: Page = self.guest.ask(visit).context(Fault::PageFailed)?;
        if let Some(error) = &page.error {
            bail!("the browser could not open the page: {error}");
        }
        Ok(page)
    }
}
