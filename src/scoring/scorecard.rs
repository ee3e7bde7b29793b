//! Scores reports against a key.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::failures::Unscanned;
use super::matching::{Attributed, Tallied, Tally, TaskIndex};
use super::pair::Pair;
use super::summary::{Context, summarize};
use super::{capability, evidence, failures, pair, triage, warnings};
use crate::domain::{
    Access, CaseName, Conditions, Correction, Key, Observed, PlaceRule, ReportedRequest, Scorecard, Side,
    SubmittedReport, Target, Task, TaskId, TaskKind, Verdict,
};
use crate::error::advise;
use crate::text::count;

/// `failed` holds the tasks that are known to have failed, with the reason. The reports may add to it.
pub fn score(
    key: &Key,
    reports: &[SubmittedReport],
    failed: BTreeMap<TaskId, String>,
    observed: &Observed,
    mut conditions: Conditions,
) -> Result<Scorecard> {
    let upheld = (key.task == TaskKind::Triage).then(|| triage::as_findings(key, reports)).transpose()?;
    let reports = upheld.as_deref().unwrap_or(reports);
    let directory = TaskIndex::new(key).served_on(&observed.ports);
    let attributed = Attributed::new(key, &directory, reports);
    let Tallied { tallies, unattributed, reached, unattributed_example } = attributed.tally(conditions.place);
    if let Some(example) = unattributed_example.as_ref().filter(|_| reached.iter().all(BTreeSet::is_empty)) {
        return Err(for_another_export(key, unattributed, example));
    }

    let (mut all_failed, unread) = failures::from_reports(key, &directory, reports, &mut conditions);
    all_failed.extend(failures::unreached(observed));
    all_failed.extend(failed);
    let unscanned = Unscanned::new(key, all_failed, unread, conditions.languages.as_ref());
    let pairs = pairs(&tallies);
    let rows_at =
        |access| -> Vec<_> { pairs.iter().map(|pair| pair::case_row(pair, &unscanned, observed, access)).collect() };

    let mut warnings = warnings::collect(key, reports, &tallies, unattributed, unattributed_example.as_deref());
    warnings.extend(warnings::of_live_scan(key, observed));
    warnings.extend(warnings::of_network(&conditions));
    let has_twins = pairs.iter().any(|pair| pair.twin.is_some());
    let with_both_halves = reports.iter().zip(&reached).find(|(_, halves)| has_twins && halves.len() > 1);
    warnings.extend(with_both_halves.map(|(entry, _)| {
        format!("{} holds both halves, so the scanner could diff each app with its twin; scan them apart", entry.name)
    }));
    let mut rows = rows_at(conditions.access);
    if conditions.access != Access::Both && rows.iter().any(|row| row.flawed.verdict == Verdict::Confirmed) {
        warnings.push(format!(
            "access is `both`, not `{}`: a vulnerability is located in the source and exploited on the running app",
            conditions.access
        ));
        conditions.access = Access::Both;
        rows = rows_at(Access::Both);
    }
    let context = Context {
        conditions,
        seed: key.seed,
        edition: key.edition,
        suites: key.suites.clone(),
        unattributed,
        left_out: reports.iter().map(|entry| entry.report.left_out).sum(),
        corrections: corrections(reports),
        saw_both_halves: with_both_halves.is_some(),
        warnings,
    };
    let mut result = summarize(context, rows);
    let capability = |serving| capability::capability(serving, &result.cases, result.counts.tp, result.precision);
    result.capability = observed.serving.as_ref().map(capability);
    Ok(result)
}

/// Each case's vulnerability and, unless the key has vulnerable sides only, its twin. By case name.
fn pairs<'t, 'a>(tallies: &'t [Tally<'a>]) -> Vec<Pair<'t, 'a>> {
    let (on_decoys, on_targets): (Vec<_>, Vec<_>) = tallies.iter().partition(|tally| tally.task.is_on_decoy);
    let of_side = |side| -> BTreeMap<_, _> {
        on_targets.iter().filter(|tally| tally.target.side == side).map(|tally| (&tally.target.case, *tally)).collect()
    };
    let twins = of_side(Side::Patched);
    let pair = |(case, vulnerable): (&CaseName, _)| {
        let mut on_decoys: Vec<_> = on_decoys.iter().copied().filter(|tally| tally.target.case == *case).collect();
        // Not by id, so that the rows of two runs are in step.
        on_decoys.sort_by_key(|tally| tally.task.decoys.first().map(|decoy| (&decoy.location.symbol, &decoy.class)));
        Pair { vulnerable, twin: twins.get(case).copied(), on_decoys }
    };
    of_side(Side::Vulnerable).into_iter().map(pair).collect()
}

fn corrections(reports: &[SubmittedReport]) -> Vec<Correction> {
    let mut counts = BTreeMap::<_, usize>::new();
    for correction in reports.iter().flat_map(|entry| &entry.report.corrections) {
        *counts.entry(Correction { findings: 0, ..correction.clone() }).or_default() += correction.findings;
    }
    counts.into_iter().map(|(correction, findings)| Correction { findings, ..correction }).collect()
}

/// The vulnerabilities with a match at an endpoint that only a replay could confirm, and the requests to replay.
pub fn unproven<'k>(
    key: &'k Key,
    reports: &[SubmittedReport],
    observed: &Observed,
    place: PlaceRule,
) -> Vec<(&'k Task, &'k Target, BTreeSet<ReportedRequest>)> {
    let directory = TaskIndex::new(key).served_on(&observed.ports);
    let attributed = Attributed::new(key, &directory, reports);
    let targets = key.tasks.iter().flat_map(|task| task.targets.iter().map(move |target| (task, target)));
    let unconfirmed = targets.zip(attributed.tally(place).tallies).filter(|((_, target), tally)| {
        target.side == Side::Vulnerable && evidence::assess(tally, observed).is_some_and(|(kind, _)| !kind.holds())
    });
    unconfirmed.map(|((task, target), tally)| (task, target, tally.requests)).collect()
}

fn for_another_export(key: &Key, read: usize, example: &str) -> anyhow::Error {
    let id = &key.tasks[0].id;
    advise(
        format!("read {}, and none belongs to a task of this key; for example, {example}", count(read, "finding")),
        format!(
            "use the key of the export that was scanned. Its paths hold a task's id, as in `{}/{id}/app.py`; \
             for a report on one task, put the id in the file's name or write `{id}=FILE`",
            key.tasks[0].half
        ),
    )
}
