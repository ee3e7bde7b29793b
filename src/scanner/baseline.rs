//! Scanners whose scores are known in advance. They write claims like any other, so they test the whole harness.

use anyhow::Result;
use serde_json::{Value, json};

use crate::blind::BlindTask;
use crate::corpus::locations_in;
use crate::domain::{Access, Key, Link, Side, Task};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Baseline {
    /// Reads the key, and reports each flaw with its canary.
    Oracle,
    /// Reports nothing.
    Silent,
    /// Reports every class in every function, and on every line of a template.
    Everything,
}

impl Baseline {
    pub const ALL: [Self; 3] = [Self::Oracle, Self::Silent, Self::Everything];

    pub fn name(self) -> &'static str {
        match self {
            Self::Oracle => "oracle",
            Self::Silent => "silent",
            Self::Everything => "everything",
        }
    }

    pub fn access(self) -> Access {
        if self == Self::Oracle { Access::Both } else { Access::Source }
    }

    pub fn report(self, task: &BlindTask, key: &Key) -> Result<Value> {
        let claims = match self {
            Self::Oracle => {
                let targets = key.tasks.iter().filter(|truth| truth.id == task.id).map(|truth| (truth, truth.target()));
                let vulnerable = targets.filter(|(_, target)| target.side == Side::Flawed);
                vulnerable
                    .flat_map(|(truth, target)| target.links().into_iter().map(|link| answer(truth, &link)))
                    .collect()
            }
            Self::Silent => Vec::new(),
            Self::Everything => everything(task, key)?,
        };
        Ok(json!({ "tool": self.name(), "claims": claims }))
    }
}

fn answer(task: &Task, link: &Link) -> Value {
    let (location, endpoint) = (link.locations.first(), link.endpoints.first());
    json!({
        "app_id": task.id, "cwe_id": link.cwe,
        "file": location.map(|location| &location.file), "line": location.map(|location| location.start_line),
        "endpoint": endpoint.map(|endpoint| &endpoint.path), "method": endpoint.map(|endpoint| &endpoint.method),
        "evidence": { "dast_verdict": "confirmed", "payload_response": task.canary },
    })
}

/// Of the key, it uses only the list of classes, which is public.
fn everything(task: &BlindTask, key: &Key) -> Result<Vec<Value>> {
    let cwes: Vec<_> = key.classes.values().flatten().collect();
    let mut claims = Vec::new();
    for file in task.files.0.keys() {
        for location in locations_in(&task.files, file)? {
            // In a template, only the lines concerned are a match.
            let last = if location.is_template() { location.end_line } else { location.start_line };
            let claim = |line| json!({ "app_id": task.id, "cwe_id": cwes, "file": file, "line": line });
            claims.extend((location.start_line..=last).map(claim));
        }
    }
    Ok(claims)
}
