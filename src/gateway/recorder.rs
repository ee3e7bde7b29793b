//! Keeps one task's log as its requests come.

use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::log_reader::{Line, read_log};
use super::response_analysis::ResponseAnalyser;
use super::settings::{GatewaySettings, TaskProfile};
use super::traffic::{HEALTH, LogEntry, LogHeader, LogWriter, now};
use crate::sync::locked;

pub struct Recorder {
    pub analyser: ResponseAnalyser,
    /// What was spent of a budget under an earlier gateway stays spent.
    pub spent_earlier: usize,
    opening: LogHeader,
    writer: Mutex<LogWriter>,
}

impl Recorder {
    pub fn open(file: &Path, task: &Arc<TaskProfile>, settings: &GatewaySettings) -> Result<Self> {
        let (mut opening, mut spent_earlier) = (LogHeader::new(task, &settings.limits), 0);
        let (mut paused, mut stopped_at) = (0.0, None);
        if (settings.limits.budget.is_some() || settings.resumes_scans) && file.exists() {
            read_log(file, |line| {
                match line {
                    Line::Header(header) => paused = header.paused.unwrap_or(0.0),
                    Line::Request(entry) => {
                        spent_earlier += usize::from(entry.path() != HEALTH);
                        stopped_at = Some(entry.at - paused);
                    }
                }
                Ok(())
            })?;
        }
        opening.paused = stopped_at.filter(|_| settings.resumes_scans).map(|stopped_at| now() - stopped_at);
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
