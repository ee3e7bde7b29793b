//! The scorecard as text.

use std::collections::BTreeSet;

use super::figures::{interval_text, or_dash, outcome_in_words, parts, percent};
use super::text_table::table;
use crate::domain::{
    Access, Buckets, Capability, CaseRow, Correction, Cwe, Group, PerLines, Reviewed, Scorecard, SideRow, Supported,
    Tokens, Usage, Verdicts,
};
use crate::runs::{DisputeKind, Disputes, Estimate, ReviewFile};
use crate::text::{count, excerpt};

/// Without `verbose`, how many failed tasks are shown.
const FAILURES_SHOWN: usize = 3;

/// With `verbose`, also the other breakdowns and a row for each case.
pub fn scorecard(result: &Scorecard, verbose: bool) -> String {
    let mut sections = vec![heading(result), figures(result), groups("class", &result.breakdown.class)];
    let breakdown = &result.breakdown;
    let mut shown = vec![&breakdown.class];
    for (name, rows) in [("suite", &breakdown.suite), ("language", &breakdown.language)] {
        if rows.len() > 1 {
            sections.push(groups(name, rows));
            shown.push(rows);
        }
    }
    for (name, rows) in [("difficulty", &breakdown.difficulty), ("codebase", &breakdown.codebase)] {
        if !rows.is_empty() {
            sections.push(groups(name, rows));
            shown.push(rows);
        }
    }
    if verbose {
        let further = [("tier", &breakdown.tier), ("severity", &breakdown.severity), ("trait", &breakdown.r#trait)];
        for (name, rows) in further.into_iter().filter(|(_, rows)| !rows.is_empty()) {
            sections.push(groups(name, rows));
            shown.push(rows);
        }
    }
    if shown.into_iter().flatten().any(|group| group.too_small) {
        sections.push("* Fewer than ten pairs: too small to compare.\n".to_owned());
    }
    sections.extend((!result.corrections.is_empty()).then(|| corrections(&result.corrections, verbose)));
    sections.extend(result.capability.iter().map(|live| capability(live, result)));
    if verbose {
        sections.extend(result.cases.iter().map(case));
    }
    sections.extend(failures(result, if verbose { usize::MAX } else { FAILURES_SHOWN }));
    if !result.complete {
        sections.push(
            "This run is incomplete: over a tenth of its tasks failed. It is not ranked, and passes no gate.\n"
                .to_owned(),
        );
    }
    sections.join("\n")
}

fn corrections(all: &[Correction], verbose: bool) -> String {
    let findings = count(all.iter().map(|correction| correction.findings).sum(), "finding");
    if !verbose {
        return format!(
            "Known errors in the CWEs of {} were corrected in {findings}; -v lists them.\n",
            count(all.len(), "rule")
        );
    }
    let numbers = |cwes: &[Cwe]| cwes.iter().map(|cwe| cwe.0.to_string()).collect::<Vec<_>>().join(",");
    let row = |Correction { rule, from, to, why, findings, .. }: &Correction| {
        vec![excerpt(rule, 60), numbers(from), numbers(to), findings.to_string(), why.clone()]
    };
    table(&["corrected rule", "its CWEs", "scored as", ">findings", "why"], all.iter().map(row))
}

fn heading(result: &Scorecard) -> String {
    let conditions = &result.conditions;
    let version = conditions.scanner_version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
    let suites: Vec<_> = result.suites.iter().map(|suite| format!("{} {}", suite.name, suite.version)).collect();
    let mut marks = vec![format!("seed {}", result.seed), format!("isolation: {}", conditions.isolation)];
    marks.extend(result.marks());
    marks.extend(conditions.edition_proved.map(|proved| if proved { "proved" } else { "not proved" }.to_owned()));
    let name = excerpt(&format!("{}{version}", conditions.scanner), 80);
    format!("{name} on {} ({})\n", suites.join(" and "), marks.join(", "))
}

fn score_lines(result: &Scorecard) -> Vec<(&'static str, String)> {
    let true_and_false = format!(
        "{} against {}",
        count(result.counts.tp, "true positive"),
        count(result.findings.false_positives(), "false positive")
    );
    let precision = ("Precision", format!("{}  ({true_and_false})", percent(result.precision)));
    let (Some(score), Some(interval), Some(earned)) = (result.score, result.interval, result.points.earned) else {
        return vec![("Score", "none, since there are no twins".to_owned()), precision];
    };
    let (access, possible) = (result.conditions.access, result.points.possible);
    let mut lines = vec![
        ("Score", format!("{score:.2} of 100  (95% interval {}; {access} access)", interval_text(interval))),
        (
            "Detection",
            format!("{}  ({earned} of {possible} points, after what it flags on patches)", percent(result.detection)),
        ),
        precision,
    ];
    if let Some(Supported { cases, score: Some(score), interval: Some(interval), detection, precision, .. }) =
        result.supported
    {
        let over = format!("over the {} in the scanner's languages", count(cases, "pair"));
        lines.push((
            "Supported",
            format!("{score:.2}  (95% interval {}; {}) {over}", interval_text(interval), parts(detection, precision)),
        ));
    }
    lines.extend(result.reviewed.iter().flat_map(reviewed));
    lines
}

fn reviewed(reviewed: &Reviewed) -> Vec<(&'static str, String)> {
    let (misses, twins) = (reviewed.accepted_misses.len(), reviewed.accepted_alarms.len());
    let figures = format!(
        "score {}, {}, balanced {}, after manual review (accepted: near misses {misses}, twins {twins})",
        or_dash(reviewed.score),
        parts(reviewed.detection, reviewed.precision),
        or_dash(reviewed.balanced)
    );
    let no_effect =
        reviewed.no_effect.iter().map(|note| ("No effect", format!("{} ({}): {}", note.case, note.task, note.why)));
    [("Reviewed", figures)].into_iter().chain(no_effect).collect()
}

fn figures(result: &Scorecard) -> String {
    let Scorecard { pairs, verdicts, counts, findings, tasks, .. } = result;
    let mut lines = score_lines(result);
    let others = format!(
        "FaultLine's dual evidence {:.2} of {}, VulnRepro's balanced {}, recall {}, F1 {}",
        result.dual_evidence,
        result.ceiling,
        or_dash(result.balanced),
        percent(Some(result.recall)),
        or_dash(result.f1)
    );
    lines.push(("Also", others));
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
    lines.push(("Findings", if result.has_codebase() { buckets + &unlabelled(findings) } else { buckets }));
    lines.extend((result.left_out > 0).then(|| ("Left out", format!("{} suppressed or passing", result.left_out))));
    lines.extend(result.links.iter().map(|links| ("Links", format!("{} of {} found", links.found, links.total))));
    let unsupported = (tasks.unsupported > 0).then(|| format!(", {} unsupported", tasks.unsupported));
    lines
        .push(("Tasks", format!("{} in all, {} failed{}", tasks.total, tasks.failed, unsupported.unwrap_or_default())));
    lines.extend(result.usage.iter().flat_map(usage));
    lines.extend(result.per_100k_lines.iter().map(|each| ("By size", per_lines(each))));
    if let Some(repeats) = &result.repeats {
        let scores: Vec<_> = repeats.scores.iter().map(|score| format!("{score:.2}")).collect();
        lines.push((
            "Repeats",
            format!(
                "mean {:.2} ({}), spread {:.2} ({}); the first is shown above",
                repeats.mean,
                parts(Some(repeats.mean_detection), repeats.mean_precision),
                repeats.spread,
                scores.join(", ")
            ),
        ));
        lines.push((
            "Flips",
            format!(
                "{} of {} changed verdict",
                repeats.flipped,
                count(repeats.compared, if result.has_codebase() { "target" } else { "task" })
            ),
        ));
        lines.extend(repeats.usage.iter().map(|all| ("In all", spent(all.tokens, all.cost))));
    }
    labelled(&lines)
}

fn unlabelled(findings: &Buckets) -> String {
    let (all, costly, free) = (findings.unlabelled, findings.unlabelled_false, Buckets::FREE_UNLABELLED);
    format!(", {all} unlabelled ({costly} of them false positives, beyond the first {free} of a task)")
}

fn per_lines(each: &PerLines) -> String {
    let tokens = each.tokens.map(|tokens| format!(" and {tokens:.0} tokens")).unwrap_or_default();
    let cost = each.cost.map(|cost| format!(", at a cost of {cost:.4},")).unwrap_or_default();
    format!("{:.1} s{tokens}{cost} for each 100,000 of the {} lines scanned", each.seconds, each.lines)
}

fn spent(tokens: Tokens, cost: Option<f64>) -> String {
    let cost = cost.map(|cost| format!(", at a cost of {cost:.4}")).unwrap_or_default();
    format!("{} tokens in and {} out{cost}", tokens.input_tokens, tokens.output_tokens)
}

fn usage(usage: &Usage) -> Vec<(&'static str, String)> {
    let each = usage.per_flaw_found.as_ref().map(|each| {
        let cost = each.cost.map(|cost| format!(", at a cost of {cost:.4}")).unwrap_or_default();
        ("Per find", format!("{:.0} tokens and {:.1} s{cost}", each.tokens, each.seconds))
    });
    [("Spent", format!("{:.1} s, {}", usage.seconds, spent(usage.tokens, usage.cost)))]
        .into_iter()
        .chain(each)
        .collect()
}

pub fn estimate(estimate: &Estimate) -> String {
    let mut parts = Vec::from_iter((estimate.scans > 0).then(|| count(estimate.scans, "scan")));
    if estimate.requests > 0 || parts.is_empty() {
        let (requests, spent) = (count(estimate.requests, "request"), spent(estimate.tokens, estimate.cost));
        parts.push(match estimate.is_bound {
            true => format!("at most {requests}: at most {spent}"),
            false => format!("{requests}: about {spent}"),
        });
    }
    let more = if estimate.requests > 0 && !estimate.is_bound { " A model that reasons writes more." } else { "" };
    format!("{} would make {}.{more}\n", estimate.scanner, parts.join(" and "))
}

pub fn disputes(disputes: &Disputes, file: &ReviewFile) -> String {
    let misses = disputes.all.iter().filter(|dispute| dispute.kind == DisputeKind::NearMiss).count();
    format!(
        "Wrote {}. Near misses: {misses}. Twins with a false positive: {}.\n\
         Accept or reject each there, then: {} --rescore\n",
        file.path.display(),
        disputes.all.len() - misses,
        file.command
    )
}

fn labelled(lines: &[(&str, String)]) -> String {
    lines.iter().map(|(label, text)| format!("{label:<10}{text}\n")).collect()
}

fn capability(capability: &Capability, result: &Scorecard) -> String {
    let each = capability.requests_per_true_finding.map(|each| format!(", {each:.0} for each true finding"));
    let reached =
        capability.route_share.map_or("no routes".to_owned(), |share| format!("{:.0}% of routes", 100.0 * share));
    let (login, second) = (count(capability.tasks_with_login, "task"), capability.used_second_account);
    let mut lines = vec![
        ("Requests", format!("{}{}", capability.requests, each.unwrap_or_default())),
        ("Reached", format!("{reached}, at a mean crawl depth of {:.1}", capability.crawl_depth)),
        ("Logins", format!("on {} of {login} with a login; a second account on {second}", capability.logged_in)),
    ];
    let spent =
        |budget| format!("{budget} requests a task, exceeded on {} of {}", capability.over_budget, result.tasks.total);
    lines.extend(capability.serving.budget.map(|budget| ("Budget", spent(budget))));
    lines.extend(
        capability
            .serving
            .load
            .then(|| ("Load", format!("precision under load {}", or_dash(capability.precision_under_load)))),
    );
    let triggered = capability.first_trigger.iter().filter(|class| class.triggered > 0);
    let rows: Vec<_> = triggered
        .map(|class| {
            let requests = class.median_requests.map(|median| median.to_string()).unwrap_or_default();
            vec![
                class.class.clone(),
                format!("{} of {}", class.triggered, class.cases),
                requests,
                or_dash(class.median_seconds),
            ]
        })
        .collect();
    let headings = ["first trigger", ">triggered", ">median requests", ">median seconds"];
    labelled(&lines) + &if rows.is_empty() { String::new() } else { format!("\n{}", table(&headings, rows)) }
}

fn groups(name: &str, groups: &[Group]) -> String {
    let row = |group: &Group| {
        let name = format!("{}{}", group.name, if group.too_small { " *" } else { "" });
        let figures = [or_dash(group.score), percent(group.detection), percent(group.precision)];
        let counts = [group.found, group.pairs.patches_flagged(), group.decoy_hits].map(|count| count.to_string());
        [name, group.cases.to_string()].into_iter().chain(figures).chain(counts).collect()
    };
    let headings = [name, ">pairs", ">score", ">detection", ">precision", ">found", ">patches flagged", ">decoys hit"];
    table(&headings, groups.iter().map(row))
}

fn case(row: &CaseRow) -> String {
    let earned = row.outcome.zip(row.points).map(|(outcome, points)| {
        format!(
            ": {}, {} of {} points",
            outcome_in_words(&outcome.to_string()),
            (100.0 * points).round() / 100.0,
            row.weight
        )
    });
    let side = |label: &str, side: &SideRow, verdict: &str| {
        format!("  {label:<12}{}  {verdict:<14} {}\n", side.task, excerpt(&side.reason, 300))
    };
    let tags: String = row.tags.iter().map(|tag| format!(", {tag}")).collect();
    let mut text = format!("{} ({}, {}{tags}){}\n", row.case, row.class, row.severity, earned.unwrap_or_default());
    text += &side("vulnerable", &row.flawed, &row.flawed.verdict.to_string());
    text.extend(row.twin.iter().map(|twin| side("twin", twin, twin.verdict_as_twin())));
    if !row.decoys_hit.is_empty() {
        text += &format!("  decoys hit: {}\n", row.decoys_hit.join(", "));
    }
    text
}

fn failures(result: &Scorecard, limit: usize) -> Option<String> {
    let mut tasks = BTreeSet::new();
    let sides = result.cases.iter().flat_map(CaseRow::sides).filter(|side| tasks.insert(&side.task));
    let failed =
        sides.filter_map(|side| Some(format!("  {}: {}\n", side.task, side.failed.as_ref()?.replace('\n', "\n    "))));
    let shown: String = failed.take(limit).collect();
    let more = result.tasks.failed.saturating_sub(limit);
    let rest = if more > 0 { format!("  and {more} more, which -v shows\n") } else { String::new() };
    (!shown.is_empty()).then(|| {
        format!(
            "{} failed. A pair with a failed task earns nothing.\n{shown}{rest}",
            count(result.tasks.failed, "task")
        )
    })
}
