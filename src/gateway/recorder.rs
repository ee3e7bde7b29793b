//! Keeps one task's log as its requests come.

use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::log_reader::{Line, read_log};
use super::response_analysis::ResponseAnalyser;
use super::settings::{TaskProfile, TrafficLimits};
use super::traffic::{HEALTH, LogEntry, LogHeader, LogWriter};
use crate::sync::locked;

pub struct Recorder {
    pub analyser: ResponseAnalyser,
    /// What was spent of a budget under an earlier gateway stays spent.
    pub spent_earlier: usize,
    opening: LogHeader,
    writer: Mutex<LogWriter>,
}

impl Recorder {
    pub fn open(file: &Path, task: &Arc<TaskProfile>, limits: &TrafficLimits) -> Result<Self> {
        let (opening, mut spent_earlier) = (LogHeader::new(task, limits), 0);
        if limits.budget.is_some() && file.exists() {
            read_log(file, |line| {
                spent_earlier += usize::from(matches!(line, Line::Request(entry) if entry.path() != HEALTH));
                Ok(())
            })?;
        }
        let writer = LogWriter::open(file, &opening)?.into();
        Ok(Self { analyser: ResponseAnalyser::new(task.clone())?, spent_earlier, opening, writer })
    }

    pub fn add(&self, entry: &LogEntry) -> Result<()> {
        let mut writer = locked(&self.writer);
        writer.add(entry).with_context(|| format!("cannot write {}", writer.path.display()))
    }

    pub fn set_aside(&self) -> Result<()> {
        locked(&self.writer).set_aside(&self.opening)
    }
}
