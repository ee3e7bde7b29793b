//! A comparison and a gate's ruling as text.

use super::differences;
use super::figures::{interval_text, or_dash, p_value, parts, percent};
use super::text_table::table;
use crate::scoring::comparison::gate::GateResult;
use crate::scoring::comparison::{Comparison, Difference, Gap, Judgement, LeaderboardRow};
use crate::text::{count, excerpt};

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
    let mut sections =
        vec![format!("{} on {} of {}\n", count(all.runs.len(), "run"), count(all.cases, "pair"), suites.join(" and "))];
    sections.extend(all.runs.chunk_by(|a, b| a.access == b.access).map(leaderboard));
    if all.runs.iter().any(|run| !run.suites.is_empty()) {
        sections.push(by_suite(&all.runs));
    }
    sections.extend(all.prevalence.map(|prevalence| at_prevalence(all, prevalence)));
    if !all.memorisation_gaps.is_empty() {
        sections.push(gaps(&all.memorisation_gaps));
    }
    if !all.differences.is_empty() {
        sections.push(differences(all, verbose));
    }
    let overlap = &all.overlap;
    let by_all = overlap.missed_by_all.iter().map(ToString::to_string).collect();
    let mut lists = case_list("Missed by all".to_owned(), by_all, verbose);
    if overlap.missed_by < all.runs.len() {
        let missed = overlap.missed.iter().map(|missed| format!("{} ({} runs)", missed.case, missed.runs)).collect();
        lists += &case_list(format!("Missed by {} or more", overlap.missed_by), missed, verbose);
    }
    if all.runs.len() > 1 {
        let found_by_one = overlap.found_by_one.iter().map(|found| format!("{} ({})", found.case, found.run)).collect();
        lists += &case_list("Found by one alone".to_owned(), found_by_one, verbose);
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

fn leaderboard(runs: &[LeaderboardRow]) -> String {
    let row = |run: &LeaderboardRow| {
        let rank = run.rank.map_or("-".to_owned(), |rank| rank.to_string());
        let score = [
            format!("{:.2}", run.score),
            interval_text(run.interval),
            percent(Some(run.detection)),
            percent(run.precision),
        ];
        let others = [or_dash(run.dual_evidence), or_dash(run.balanced), percent(Some(run.recall))];
        let counts = [run.patches_flagged, run.failed_tasks].map(|count| count.to_string());
        [rank, run.name.clone()]
            .into_iter()
            .chain(score)
            .chain(others)
            .chain(counts)
            .chain([run.marks.join(", ")])
            .collect()
    };
    let headings = [
        ">#",
        "run",
        ">score",
        ">95% interval",
        ">detection",
        ">precision",
        ">dual evidence",
        ">balanced",
        ">recall",
        ">patches flagged",
        ">failed tasks",
        "",
    ];
    format!("With {} access\n{}", runs[0].access, table(&headings, runs.iter().map(row)))
}

fn by_suite(runs: &[LeaderboardRow]) -> String {
    let mut all: Vec<_> = runs.iter().flat_map(|run| run.suites.iter().map(move |suite| (suite, run))).collect();
    all.sort_by_key(|(suite, _)| &suite.name);
    let rows = all.into_iter().map(|(suite, run)| {
        let interval = suite.interval.map(interval_text).unwrap_or_default();
        let figures = [or_dash(suite.score), interval, percent(suite.detection), percent(suite.precision)];
        [suite.name.clone(), run.name.clone()].into_iter().chain(figures).collect()
    });
    table(&["suite", "run", ">score", ">95% interval", ">detection", ">precision"], rows)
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
    let headings = ["run", ">apps flagged for each found", ">range", ">findings for each found", ">precision"];
    format!("If {}% of apps had a vulnerability\n{}", (prevalence * 1e8).round() / 1e6, table(&headings, rows))
}

fn gaps(gaps: &[Gap]) -> String {
    let row = |gap: &Gap| {
        let scores = [gap.published_score, gap.edition_score, gap.gap].map(|score| format!("{score:.2}"));
        let cases = [gap.lost, gap.gained].map(|count| count.to_string());
        let change = |[published, edition]: [Option<f64>; 2]| format!("{} to {}", percent(published), percent(edition));
        let verdict = [
            p_value(gap.p_corrected),
            gap.verdict.to_string().replace('_', " "),
            change(gap.detection.map(Some)),
            change(gap.precision),
        ];
        [gap.edition_run.clone()]
            .into_iter()
            .chain(scores)
            .chain([interval_text(gap.interval)])
            .chain(cases)
            .chain(verdict)
            .collect()
    };
    let headings = [
        "run",
        ">published",
        ">edition",
        ">gap",
        ">95% interval",
        ">lost",
        ">gained",
        ">corrected p",
        "verdict",
        ">detection",
        ">precision",
    ];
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
        text +=
            &format!("Too close to call is not equal: {} cannot separate close scanners.\n", count(all.cases, "pair"));
    }
    text
}

pub fn ruling(ruling: &GateResult) -> String {
    let word = |passed| if passed { "passed" } else { "FAILED" };
    let mut text = format!(
        "{}: {} scores {} with {} access ({}; dual evidence {:.2} of {}, balanced {})\n",
        word(ruling.passed),
        excerpt(&ruling.scanner, 80),
        or_dash(ruling.score),
        ruling.access,
        parts(ruling.detection, ruling.precision),
        ruling.dual_evidence,
        ruling.ceiling,
        or_dash(ruling.balanced)
    );
    for check in &ruling.checks {
        text += &format!("  {}  {}: {}\n", word(check.passed), check.name, check.detail);
        let cases = check.cases.iter().filter(|_| check.name != "baseline");
        text.extend(cases.map(|case| format!("            {case}\n")));
    }
    for change in &ruling.worse {
        text += &format!(
            "\nWorse: {}, from {} to {} points\n  {}\n",
            change.case,
            change.before,
            change.after,
            excerpt(&change.why, 400)
        );
    }
    text.extend(ruling.difference.iter().map(|difference| {
        let verdict = difference.verdict.to_string().replace('_', " ");
        format!(
            "\nAgainst the baseline: {:+.2} (95% interval {}), {verdict}\n",
            difference.difference,
            interval_text(difference.interval)
        )
    }));
    text
}
