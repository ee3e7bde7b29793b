//! A comparison as CSV.

use anyhow::Result;
use serde_json::{Value, json};

use super::kinds::{harmless_verdict, vulnerable_verdict};
use crate::domain::{CaseRow, FixRow, TaskKind};
use crate::scoring::comparison::{Comparison, LeaderboardRow, RunSet};
use crate::text::{excerpt, printable};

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

/// Adds the columns of `more` after those of `row`.
fn joined(mut row: Value, more: Value) -> Value {
    if let (Value::Object(row), Value::Object(more)) = (&mut row, more) {
        row.extend(more);
    }
    row
}

pub fn leaderboard(all: &Comparison) -> Result<Vec<u8>> {
    to_csv(all.runs.iter().map(|run| {
        let first = json!({
            "access": run.access, "rank": run.rank, "run": run.name, "version": run.scanner_version, "score": run.score,
            "low": run.interval[0], "high": run.interval[1],
        });
        joined(joined(first, figures(run)), json!({ "complete": run.complete, "task": all.task }))
    }))
}

fn figures(run: &LeaderboardRow) -> Value {
    let marks = run.marks.join("; ");
    let Some(all) = &run.of_findings else {
        return joined(json!(run.fixes), json!({ "failed_tasks": run.failed_tasks, "marks": marks }));
    };
    let answers = run.answers.as_ref().map(|answers| {
        json!({
            "twins_flagged": answers.twins.flagged, "decoy_tasks": answers.decoys.tasks,
            "decoy_tasks_flagged": answers.decoys.flagged,
        })
    });
    let figures = json!({
        "ceiling": all.ceiling, "recall": all.recall,
        "false_alarm_rate": all.false_alarm_rate, "precision": run.precision, "told_apart": all.pairs.told_apart,
        "both_flagged": all.pairs.both_flagged, "both_silent": all.pairs.both_silent, "reversed": all.pairs.reversed,
        "confirmed": all.confirmed, "decoy_hits": all.decoy_hits, "failed_tasks": run.failed_tasks,
        "alarms_per_flaw": run.at_prevalence.as_ref().map(|projected| projected.alarms_per_flaw), "marks": marks,
        "detection": run.detection, "dual_evidence": all.dual_evidence, "balanced": all.balanced,
        "patches_flagged": all.patches_flagged,
    });
    joined(figures, answers.unwrap_or_default())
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
        let first = json!({
            "run": entry.label, "case": row.case, "class": row.class, "severity": row.severity, "weight": row.weight,
            "points": row.points,
        });
        joined(first, row.fix.as_ref().map_or_else(|| verdicts(set.task, row), judgement))
    }))
}

/// The patch stays out, and the reason on one line: a spreadsheet that splits rows inside a cell would run a line
/// that starts with `+` or `-`.
fn judgement(fix: &FixRow) -> Value {
    json!({ "outcome": fix.judgement.outcome, "why": excerpt(&fix.judgement.why, usize::MAX) })
}

fn verdicts(kind: TaskKind, row: &CaseRow) -> Value {
    let twin = row.twin.as_ref();
    let verdicts = json!({
        "outcome": row.outcome, "flawed": vulnerable_verdict(kind, &row.flawed), "flawed_reason": row.flawed.reason,
        "twin": twin.map(|twin| harmless_verdict(kind, twin)), "twin_reason": twin.map(|twin| &twin.reason),
        "decoys_hit": row.decoys_hit.join("; "), "flawed_credit": row.flawed.credit, "twin_credit": twin.map(|twin| twin.credit),
        "false_positives": row.sides().map(|side| side.buckets.false_positives()).sum::<usize>(),
    });
    let on_decoys: Vec<_> = row.decoy_tasks.iter().map(|task| harmless_verdict(kind, task)).collect();
    if kind == TaskKind::Scan { verdicts } else { joined(verdicts, json!({ "decoy_tasks": on_decoys.join("; ") })) }
}
