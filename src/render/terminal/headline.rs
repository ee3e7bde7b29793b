//! The figures at the top of a scorecard. Each kind of task has only those that make sense for it.

use super::spending::{per_lines, spent, usage};
use crate::domain::{Access, Buckets, Repeats, Reviewed, Scorecard, Supported, TaskKind, Verdicts};
use crate::render::figures::{interval_text, or_dash, parts, percent};
use crate::render::kinds::{fixes_in_words, words};
use crate::render::text_table::{labelled, table};
use crate::scoring::comparison::{AnswerCounts, Answers};
use crate::text::count;

type Lines = Vec<(&'static str, String)>;

pub fn figures(result: &Scorecard) -> String {
    let (kind, tasks) = (result.conditions.task, &result.tasks);
    let mut lines = score_lines(result);
    match kind {
        TaskKind::Scan => lines.extend(of_scan(result).into_iter().chain(of_findings(result))),
        TaskKind::Pr => lines.extend(of_findings(result)),
        TaskKind::Triage | TaskKind::Fix => {}
    }
    let unsupported = (tasks.unsupported > 0).then(|| format!(", {} unsupported", tasks.unsupported));
    lines
        .push(("Tasks", format!("{} in all, {} failed{}", tasks.total, tasks.failed, unsupported.unwrap_or_default())));
    lines.extend(result.usage.iter().flat_map(|all| usage(all, kind)));
    lines.extend(result.per_100k_lines.iter().map(|each| ("By size", per_lines(each))));
    lines.extend(result.repeats.iter().flat_map(|repeats| of_repeats(repeats, result)));
    labelled(&lines)
}

/// How the pull requests or alerts were answered. `None` for the other kinds.
pub fn answers(result: &Scorecard) -> Option<String> {
    let names = match result.conditions.task {
        TaskKind::Pr => ["vulnerable", "harmless: patched", "harmless: decoy"],
        TaskKind::Triage => ["on vulnerabilities", "on twins", "on decoys"],
        TaskKind::Scan | TaskKind::Fix => return None,
    };
    let Answers { vulnerable, twins, decoys } = Answers::of(&Vec::from_iter(&result.cases));
    let words = words(result.conditions.task);
    let (flagged, passed) = (format!(">{}", words.flagged), format!(">{}", words.passed));
    let mut headings = vec![words.tasks, ">in all", &flagged, &passed, ">failed"];
    headings.extend((result.tasks.unsupported > 0).then_some(">unsupported"));
    let row = |(name, AnswerCounts { tasks, flagged, passed, failed, unsupported }): (&str, _)| {
        let counts = [tasks, flagged, passed, failed, unsupported].map(|count| count.to_string());
        [name.to_owned()].into_iter().chain(counts).take(headings.len()).collect()
    };
    let rows = names.into_iter().zip([vulnerable, twins, decoys]).filter(|(_, counts)| counts.tasks > 0);
    Some(table(&headings, rows.map(row)))
}

fn score_lines(result: &Scorecard) -> Lines {
    let kind = result.conditions.task;
    let (Some(score), Some(interval), Some(earned)) = (result.score, result.interval, result.points.earned) else {
        return vec![("Score", "none, since there are no twins".to_owned()), ("Precision", precision(result))];
    };
    let points = format!("{earned} of {} points", result.points.possible);
    let beside = match kind {
        TaskKind::Scan => format!("; {} access", result.conditions.access),
        TaskKind::Fix => format!("; {points}, by severity"),
        TaskKind::Pr | TaskKind::Triage => String::new(),
    };
    let mut lines = vec![("Score", format!("{score:.2} of 100  (95% interval {}{beside})", interval_text(interval)))];
    if let Some(fixes) = &result.fixes {
        lines.push(("Patches", fixes_in_words(fixes)));
    } else {
        let cost = if kind == TaskKind::Triage { "upholds on twins" } else { "flags on patches" };
        lines.push(("Detection", format!("{}  ({points}, after what it {cost})", percent(result.detection))));
        lines.push(("Precision", precision(result)));
    }
    if let Some(Supported { cases, score: Some(score), interval: Some(interval), detection, precision, .. }) =
        result.supported
    {
        let over = format!("over the {} in the scanner's languages", count(cases, kind.case_noun()));
        let parts = detection.map(|_| format!("; {}", parts(detection, precision))).unwrap_or_default();
        lines.push(("Supported", format!("{score:.2}  (95% interval {}{parts}) {over}", interval_text(interval))));
    }
    lines.extend(result.reviewed.iter().flat_map(|ruled| reviewed(ruled, kind)));
    lines
}

fn precision(result: &Scorecard) -> String {
    let (right, wrong) = (result.counts.tp, result.findings.false_positives());
    let counts = match result.conditions.task {
        TaskKind::Triage => format!("it upholds {} and {}", count(right, "true alert"), count(wrong, "false alert")),
        _ => format!("{} against {}", count(right, "true positive"), count(wrong, "false positive")),
    };
    format!("{}  ({counts})", percent(result.precision))
}

fn reviewed(reviewed: &Reviewed, kind: TaskKind) -> Lines {
    let (misses, twins) = (reviewed.accepted_misses.len(), reviewed.accepted_alarms.len());
    let balanced = (kind == TaskKind::Scan).then(|| format!(", balanced {}", or_dash(reviewed.balanced)));
    let figures = format!(
        "score {}, {}{}, after manual review (accepted: near misses {misses}, twins {twins})",
        or_dash(reviewed.score),
        parts(reviewed.detection, reviewed.precision),
        balanced.unwrap_or_default()
    );
    let no_effect =
        reviewed.no_effect.iter().map(|note| ("No effect", format!("{} ({}): {}", note.case, note.task, note.why)));
    [("Reviewed", figures)].into_iter().chain(no_effect).collect()
}

fn of_scan(result: &Scorecard) -> Lines {
    let Scorecard { pairs, verdicts, counts, .. } = result;
    let others = format!(
        "FaultLine's dual evidence {:.2} of {}, VulnRepro's balanced {}, recall {}, F1 {}",
        result.dual_evidence,
        result.ceiling,
        or_dash(result.balanced),
        percent(Some(result.recall)),
        or_dash(result.f1)
    );
    let mut lines = vec![("Also", others)];
    let Verdicts { confirmed, detected_only, missed } = verdicts;
    lines.push(("Verdicts", format!("{confirmed} confirmed, {detected_only} detected only, {missed} missed")));
    if result.score.is_some() {
        let outcomes = format!(
            "{} found and silent on the patch, {} found but patch flagged too, {} with only the patch flagged, {} with neither",
            pairs.told_apart, pairs.both_flagged, pairs.reversed, pairs.both_silent
        );
        lines.push(("Pairs", outcomes));
        let (clean, noisy, flagged) = (counts.tn, counts.fp, pairs.patches_flagged());
        lines.push((
            "Twins",
            format!("{clean} clean, {noisy} noisy (any false positive, or failed); patches flagged: {flagged}"),
        ));
    }
    if result.conditions.access != Access::Source || result.captured > 0 {
        let all =
            count(result.cases.len(), if result.has_codebase() { "vulnerable target" } else { "vulnerable task" });
        lines.push(("Captured", format!("the canary of {} of {all}", result.captured)));
    }
    lines
}

fn of_findings(result: &Scorecard) -> Lines {
    let findings = &result.findings;
    let buckets = format!(
        "{} read: {} matched, {} on patches, {} on decoys, {} false elsewhere, {} duplicate, {} unscored, {} unattributed",
        findings.read,
        findings.matched,
        findings.twin_alarm,
        findings.decoy,
        findings.other_false,
        findings.duplicate,
        findings.unscored,
        findings.unattributed
    );
    let has_unlabelled = is_codebase_scan(result) || findings.unlabelled > 0;
    let mut lines = vec![("Findings", if has_unlabelled { buckets + &unlabelled(findings) } else { buckets })];
    lines.extend((result.left_out > 0).then(|| ("Left out", format!("{} suppressed or passing", result.left_out))));
    lines.extend(result.links.iter().map(|links| ("Links", format!("{} of {} found", links.found, links.total))));
    lines
}

/// Only then does a task have several targets.
fn is_codebase_scan(result: &Scorecard) -> bool {
    result.conditions.task == TaskKind::Scan && result.has_codebase()
}

fn unlabelled(findings: &Buckets) -> String {
    let (all, costly, free) = (findings.unlabelled, findings.unlabelled_false, Buckets::FREE_UNLABELLED);
    format!(", {all} unlabelled ({costly} of them false positives, beyond the first {free} of a task)")
}

fn of_repeats(repeats: &Repeats, result: &Scorecard) -> Lines {
    let Repeats { mean, spread, flipped, .. } = repeats;
    let scores = repeats.scores.iter().map(|score| format!("{score:.2}")).collect::<Vec<_>>().join(", ");
    let parts = match result.conditions.task {
        TaskKind::Fix => String::new(),
        _ => format!(" ({})", parts(Some(repeats.mean_detection), repeats.mean_precision)),
    };
    let compared = count(repeats.compared, if is_codebase_scan(result) { "target" } else { "task" });
    let mut lines = vec![
        ("Repeats", format!("mean {mean:.2}{parts}, spread {spread:.2} ({scores}); the first is shown above")),
        ("Flips", format!("{flipped} of {compared} changed verdict")),
    ];
    lines.extend(repeats.usage.iter().map(|all| ("In all", spent(all.tokens, all.cost))));
    lines
}
