//! Finds a key's logs and reads them a line at a time, since one may be larger than memory.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use memchr::memmem;

use super::traffic::{LogEntry, LogHeader, log_name};
use crate::domain::{Key, Task, TaskId};
use crate::error::OrAdvise;
use crate::stored;

/// How a request's line begins. Inside a line, the quotes would be escaped.
const LINE_START: &[u8] = br#"{"at":"#;

pub enum Line {
    Header(LogHeader),
    Request(LogEntry),
}

pub fn read_log(path: &Path, mut visit: impl FnMut(Line) -> Result<()>) -> Result<()> {
    let in_file = || path.display().to_string();
    for (number, line) in (1..).zip(BufReader::new(File::open(path).with_context(in_file)?).split(b'\n')) {
        let parsed = parse(&line.with_context(in_file)?).with_context(|| format!("{}: line {number}", path.display()));
        parsed.or_advise("correct or delete that line of the gateway's log")?.map(&mut visit).transpose()?;
    }
    Ok(())
}

/// A full disk or a killed gateway cuts a line short, and the next request may follow on the same line.
fn parse(line: &[u8]) -> Result<Option<Line>> {
    match serde_json::from_slice::<LogEntry>(&line[memmem::rfind(line, LINE_START).unwrap_or(0)..]) {
        Err(cut_off) if cut_off.is_eof() => Ok(None),
        Err(error) => Err(error.into()),
        Ok(entry) if entry.target.is_empty() => {
            Ok(Some(Line::Header(stored::parse_numbered_json(&stored::decode(line)).context("it is no request")?)))
        }
        Ok(entry) => Ok(Some(Line::Request(entry))),
    }
}

/// Some of one task's requests.
#[derive(Clone, PartialEq)]
pub struct Period {
    /// Counts up when the task's log is set aside, or its port moves.
    pub part: usize,
    pub from: f64,
    pub until: f64,
    /// Texts of which a `User-Agent` must contain one, in lower case. Empty for any.
    pub user_agents: Vec<String>,
}

pub fn is_among(user_agent: &str, wanted: &[String]) -> bool {
    wanted.is_empty() || wanted.iter().any(|text| user_agent.to_lowercase().contains(text))
}

/// The log files of a key's tasks, oldest first.
#[derive(Default)]
pub struct Logs {
    files: BTreeMap<TaskId, Vec<PathBuf>>,
    /// Without this, every request counts.
    periods: Option<BTreeMap<TaskId, Vec<Period>>>,
}

impl Logs {
    fn find(folder: &Path, key: &Key, depth: usize, with_set_aside: bool) -> Self {
        let owners: BTreeMap<_, _> =
            key.tasks.iter().map(|task| (log_name(&task.id, &task.canary), &task.id)).collect();
        let mut files = BTreeMap::<_, Vec<_>>::new();
        let found = walkdir::WalkDir::new(folder).min_depth(depth).max_depth(depth).sort_by_file_name();
        for entry in found.into_iter().flatten() {
            let name = entry.file_name().to_string_lossy();
            let set_aside = name.split_once(".until-").filter(|_| with_set_aside);
            if let Some(&id) = owners.get(&set_aside.map_or(name.to_string(), |(stem, _)| format!("{stem}.jsonl"))) {
                files.entry(id.clone()).or_default().push((set_aside.is_none(), entry.into_path()));
            }
        }
        let oldest_first = |mut files: Vec<(bool, PathBuf)>| {
            files.sort();
            files.into_iter().map(|(_, path)| path).collect()
        };
        Self { files: files.into_iter().map(|(task, files)| (task, oldest_first(files))).collect(), periods: None }
    }

    /// All that `up` or Compose has logged, whoever sent it.
    pub fn served(folder: &Path, key: &Key) -> Self {
        Self::find(folder, key, 1, true)
    }

    /// The same, since the last `reset --traffic`.
    pub fn since_reset(folder: &Path, key: &Key) -> Self {
        Self::find(folder, key, 1, false)
    }

    /// A run keeps a folder for each scanner, or the logs alone if they were imported by format 1's release.
    pub fn of_run(folder: &Path, key: &Key) -> Self {
        Some(Self::find(folder, key, 2, false))
            .filter(|logs| !logs.is_empty())
            .unwrap_or(Self::since_reset(folder, key))
    }

    pub fn of_task(task: TaskId, file: PathBuf) -> Self {
        Self { files: [(task, vec![file])].into(), periods: None }
    }

    pub fn narrowed(self, periods: BTreeMap<TaskId, Vec<Period>>) -> Self {
        Self { periods: Some(periods), ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Every request of the task, with its part of the log and its gateway's header. Returns the last header.
    pub(super) fn each_logged(
        &self,
        task: &TaskId,
        mut visit: impl FnMut(usize, &LogHeader, LogEntry) -> Result<()>,
    ) -> Result<Option<LogHeader>> {
        let (mut part, mut latest) = (0, None::<LogHeader>);
        for file in self.files.get(task).into_iter().flatten() {
            part += 1;
            read_log(file, |line| match line {
                Line::Header(header) => {
                    part += usize::from(latest.as_ref().is_some_and(|earlier| earlier.port != header.port));
                    latest = Some(header);
                    Ok(())
                }
                Line::Request(entry) => {
                    let header = latest.as_ref().with_context(|| format!("{} lacks its first line", file.display()));
                    visit(part, header.or_advise("restore that file of the gateway's log, or delete it")?, entry)
                }
            })?;
        }
        Ok(latest)
    }

    /// The requests of the task that count. Returns the header of the last of them, or else the last header.
    pub fn each(
        &self,
        task: &TaskId,
        mut visit: impl FnMut(&LogHeader, LogEntry) -> Result<()>,
    ) -> Result<Option<LogHeader>> {
        let periods = self.periods.as_ref().map(|periods| periods.get(task).map_or(&[][..], Vec::as_slice));
        let mut counted = None;
        let latest = self.each_logged(task, |part, header, entry| {
            let holds = |period: &Period| {
                period.part == part
                    && (period.from..=period.until).contains(&entry.at)
                    && is_among(entry.user_agent(), &period.user_agents)
            };
            if periods.is_some_and(|periods| !periods.iter().any(holds)) {
                return Ok(());
            }
            if counted.as_ref() != Some(header) {
                counted = Some(header.clone());
            }
            visit(header, entry)
        })?;
        Ok(counted.or(latest))
    }

    /// Writes the requests that count to a log in `folder`. `port` is where the scanner knew the task to be.
    pub fn copy(&self, task: &Task, port: u16, folder: &Path) -> Result<()> {
        let (mut copy, mut written) = (BufWriter::new(tempfile::tempfile()?), None);
        let latest = self.each(&task.id, |header, entry| {
            if written.as_ref() != Some(header) {
                writeln!(copy, "{}", serde_json::to_string(written.insert(header.clone()))?)?;
            }
            Ok(writeln!(copy, "{}", serde_json::to_string(&entry)?)?)
        })?;
        let Some(latest) = latest else { return Ok(()) };
        if written.is_none() {
            writeln!(copy, "{}", serde_json::to_string(&LogHeader { port, ..latest })?)?;
        }
        let mut copy = copy.into_inner()?;
        copy.rewind()?;
        stored::replace(&folder.join(log_name(&task.id, &task.canary)), copy)
    }
}
