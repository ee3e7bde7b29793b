//! Builds bubblewrap commands. A sandbox starts with the system's programs and libraries and nothing else.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::error::advise;
use crate::interrupt;

/// Not all of `/usr`: checkouts and Cargo's downloads, which hold the corpus, often lie in its other folders.
const SYSTEM_FOLDERS: [&str; 12] = [
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
];
/// Some scanners, such as Semgrep, do not start without the public certificates, even with no network.
const SYSTEM_FILES: [&str; 4] = ["/etc/alternatives", "/etc/ld.so.cache", "/etc/ssl/certs", "/etc/pki/ca-trust"];
const NETWORK_FILES: [&str; 3] = ["/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf"];
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
const NOBODY: &str = "65534";

/// Makes `folder` that of the user whom sandboxes run as. Git refuses another user's repository.
pub fn give_to_sandbox(folder: &Path) -> Result<()> {
    let user = Some(NOBODY.parse()?);
    for entry in walkdir::WalkDir::new(folder).into_iter().filter(|_| rustix::process::geteuid().is_root()) {
        std::os::unix::fs::lchown(entry?.path(), user, user)?;
    }
    Ok(())
}

/// A bubblewrap that was seen to work.
#[derive(Clone)]
pub struct Bubblewrap(PathBuf);

impl Bubblewrap {
    pub fn find() -> Result<Self> {
        let program = which::which("bwrap").map_err(|_| {
            advise(
                "there is no sandbox: bubblewrap (`bwrap`) is not on PATH",
                "install it with `sudo apt-get install bubblewrap`; on macOS or Windows, use a Linux virtual machine",
            )
        })?;
        let bubblewrap = Self(program);
        let refusal = match bubblewrap.sandbox().scratch("/tmp", 1).command(["true"]).output() {
            Ok(output) if output.status.success() => return Ok(bubblewrap),
            Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
            Err(error) => error.to_string(),
        };
        interrupt::stop_if_interrupted();
        // Without a size, an app could fill half of the machine's memory with files.
        if refusal.contains("--size") {
            return Err(advise(
                format!("there is no sandbox: it needs bubblewrap 0.7.0 or later, and not setuid ({refusal})"),
                "put a newer `bwrap` first on PATH. Where the system has none, as on Ubuntu 22.04, run \
                 `micromamba create --prefix ~/bubblewrap --channel conda-forge bubblewrap` and add ~/bubblewrap/bin",
            ));
        }
        Err(advise(
            format!("there is no sandbox: bubblewrap cannot start one ({refusal})"),
            "allow unprivileged user namespaces. Ubuntu 24.04 restricts them through AppArmor: give bwrap a profile, \
             or run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`. A container must allow them too",
        ))
    }

    pub fn sandbox(&self) -> Sandbox {
        let mut sandbox = Sandbox {
            program: self.0.clone(),
            options: Vec::new(),
            binds: Vec::new(),
            passed: Vec::new(),
            user: "1000",
        };
        sandbox.options(["--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"]);
        sandbox.options(["--cap-drop", "ALL", "--hostname", "localhost", "--proc", "/proc", "--dev", "/dev"]);
        for path in SYSTEM_FOLDERS.into_iter().chain(SYSTEM_FILES) {
            match std::fs::read_link(path) {
                Ok(target) => sandbox.link(path, &target),
                Err(_) => sandbox.system(path),
            };
        }
        sandbox.env("PATH", SYSTEM_PATH).env("HOME", "/tmp").env("LANG", "C.UTF-8");
        if let Ok(program) = std::env::current_exe() {
            sandbox.hide(&program);
        }
        sandbox
    }
}

#[derive(Clone)]
struct Bind {
    option: &'static str,
    source: PathBuf,
    target: PathBuf,
}

#[derive(Clone)]
pub struct Sandbox {
    program: PathBuf,
    options: Vec<OsString>,
    binds: Vec<Bind>,
    passed: Vec<(String, String)>,
    user: &'static str,
}

