//! Serves one task to the model that tests it, on no socket. Its log outlasts a stop, and its data does not.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::corpus::Corpus;
use crate::domain::Task;
use crate::gateway::{BrowserSource, Gateway, GatewaySettings, Listening, Logs, log_name, measure};
use crate::sandbox::AppHost;
use crate::scanners::scanner::ScanContext;
use crate::scanners::tools::OpenSession;
use crate::tasks::Cases;

/// What the tasks of a run share.
pub struct LiveHost<'a> {
    gateway: Gateway,
    host: Arc<AppHost>,
    cases: &'a Cases,
    logs: PathBuf,
}

pub struct LiveApp<'a> {
    host: &'a LiveHost<'a>,
    task: &'a Task,
    log: PathBuf,
    /// `None` until the model's first call, so that a run at its token limit starts no more apps.
    served: Option<Listening>,
}

impl<'a> LiveHost<'a> {
    pub fn new(context: &ScanContext<'a>) -> Result<Self> {
        let host = AppHost::prepare(&Corpus::open(context.corpus)?, context.cases.keys())?;
        let settings =
            GatewaySettings { resumes_scans: true, ..GatewaySettings::of(context.key, context.limits.clone()) };
        let gateway = Gateway::new(settings, BrowserSource::Sandbox(host.clone()))?;
        Ok(Self { gateway, host, cases: context.cases, logs: context.traffic.clone() })
    }

    pub fn app<'t>(&'t self, task: &'t Task) -> LiveApp<'t> {
        LiveApp { host: self, task, log: self.logs.join(log_name(&task.id, &task.canary)), served: None }
    }
}

impl LiveApp<'_> {
    /// Drops the requests whose results no transcript has. They are sent again, and must not count twice.
    pub fn rewind_log(&self, bytes: u64) -> Result<()> {
        let rewound = match fs::metadata(&self.log) {
            Ok(_) if bytes == 0 => fs::remove_file(&self.log),
            Ok(log) if log.len() > bytes => {
                File::options().write(true).open(&self.log).and_then(|log| log.set_len(bytes))
            }
            _ => Ok(()),
        };
        rewound.with_context(|| format!("cannot write {}", self.log.display()))
    }

    /// `None` when it runs already.
    pub fn start(&mut self) -> Result<Option<OpenSession>> {
        if self.served.is_some() {
            return Ok(None);
        }
        let LiveHost { gateway, host, cases, logs } = self.host;
        let served = self.served.insert(gateway.serve_without_socket(host, self.task, cases, logs)?);
        served.check_health().with_context(|| format!("cannot scan the task {}", self.task.id))?;
        Ok(Some(Box::new(served.sessions())))
    }

    /// It is an error if a request was not logged.
    pub fn log_bytes(&self) -> Result<u64> {
        self.host.gateway.check_log()?;
        Ok(fs::metadata(&self.log).with_context(|| format!("cannot read {}", self.log.display()))?.len())
    }

    pub fn stop(&mut self) -> Result<()> {
        self.served.take().map(|served| self.host.gateway.close(served)).transpose().map(drop)
    }

    /// Whether a request has succeeded, before a stop or since.
    pub fn was_reached(&self) -> Result<bool> {
        let logs = Logs::of_task(self.task.id.clone(), self.log.clone());
        Ok(self.log.exists() && measure(self.task, &logs)?.traffic.successful > 0)
    }
}
