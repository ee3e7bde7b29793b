//! A comparison as text.

use super::differences;
use super::figures::{interval_text, or_dash, p_value, parts, percent};
use super::kinds::{heading_suffix, words};
use super::leaderboard::{by_suite, leaderboard};
use super::text_table::table;
use crate::domain::TaskKind;
use crate::scoring::comparison::{Comparison, Difference, Gap, Judgement};
use crate::text::count;

/// Without `verbose`, how many cases a list shows.
const CASES_SHOWN: usize = 8;
/// The same for the differences among many runs, for each access.
const DIFFERENCES_SHOWN: usize = 15;

fn case_list(heading: String, items: Vec<String>, verbose: bool) -> String {
    let shown = if verbose { items.len() } else { items.len().min(CASES_SHOWN) };
    let more = (shown < items.len()).then(|| format!("and {} more, which -v shows", items.len() - shown));
    let lines: String = items[..shown].iter().chain(&more).map(|item| format!("  {item}\n")).collect();
    format!("{heading}: {}\n{lines}", count(items.len(), "case"))
}

pub fn comparison(all: &Comparison, verbose: bool) -> String {
    let suites: Vec<_> = all.suites.iter().map(|suite| format!("{} {}", suite.name, suite.version)).collect();
    let (runs, cases) = (count(all.runs.len(), "run"), count(all.cases, all.task.case_noun()));
    let mut sections = vec![format!("{runs} on {cases} of {}{}\n", suites.join(" and "), heading_suffix(all.task))];
    sections.extend(all.runs.chunk_by(|a, b| a.access == b.access).map(|runs| leaderboard(all.task, runs)));
    if all.runs.iter().any(|run| !run.suites.is_empty()) {
        sections.push(by_suite(all.task, &all.runs));
    }
    sections.extend(all.prevalence.map(|prevalence| at_prevalence(all, prevalence)));
    if !all.memorisation_gaps.is_empty() {
        sections.push(gaps(all.task, &all.memorisation_gaps));
    }
    if !all.differences.is_empty() {
        sections.push(differences(all, verbose));
    }
    let overlap = &all.overlap;
    let [lost, won] = match all.task {
        TaskKind::Scan | TaskKind::Pr => ["Missed", "Found"],
        TaskKind::Triage => ["Wrongly dismissed", "Rightly upheld"],
        TaskKind::Fix => ["Not fixed", "Fixed"],
    };
    let by_all = overlap.missed_by_all.iter().map(ToString::to_string).collect();
    let mut lists = case_list(words(all.task).missed_by_all.to_owned(), by_all, verbose);
    if overlap.missed_by < all.runs.len() {
        let missed = overlap.missed.iter().map(|missed| format!("{} ({} runs)", missed.case, missed.runs)).collect();
        lists += &case_list(format!("{lost} by {} or more", overlap.missed_by), missed, verbose);
    }
    if all.runs.len() > 1 {
        let found_by_one = overlap.found_by_one.iter().map(|found| format!("{} ({})", found.case, found.run)).collect();
        lists += &case_list(format!("{won} by one alone"), found_by_one, verbose);
    }
    for best in &all.best_combinations {
        lists += &format!(
            "Best two with {} access: {} + {} would score {:.2} ({}), {:+.2} over the better alone\n",
            best.access,
            best.a,
            best.b,
            best.score,
            parts(Some(best.detection), best.precision),
            best.gain
        );
    }
    sections.push(lists);
    sections.join("\n")
}

fn at_prevalence(all: &Comparison, prevalence: f64) -> String {
    let ratio = |value: Option<f64>| value.map_or("finds none".to_owned(), |value| format!("{value:.1}"));
    let rows = all.runs.iter().filter_map(|run| Some((run, run.at_prevalence.as_ref()?))).map(|(run, projected)| {
        let range = projected.alarms_interval.map_or("-".to_owned(), |[low, high]| format!("{low:.1} to {high:.1}"));
        vec![
            run.name.clone(),
            ratio(projected.alarms_per_flaw),
            range,
            ratio(projected.findings_per_flaw),
            or_dash(projected.precision),
        ]
    });
    let words = words(all.task);
    let (tasks, flagged) = (words.tasks, format!(">{} {} for each found", words.tasks, words.flagged));
    let headings = ["run", &flagged, ">range", ">findings for each found", ">precision"];
    format!("If {}% of {tasks} had a vulnerability\n{}", (prevalence * 1e8).round() / 1e6, table(&headings, rows))
}

fn gaps(kind: TaskKind, gaps: &[Gap]) -> String {
    let has_parts = kind != TaskKind::Fix;
    let row = |gap: &Gap| {
        let scores = [gap.published_score, gap.edition_score, gap.gap].map(|score| format!("{score:.2}"));
        let cases = [gap.lost, gap.gained].map(|count| count.to_string());
        let change = |[published, edition]: [Option<f64>; 2]| format!("{} to {}", percent(published), percent(edition));
        let verdict = [p_value(gap.p_corrected), gap.verdict.to_string().replace('_', " ")];
        [gap.edition_run.clone()]
            .into_iter()
            .chain(scores)
            .chain([interval_text(gap.interval)])
            .chain(cases)
            .chain(verdict)
            .chain([gap.detection, gap.precision].map(change).into_iter().filter(|_| has_parts))
            .collect()
    };
    let mut headings =
        vec!["run", ">published", ">edition", ">gap", ">95% interval", ">lost", ">gained", ">corrected p", "verdict"];
    headings.extend([">detection", ">precision"].into_iter().filter(|_| has_parts));
    format!(
        "Memorisation gap: the score as published, less that on an edition\n{}",
        table(&headings, gaps.iter().map(row))
    )
}

fn differences(all: &Comparison, verbose: bool) -> String {
    let mut shown = if verbose { all.differences.iter().collect() } else { differences::shown(all) };
    let is_cut = shown.len() < all.differences.len();
    if is_cut {
        shown = shown
            .chunk_by(|one, next| one.a == next.a)
            .flat_map(|rows| rows.iter().take(DIFFERENCES_SHOWN))
            .copied()
            .collect();
    }
    let row = |difference: &Difference| {
        let verdict = format!(
            "{}{}",
            difference.verdict.to_string().replace('_', " "),
            if difference.same_access { "" } else { " *" }
        );
        let ahead = format!("{} to {}", difference.a_ahead, difference.b_ahead);
        vec![
            difference.a.clone(),
            difference.b.clone(),
            format!("{:+.2}", difference.difference),
            interval_text(difference.interval),
            ahead,
            p_value(difference.p_corrected),
            verdict,
        ]
    };
    let headings = ["run", "against", ">difference", ">95% interval", ">cases ahead", ">corrected p", "verdict"];
    let mut text = table(&headings, shown.iter().copied().map(row));
    if is_cut {
        text += &format!(
            "These are {} of {} differences: the first run against those next in rank. -v and --json give all.\n",
            shown.len(),
            all.differences.len()
        );
    }
    if shown.iter().any(|difference| !difference.same_access) {
        text += "* They had different access, so this compares more than the scanners.\n";
    }
    if shown.iter().any(|difference| !difference.same_edition) {
        text += "Runs on different editions read different text, so their difference may come from training-data contamination.\n";
    }
    if shown.iter().any(|difference| difference.verdict == Judgement::TooCloseToCall) {
        text += &format!(
            "Too close to call is not equal: {} cannot separate close scanners.\n",
            count(all.cases, all.task.case_noun())
        );
    }
    text
}
