//! The runs that are to be compared: checked to be comparable, uniquely labelled, and cut to the same cases.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::domain::{Access, CaseName, CaseRow, ReadBudget, Scorecard, Suite, TaskKind};
use crate::error::advise;
use crate::scoring::interval;
use crate::scoring::metric::{Totals, two_places};
use crate::text::{count, excerpt};

/// A result, with what the user calls it. That also tells two runs of one scanner apart.
pub type NamedResult<'a> = (String, &'a Scorecard);

/// A score, with the cases that it is made of.
pub struct Scored {
    pub cases: Vec<Totals>,
    pub score: f64,
    pub interval: [f64; 2],
}

impl Scored {
    pub fn of(cases: Vec<Totals>) -> Self {
        Self { score: two_places(Totals::sum(&cases).score()), interval: interval::of_score(&cases), cases }
    }

    /// Fixes have neither this nor a precision.
    pub fn detection(&self) -> Option<f64> {
        self.of_findings().map(Totals::detection)
    }

    pub fn precision(&self) -> Option<f64> {
        self.of_findings()?.precision()
    }

    fn of_findings(&self) -> Option<Totals> {
        Some(Totals::sum(&self.cases)).filter(|totals| !totals.is_of_fixes)
    }
}

pub struct Run<'a> {
    /// Unique among the runs.
    pub label: String,
    pub result: &'a Scorecard,
    /// Of the common cases, in one order for all runs.
    pub rows: Vec<&'a CaseRow>,
    /// Over `rows`.
    pub scored: Scored,
    /// The read budget whose ranking it is in. A run without one is in that of the default, or else of the smallest.
    pub ranked_at: Option<ReadBudget>,
}

pub struct RunSet<'a> {
    pub task: TaskKind,
    /// By access and read budget, and within those from the best score down. Incomplete runs come last.
    pub runs: Vec<Run<'a>>,
    pub warnings: Vec<String>,
}

impl Run<'_> {
    pub fn access(&self) -> Access {
        self.result.conditions.access
    }

    pub fn is_ranked_against(&self, other: &Self) -> bool {
        let budget = other.result.conditions.read_budget;
        self.access() == other.access() && (budget.is_none() || budget == self.ranked_at)
    }
}

pub fn by_kind(runs: Vec<NamedResult>) -> BTreeMap<TaskKind, Vec<NamedResult>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for run in runs {
        groups.entry(run.1.conditions.task).or_default().push(run);
    }
    groups
}

/// The scores of two kinds of task measure different things, even on the same cases.
pub fn check_one_kind(runs: &[NamedResult]) -> Result<()> {
    let (first_name, kind) = (&runs[0].0, runs[0].1.conditions.task);
    match runs.iter().find(|(_, result)| result.conditions.task != kind) {
        None => Ok(()),
        Some((name, other)) => Err(advise(
            format!(
                "only runs of one kind of task compare: {first_name} is of `{kind}` tasks, and {name} of `{}` tasks",
                other.conditions.task
            ),
            "give runs that were made with the same --task; `report` shows several kinds, each by itself",
        )),
    }
}

/// Runs on the same suites are grouped together. With `on_common_cases`, so are all that have a case in common.
/// A group with several read budgets is split into one for each, and its runs without a budget are in all of those.
pub fn by_suites(runs: Vec<NamedResult>, on_common_cases: bool) -> Vec<Vec<NamedResult>> {
    if on_common_cases && !common_cases(&runs).is_empty() {
        return by_read_budget(runs);
    }
    let mut groups = BTreeMap::<Vec<_>, Vec<_>>::new();
    for run in runs {
        groups.entry(run.1.suites.iter().map(|suite| &suite.name).collect()).or_default().push(run);
    }
    groups.into_values().flat_map(by_read_budget).collect()
}

fn read_budgets(runs: &[NamedResult]) -> BTreeSet<ReadBudget> {
    runs.iter().filter_map(|(_, result)| result.conditions.read_budget).collect()
}

fn by_read_budget(runs: Vec<NamedResult>) -> Vec<Vec<NamedResult>> {
    let budgets = read_budgets(&runs);
    if budgets.is_empty() {
        return vec![runs];
    }
    let at =
        |budget| runs.iter().filter(move |(_, result)| result.conditions.read_budget.is_none_or(|own| own == budget));
    budgets.into_iter().map(|budget| at(budget).cloned().collect()).collect()
}

fn common_cases<'a>(runs: &[NamedResult<'a>]) -> BTreeSet<&'a CaseName> {
    runs.iter().map(|(_, result)| names(result)).reduce(|common, names| &common & &names).unwrap_or_default()
}

fn names(result: &Scorecard) -> BTreeSet<&CaseName> {
    result.cases.iter().map(|row| &row.case).collect()
}

