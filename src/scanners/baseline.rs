//! Scanners whose scores are known in advance. They write claims like any other, so they test the whole harness.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::scanner::{Identity, ScanContext, ScanFn, Scanner, ScannerOptions};
use super::status::Status;
use crate::corpus::locations_in;
use crate::domain::{Access, Isolation, Key, Link, Side, Target, Task};
use crate::formats::ParseOptions;
use crate::tasks::BlindTask;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Baseline {
    /// Reads the answer key, and reports each vulnerability with its canary.
    Oracle,
    /// Reports nothing.
    Silent,
    /// Reports every class in every function, and on every line of a template.
    Everything,
}

impl Baseline {
    pub const ALL: [Self; 3] = [Self::Oracle, Self::Silent, Self::Everything];

    pub fn find(name: &str, _: &ScannerOptions) -> Result<Option<Box<dyn Scanner>>> {
        Ok(Self::ALL.into_iter().find(|baseline| baseline.title() == name).map(|baseline| Box::new(baseline) as _))
    }

    fn report(self, task: &BlindTask, key: &Key) -> Value {
        let claims = match self {
            Self::Oracle => {
                key.tasks.iter().filter(|key_task| key_task.id == task.id).flat_map(oracle_claims).collect()
            }
            Self::Silent => Vec::new(),
            Self::Everything => everything(task, key),
        };
        json!({ "tool": self.title(), "claims": claims })
    }
}

impl Scanner for Baseline {
    fn title(&self) -> String {
        let title = match self {
            Self::Oracle => "oracle",
            Self::Silent => "silent",
            Self::Everything => "everything",
        };
        title.to_owned()
    }

    fn access(&self) -> Access {
        if *self == Self::Oracle { Access::Both } else { Access::Source }
    }

    fn identity(&self) -> Result<Identity> {
        Ok(Identity {
            name: self.name(),
            version: None,
            digest: None,
            prompt: None,
            parse_options: ParseOptions::default(),
        })
    }

    fn start<'a>(&'a self, context: ScanContext<'a>) -> Result<ScanFn<'a>> {
        Ok(Box::new(move |request| {
            let mut report = tempfile::tempfile()?;
            report.write_all(self.report(request.blind, context.key).to_string().as_bytes())?;
            Ok(Some((Status::of(None, Isolation::Builtin, 0.0), Some(report))))
        }))
    }
}

fn oracle_claims(task: &Task) -> impl Iterator<Item = Value> {
    let vulnerable = task.targets.iter().filter(|target| target.side == Side::Vulnerable);
    vulnerable.flat_map(move |target| target.links().into_iter().map(move |link| oracle_claim(task, target, &link)))
}

fn oracle_claim(task: &Task, target: &Target, link: &Link) -> Value {
    let (location, endpoint) = (link.locations.first(), link.endpoints.first());
    json!({
        "app_id": task.id, "cwe_id": link.cwe,
        "file": location.map(|location| &location.file), "line": location.map(|location| location.start_line),
        "endpoint": endpoint.map(|endpoint| &endpoint.path), "method": endpoint.map(|endpoint| &endpoint.method),
        "evidence": { "dast_verdict": "confirmed", "payload_response": task.canary_of(target) },
    })
}

/// From the answer key it uses only the list of classes, which is public.
fn everything(task: &BlindTask, key: &Key) -> Vec<Value> {
    let cwes: Vec<_> = key.classes.values().flatten().collect();
    let mut claims = Vec::new();
    for file in task.files.0.keys() {
        // A real codebase may have files that only look like code, such as the template of a module.
        for location in locations_in(&task.files, file).unwrap_or_default() {
            // In a template, only the vulnerable lines match, so it reports every line.
            let last = if location.is_template() { location.end_line } else { location.start_line };
            let claim = |line| json!({ "app_id": task.id, "cwe_id": cwes, "file": file, "line": line });
            claims.extend((location.start_line..=last).map(claim));
        }
    }
    claims
}
