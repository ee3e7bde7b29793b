//! Whether a run may ship: by its score, its false alarms, and the cases that got worse since a baseline.

use anyhow::Result;
use serde::Serialize;

use super::field::{Field, tenths};
use super::paired::{self, Difference};
use crate::blind::Edition;
use crate::corpus::CaseName;
use crate::error::advise;
use crate::score::{Access, CaseRow, Scorecard, SideRow};
use crate::text::count;

pub struct Limits {
    pub min_score: Option<f64>,
    pub max_false_alarms: Option<usize>,
    /// How many cases may get worse.
    pub max_worse: usize,
    pub on_common_cases: bool,
}

#[derive(Serialize)]
pub struct Ruling {
    pub passed: bool,
    pub scanner: String,
    pub score: Option<f64>,
    pub access: Access,
    pub ceiling: u32,
    pub checks: Vec<Check>,
    /// Since the baseline.
    pub worse: Vec<Change>,
    pub better: Vec<Change>,
    pub unchanged: Vec<CaseName>,
    /// Of the run against the baseline. It says whether the change is more than luck; the gate does not rest on it.
    pub difference: Option<Difference>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Check {
    pub name: &'static str,
    pub passed: bool,
    pub detail: String,
    /// Those that a failure comes from.
    pub cases: Vec<CaseName>,
}

#[derive(Serialize)]
pub struct Change {
    pub case: CaseName,
    /// Its points.
    pub before: f64,
    pub after: f64,
    pub why: String,
}

type Named<'a> = (String, &'a Scorecard);

pub fn gate(run: Named, baseline: Option<Named>, limits: &Limits) -> Result<Ruling> {
    let result = run.1;
    let mut ruling = Ruling {
        passed: false,
        scanner: result.conditions.scanner.clone(),
        score: result.score,
        access: result.conditions.access,
        ceiling: result.ceiling,
        checks: Vec::new(),
        worse: Vec::new(),
        better: Vec::new(),
        unchanged: Vec::new(),
        difference: None,
        warnings: Vec::from_iter(
            (result.tasks.failed > 0).then(|| format!("{} failed", count(result.tasks.failed, "task"))),
        ),
    };
    if let Some(least) = limits.min_score {
        let no_score = || advise(format!("{} has no twins, and so no score", run.0), "export without --side flawed");
        let score = result.score.ok_or_else(no_score)?;
        let detail = format!("the score is {score:.2}, and must be at least {least}");
        ruling.checks.push(Check { name: "min-score", passed: score >= least, detail, cases: Vec::new() });
    }
    ruling.checks.extend(limits.max_false_alarms.map(|most| false_alarms(result, most)));
    if let Some(baseline) = baseline {
        ruling.against(run, baseline, limits)?;
    }
    ruling.passed = ruling.checks.iter().all(|check| check.passed);
    Ok(ruling)
}

/// A twin that failed counts too. Otherwise crashing would pass the gate.
fn alarms_in(row: &CaseRow) -> usize {
    row.flawed.buckets.false_alarms() + row.twin.as_ref().map_or(0, SideRow::alarms_as_twin)
}

fn false_alarms(result: &Scorecard, most: usize) -> Check {
    let all: usize = result.cases.iter().map(alarms_in).sum();
    let cases =
        result.cases.iter().filter(|row| all > most && alarms_in(row) > 0).map(|row| row.case.clone()).collect();
    let detail = format!("it has {}, and may have {most}", count(all, "false alarm"));
    Check { name: "max-false-alarms", passed: all <= most, detail, cases }
}

impl Ruling {
    fn against(&mut self, run: Named, baseline: Named, limits: &Limits) -> Result<()> {
        let (now, then) = (run.1.conditions.access, baseline.1.conditions.access);
        if now != then {
            let cause = format!("{} had `{now}` access, and the baseline {} had `{then}`", run.0, baseline.0);
            return Err(advise(cause, "give a baseline with the same access"));
        }
        if run.1.edition != baseline.1.edition && !limits.on_common_cases {
            let [now, then] = [run.1, baseline.1].map(|own| Edition::name(own.edition));
            let cause = format!("{} is on {now}, and the baseline {} on {then}", run.0, baseline.0);
            return Err(advise(
                cause,
                "run with the baseline's --seed and --edition, or add --common to gate across them",
            ));
        }
        let current = run.1;
        let mut field = Field::new(&[run, baseline], limits.on_common_cases)?;
        field.entries.sort_by_key(|entry| !std::ptr::eq(entry.result, current));
        for (after, before) in field.entries[0].rows.iter().zip(&field.entries[1].rows) {
            let points = |row| tenths(row) as f64 / 10.0;
            let change = |why| Change { case: after.case.clone(), before: points(before), after: points(after), why };
            match standing(after).cmp(&standing(before)) {
                std::cmp::Ordering::Less => self.worse.push(change(changes(before, after))),
                std::cmp::Ordering::Greater => self.better.push(change(changes(before, after))),
                std::cmp::Ordering::Equal => self.unchanged.push(after.case.clone()),
            }
        }
        let (worse, better) = (count(self.worse.len(), "case"), self.better.len());
        self.checks.push(Check {
            name: "baseline",
            passed: self.worse.len() <= limits.max_worse,
            detail: format!("{worse} got worse and {better} better; {} may get worse", limits.max_worse),
            cases: self.worse.iter().map(|change| change.case.clone()).collect(),
        });
        self.difference = paired::judged(paired::pairs(&field.entries)).pop();
        self.warnings.extend(field.warnings);
        Ok(())
    }
}

fn failures(row: &CaseRow) -> usize {
    row.sides().filter(|side| side.failed.is_some()).count()
}

/// Points come first. On equal points, a failed task or a further false alarm is worse.
fn standing(row: &CaseRow) -> impl Ord {
    (tenths(row), std::cmp::Reverse(failures(row)), std::cmp::Reverse(alarms_in(row)))
}

fn changes(before: &CaseRow, after: &CaseRow) -> String {
    let sides = ["the flaw", "the twin"].into_iter().zip(before.sides().zip(after.sides()));
    let moved =
        sides.filter(|(_, (old, new))| old.verdict != new.verdict || old.failed.is_some() != new.failed.is_some());
    let state = |side: &SideRow| if side.failed.is_some() { "failed".to_owned() } else { side.verdict.to_string() };
    let mut parts: Vec<_> = moved
        .map(|(name, (old, new))| format!("{name} was {} and is {}: {}", state(old), state(new), new.reason))
        .collect();
    let fresh: Vec<_> = after.decoys_hit.iter().filter(|own| !before.decoys_hit.contains(own)).cloned().collect();
    parts.extend((!fresh.is_empty()).then(|| format!("new decoys hit: {}", fresh.join(", "))));
    let (old, new) = (alarms_in(before), alarms_in(after));
    parts.extend((old != new).then(|| format!("false alarms went from {old} to {new}")));
    parts.join("; ")
}
