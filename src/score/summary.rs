//! Adds the cases up to the figures of a result.

use std::collections::BTreeMap;

use super::interval::{Sample, interval};
use super::pair::Scored;
use super::result::*;
use crate::blind::Key;
use crate::stored;

/// A group with fewer cases is too small to compare.
const COMPARABLE: usize = 10;

pub fn summarize(
    key: &Key,
    conditions: Conditions,
    scored: Vec<Scored>,
    findings: Buckets,
    left_out: usize,
    warnings: Vec<String>,
) -> Scorecard {
    let all: Vec<_> = scored.iter().collect();
    let rows = || scored.iter().map(|case| &case.row);
    let twins = || rows().filter_map(|row| row.twin.as_ref());
    let with = |verdict| rows().filter(|row| row.flawed.verdict == verdict).count();
    let verdicts = Verdicts {
        confirmed: with(Verdict::Confirmed),
        detected_only: with(Verdict::DetectedOnly),
        missed: with(Verdict::Missed),
    };
    let tn = twins().filter(|twin| twin.is_clean()).count();
    let counts = Counts { tp: scored.len() - verdicts.missed, r#fn: verdicts.missed, tn, fp: twins().count() - tn };

    let recall = counts.tp as f64 / scored.len() as f64;
    let true_negative_rate = share(tn, tn + counts.fp);
    let precision = share(counts.tp, counts.tp + findings.false_alarms());
    let f1 =
        precision.map(|precision| if counts.tp == 0 { 0.0 } else { 2.0 * precision * recall / (precision + recall) });
    let on_flawed: i64 = scored.iter().map(|case| case.tenths_on_flawed).sum();
    let ceiling = conditions.access.ceiling();
    let score = headline(&all);
    let sides = || rows().flat_map(CaseRow::sides);
    let failed = sides().filter(|side| side.failed.is_some()).count();
    let links = || rows().flat_map(|row| &row.flawed.links);
    Scorecard {
        format: stored::FORMAT,
        conditions,
        seed: key.seed,
        edition: key.edition,
        suites: key.suites.clone(),
        score,
        interval: score.map(|score| bounded_interval(&all, score, f64::from(ceiling))),
        ceiling,
        points: Points {
            earned: earned(&all).map(|tenths| tenths as f64 / 10.0),
            earned_on_flawed: on_flawed as f64 / 10.0,
            possible: possible(&all),
        },
        dual_evidence: percent(on_flawed, &all),
        balanced: true_negative_rate.map(|rate| two_places(50.0 * (recall + rate))),
        counts,
        recall,
        true_negative_rate,
        precision,
        f1,
        verdicts,
        captured: rows().filter(|row| row.flawed.captured).count(),
        decoy_hits: decoy_hits(&all),
        pairs: pairs(&all),
        findings,
        left_out,
        tasks: Tasks { total: key.tasks.len(), failed, unsupported: sides().filter(|side| side.unsupported).count() },
        supported: supported(&all, f64::from(ceiling)),
        links: (links().count() > 0)
            .then(|| Links { total: links().count(), found: links().filter(|link| link.found).count() }),
        capability: None,
        usage: None,
        repeats: None,
        reviewed: None,
        breakdown: breakdown(&scored),
        cases: scored.into_iter().map(|case| case.row).collect(),
        warnings,
    }
}

fn supported(all: &[&Scored], ceiling: f64) -> Option<Supported> {
    let cases: Vec<_> = all.iter().copied().filter(|case| !case.row.flawed.unsupported).collect();
    let recall = share(found(&cases), cases.len()).filter(|_| cases.len() < all.len())?;
    let twins = || cases.iter().filter_map(|case| case.row.twin.as_ref());
    let score = headline(&cases);
    Some(Supported {
        cases: cases.len(),
        score,
        interval: score.map(|score| bounded_interval(&cases, score, ceiling)),
        recall,
        true_negative_rate: share(twins().filter(|twin| twin.is_clean()).count(), twins().count()),
    })
}

fn found(cases: &[&Scored]) -> usize {
    cases.iter().filter(|case| case.row.flawed.verdict != Verdict::Missed).count()
}

pub fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

pub fn two_places(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 100.0).round() / 100.0 + 0.0
}

fn possible(cases: &[&Scored]) -> f64 {
    cases.iter().map(|case| f64::from(case.row.weight)).sum()
}

fn earned(cases: &[&Scored]) -> Option<i64> {
    cases.iter().map(|case| case.tenths).sum()
}

fn percent(tenths: i64, cases: &[&Scored]) -> f64 {
    two_places(10.0 * tenths as f64 / possible(cases))
}

fn headline(cases: &[&Scored]) -> Option<f64> {
    earned(cases).map(|tenths| percent(tenths, cases))
}

/// Cut to the scores that can occur, and always around the score itself.
fn bounded_interval(cases: &[&Scored], score: f64, ceiling: f64) -> [f64; 2] {
    let sample = |case: &&Scored| {
        let weight = f64::from(case.row.weight);
        Sample { weight, value: 10.0 * case.tenths.unwrap_or(0) as f64 / weight }
    };
    let [low, high] = interval(&cases.iter().map(sample).collect::<Vec<_>>(), ceiling);
    let floor = -ceiling - percent(cases.iter().map(|case| case.worst_penalty).sum(), cases);
    [two_places(low.max(floor).min(score)), two_places(high.min(ceiling).max(score))]
}

fn decoy_hits(cases: &[&Scored]) -> usize {
    cases.iter().map(|case| case.row.decoys_hit.len()).sum()
}

fn pairs(cases: &[&Scored]) -> Pairs {
    Pairs::of(&cases.iter().map(|case| &case.row).collect::<Vec<_>>())
}

fn breakdown(scored: &[Scored]) -> Breakdown {
    let traits = |row: &CaseRow| match row.traits.is_empty() {
        true => vec!["plain".to_owned()],
        false => row.traits.iter().map(ToString::to_string).collect(),
    };
    Breakdown {
        class: groups(scored, |row| vec![row.class.clone()]),
        tier: groups(scored, |row| row.tier.into_iter().collect()),
        severity: groups(scored, |row| vec![row.severity]),
        language: groups(scored, |row| vec![row.language]),
        suite: groups(scored, |row| vec![row.case.suite().to_owned()]),
        r#trait: groups(scored, traits),
    }
}

fn groups<K: Ord + ToString>(scored: &[Scored], names: impl Fn(&CaseRow) -> Vec<K>) -> Vec<Group> {
    let mut members: BTreeMap<K, Vec<&Scored>> = BTreeMap::new();
    for case in scored {
        for name in names(&case.row) {
            members.entry(name).or_default().push(case);
        }
    }
    let group = |(name, cases): (K, Vec<&Scored>)| Group {
        name: name.to_string(),
        cases: cases.len(),
        too_small: cases.len() < COMPARABLE,
        score: headline(&cases),
        found: found(&cases),
        decoy_hits: decoy_hits(&cases),
        pairs: pairs(&cases),
    };
    members.into_iter().map(group).collect()
}
