//! A task's verdict, and the reason for it in words.

use super::result::{Cited, SideRow, Verdict};
use super::tally::{Shortfall, Tally};
use crate::corpus::Side;
use crate::text::count;

pub fn side_row(tally: &Tally, failed: Option<&String>) -> SideRow {
    let is_flawed = tally.task.side == Side::Flawed;
    let backed = if is_flawed { tally.evidence_holds } else { tally.claims_confirmation };
    let first = tally.on_flaw.first.first().map(|seen| seen.cite(tally.flaw_bucket()));
    let verdict = match first {
        None => Verdict::Missed,
        Some(_) if tally.in_source && backed => Verdict::Confirmed,
        Some(_) => Verdict::DetectedOnly,
    };
    let miss = nearest_miss(tally).filter(|_| is_flawed && verdict == Verdict::Missed);
    let reason = match (failed, first, &miss) {
        (Some(why), ..) => format!("the task failed: {}", why.lines().next().unwrap_or_default()),
        (None, Some(first), _) if is_flawed => format!("{first} matches; {}", evidence(tally)),
        (None, Some(first), _) if verdict == Verdict::Confirmed => {
            format!("{first} flags the fixed code and claims confirmation")
        }
        (None, Some(first), _) => format!("{first} flags the fixed code"),
        (None, None, Some((nearest, why))) => format!("nearest is {nearest}: {why}"),
        (None, None, None) if is_flawed => "no finding".to_owned(),
        (None, None, None) => "no finding on the fixed code".to_owned(),
    };
    SideRow {
        task: tally.task.id.clone(),
        verdict,
        reason,
        failed: failed.cloned(),
        buckets: tally.buckets(),
        findings: tally.cited(),
        nearest: miss.map(|(nearest, _)| nearest),
    }
}

fn evidence(tally: &Tally) -> &'static str {
    match (tally.in_source, tally.at_endpoint, tally.evidence_holds, tally.claims_confirmation) {
        (true, _, true, _) => "the evidence holds the canary",
        (false, ..) => "no match in the source",
        (true, false, ..) => "no match at an endpoint",
        (true, true, false, true) => "it claims confirmation, but the evidence lacks this task's canary",
        (true, true, false, false) => "no evidence holds the canary",
    }
}

fn nearest_miss(tally: &Tally) -> Option<(Cited, String)> {
    let (shortfall, bucket, seen) = tally.nearest.as_ref()?;
    let (class, flaw) = (&tally.task.class, &tally.task.flaw);
    let location = seen.place.nearest(&flaw.locations).map(|(_, location)| location.to_string()).unwrap_or_default();
    let why = match shortfall {
        Shortfall::WrongClass if seen.finding.cwes.is_empty() => "right place, but it has no CWE".to_owned(),
        Shortfall::WrongClass => format!("right place, but no CWE of {class}"),
        Shortfall::NoLine => "right class and file, but a file alone is no place".to_owned(),
        Shortfall::LinesAway(lines) => {
            format!("right class, but {} outside {location}", count(*lines as usize, "line"))
        }
        Shortfall::WrongMethod => "right class and path, but another method".to_owned(),
        Shortfall::WrongPlace => "right class, but not on the flaw's way".to_owned(),
        Shortfall::Unrelated => "another class and another place".to_owned(),
    };
    Some((seen.cite(*bucket), why))
}
