//! What matched on one target, and the reason for its verdict in words.

use super::evidence::{assess, canary_counts, first_trigger};
use super::failures::Unscanned;
use super::matching::{LinkTally, MissReason, Tally};
use crate::domain::{CitedFinding, Evidence, LinkRow, Observed, Side, SideRow, Verdict};
use crate::text::count;

/// Its verdict only says whether there is a match. The rest of that, and its credit and reason, need the whole pair.
pub fn side_row(tally: &Tally, unscanned: &Unscanned, observed: &Observed) -> SideRow {
    let (id, is_vulnerable) = (&tally.task.id, tally.is_vulnerable());
    // A task's log is counted once, however many targets it has.
    let traffic = observed.traffic.get(id).filter(|_| tally.target.case == tally.task.targets[0].case);
    let (trigger, is_one_case) = (first_trigger(tally, observed), tally.task.is_one_case());
    // Another vulnerability may cause a trigger at a twin's endpoint. That must cost what it would earn.
    let on_twin = (!is_one_case && tally.at_endpoint && trigger.is_some()).then_some(Evidence::Lab);
    let link_row = |tally: &LinkTally| LinkRow {
        class: tally.link.class.clone(),
        found: tally.is_found(),
        in_source: tally.in_source,
    };
    SideRow {
        task: id.clone(),
        verdict: if tally.first_match().is_some() { Verdict::DetectedOnly } else { Verdict::Missed },
        credit: 0.0,
        reason: String::new(),
        in_source: tally.links.iter().all(|link| link.in_source),
        at_endpoint: tally.at_endpoint,
        claims_evidence: tally.claims_confirmation,
        evidence: if is_vulnerable { assess(tally, observed).map(|(kind, _)| kind) } else { on_twin },
        captured: is_vulnerable && (trigger.is_some() || (tally.reports_canary && canary_counts(tally, observed))),
        says_vulnerable: tally.says_vulnerable,
        traffic: traffic.cloned(),
        first_trigger: trigger.filter(|_| !is_one_case).cloned(),
        failed: unscanned.failure_of(id, tally.target),
        unsupported: unscanned.unsupported.contains(id),
        links: tally.links.iter().filter(|_| tally.links.len() > 1).map(link_row).collect(),
        decoys_hit: tally.decoys_hit().map(|(_, decoy)| decoy.location.symbol.clone()).collect(),
        buckets: tally.buckets(),
        findings: tally.cited(),
        nearest: nearest_miss(tally).map(|(nearest, _)| nearest),
    }
}

pub fn reason(row: &SideRow, tally: &Tally, observed: &Observed) -> String {
    if let Some(why) = &row.failed {
        return format!("the task failed: {}", why.lines().next().unwrap_or_default());
    }
    if let Some(alert) = &tally.task.alert {
        let is_upheld = tally.first_match().is_some() || !row.decoys_hit.is_empty();
        let (verdict, file, line) = (if is_upheld { "upheld" } else { "dismissed" }, &alert.file, alert.line);
        return format!("{verdict} the alert of {} at {file}:{line}", alert.class);
    }
    if let Some(decoy) = row.decoys_hit.first().filter(|_| tally.task.is_on_decoy) {
        return format!("a finding flags the decoy `{decoy}`");
    }
    let is_vulnerable = tally.is_vulnerable();
    match tally.first_match().map(|placed| placed.cite(tally.match_bucket())) {
        None if !row.links.is_empty() && (is_vulnerable || tally.links_found() > 0) => {
            let missing: Vec<_> = row.links.iter().filter(|link| !link.found).map(|link| link.class.as_str()).collect();
            let found = tally.links_found();
            format!("a match on {found} of {} links, and none on: {}", row.links.len(), missing.join(", "))
        }
        Some(first) if is_vulnerable && !tally.task.changed.is_empty() => format!("{first} matches"),
        Some(first) if is_vulnerable => format!("{first} matches; {}", describe_evidence(row, tally, observed)),
        Some(first) if row.claims_evidence => format!("{first} flags the patched code and claims confirmation"),
        Some(first) if row.evidence.is_some() => {
            format!("{first} flags the patched code, and another vulnerability caused a trigger at its endpoint")
        }
        Some(first) if row.verdict == Verdict::Confirmed => {
            format!("{first} flags the patched code in the source and at its endpoint, just as on the vulnerable side")
        }
        Some(first) => format!("{first} flags the patched code"),
        None if is_vulnerable => {
            let none = if tally.task.codebase.is_some() { "no finding matches" } else { "no finding" };
            nearest_miss(tally).map_or(none.to_owned(), |(nearest, why)| format!("nearest is {nearest}: {why}"))
        }
        None => match row.buckets.false_positives() {
            0 if row.says_vulnerable == Some(true) => "no finding, but the reviewer's verdict is vulnerable".to_owned(),
            0 => "no false positive".to_owned(),
            others if tally.task.is_on_decoy => count(others, "false positive"),
            others => format!("nothing matches the patched vulnerability; {}", count(others, "other false positive")),
        },
    }
}

fn describe_evidence(row: &SideRow, tally: &Tally, observed: &Observed) -> String {
    match (row.in_source, assess(tally, observed)) {
        (true, Some((_, explanation))) => explanation,
        (false, Some((_, explanation))) => format!("no match in the source; {explanation}"),
        (true, None) => "no match at an endpoint".to_owned(),
        (false, None) => "no match in the source".to_owned(),
    }
}

/// One finding can stand in for one link, and no more.
fn nearest_miss(tally: &Tally) -> Option<(CitedFinding, String)> {
    let lacks_one = tally.target.side == Side::Vulnerable && tally.links_found() + 1 == tally.links.len();
    let (miss_reason, bucket, placed) = tally.nearest.as_ref().filter(|_| lacks_one)?;
    // There it can only be on a decoy, and mostly on that of another case.
    if tally.task.codebase.is_some() && *miss_reason >= MissReason::WrongPlace {
        return None;
    }
    let (class, vulnerability) = (&tally.target.class, &tally.target.flaw);
    let location =
        placed.place.nearest(&vulnerability.locations).map(|(_, location)| location.to_string()).unwrap_or_default();
    let why = match miss_reason {
        MissReason::WrongClass if placed.finding.cwes.is_empty() => "right place, but it has no CWE".to_owned(),
        MissReason::WrongClass => format!("right place, but no CWE of {class}"),
        MissReason::NoLine => "right CWE and file, but no matching line or symbol".to_owned(),
        MissReason::LinesAway(0) => "right CWE, but its line is in a decoy".to_owned(),
        MissReason::LinesAway(lines) => {
            format!("right CWE, but {} outside {location}", count(*lines as usize, "line"))
        }
        MissReason::WrongMethod => "right CWE and path, but another HTTP method".to_owned(),
        MissReason::WrongPlace => "right CWE, but not on the source-to-sink path".to_owned(),
        MissReason::Unrelated => "wrong CWE and wrong place".to_owned(),
    };
    Some((placed.cite(*bucket), why))
}
