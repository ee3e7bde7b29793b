//! Whether a run may ship: by its score, its false positives, and the cases that got worse since a baseline.

use anyhow::Result;
use serde::Serialize;

use super::case_change::{changes, false_positives_in, points, rank_key};
use super::paired;
use super::paired::Difference;
use super::runs::{NamedResult, RunSet, check_one_kind};
use crate::domain::{Access, CaseName, Edition, Fixes, Scorecard, TaskKind};
use crate::error::advise;
use crate::text::count;

pub struct Limits {
    pub min_score: Option<f64>,
    pub min_recall: Option<f64>,
    pub min_precision: Option<f64>,
    pub max_false_alarms: Option<usize>,
    /// How many cases may get worse.
    pub max_worse: usize,
    pub on_common_cases: bool,
}

impl Limits {
    fn flag_about_findings(&self) -> Option<&'static str> {
        (self.min_recall.and(Some("--min-recall")))
            .or(self.min_precision.and(Some("--min-precision")))
            .or(self.max_false_alarms.and(Some("--max-false-alarms")))
    }
}

#[derive(Serialize)]
pub struct GateResult {
    pub passed: bool,
    pub scanner: String,
    pub task: TaskKind,
    pub score: Option<f64>,
    pub detection: Option<f64>,
    pub precision: Option<f64>,
    /// Only for `fix` tasks. They have no detection, precision or dual evidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixes: Option<Fixes>,
    pub dual_evidence: Option<f64>,
    pub balanced: Option<f64>,
    pub complete: bool,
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
    /// The cases that made the check fail.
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

pub fn gate(run: NamedResult, baseline: Option<NamedResult>, limits: &Limits) -> Result<GateResult> {
    let (result, task) = (run.1, run.1.conditions.task);
    if let Some(flag) = limits.flag_about_findings().filter(|_| task == TaskKind::Fix) {
        let cause = format!("{flag} is a limit on findings, and {} is of `fix` tasks, which have none", run.0);
        return Err(advise(cause, "gate fixes with --min-score or --baseline"));
    }
    let mut ruling = GateResult {
        passed: false,
        scanner: result.conditions.scanner.clone(),
        task,
        score: result.score,
        detection: result.detection,
        precision: result.precision,
        fixes: result.fixes.clone(),
        dual_evidence: (task != TaskKind::Fix).then_some(result.dual_evidence),
        balanced: result.balanced,
        complete: result.complete,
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
    ruling.checks.extend(limits.min_recall.map(|least| at_least("min-recall", Some(result.recall), least)));
    ruling.checks.extend(limits.min_precision.map(|least| at_least("min-precision", result.precision, least)));
    ruling.checks.extend(limits.max_false_alarms.map(|most| false_positives(result, most)));
    if let Some(baseline) = baseline {
        ruling.against(run, baseline, limits)?;
    }
    ruling.checks.extend((!result.complete).then(|| incomplete(result)));
    ruling.passed = ruling.checks.iter().all(|check| check.passed);
    Ok(ruling)
}

/// A scanner with no finding has no precision, and so cannot have enough of it.
fn at_least(name: &'static str, share: Option<f64>, least: f64) -> Check {
    let shown = share.map_or("undefined with no finding".to_owned(), |share| format!("{share:.3}"));
    let detail = format!("{} is {shown}, and must be at least {least}", name.trim_start_matches("min-"));
    Check { name, passed: share.unwrap_or(0.0) >= least, detail, cases: Vec::new() }
}

fn incomplete(result: &Scorecard) -> Check {
    let detail = "over a tenth of the supported tasks failed, in the run or in one of its repeats".to_owned();
    let cases = result.cases.iter().filter(|row| row.has_failed()).map(|row| row.case.clone()).collect();
    Check { name: "complete", passed: false, detail, cases }
}

fn false_positives(result: &Scorecard, most: usize) -> Check {
    let all: usize = result.cases.iter().map(false_positives_in).sum();
    let cases = result
        .cases
        .iter()
        .filter(|row| all > most && false_positives_in(row) > 0)
        .map(|row| row.case.clone())
        .collect();
    let detail = format!("it has {}, and may have {most}", count(all, "false positive"));
    Check { name: "max-false-alarms", passed: all <= most, detail, cases }
}

impl GateResult {
    fn against(&mut self, run: NamedResult, baseline: NamedResult, limits: &Limits) -> Result<()> {
        check_one_kind(&[run.clone(), baseline.clone()])?;
        let (now, then) = (run.1.conditions.access, baseline.1.conditions.access);
        if now != then {
            let cause = format!("{} had `{now}` access, and the baseline {} had `{then}`", run.0, baseline.0);
            return Err(advise(cause, "give a baseline with the same access"));
        }
        if let (Some(now), Some(then)) = (run.1.conditions.read_budget, baseline.1.conditions.read_budget)
            && now != then
        {
            let cause = format!("{} had the `{now}` read budget, and the baseline {} had `{then}`", run.0, baseline.0);
            return Err(advise(cause, format!("run with --read-budget {then}, or give another baseline")));
        }
        if run.1.edition != baseline.1.edition && !limits.on_common_cases {
            let [now, then] = [run.1, baseline.1].map(|result| Edition::name(result.edition));
            let cause = format!("{} is on {now}, and the baseline {} on {then}", run.0, baseline.0);
            return Err(advise(
                cause,
                "run with the baseline's --seed and --edition, or add --common to gate across them",
            ));
        }
        if !baseline.1.complete {
            let cause = format!("the baseline {} is incomplete, so nothing could get worse than it", baseline.0);
            return Err(advise(cause, "run it again with --retry-failed, or give another baseline"));
        }
        let current = run.1;
        let mut set = RunSet::new(&[run, baseline], limits.on_common_cases)?;
        set.runs.sort_by_key(|entry| !std::ptr::eq(entry.result, current));
        for (after, before) in set.runs[0].rows.iter().zip(&set.runs[1].rows) {
            let change = |why| Change { case: after.case.clone(), before: points(before), after: points(after), why };
            match rank_key(after).cmp(&rank_key(before)) {
                std::cmp::Ordering::Less => self.worse.push(change(changes(self.task, before, after))),
                std::cmp::Ordering::Greater => self.better.push(change(changes(self.task, before, after))),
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
        self.difference = paired::judged([(&set.runs[0], &set.runs[1])].into_iter()).pop();
        self.warnings.extend(set.warnings);
        Ok(())
    }
}