fn origins(result: &Scorecard) -> impl Iterator<Item = (&str, &str, &str)> {
    result.suites.iter().map(Suite::origin)
}

fn described(result: &Scorecard) -> String {
    let suites = origins(result).map(|(name, version, digest)| format!("{name} {version} ({digest:.8})"));
    format!(
        "{} of {}",
        count(result.cases.len(), result.conditions.task.case_noun()),
        suites.collect::<Vec<_>>().join(" and ")
    )
}

impl<'a> RunSet<'a> {
    pub fn new(runs: &[NamedResult<'a>], on_common_cases: bool) -> Result<Self> {
        check_one_kind(runs)?;
        let ((first_name, first), mut warnings) = (&runs[0], Vec::new());
        let task = first.conditions.task;
        if let Some((name, _)) =
            runs.iter().find(|(_, result)| result.score.is_none() || !result.cases.iter().all(CaseRow::is_scored))
        {
            return Err(advise(format!("{name} has no twins, and so no score"), "export without --side flawed"));
        }
        let common = common_cases(runs);
        if let Some((name, other)) =
            runs.iter().find(|(_, result)| !origins(result).eq(origins(first)) || names(result) != names(first))
        {
            let cause = format!("{first_name} is on {}, and {name} on {}", described(first), described(other));
            if common.is_empty() {
                return Err(advise(format!("the runs have no case in common: {cause}"), "run them on the same cases"));
            } else if !on_common_cases {
                let next = "add --common to use only the cases that all have; shards are joined with `merge`";
                return Err(advise(format!("the suite digests or cases differ: {cause}"), next));
            }
            let used = count(common.len(), task.case_noun());
            warnings.push(format!("only the {used} that all runs have are used, by name"));
            let versions: BTreeSet<_> =
                runs.iter().flat_map(|(_, result)| &result.suites).map(|suite| (&suite.name, &suite.version)).collect();
            if versions.iter().zip(versions.iter().skip(1)).any(|(one, next)| one.0 == next.0) {
                warnings.push(
                    "the runs are on different versions of a suite, so a case may differ between them".to_owned(),
                );
            }
        }
        if runs.iter().any(|(_, result)| result.conditions.place != first.conditions.place) {
            warnings.push("some runs were scored with --place file and some without".to_owned());
        }
        let budgets = read_budgets(runs);
        if budgets.len() > 1 {
            warnings.push("runs with different read budgets are not ranked or tested against each other".to_owned());
        }
        let main_budget = budgets.get(&ReadBudget::default()).or(budgets.first()).copied();

        let entry = |(label, (_, result)): (String, &NamedResult<'a>)| {
            let mut rows: Vec<_> = result.cases.iter().filter(|row| common.contains(&row.case)).collect();
            rows.sort_by_key(|row| &row.case);
            rows.dedup_by_key(|row| &row.case);
            let ranked_at = result.conditions.read_budget.or(main_budget);
            Run { label, result, scored: Scored::of(Totals::of_cases(&rows)), rows, ranked_at }
        };
        let mut runs: Vec<_> = labels(runs).into_iter().zip(runs).map(entry).collect();
        let group = |run: &Run| (run.access(), !run.result.complete, run.ranked_at);
        runs.sort_by(|a, b| {
            group(a).cmp(&group(b)).then(b.scored.score.total_cmp(&a.scored.score)).then(a.label.cmp(&b.label))
        });
        Ok(Self { task, runs, warnings })
    }
}

fn labels(runs: &[NamedResult]) -> Vec<String> {
    let mut labels: Vec<_> = runs.iter().map(|(_, result)| excerpt(&result.conditions.scanner, 80)).collect();
    if runs.iter().any(|(_, result)| result.edition != runs[0].1.edition) {
        for (label, (_, result)) in labels.iter_mut().zip(runs) {
            *label =
                format!("{label} ({})", result.edition.map_or("published".to_owned(), |edition| edition.to_string()));
        }
    }
    if read_budgets(runs).len() > 1 {
        for (label, (_, result)) in labels.iter_mut().zip(runs) {
            label.extend(result.conditions.read_budget.map(|budget| format!(" (read budget {budget})")));
        }
    }
    let by_name = |index: usize| runs[index].0.clone();
    let by_number = |index: usize| format!("#{}", index + 1);
    for suffix in [&by_name as &dyn Fn(usize) -> String, &by_number] {
        let shared: Vec<_> =
            labels.iter().map(|label| labels.iter().filter(|other| *other == label).count() > 1).collect();
        for (index, label) in labels.iter_mut().enumerate().filter(|(index, _)| shared[*index]) {
            *label = format!("{label} ({})", suffix(index));
        }
    }
    labels
}
