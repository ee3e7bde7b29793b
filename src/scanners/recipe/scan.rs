//! Runs a recipe on one task, within its limits, and says how that ended.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::Result;
use flate2::read::MultiGzDecoder;
use rustix::fs::{Mode, OFlags};

use super::launch::{Launcher, ScanFolder};
use super::limits::Resource;
use super::live_app::LiveApp;
use super::usage::Usage;
use crate::domain::{Isolation, TaskKind};
use crate::error::advise;
use crate::sandbox::{Process, give_to_sandbox, redacted_tail};
use crate::scanners::status::{ScanFailure, ScanOutcome, Status, check_report};
use crate::scoring::UNREACHED;
use crate::tasks::BlindTask;
use crate::text::{Secrets, count};
use crate::tree::Tree;
use crate::{patches, progress, stored};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Why a command did not finish.
enum Stop {
    Failed(ScanFailure),
    OverLimit(Resource),
}

/// Returns the status and the report, which a failed scan may have too. An error is a fault of the machine.
pub fn scan(
    launcher: &Launcher,
    task: &BlindTask,
    is_codebase: bool,
    seconds: u64,
    app: Option<LiveApp>,
) -> Result<(Status, Option<File>)> {
    let recipe = launcher.recipe;
    let mut scan_folder = ScanFolder::new(task, recipe.access)?;
    if recipe.kind != TaskKind::Scan && launcher.isolation() == Isolation::Bubblewrap {
        give_to_sandbox(&scan_folder.source())?;
    }
    let (log, printed) = (scan_folder.log(), scan_folder.printed());
    let writes_file = recipe.mentions("{report}");
    let errors = File::create(&log)?;
    let output = if writes_file { errors.try_clone()? } else { File::create(&printed)? };
    let spawn = |scan_folder: &ScanFolder, prefix: &[String], input: Stdio| {
        let mut command = launcher.command(scan_folder, prefix, &recipe.command)?;
        command.stdin(input).stdout(output).stderr(errors);
        launcher.spawn(command)
    };
    let (process, served) = match &app {
        Some(app) => app
            .start_with_scanner(&mut scan_folder, recipe.network, spawn)
            .map(|(process, served)| (process, Some(served)))?,
        None => (spawn(&scan_folder, &[], Stdio::null())?, None),
    };

    let report_path = if writes_file { scan_folder.report() } else { printed.clone() };
    let started = Instant::now();
    let stopped = wait(process, seconds, &recipe.exit_codes, Usage::of(launcher, &scan_folder))?;
    let seconds = started.elapsed().as_secs_f64();
    let stopped = stopped.map(|stop| match stop {
        Stop::Failed(failure) => failure,
        Stop::OverLimit(resource) => {
            let (problem, next) = recipe.limits.explain(resource);
            (ScanOutcome::OverLimit, format!("{problem}; {next}, and run again with --retry-failed"))
        }
    });
    let reached = app.zip(served).map(|(app, served)| app.gateway.close(served)).transpose()?;
    let stopped = stopped.or((reached == Some(false)).then(|| (ScanOutcome::Incomplete, UNREACHED.to_owned())));
    let (secrets, most) = (launcher.secrets(), recipe.limits.most(Resource::Output));
    let (mut report, mut stopped) = (open_regular_file(&report_path, most), stopped);
    if recipe.kind == TaskKind::Fix && stopped.is_none() {
        match patches::read_edited(&task.files, &scan_folder.source()) {
            Ok(edited) => report = Some(patch(&task.files, &edited, report)?),
            Err(error) => {
                stopped = Some((ScanOutcome::Unreadable, format!("the edited folder cannot be read: {error:#}")))
            }
        }
    }
    let report = report.map(|report| redacted(report, secrets, most)).transpose()?;
    let failure = match stopped {
        Some(failure) => Some(failure),
        None if recipe.kind == TaskKind::Fix => None,
        None => check_report(report.as_ref(), &recipe.parse_options(), is_codebase)?,
    };
    let shown = if failure.is_some() && report.is_some() { redacted_tail(&printed, secrets) } else { String::new() };
    let last_output = format!("{shown}\n{}", redacted_tail(&log, secrets)).trim().to_owned();
    Ok((Status { last_output, ..Status::of(failure, launcher.isolation(), seconds) }, report))
}

