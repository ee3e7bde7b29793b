//! Builds the command that runs a recipe on one task: in a sandbox, or directly where there is none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use rustix::process::{Resource, getrlimit};
use tempfile::TempDir;

use super::definition::{Install, Recipe};
use crate::domain::{Access, Assignment, Isolation, TaskId, TaskKind};
use crate::error::advise;
use crate::gateway::BRIEF;
use crate::install;
use crate::sandbox::{Bubblewrap, Process, Python, SYSTEM_PATH, Sandbox};
use crate::scanners::prompt::Prompt;
use crate::scanners::prompt_parts;
use crate::tasks::BlindTask;
use crate::text::Secrets;
use crate::tree::Tree;

/// All that a scanner can write in, as its sandbox names them. For a fix, the task's folder is writable too.
pub const SANDBOX_OUTPUT: &str = "/out";
pub const SANDBOX_SCRATCH: [&str; 2] = ["/tmp", "/dev/shm"];
/// A prompt is one argument of a command, which Linux limits to 128 KiB.
const MAX_DIFF_BYTES: usize = 100_000;

/// A recipe whose scanner is installed.
pub struct Launcher<'a> {
    pub recipe: &'a Recipe,
    python: Option<Python>,
    sandbox: Option<Sandbox>,
    /// The recipe's files, by their names under `{files}`.
    mounts: BTreeMap<PathBuf, PathBuf>,
    _embedded_files: TempDir,
    variables: Vec<(String, String)>,
    secrets: Secrets,
    prompt: Option<Prompt>,
    /// Where the recipe's `prepare` command ran.
    prepared: Option<ScanFolder>,
}

/// One task laid out for one scan. It holds no other task, and nothing that names the run.
pub struct ScanFolder {
    pub folder: TempDir,
    pub id: TaskId,
    /// Where the scanner finds the running app.
    pub url: Option<String>,
    /// The pull request or the alert, for `{prompt}`.
    assignment: Option<String>,
}

impl ScanFolder {
    pub fn new(task: &BlindTask, access: Access) -> Result<Self> {
        let folder = install::private_folder()?;
        let (source, mut given) = (install::shared_folder(folder.path(), &task.id.0)?, Tree::default());
        if access != Access::Live {
            // So that a fix can be written with `git diff`.
            task.write(&source, matches!(task.assignment, Assignment::Fix { .. }) && which::which("git").is_ok())?;
        }
        given.put(&task.task_file_name(), task.task_file()?);
        if access != Access::Source {
            given.put("auth.json", task.files.text("auth.json")?);
            given.put("brief.md", BRIEF);
        }
        given.write(&folder.path().join("given"))?;
        install::shared_folder(folder.path(), "out")?;
        Ok(Self { folder, id: task.id.clone(), url: None, assignment: prompt_parts::assignment(task, MAX_DIFF_BYTES) })
    }

    pub fn empty() -> Result<Self> {
        Self::new(&BlindTask::to_scan(TaskId("empty".to_owned()), Tree::default()), Access::Source)
    }

    pub fn report(&self) -> PathBuf {
        self.output().join("report")
    }

    pub fn output(&self) -> PathBuf {
        self.folder.path().join("out")
    }

    pub fn log(&self) -> PathBuf {
        self.folder.path().join("log")
    }

    /// Standard output, when that is the report.
    pub fn printed(&self) -> PathBuf {
        self.folder.path().join("printed")
    }

    pub fn source(&self) -> PathBuf {
        self.folder.path().join(&self.id.0)
    }

    /// For the temporary files of a scanner with no sandbox.
    pub fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }
}

impl Drop for ScanFolder {
    /// A scanner may leave read-only folders, as Go does, which `TempDir` alone cannot remove.
    fn drop(&mut self) {
        if std::fs::remove_dir_all(&self.folder).is_err() {
            let _ = Command::new("chmod").args(["-R", "u+rwX"]).arg(self.folder.path()).output();
        }
    }
}

impl<'a> Launcher<'a> {
    /// `hidden` are the paths that the scanner must not see, even inside a mounted folder.
    pub fn new(
        recipe: &'a Recipe,
        bubblewrap: Option<&Bubblewrap>,
        hidden: &[PathBuf],
        prompt: &Prompt,
    ) -> Result<Self> {
        let (variables, prompt) = (recipe.variables()?, recipe.takes_prompt().then(|| prompt.clone()));
        for file in recipe.mounts.values() {
            if let Some(path) = hidden.iter().find(|path| path.starts_with(file)) {
                let cause = format!("the recipe's files would show {} to the scanner", path.display());
                return Err(advise(
                    cause,
                    format!("in place of {}, list only the files that the scanner needs", file.display()),
                ));
            }
        }
        // A live scanner's port is opened by a Python program.
        let python_only = (recipe.access != Access::Source).then(Install::default);
        let install = recipe.install.as_ref().or(python_only.as_ref());
        let python = install.map(|install| Python::provide(install.label(), &install.pins()?)).transpose()?;
        let (embedded_files, mut mounts) = (install::private_folder()?, recipe.mounts.clone());
        recipe.embedded_files.write(&embedded_files.path().join("files"))?;
        mounts.extend(
            recipe.embedded_files.0.keys().map(|name| (name.into(), embedded_files.path().join("files").join(name))),
        );
        let sandbox = bubblewrap.map(|bubblewrap| {
            let mut sandbox = bubblewrap.sandbox();
            for folder in SANDBOX_SCRATCH {
                sandbox.scratch(folder, recipe.limits.kernel_scratch_mebibytes());
            }
            hidden.iter().fold(&mut sandbox, |sandbox, path| sandbox.hide(path));
            python.iter().for_each(|python| python.enter(&mut sandbox));
            for (name, file) in &mounts {
                sandbox.read_only(file, Path::new("/files").join(name));
            }
            variables.iter().fold(&mut sandbox, |sandbox, (name, value)| sandbox.pass(name, value));
            if recipe.network {
                sandbox.share_network();
            }
            sandbox
        });
        let launcher = Self {
            recipe,
            python,
            sandbox,
            mounts,
            _embedded_files: embedded_files,
            secrets: Secrets::new(variables.iter().map(|(_, value)| value.clone())),
            variables,
            prompt,
            prepared: None,
        };
        launcher.check_program()?;
        Ok(launcher)
    }

