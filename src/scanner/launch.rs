//! Builds the command that runs a recipe on one task: in a sandbox, or bare where there is none.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::recipe::Recipe;
use crate::blind::{BlindTask, TaskId};
use crate::error::advise;
use crate::lab::{self, Bubblewrap, Python, Sandbox};
use crate::score::Isolation;

const SCRATCH_MEBIBYTES: u64 = 2048;

/// A recipe whose scanner is installed.
pub struct Launcher<'a> {
    pub recipe: &'a Recipe,
    python: Option<Python>,
    sandbox: Option<Sandbox>,
}

/// One task laid out for one scan. It holds no other task, and nothing that names the run.
pub struct Stage {
    pub folder: TempDir,
    id: TaskId,
}

impl Stage {
    pub fn new(task: &BlindTask) -> Result<Self> {
        let folder = lab::private_folder()?;
        task.files.write(&lab::shared_folder(&folder, &task.id.0)?)?;
        lab::shared_folder(&folder, "out")?;
        Ok(Self { folder, id: task.id.clone() })
    }

    pub fn report(&self) -> PathBuf {
        self.folder.path().join("out/report")
    }
}

impl<'a> Launcher<'a> {
    /// `secrets` are the paths that the scanner must not see, wherever they lie.
    pub fn prepare(recipe: &'a Recipe, bubblewrap: Option<&Bubblewrap>, secrets: &[PathBuf]) -> Result<Self> {
        for file in recipe.mounts.values() {
            if let Some(secret) = secrets.iter().find(|secret| secret.starts_with(file)) {
                let cause = format!("the recipe's files would show {} to the scanner", secret.display());
                return Err(advise(
                    cause,
                    format!("in place of {}, list only the scanner's own files", file.display()),
                ));
            }
        }
        let python =
            recipe.install.as_ref().map(|install| Python::provide(install.label(), &install.pip)).transpose()?;
        let sandbox = bubblewrap.map(|bubblewrap| {
            let mut sandbox = bubblewrap.sandbox();
            sandbox.scratch("/tmp", SCRATCH_MEBIBYTES);
            secrets.iter().fold(&mut sandbox, |sandbox, secret| sandbox.hide(secret));
            python.iter().for_each(|python| python.enter(&mut sandbox));
            for (name, file) in &recipe.mounts {
                sandbox.read_only(file, Path::new("/files").join(name));
            }
            if recipe.network {
                sandbox.share_network();
            }
            sandbox
        });
        let launcher = Self { recipe, python, sandbox };
        launcher.check_program()?;
        Ok(launcher)
    }

    pub fn isolation(&self) -> Isolation {
        if self.sandbox.is_some() { Isolation::Bubblewrap } else { Isolation::None }
    }

    /// A scanner that is not there is a missing prerequisite, and not a failure on every task.
    fn check_program(&self) -> Result<()> {
        let program = &self.recipe.command[0];
        let stage = Stage::new(&BlindTask { id: TaskId("check".to_owned()), files: Default::default() })?;
        let probe = ["/bin/sh", "-c", r#"test -x "$(command -v "$0")" || command -v "$0" | grep -qv /"#, program];
        let output = self.command(&stage, &probe.map(str::to_owned))?.stdin(Stdio::null()).output()?;
        if output.status.success() {
            return Ok(());
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        Err(advise(
            format!(
                "the program `{program}` of the recipe {} is not there to run. {}",
                self.recipe.name,
                complaint.trim()
            ),
            "a scanner sees only the system's programs and what its recipe brings: pin it under `[install]`, \
             or list it under `files`, make it executable and call it as `{files}/NAME`",
        ))
    }

    pub fn command(&self, stage: &Stage, words: &[String]) -> Result<Command> {
        let outside = stage.folder.path();
        let root = if self.sandbox.is_some() { "" } else { outside.to_str().context("TMPDIR is not UTF-8")? };
        let source = format!("{root}/{}", stage.id);
        let fill = |word: &String| {
            let word = word.replace("{source}", &source).replace("{task}", &stage.id.0);
            word.replace("{report}", &format!("{root}/out/report")).replace("{files}", &format!("{root}/files"))
        };
        let words: Vec<_> = words.iter().map(fill).collect();
        let Some(sandbox) = &self.sandbox else { return self.bare(stage, &source, &words) };
        let mut sandbox = sandbox.clone();
        sandbox.read_only(outside.join(&stage.id.0), &source).writable(outside.join("out"), "/out").work_in(&source);
        Ok(sandbox.command(words))
    }

    fn bare(&self, stage: &Stage, source: &str, words: &[String]) -> Result<Command> {
        let files = lab::shared_folder(&stage.folder, "files")?;
        for (name, file) in &self.recipe.mounts {
            let link = files.join(name);
            std::fs::create_dir_all(link.parent().unwrap_or(&files))?;
            std::os::unix::fs::symlink(file, link)?;
        }
        let home = lab::shared_folder(&stage.folder, "home")?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(source).env_clear();
        command.env("PATH", lab::SYSTEM_PATH).env("LANG", "C.UTF-8").env("HOME", &home).env("TMPDIR", &home);
        command.envs(self.python.iter().flat_map(Python::variables));
        Ok(command)
    }
}