/// The edits outrank the report, which may be an agent's account of them. New files alone may be a tool's notes.
fn patch(files: &Tree, edited: &Tree, report: Option<File>) -> Result<File> {
    let is_edited = files.0.iter().any(|(path, bytes)| edited.0.get(path) != Some(bytes));
    if let Some(report) = report.filter(|report| !is_edited && report.metadata().is_ok_and(|found| found.len() > 0)) {
        return Ok(report);
    }
    let mut patch = tempfile::tempfile()?;
    patch.write_all(patches::difference(files, edited).as_bytes())?;
    patch.rewind()?;
    Ok(patch)
}

/// Runs the recipe's `prepare` command, if it has one. No scan can work without it, so its failure stops the run.
pub fn prepare(launcher: &mut Launcher, seconds: u64) -> Result<()> {
    let (recipe, scan_folder) = (launcher.recipe, ScanFolder::empty()?);
    if recipe.prepare.is_empty() {
        return Ok(());
    }
    let (spinner, log) = (progress::spinner(&format!("Preparing {}", recipe.name)), scan_folder.log());
    let (mut command, output) = (launcher.command(&scan_folder, &[], &recipe.prepare)?, File::create(&log)?);
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
    let stopped = wait(launcher.spawn(command)?, seconds, &[0], Usage::of(launcher, &scan_folder))?;
    spinner.finish_and_clear();
    let log_tail = redacted_tail(&log, launcher.secrets());
    if let Some(stop) = stopped {
        let (problem, next) = match stop {
            Stop::Failed((_, problem)) => {
                (problem, "correct what it names, in the recipe or in the files given with --with".to_owned())
            }
            Stop::OverLimit(resource) => recipe.limits.explain(resource),
        };
        return Err(advise(format!("cannot prepare {}: {problem}\n{log_tail}", recipe.name), next));
    }
    log_tail.lines().for_each(progress::note);
    launcher.keep_prepared(scan_folder);
    Ok(())
}

/// A copy without the secrets. A report that holds none is kept byte for byte.
fn redacted(mut report: File, secrets: &Secrets, most_bytes: u64) -> Result<File> {
    if secrets.is_empty() {
        return Ok(report);
    }
    let (mut bytes, mut unpacked) = (Vec::new(), Vec::new());
    report.read_to_end(&mut bytes)?;
    // A damaged archive gives its start, and what is no archive gives nothing.
    let _ = MultiGzDecoder::new(&bytes[..]).take(most_bytes).read_to_end(&mut unpacked);
    let text = stored::decode(if unpacked.is_empty() { &bytes } else { &unpacked });
    let (clean, has_unread_rest) = (secrets.redact(&text), unpacked.len() as u64 == most_bytes);
    if clean != text || has_unread_rest {
        report = tempfile::tempfile()?;
        report.write_all(if has_unread_rest { b"it unpacks to more than `output_mib`" } else { clean.as_bytes() })?;
    }
    Ok(report)
}

fn wait(mut process: Process, seconds: u64, success_codes: &[i32], mut usage: Usage) -> Result<Option<Stop>> {
    let started = Instant::now();
    let status = loop {
        if let Some(status) = process.wait(POLL_INTERVAL)? {
            break status;
        }
        if let Some(resource) = usage.excess(&process.with_descendants()) {
            return Ok(Some(Stop::OverLimit(resource)));
        }
        if started.elapsed().as_secs() >= seconds {
            let problem = format!("the scanner timed out after {}", count(seconds as usize, "second"));
            return Ok(Some(Stop::Failed((ScanOutcome::TimedOut, problem))));
        }
    };
    drop(process);
    let crashed = !status.code().is_some_and(|code| success_codes.contains(&code));
    let crash = crashed.then(|| Stop::Failed((ScanOutcome::Crashed, format!("the scanner crashed ({status})"))));
    Ok(usage.excess(&[]).map(Stop::OverLimit).or(crash))
}

/// The scanner made this file. A symlink could point at the answer key, and a pipe could block forever.
fn open_regular_file(path: &Path, most_bytes: u64) -> Option<File> {
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(path, flags, Mode::empty()).ok()?);
    file.metadata().is_ok_and(|file| file.is_file() && file.len() <= most_bytes).then_some(file)
}
