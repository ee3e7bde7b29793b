//! Another benchmark's score as text.

use super::text_table::table;
use crate::domain::Counts;
use crate::scoring::other_benchmarks::{BenchmarkResult, Figures, Scored};

const COUNTS: [&str; 4] = [">tp", ">fp", ">fn", ">tn"];

fn cells(counts: &Counts) -> [String; 4] {
    [counts.tp, counts.fp, counts.r#fn, counts.tn].map(|count| count.to_string())
}

/// With `verbose`, also the counts of each category or repository.
pub fn benchmark_scores(outcome: &BenchmarkResult, verbose: bool) -> String {
    let (rule, part, decimals) = match outcome.benchmark {
        "owasp" => {
            ("OWASP Benchmark: the mean over categories of true-positive rate minus false-positive rate", "category", 2)
        }
        _ => ("RealVuln: F3", "repository", 1),
    };
    let all: Vec<(&str, &Figures)> = match &outcome.scored {
        Scored::One(figures) => vec![("report", figures)],
        Scored::Several { scanners } => {
            scanners.iter().map(|scanner| (scanner.name.as_str(), &scanner.figures)).collect()
        }
    };
    let row = |(name, figures): &(&str, &Figures)| {
        let Figures { order, no_line, .. } = figures;
        let by_order = if order.changes_score {
            format!("{:.decimals$} to {:.decimals$}", order.low, order.high)
        } else {
            "the same".to_owned()
        };
        let sensitivity = [
            format!("{} of {}", no_line.findings, figures.findings),
            format!("{:.decimals$}", no_line.score_without),
            by_order,
        ];
        [(*name).to_owned(), format!("{:.decimals$}", figures.score)]
            .into_iter()
            .chain(cells(&figures.counts))
            .chain(sensitivity)
            .collect()
    };
    let headings =
        [&["scanner", ">score"][..], &COUNTS, &[">findings with no line", ">score without them", "in other orders"]]
            .concat();
    let mut sections = vec![format!("{rule}\n"), table(&headings, all.iter().map(row))];
    for (name, figures) in all.iter().filter(|_| verbose) {
        let rows =
            figures.parts.iter().map(|part| [part.name.clone()].into_iter().chain(cells(&part.counts)).collect());
        sections.push(table(&[&[format!("{name}, by {part}").as_str()][..], &COUNTS].concat(), rows));
    }
    sections.join("\n")
}
