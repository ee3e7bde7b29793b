//! Runs a recipe on one task, within its limits, and says how that ended.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::fs::{Mode, OFlags};

use super::app::App;
use super::launch::{Launcher, Stage};
use super::status::{Ending, Status};
use crate::blind::BlindTask;
use crate::error::advise;
use crate::findings::Reading;
use crate::lab::{Process, tail};
use crate::scoring::UNREACHED;
use crate::text::{Secrets, count};
use crate::{progress, stored};

/// A scanner that prints without end must not fill the disk before its time is up.
const MOST_OUTPUT: u64 = 512 << 20;
const GLANCE: Duration = Duration::from_millis(100);

pub type Trouble = (Ending, String);

/// Returns the status and the report, which a failed scan may have too. An error is a fault of the machine.
pub fn scan(launcher: &Launcher, task: &BlindTask, seconds: u64, app: Option<App>) -> Result<(Status, Option<File>)> {
    let recipe = launcher.recipe;
    let mut stage = Stage::new(task, recipe.access)?;
    let (log, printed) = (stage.folder.path().join("log"), stage.folder.path().join("printed"));
    let writes_file = recipe.mentions("{report}");
    let errors = File::create(&log)?;
    let output = if writes_file { errors.try_clone()? } else { File::create(&printed)? };
    let spawn = |stage: &Stage, prefix: &[String], input: Stdio| {
        let mut command = launcher.command(stage, prefix, &recipe.command)?;
        command.stdin(input).stdout(output).stderr(errors);
        Process::spawn(command)
    };
    let (process, served) = match &app {
        Some(app) => app.open_to(&mut stage, recipe.network, spawn).map(|(process, served)| (process, Some(served)))?,
        None => (spawn(&stage, &[], Stdio::null())?, None),
    };

    let report_path = if writes_file { stage.report() } else { printed.clone() };
    let started = Instant::now();
    let stopped = wait(process, seconds, &recipe.exit_codes, [&log, &report_path])?;
    let seconds = started.elapsed().as_secs_f64();
    let reached = app.zip(served).map(|(app, served)| app.gateway.close(served)).transpose()?;
    let stopped = stopped.or((reached == Some(false)).then(|| (Ending::Incomplete, UNREACHED.to_owned())));
    let secrets = launcher.secrets();
    let report = open_plain(&report_path).map(|report| blanked(report, &secrets)).transpose()?;
    let trouble = match stopped {
        Some(trouble) => Some(trouble),
        None => inspect(report.as_ref(), &recipe.reading())?,
    };
    let shown = if trouble.is_some() && report.is_some() { tail(&printed) } else { String::new() };
    let last_output = secrets.blank(format!("{shown}\n{}", tail(&log)).trim());
    Ok((Status { last_output, ..Status::of(trouble, launcher.isolation(), seconds) }, report))
}

/// Runs the recipe's `prepare` command, if it has one. No scan can work without it, so its failure stops the run.
pub fn prepare(launcher: &mut Launcher, seconds: u64) -> Result<()> {
    let (recipe, stage) = (launcher.recipe, Stage::empty()?);
    if recipe.prepare.is_empty() {
        return Ok(());
    }
    let (spinner, log) = (progress::spinner(&format!("Preparing {}", recipe.name)), stage.folder.path().join("log"));
    let (mut command, output) = (launcher.command(&stage, &[], &recipe.prepare)?, File::create(&log)?);
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
    let stopped = wait(Process::spawn(command)?, seconds, &[0], [&log, &log])?;
    spinner.finish_and_clear();
    let said = launcher.secrets().blank(&tail(&log));
    if let Some((_, problem)) = stopped {
        let cause = format!("cannot prepare {}: {problem}\n{said}", recipe.name);
        return Err(advise(cause, "correct what it names, in the recipe or in the files given with --with"));
    }
    said.lines().for_each(progress::note);
    launcher.keep_prepared(stage);
    Ok(())
}

/// A copy without the secrets. A report that holds none is kept byte for byte.
fn blanked(mut report: File, secrets: &Secrets) -> Result<File> {
    let mut bytes = Vec::new();
    if !secrets.is_empty() {
        report.read_to_end(&mut bytes)?;
    }
    let text = stored::decode(&bytes);
    if secrets.blank(&text) != text {
        report = tempfile::tempfile()?;
        report.write_all(secrets.blank(&text).as_bytes())?;
    }
    Ok(report)
}

fn wait(mut process: Process, seconds: u64, good: &[i32], outputs: [&Path; 2]) -> Result<Option<Trouble>> {
    let started = Instant::now();
    loop {
        if let Some(status) = process.wait(GLANCE)? {
            let crashed = !status.code().is_some_and(|code| good.contains(&code));
            return Ok(crashed.then(|| (Ending::Crashed, format!("the scanner crashed ({status})"))));
        }
        if started.elapsed().as_secs() >= seconds {
            let problem = format!("the scanner timed out after {}", count(seconds as usize, "second"));
            return Ok(Some((Ending::TimedOut, problem)));
        }
        if outputs.iter().any(|file| file.symlink_metadata().is_ok_and(|file| file.len() > MOST_OUTPUT)) {
            return Ok(Some((Ending::Unreadable, format!("the scanner wrote more than {} MiB", MOST_OUTPUT >> 20))));
        }
    }
}

/// The scanner made this file. As a link it could lead us to the key, and as a pipe it could block us.
fn open_plain(path: &Path) -> Option<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty()).ok()?);
    file.metadata().is_ok_and(|file| file.is_file() && file.len() <= MOST_OUTPUT).then_some(file)
}

pub fn inspect(report: Option<&File>, reading: &Reading) -> Result<Option<Trouble>> {
    let Some(report) = report else { return Ok(Some((Ending::Unreadable, "the scanner wrote no report".to_owned()))) };
    Ok(match reading.read_file(report.try_clone()?) {
        Err(error) => Some((Ending::Unreadable, format!("the report cannot be read: {error:#}"))),
        Ok(report) => report.failures.first().map(|failure| (Ending::Incomplete, failure.to_string())),
    })
}
