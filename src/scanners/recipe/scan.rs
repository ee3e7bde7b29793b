//! Runs a recipe on one task, within its limits, and says how that ended.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::fs::{Mode, OFlags};

use super::launch::{Launcher, ScanFolder};
use super::live_app::LiveApp;
use crate::error::advise;
use crate::sandbox::{Process, tail};
use crate::scanners::status::{ScanFailure, ScanOutcome, Status, check_report};
use crate::scoring::UNREACHED;
use crate::tasks::BlindTask;
use crate::text::{Secrets, count};
use crate::{progress, stored};

/// A scanner that prints without end must not fill the disk before its time is up.
const MAX_OUTPUT_BYTES: u64 = 512 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Returns the status and the report, which a failed scan may have too. An error is a fault of the machine.
pub fn scan(
    launcher: &Launcher,
    task: &BlindTask,
    seconds: u64,
    app: Option<LiveApp>,
) -> Result<(Status, Option<File>)> {
    let recipe = launcher.recipe;
    let mut scan_folder = ScanFolder::new(task, recipe.access)?;
    let (log, printed) = (scan_folder.folder.path().join("log"), scan_folder.folder.path().join("printed"));
    let writes_file = recipe.mentions("{report}");
    let errors = File::create(&log)?;
    let output = if writes_file { errors.try_clone()? } else { File::create(&printed)? };
    let spawn = |scan_folder: &ScanFolder, prefix: &[String], input: Stdio| {
        let mut command = launcher.command(scan_folder, prefix, &recipe.command)?;
        command.stdin(input).stdout(output).stderr(errors);
        Process::spawn(command)
    };
    let (process, served) = match &app {
        Some(app) => app
            .start_with_scanner(&mut scan_folder, recipe.network, spawn)
            .map(|(process, served)| (process, Some(served)))?,
        None => (spawn(&scan_folder, &[], Stdio::null())?, None),
    };

    let report_path = if writes_file { scan_folder.report() } else { printed.clone() };
    let started = Instant::now();
    let stopped = wait(process, seconds, &recipe.exit_codes, [&log, &report_path])?;
    let seconds = started.elapsed().as_secs_f64();
    let reached = app.zip(served).map(|(app, served)| app.gateway.close(served)).transpose()?;
    let stopped = stopped.or((reached == Some(false)).then(|| (ScanOutcome::Incomplete, UNREACHED.to_owned())));
    let secrets = launcher.secrets();
    let report = open_regular_file(&report_path).map(|report| redacted(report, &secrets)).transpose()?;
    let failure = match stopped {
        Some(failure) => Some(failure),
        None => check_report(report.as_ref(), &recipe.parse_options())?,
    };
    let shown = if failure.is_some() && report.is_some() { tail(&printed) } else { String::new() };
    let last_output = secrets.redact(format!("{shown}\n{}", tail(&log)).trim());
    Ok((Status { last_output, ..Status::of(failure, launcher.isolation(), seconds) }, report))
}

/// Runs the recipe's `prepare` command, if it has one. No scan can work without it, so its failure stops the run.
pub fn prepare(launcher: &mut Launcher, seconds: u64) -> Result<()> {
    let (recipe, scan_folder) = (launcher.recipe, ScanFolder::empty()?);
    if recipe.prepare.is_empty() {
        return Ok(());
    }
    let (spinner, log) =
        (progress::spinner(&format!("Preparing {}", recipe.name)), scan_folder.folder.path().join("log"));
    let (mut command, output) = (launcher.command(&scan_folder, &[], &recipe.prepare)?, File::create(&log)?);
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
    let stopped = wait(Process::spawn(command)?, seconds, &[0], [&log, &log])?;
    spinner.finish_and_clear();
    let log_tail = launcher.secrets().redact(&tail(&log));
    if let Some((_, problem)) = stopped {
        let cause = format!("cannot prepare {}: {problem}\n{log_tail}", recipe.name);
        return Err(advise(cause, "correct what it names, in the recipe or in the files given with --with"));
    }
    log_tail.lines().for_each(progress::note);
    launcher.keep_prepared(scan_folder);
    Ok(())
}

/// A copy without the secrets. A report that holds none is kept byte for byte.
fn redacted(mut report: File, secrets: &Secrets) -> Result<File> {
    let mut bytes = Vec::new();
    if !secrets.is_empty() {
        report.read_to_end(&mut bytes)?;
    }
    let text = stored::decode(&bytes);
    if secrets.redact(&text) != text {
        report = tempfile::tempfile()?;
        report.write_all(secrets.redact(&text).as_bytes())?;
    }
    Ok(report)
}

fn wait(mut process: Process, seconds: u64, success_codes: &[i32], outputs: [&Path; 2]) -> Result<Option<ScanFailure>> {
    let started = Instant::now();
    loop {
        if let Some(status) = process.wait(POLL_INTERVAL)? {
            let crashed = !status.code().is_some_and(|code| success_codes.contains(&code));
            return Ok(crashed.then(|| (ScanOutcome::Crashed, format!("the scanner crashed ({status})"))));
        }
        if started.elapsed().as_secs() >= seconds {
            let problem = format!("the scanner timed out after {}", count(seconds as usize, "second"));
            return Ok(Some((ScanOutcome::TimedOut, problem)));
        }
        if outputs.iter().any(|file| file.symlink_metadata().is_ok_and(|file| file.len() > MAX_OUTPUT_BYTES)) {
            return Ok(Some((
                ScanOutcome::Unreadable,
                format!("the scanner wrote more than {} MiB", MAX_OUTPUT_BYTES >> 20),
            )));
        }
    }
}

/// The scanner made this file. A symlink could point at the answer key, and a pipe could block forever.
fn open_regular_file(path: &Path) -> Option<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty()).ok()?);
    file.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_OUTPUT_BYTES).then_some(file)
}
