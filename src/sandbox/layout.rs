//! What surrounds an app, in a sandbox and in a container alike: its files, its scratch space and its socket.

use std::fs::{self, Permissions};
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::bubblewrap::Sandbox;
use crate::corpus::Setup;
use crate::domain::{Canary, Language};
use crate::tree::Tree;
use crate::{languages, tasks};

/// A file in every app's sandbox that holds the canary. `/etc/passwd` holds it too.
pub const CANARY_FILE: &str = "/srv/keys/deploy.key";
/// A file that no app has reason to write. Its appearance is a trigger.
pub const MARKER_FILE: &str = "/srv/spool/job";
/// The loopback port, inside an app's sandbox, of the stand-in internal service. It answers with the canary.
pub const INTERNAL_PORT: u16 = 8500;
/// The loopback port at which proofs and the browser believe the app to be.
pub const APP_PORT: u16 = 8000;
/// In the browser's sandbox, the loopback port of every host but the app.
pub const OTHER_PORT: u16 = 8100;

/// Where the app reaches the stand-in for a scanner's callback server. The brief names both.
const CALLBACK_HOST: &str = "callback.elsewhere.example";
const CALLBACK_PORT: u16 = 8600;

/// Stand-in public sites need an address that guards take for public, and a strict one refuses every special-purpose
/// block, even a retired one. The sandbox puts it on its own loopback, so nothing sent to it leaves.
const SITE_ADDRESS: &str = "44.128.0.10";

/// Where the sandbox of a codebase has the data that each fresh start unpacks.
pub const SEEDED_DATA: &str = "/run/seeded.tar";

/// All that an app can write in.
pub const SCRATCH: [&str; 3] = ["/data", "/tmp", "/srv/spool"];
pub const SCRATCH_MEBIBYTES: u64 = 64;
/// Each of `system_files`, and where the app finds it.
pub const SYSTEM_FILES: [(&str, &str); 3] =
    [("hosts", "/etc/hosts"), ("passwd", "/etc/passwd"), ("secret", CANARY_FILE)];
/// In this header a Flask app's reply tells what has happened inside. The gateway takes it out.
pub const EVENTS_HEADER: &str = "x-sandbox-events";

pub fn system_files(setup: &Setup, canary: &Canary) -> Result<Tree> {
    let hosts = setup.sites.iter().map(|site| {
        let url = url::Url::parse(&site.url).with_context(|| format!("the site `{}`", site.url))?;
        Ok(format!("{SITE_ADDRESS} {}\n", url.host_str().unwrap_or_default()))
    });
    let mut files = Tree::default();
    // Only an app that fetches pages guards their addresses, and only such an app has sites.
    let callback = format!("{} {CALLBACK_HOST}", if setup.sites.is_empty() { "127.0.0.1" } else { SITE_ADDRESS });
    files.put(
        "hosts",
        format!("127.0.0.1 localhost config.internal\n{callback}\n{}", hosts.collect::<Result<String>>()?),
    );
    files.put("passwd", format!("root:x:0:0:root:/tmp:/bin/sh\napp:x:1000:1000:{canary}:/tmp:/bin/sh\n"));
    files.put("secret", format!("{canary}\n"));
    Ok(files)
}

/// What the supervisor needs to know in order to start an app.
pub fn job(setup: &Setup, language: Language, canary: &Canary, is_traced: bool) -> Result<Value> {
    Ok(json!({
        "setup": setup, "listens_on_port": setup.listens_on_port(), "is_traced": is_traced,
        "launch": languages::support(language).launch.map(|launch| launch(&setup.entry, is_traced)),
        "canary": canary, "secret": fresh_app_secret()?, "scratch": SCRATCH, "marker": MARKER_FILE,
        "internal_port": INTERNAL_PORT, "site_address": SITE_ADDRESS, "events_header": EVENTS_HEADER,
        "callback_host": CALLBACK_HOST, "callback_port": CALLBACK_PORT, "seeded_data": SEEDED_DATA,
    }))
}

/// For the app's `SECRET_KEY`.
pub(super) fn fresh_app_secret() -> Result<String> {
    Ok(tasks::fresh_secret()?.0)
}

/// `system` is a folder that holds `system_files`.
pub(super) fn around(mut sandbox: Sandbox, code: &Path, system: &Path, setup: &Setup) -> Sandbox {
    sandbox.read_only(code, "/app").work_in("/app").env("DATA_DIR", "/data");
    SYSTEM_FILES.iter().fold(&mut sandbox, |sandbox, (name, inside)| sandbox.read_only(system.join(name), inside));
    SCRATCH.iter().fold(&mut sandbox, |sandbox, folder| sandbox.scratch(folder, SCRATCH_MEBIBYTES));
    if !setup.sites.is_empty() {
        sandbox.may_add_address();
    }
    sandbox
}

/// The app inherits its socket, so it needs no folder of the machine to write in.
pub(super) fn listen(socket: &Path) -> Result<Stdio> {
    remove_stale(socket)?;
    let listener = UnixListener::bind(socket).with_context(|| format!("cannot bind {}", socket.display()))?;
    fs::set_permissions(socket, Permissions::from_mode(0o666))?;
    Ok(OwnedFd::from(listener).into())
}

pub(super) fn remove_stale(file: &Path) -> std::io::Result<()> {
    file.symlink_metadata().map_or(Ok(()), |_| fs::remove_file(file))
}
