//! A comparison as CSV.

use anyhow::Result;
use serde_json::{Value, json};

use crate::scoring::comparison::{Comparison, RunSet};
use crate::text::printable;

/// A spreadsheet would run text that starts like a formula. Numbers stay numbers.
fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{}", printable(text)),
        Value::String(text) => printable(text),
        other => other.to_string(),
    }
}

/// Each row is an object, whose fields are the columns.
fn sheet(rows: impl Iterator<Item = Value>) -> Result<Vec<u8>> {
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
    sheet(all.runs.iter().map(|run| {
        json!({
            "access": run.access, "rank": run.rank, "run": run.name, "version": run.scanner_version, "score": run.score,
            "low": run.interval[0], "high": run.interval[1], "ceiling": run.ceiling, "recall": run.recall,
            "false_alarm_rate": run.false_alarm_rate, "precision": run.precision, "told_apart": run.pairs.told_apart,
            "both_flagged": run.pairs.both_flagged, "both_silent": run.pairs.both_silent, "reversed": run.pairs.reversed,
            "confirmed": run.confirmed, "decoy_hits": run.decoy_hits, "failed_tasks": run.failed_tasks,
            "alarms_per_flaw": run.at_prevalence.as_ref().map(|own| own.alarms_per_flaw), "marks": run.marks.join("; "),
            "detection": run.detection, "dual_evidence": run.dual_evidence, "balanced": run.balanced,
            "patches_flagged": run.patches_flagged, "complete": run.complete,
        })
    }))
}

pub fn differences(all: &Comparison) -> Result<Vec<u8>> {
    sheet(all.differences.iter().map(|own| {
        json!({
            "a": own.a, "b": own.b, "same_access": own.same_access, "difference": own.difference, "low": own.interval[0],
            "high": own.interval[1], "a_ahead": own.a_ahead, "b_ahead": own.b_ahead, "p_value": own.p_value,
            "p_corrected": own.p_corrected, "verdict": own.verdict, "same_edition": own.same_edition,
        })
    }))
}

pub fn gaps(all: &Comparison) -> Result<Vec<u8>> {
    sheet(all.memorisation_gaps.iter().map(|own| {
        json!({
            "scanner": own.scanner, "edition": own.edition.seed, "published_score": own.published_score,
            "edition_score": own.edition_score, "gap": own.gap, "low": own.interval[0], "high": own.interval[1],
            "lost": own.lost, "gained": own.gained, "p_value": own.p_value, "p_corrected": own.p_corrected,
            "verdict": own.verdict, "published_detection": own.detection[0], "edition_detection": own.detection[1],
            "published_precision": own.precision[0], "edition_precision": own.precision[1],
        })
    }))
}

pub fn cases(set: &RunSet) -> Result<Vec<u8>> {
    let rows = set.runs.iter().flat_map(|entry| entry.rows.iter().map(move |row| (entry, row)));
    sheet(rows.map(|(entry, row)| {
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
