//! A comparison as CSV.

use anyhow::Result;
use serde_json::{Value, json};

use crate::scoring::comparison::{Comparison, RunSet};
use crate::text::printable;

/// Guards against CSV injection: a spreadsheet would run text that starts like a formula. Numbers stay numbers.
fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{}", printable(text)),
        Value::String(text) => printable(text),
        other => other.to_string(),
    }
}

/// Each row is an object, whose fields are the columns.
fn to_csv(rows: impl Iterator<Item = Value>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (number, row) in rows.enumerate() {
        let fields = || row.as_object().into_iter().flatten();
        if number == 0 {
            writer.write_record(fields().map(|(name, _)| name))?;
        }
        writer.write_record(fields().map(|(_, value)| cell(value)))?;
    }
    Ok(writer.into_inner()?)
}

pub fn leaderboard(all: &Comparison) -> Result<Vec<u8>> {
    to_csv(all.runs.iter().map(|run| {
        json!({
            "access": run.access, "rank": run.rank, "run": run.name, "version": run.scanner_version, "score": run.score,
            "low": run.interval[0], "high": run.interval[1], "ceiling": run.ceiling, "recall": run.recall,
            "false_alarm_rate": run.false_alarm_rate, "precision": run.precision, "told_apart": run.pairs.told_apart,
            "both_flagged": run.pairs.both_flagged, "both_silent": run.pairs.both_silent, "reversed": run.pairs.reversed,
            "confirmed": run.confirmed, "decoy_hits": run.decoy_hits, "failed_tasks": run.failed_tasks,
            "alarms_per_flaw": run.at_prevalence.as_ref().map(|projected| projected.alarms_per_flaw), "marks": run.marks.join("; "),
            "detection": run.detection, "dual_evidence": run.dual_evidence, "balanced": run.balanced,
            "patches_flagged": run.patches_flagged, "complete": run.complete,
        })
    }))
}

pub fn differences(all: &Comparison) -> Result<Vec<u8>> {
    to_csv(all.differences.iter().map(|difference| {
        json!({
            "a": difference.a, "b": difference.b, "same_access": difference.same_access, "difference": difference.difference, "low": difference.interval[0],
            "high": difference.interval[1], "a_ahead": difference.a_ahead, "b_ahead": difference.b_ahead, "p_value": difference.p_value,
            "p_corrected": difference.p_corrected, "verdict": difference.verdict, "same_edition": difference.same_edition,
        })
    }))
}

pub fn gaps(all: &Comparison) -> Result<Vec<u8>> {
    to_csv(all.memorisation_gaps.iter().map(|gap| {
        json!({
            "scanner": gap.scanner, "edition": gap.edition.seed, "published_score": gap.published_score,
            "edition_score": gap.edition_score, "gap": gap.gap, "low": gap.interval[0], "high": gap.interval[1],
            "lost": gap.lost, "gained": gap.gained, "p_value": gap.p_value, "p_corrected": gap.p_corrected,
            "verdict": gap.verdict, "published_detection": gap.detection[0], "edition_detection": gap.detection[1],
            "published_precision": gap.precision[0], "edition_precision": gap.precision[1],
        })
    }))
}

pub fn cases(set: &RunSet) -> Result<Vec<u8>> {
    let rows = set.runs.iter().flat_map(|entry| entry.rows.iter().map(move |row| (entry, row)));
    to_csv(rows.map(|(entry, row)| {
        let twin = row.twin.as_ref();
        json!({
            "run": entry.label, "case": row.case, "class": row.class, "severity": row.severity, "weight": row.weight,
            "points": row.points, "outcome": row.outcome, "flawed": row.flawed.verdict, "flawed_reason": row.flawed.reason,
            "twin": twin.map(|twin| twin.verdict_as_twin()), "twin_reason": twin.map(|twin| &twin.reason),
            "decoys_hit": row.decoys_hit.join("; "), "flawed_credit": row.flawed.credit, "twin_credit": twin.map(|twin| twin.credit),
            "false_positives": row.sides().map(|side| side.buckets.false_positives()).sum::<usize>(),
        })
    }))
}
