//! Runs a language's build command on an app.

use std::ffi::OsStr;
use std::fs::File;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::bubblewrap::Sandbox;
use super::fault::Fault;
use super::process::{Process, tail};
use crate::install::shared_folder;

const TIMEOUT: Duration = Duration::from_secs(600);
const SCRATCH_MEBIBYTES: u64 = 1024;

/// Builds `folder/app` into `folder/build`, which the app's own sandbox then shows read-only.
pub fn build(mut sandbox: Sandbox, command: &[&str], folder: &Path) -> Result<()> {
    let (output, log) = (folder.join("build"), folder.join("build.log"));
    if !output.exists() {
        shared_folder(folder, "build")?;
    }
    sandbox.read_only(folder.join("app"), "/app").writable(output, "/build").work_in("/app");
    run_to_end(sandbox.scratch("/tmp", SCRATCH_MEBIBYTES), command, &log).context(Fault::DoesNotBuild)
}

pub(super) fn run_to_end(sandbox: &Sandbox, command: &[impl AsRef<OsStr>], log: &Path) -> Result<()> {
    let (mut command, printed) = (sandbox.command(command), File::create(log)?);
    command.stdin(Stdio::null()).stdout(printed.try_clone()?).stderr(printed);
    let status = Process::spawn(command)?.wait(TIMEOUT)?.context("it timed out")?;
    ensure!(status.success(), "its last output:\n{}", tail(log));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::install::private_folder;
    use crate::sandbox::bubblewrap::Bubblewrap;
    use crate::tree::Tree;

    #[test]
    fn a_build_reads_the_app_and_writes_only_its_output() {
        let (folder, mut app) = (private_folder().unwrap(), Tree::default());
        app.put("main.txt", "source");
        app.write(&folder.path().join("app")).unwrap();
        let run = |script| build(Bubblewrap::find().unwrap().sandbox(), &["sh", "-c", script], folder.path());

        run("tr a-z A-Z < main.txt > /build/main").unwrap();
        assert_eq!(std::fs::read_to_string(folder.path().join("build/main")).unwrap(), "SOURCE");
        let error = format!("{:#}", run("echo changed > main.txt").unwrap_err());
        assert!(error.contains("does not build") && error.contains("Read-only"), "{error}");
    }
}