/// Whether every sandbox shows this path.
pub fn is_system(path: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

impl Sandbox {
    fn options(&mut self, options: impl IntoIterator<Item = impl AsRef<OsStr>>) -> &mut Self {
        self.options.extend(options.into_iter().map(|option| option.as_ref().to_owned()));
        self
    }

    /// Shows a path of the system under its own name, if it exists.
    pub fn system(&mut self, path: &str) -> &mut Self {
        self.options(["--ro-bind-try", path, path])
    }

    pub fn read_only(&mut self, source: impl Into<PathBuf>, target: impl Into<PathBuf>) -> &mut Self {
        self.binds.push(Bind { option: "--ro-bind", source: source.into(), target: target.into() });
        self
    }

    pub fn writable(&mut self, source: impl Into<PathBuf>, target: impl Into<PathBuf>) -> &mut Self {
        self.binds.push(Bind { option: "--bind", source: source.into(), target: target.into() });
        self
    }

    /// An empty folder in memory, gone with the sandbox.
    pub fn scratch(&mut self, target: &str, mebibytes: u64) -> &mut Self {
        self.options(["--size", &(mebibytes << 20).to_string(), "--tmpfs", target])
    }

    pub fn link(&mut self, name: &str, target: &Path) -> &mut Self {
        self.options([OsStr::new("--symlink"), target.as_os_str(), OsStr::new(name)])
    }

    /// Covers `path` if it lies in a system folder. Anywhere else it is out of sight already.
    pub fn hide(&mut self, path: &Path) -> &mut Self {
        match path.canonicalize() {
            Ok(path) if is_system(&path) && path.is_dir() => self.scratch(&path.to_string_lossy(), 1),
            Ok(path) if is_system(&path) => self.read_only("/dev/null", path),
            _ => self,
        }
    }

    pub fn env(&mut self, name: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.options([OsStr::new("--setenv"), OsStr::new(name), value.as_ref()])
    }

    /// As `env`, for a secret: any user can read a command line.
    pub fn pass(&mut self, name: &str, value: &str) -> &mut Self {
        self.passed.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn work_in(&mut self, folder: &str) -> &mut Self {
        self.options(["--chdir", folder])
    }

    /// Shares the machine's network. Only a scanner whose recipe asks for it gets this.
    pub fn share_network(&mut self) -> &mut Self {
        NETWORK_FILES.into_iter().fold(self.options(["--share-net"]), Self::system)
    }

    /// Lets the first program add an address to the sandbox's own loopback. It must drop the right afterwards.
    pub fn may_add_address(&mut self) -> &mut Self {
        // As any other user, bubblewrap nests a second user namespace, which has no say over the network's.
        self.user = "0";
        self.options(["--cap-add", "CAP_NET_ADMIN", "--cap-add", "CAP_NET_BIND_SERVICE"])
    }

    pub fn command(&self, program: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(&self.program);
        // Not --clearenv: the sandbox's first process would keep our environment, readable in /proc.
        command.env_clear().envs(self.passed.iter().cloned());
        let mut binds = self.binds.clone();
        if rustix::process::geteuid().is_root() {
            self.step_down(&mut command, &mut binds);
        }
        command.args(&self.options).args(["--uid", self.user, "--gid", self.user]);
        for bind in binds {
            command.arg(bind.option).arg(bind.source).arg(bind.target);
        }
        command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--"]).args(program);
        command
    }

    /// The kernel exempts root from process limits, even in a user namespace, so root starts sandboxes as `nobody`.
    /// An outer bubblewrap first moves what is to be bound to where `nobody` can reach it.
    fn step_down(&self, command: &mut Command, binds: &mut [Bind]) {
        command.args(["--die-with-parent", "--dev-bind", "/", "/", "--tmpfs", "/tmp"]);
        // bubblewrap may not signal another user, so it is the end of this PID namespace that stops the sandbox.
        // The kernel mounts /proc in a user namespace only beside one that nothing covers, hence the second.
        command.args(["--unshare-pid", "--proc", "/proc", "--bind", "/proc", "/tmp/proc"]);
        for (number, bind) in binds.iter_mut().enumerate() {
            let reachable = PathBuf::from(format!("/tmp/{number}"));
            command.arg(bind.option).arg(&bind.source).arg(&reachable);
            bind.source = reachable;
        }
        command.arg("--ro-bind").arg(&self.program).args(["/tmp/bwrap", "--chdir", "/", "--", "/usr/bin/setpriv"]);
        command.args(["--reuid", NOBODY, "--regid", NOBODY, "--clear-groups", "/tmp/bwrap"]);
    }
}