    /// Every later command can read what was written in `scan_folder`.
    pub fn keep_prepared(&mut self, scan_folder: ScanFolder) {
        self.prepared = Some(scan_folder);
    }

    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    pub fn spawn(&self, command: Command) -> Result<Process> {
        if self.sandbox.is_some() { Process::spawn(command) } else { Process::spawn_unsandboxed(command) }
    }

    pub fn isolation(&self) -> Isolation {
        if self.sandbox.is_some() { Isolation::Bubblewrap } else { Isolation::None }
    }

    /// A scanner that is not there is a missing prerequisite, and not a failure on every task.
    fn check_program(&self) -> Result<()> {
        let program = &self.recipe.command[0];
        let scan_folder = ScanFolder::empty()?;
        let probe = ["/bin/sh", "-c", r#"test -x "$(command -v "$0")" || command -v "$0" | grep -qv /"#, program];
        let output = self.command(&scan_folder, &[], &probe.map(str::to_owned))?.stdin(Stdio::null()).output()?;
        if output.status.success() {
            return Ok(());
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        Err(advise(
            format!(
                "the program `{program}` of the recipe {} is not there to run. {}",
                self.recipe.name,
                stderr.trim()
            ),
            "a scanner sees only the system's programs and what its recipe brings: pin it under `[install]`, \
             or list it under `files`, make it executable and call it as `{files}/NAME`",
        ))
    }

    /// `prefix` goes before `words` as it is.
    pub fn command(&self, scan_folder: &ScanFolder, prefix: &[String], words: &[String]) -> Result<Command> {
        let host_folder = scan_folder.folder.path();
        let root = if self.sandbox.is_some() { "" } else { host_folder.to_str().context("TMPDIR is not UTF-8")? };
        let source = format!("{root}/{}", scan_folder.id);
        let written = self.prepared.as_ref().map(|scan_folder| scan_folder.output());
        let prepared = match (&written, &self.sandbox) {
            (None, _) => format!("{root}/out"),
            (Some(_), Some(_)) => "/prepared".to_owned(),
            (Some(folder), None) => folder.display().to_string(),
        };
        let prompt = self.prompt.as_ref().map(|prompt| prompt.for_agent(scan_folder.assignment.clone()));
        let fill = |word: &String| {
            let mut word =
                word.replace("{source}", &source).replace("{task}", &scan_folder.id.0).replace("{prepared}", &prepared);
            word = word.replace("{task_file}", &format!("{root}/given/{}.task.json", scan_folder.id));
            // Only then, since a source recipe may hold these names in an inline script.
            if let Some(url) = &scan_folder.url {
                word = word.replace("{url}", url).replace("{auth}", &format!("{root}/given/auth.json"));
                word = word.replace("{brief}", &format!("{root}/given/brief.md"));
            }
            word = word.replace("{report}", &format!("{root}/out/report")).replace("{files}", &format!("{root}/files"));
            prompt.as_ref().map_or(word.clone(), |prompt| word.replace("{prompt}", prompt))
        };
        let words: Vec<_> = prefix.iter().cloned().chain(words.iter().map(fill)).collect();
        let Some(sandbox) = &self.sandbox else { return self.unsandboxed_command(scan_folder, &source, &words) };
        let mut sandbox = sandbox.clone();
        match self.recipe.kind {
            TaskKind::Fix => sandbox.writable(scan_folder.source(), &source),
            _ => sandbox.read_only(scan_folder.source(), &source),
        };
        sandbox.writable(scan_folder.output(), SANDBOX_OUTPUT).work_in(&source);
        sandbox.read_only(host_folder.join("given"), "/given");
        if let Some(folder) = written {
            sandbox.read_only(folder, prepared);
        }
        // Set inside the sandbox, where the kernel counts only the sandbox's own processes.
        let most = self.recipe.limits.kernel_processes().min(getrlimit(Resource::Nproc).maximum.unwrap_or(u64::MAX));
        let limited = ["prlimit", "--core=0", &format!("--nproc={most}"), "--"].map(str::to_owned);
        Ok(sandbox.command(limited.into_iter().chain(words)))
    }

    fn unsandboxed_command(&self, scan_folder: &ScanFolder, source: &str, words: &[String]) -> Result<Command> {
        let files = install::shared_folder(scan_folder.folder.path(), "files")?;
        for (name, file) in &self.mounts {
            let link = files.join(name);
            std::fs::create_dir_all(link.parent().unwrap_or(&files))?;
            std::os::unix::fs::symlink(file, link)?;
        }
        let home = install::shared_folder(scan_folder.folder.path(), "home")?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(source).env_clear();
        command.env("PATH", SYSTEM_PATH).env("LANG", "C.UTF-8").env("HOME", &home).env("TMPDIR", &home);
        command.envs(self.python.iter().flat_map(Python::variables)).envs(self.variables.iter().cloned());
        Ok(command)
    }
}
