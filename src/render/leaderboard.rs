//! The ranking of runs as text, with the columns of their kind of task.

use super::figures::{interval_text, or_dash, percent};
use super::kinds::{FIX_HEADINGS, fix_counts, words};
use super::text_table::table;
use crate::domain::{Access, TaskKind};
use crate::scoring::comparison::{AnswerCounts, LeaderboardRow};

/// `runs` have one access.
pub fn leaderboard(kind: TaskKind, runs: &[LeaderboardRow]) -> String {
    let row = |run: &LeaderboardRow| {
        let rank = run.rank.map_or("-".to_owned(), |rank| rank.to_string());
        let first = [rank, run.name.clone(), format!("{:.2}", run.score), interval_text(run.interval)];
        first.into_iter().chain(figures(run)).chain([run.failed_tasks.to_string(), run.marks.join(", ")]).collect()
    };
    let [found, twins, decoys] = words(kind).columns.map(|name| format!(">{name}"));
    let own: &[&str] = match kind {
        TaskKind::Scan => &[">detection", ">precision", ">dual evidence", ">balanced", ">recall", ">patches flagged"],
        TaskKind::Pr | TaskKind::Triage => &[">detection", ">precision", &found, &twins, &decoys],
        TaskKind::Fix => &FIX_HEADINGS,
    };
    let headings = [&[">#", "run", ">score", ">95% interval"], own, &[">failed tasks", ""]].concat();
    let (access, table) = (runs[0].access, table(&headings, runs.iter().map(row)));
    if kind == TaskKind::Scan || access != Access::Source { format!("With {access} access\n{table}") } else { table }
}

fn figures(run: &LeaderboardRow) -> Vec<String> {
    let Some(all) = &run.of_findings else { return run.fixes.iter().flat_map(fix_counts).collect() };
    let mut figures = vec![percent(run.detection), percent(run.precision)];
    let flagged = |counts: AnswerCounts| format!("{} of {}", counts.flagged, counts.tasks);
    match &run.answers {
        Some(answers) => figures.extend([answers.vulnerable, answers.twins, answers.decoys].map(flagged)),
        None => figures.extend([
            or_dash(all.dual_evidence),
            or_dash(all.balanced),
            percent(Some(all.recall)),
            all.patches_flagged.to_string(),
        ]),
    }
    figures
}

pub fn by_suite(kind: TaskKind, runs: &[LeaderboardRow]) -> String {
    let mut all: Vec<_> = runs.iter().flat_map(|run| run.suites.iter().map(move |suite| (suite, run))).collect();
    all.sort_by_key(|(suite, _)| &suite.name);
    let rows = all.into_iter().map(|(suite, run)| {
        let interval = suite.interval.map(interval_text).unwrap_or_default();
        let figures: Vec<_> = match &suite.fixes {
            Some(fixes) => fix_counts(fixes).into(),
            None => [suite.detection, suite.precision].map(percent).into(),
        };
        [suite.name.clone(), run.name.clone(), or_dash(suite.score), interval].into_iter().chain(figures).collect()
    });
    let own: &[&str] = if kind == TaskKind::Fix { &FIX_HEADINGS } else { &[">detection", ">precision"] };
    table(&[&["suite", "run", ">score", ">95% interval"], own].concat(), rows)
}
