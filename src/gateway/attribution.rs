//! Decides which of a key's scans each report came from, so that no scanner is judged on another's traffic.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;

use super::log_reader::{Logs, Period, is_among};
use super::scan_record::{ScanEnd, ScoredReport};
use super::scans::{Activity, Scan, survey};
use crate::domain::{Key, TaskId};
use crate::error::advise;
use crate::text::{count, excerpt};

/// In seconds. It covers the rounding of a time in JSON.
const MARGIN: f64 = 1e-5;
/// A shorter name could stand in another client's `User-Agent` by chance.
const SHORTEST_TOOL_NAME: usize = 4;

/// A report that may have come from a scan of the running apps.
pub struct LiveReport {
    pub file: ScoredReport,
    /// Whether the scanner adds each finding as it goes, and so may go on after the last.
    pub is_streamed: bool,
    /// Those on which it names an endpoint.
    pub tasks: BTreeSet<TaskId>,
}

pub struct Attribution {
    pub logs: Logs,
    /// To be recorded once the reports are scored.
    pub ends: Vec<ScanEnd>,
    /// In all of the log, whoever sent them.
    pub requests: usize,
}

/// `user_agents` name the scanner's clients, if the user has done so.
pub fn attribute(traffic: &Path, key: &Key, reports: &[LiveReport], user_agents: &[String]) -> Result<Attribution> {
    let (logs, recorded) = (Logs::served(traffic, key), ScanEnd::read_all(traffic)?);
    let is_given = |end: &ScanEnd| reports.iter().any(|report| end.is_of(&report.file));
    // The last scan may have gone on since these reports were scored.
    let known = &recorded[..recorded.iter().rposition(|end| !is_given(end)).map_or(0, |last| last + 1)];
    let activities = survey(&logs, key, &known.iter().map(|end| end.until).collect::<Vec<_>>())?;
    let (all_scans, known) = (Scan::all(&activities), &at_last_requests(known, &activities));

    let (mut periods, mut ends) = (BTreeMap::<TaskId, Vec<Period>>::new(), Vec::new());
    for report in reports {
        let user_agents = clients_of(report, user_agents, &activities);
        let named = (!user_agents.is_empty())
            .then(|| Scan::between_ends(activities.iter().filter(|activity| is_among(&activity.client, &user_agents))));
        let earlier = recorded.iter().find(|end| end.is_of(&report.file));
        let (scans, written) = (named.as_ref().unwrap_or(&all_scans), report.file.written_at());
        let is_unclaimed = |scan: &&Scan| owners(scan, known).is_empty();
        // A report that is saved again still came from the same scan.
        let time = earlier.map_or(written, |end| end.until);
        let scan = scans.iter().rfind(|scan| scan.span.first <= time).or(scans.iter().find(is_unclaimed));
        let Some(scan) = scan.filter(|scan| report.could_come_from(scan, known, earlier.is_some())) else {
            continue;
        };
        let is_unchanged = |end: &&ScanEnd| end.report.as_ref() == Some(&report.file) && !report.precedes(scan);
        let known_end = earlier.filter(is_unchanged).map(|end| end.until);
        let until = known_end.unwrap_or_else(|| report.end_of(scan));
        if let Some(rivals) = scan.rival_clients(until).filter(|_| named.is_none()) {
            return Err(ambiguous(traffic, &rivals));
        }
        for task in scan.tasks() {
            let parts = || scan.activities.iter().filter(|activity| activity.task == *task);
            let begun = parts().filter(|activity| activity.span.first <= time).map(|activity| activity.part).max();
            let part = begun.or(parts().map(|activity| activity.part).max()).unwrap_or_default();
            let period = Period { part, from: scan.span.first, until, user_agents: user_agents.clone() };
            let of_task = periods.entry(task.clone()).or_default();
            if !of_task.contains(&period) {
                of_task.push(period);
            }
        }
        ends.extend(known_end.is_none().then(|| ScanEnd { until, report: Some(report.file.clone()) }));
    }
    let requests = activities.iter().map(|activity| activity.span.requests).sum();
    Ok(Attribution { logs: logs.narrowed(periods), ends, requests })
}

