//! Turns the verdicts on alerts into findings, so that triage is scored as any scan is.

use std::num::NonZeroU32;

use anyhow::Result;

use crate::domain::{Alert, Finding, Key, Report, SubmittedReport};
use crate::error::advise;

/// An upheld alert is its report's one finding. A report without a verdict keeps its findings, and upholds an alert by
/// having one that matches.
pub fn as_findings(key: &Key, reports: &[SubmittedReport]) -> Result<Vec<SubmittedReport>> {
    let as_findings = |SubmittedReport { name, owner, report }: &SubmittedReport| {
        let mut report = report.clone();
        if let Some(is_upheld) = report.says_vulnerable {
            let task = key.tasks.iter().find(|task| Some(&task.id) == owner.as_ref());
            let alert = task.and_then(|task| task.alert.as_ref()).ok_or_else(|| {
                let (cause, id) = (format!("{name} has a verdict, and names no task"), &key.tasks[0].id);
                advise(cause, format!("give one file for each alert, named as in `{id}.json`, or write `{id}=FILE`"))
            })?;
            report = Report { findings: is_upheld.then(|| finding(alert)).into_iter().collect(), ..report };
        }
        Ok(SubmittedReport { name: name.clone(), owner: owner.clone(), report })
    };
    reports.iter().map(as_findings).collect()
}

fn finding(alert: &Alert) -> Finding {
    Finding::of(None, [alert.cwe]).in_file(Some(alert.file.clone()), NonZeroU32::new(alert.line))
}
