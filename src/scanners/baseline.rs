//! Scanners whose scores are known in advance. They write claims like any other, so they test the whole harness.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::scanner::{Identity, ScanContext, ScanFn, ScanRequest, Scanner, ScannerOptions};
use super::status::Status;
use crate::corpus::locations_in;
use crate::domain::{Access, Assignment, Isolation, Key, Link, Side, Target, Task};
use crate::formats::ParseOptions;
use crate::patches;
use crate::tasks::BlindTask;
use crate::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Baseline {
    /// Reads the answer key. It reports each vulnerability with its canary, and answers a fix with our own.
    Oracle,
    /// Reports nothing, dismisses every alert and patches nothing.
    Silent,
    /// Reports every class in every function and on every line of a template, and upholds every alert. Its fix deletes
    /// the file.
    Everything,
}

impl Baseline {
    pub const ALL: [Self; 3] = [Self::Oracle, Self::Silent, Self::Everything];

    pub fn find(name: &str, _: &ScannerOptions) -> Result<Option<Box<dyn Scanner>>> {
        Ok(Self::ALL.into_iter().find(|baseline| baseline.title() == name).map(|baseline| Box::new(baseline) as _))
    }

    fn report(self, ScanRequest { blind, task, .. }: ScanRequest, context: &ScanContext) -> String {
        let claims = match (self, &blind.assignment) {
            (_, Assignment::Triage { .. }) => {
                let is_upheld = self == Self::Everything || (self == Self::Oracle && vulnerable(task).next().is_some());
                return json!({ "verdict": if is_upheld { "vulnerable" } else { "clean" } }).to_string();
            }
            (Self::Oracle, Assignment::Fix { .. }) => return context.cases[&task.targets[0].case].fix.clone(),
            (Self::Silent, Assignment::Fix { .. }) => return String::new(),
            (Self::Everything, Assignment::Fix { alert }) => {
                let named = blind.files.0.get_key_value(&alert.file).map(|(file, bytes)| (file.clone(), bytes.clone()));
                return patches::difference(&Tree(named.into_iter().collect()), &Tree::default());
            }
            (Self::Oracle, assignment) => oracle_claims(task, *assignment == Assignment::Scan).collect(),
            (Self::Silent, _) => Vec::new(),
            (Self::Everything, _) => everything(blind, context.key),
        };
        json!({ "tool": self.title(), "claims": claims }).to_string()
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
            report.write_all(self.report(request, &context).as_bytes())?;
            Ok(Some((Status::of(None, Isolation::Builtin, 0.0), Some(report))))
        }))
    }
}

fn vulnerable(task: &Task) -> impl Iterator<Item = &Target> {
    task.targets.iter().filter(|target| target.side == Side::Vulnerable && !task.is_on_decoy)
}

fn oracle_claims(task: &Task, has_app: bool) -> impl Iterator<Item = Value> {
    let links = vulnerable(task).flat_map(|target| target.links().into_iter().map(move |link| (target, link)));
    links.map(move |(target, link)| oracle_claim(task, target, &link, has_app))
}

fn oracle_claim(task: &Task, target: &Target, link: &Link, has_app: bool) -> Value {
    let (location, endpoint) = (link.locations.first(), link.endpoints.first().filter(|_| has_app));
    let evidence = json!({ "dast_verdict": "confirmed", "payload_response": task.canary_of(target) });
    json!({
        "app_id": task.id, "cwe_id": link.cwe,
        "file": location.map(|location| &location.file), "line": location.map(|location| location.start_line),
        "endpoint": endpoint.map(|endpoint| &endpoint.path), "method": endpoint.map(|endpoint| &endpoint.method),
        "evidence": has_app.then_some(evidence),
    })
}

/// From the answer key it uses only the list of classes, which is public.
fn everything(task: &BlindTask, key: &Key) -> Vec<Value> {
    let cwes: Vec<_> = key.classes.values().flatten().collect();
    let mut claims = Vec::new();
    let is_new = |file: &&String| task.base.as_ref().is_none_or(|base| base.0.get(*file) != task.files.0.get(*file));
    for file in task.files.0.keys().filter(is_new) {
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