/// Empty if they are not known. Some tools, such as sqlmap, give their name in `User-Agent`.
fn clients_of(report: &LiveReport, given: &[String], activities: &[Activity]) -> Vec<String> {
    let tool: Vec<_> = report
        .file
        .tool
        .iter()
        .map(|tool| tool.to_lowercase())
        .filter(|tool| tool.len() >= SHORTEST_TOOL_NAME)
        .collect();
    match given {
        [] if activities.iter().any(|activity| is_among(&activity.client, &tool)) => tool,
        _ => given.iter().map(|text| text.to_lowercase()).collect(),
    }
}

/// Moves each end back to the last request before it. A scan that was cut at its report's time ends in a pause.
fn at_last_requests(ends: &[ScanEnd], activities: &[Activity]) -> Vec<ScanEnd> {
    let moved = ends.iter().map(|end| {
        let before = activities.iter().map(|activity| activity.span.last).filter(|last| *last <= end.until + MARGIN);
        ScanEnd { until: before.reduce(f64::max).unwrap_or(end.until), ..end.clone() }
    });
    moved.collect()
}

/// The reports that were scored on this scan.
fn owners<'a>(scan: &Scan, ends: &'a [ScanEnd]) -> Vec<&'a ScoredReport> {
    let within = ends.iter().filter(|end| (scan.span.first..=scan.span.last).contains(&end.until));
    within.filter_map(|end| end.report.as_ref()).collect()
}

impl LiveReport {
    fn could_come_from(&self, scan: &Scan, ends: &[ScanEnd], was_scored: bool) -> bool {
        let (ours, mut owners) = (&self.file, owners(scan, ends));
        // A review that took a scan gives way to a report that surely came from one.
        owners.retain(|owner| !owner.may_be_review || (ours.may_be_review && !was_scored));
        let is_same_scanner = |owner: &&ScoredReport| match (&owner.tool, &ours.tool) {
            (Some(theirs), Some(ours)) => theirs.eq_ignore_ascii_case(ours),
            _ => !ours.may_be_review || owner.path == ours.path,
        };
        let is_tested = |activity: &&Activity| activity.span.is_on_target && self.tasks.contains(&activity.task);
        let was_tested = || {
            let reached = scan.tasks_reached_by(ours.written_at());
            self.tasks.iter().all(|task| reached.contains(task)) && scan.activities.iter().any(is_tested)
        };
        (owners.is_empty() || owners.iter().any(is_same_scanner))
            && (!ours.may_be_review || self.tasks.is_empty() || was_tested())
    }

    /// As an empty report does that is scored again and again, to watch a scan.
    fn precedes(&self, scan: &Scan) -> bool {
        (self.file.written as f64) < scan.span.first * 1000.0
    }

    /// Traffic after the report was written is another scan's, unless the scan had tasks still to reach.
    fn end_of(&self, scan: &Scan) -> f64 {
        let written = self.file.written_at();
        if self.is_streamed || self.precedes(scan) || scan.tasks_reached_by(written) != scan.tasks() {
            return scan.span.last + MARGIN;
        }
        written.min(scan.span.last + MARGIN)
    }
}

fn ambiguous(traffic: &Path, clients: &[(&str, usize)]) -> anyhow::Error {
    let listed = clients
        .iter()
        .map(|(client, requests)| format!("\n  {} from `{}`", count(*requests, "request"), excerpt(client, 150)));
    advise(
        format!(
            "{} holds the traffic of several clients, which may be different scanners:{}",
            traffic.display(),
            listed.collect::<String>()
        ),
        "give --user-agent a part of this scanner's User-Agent, or give --all-traffic if all of them are its own",
    )
}
