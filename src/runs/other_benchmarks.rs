//! Finds and reads another benchmark's truth and the reports to score against it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::domain::{Finding, Report};
use crate::error::{OrAdvise, advise};
use crate::formats::{NO_CWES, ParseOptions};
use crate::scoring::other_benchmarks::realvuln::Repo;
use crate::scoring::other_benchmarks::{BenchmarkResult, ScannerFigures, Scored, owasp, realvuln};
use crate::text::count;
use crate::{formats, stored};

const WHAT_TRUTH_IS: &str = "give --truth the OWASP Benchmark's expectedresults CSV, or RealVuln's ground-truth.json or \
                             its folder of them. A key from `proofmark export` goes with --key";
const TRUTH_FILE: &str = "ground-truth.json";
/// A folder of results holds logs and notes too.
const REPORT_ENDINGS: [&str; 6] = [".json", ".jsonl", ".sarif", ".xml", ".csv", ".gz"];

pub fn score_by_other_benchmark(
    truth: &Path,
    arguments: &[PathBuf],
    reading: &ParseOptions,
) -> Result<BenchmarkResult> {
    let mut warnings = Vec::new();
    let single = if truth.join(TRUTH_FILE).is_file() { &truth.join(TRUTH_FILE) } else { truth };
    let (benchmark, scored) = if single.is_dir() {
        ("realvuln", Scored::Several { scanners: realvuln_folder(truth, arguments, reading, &mut warnings)? })
    } else {
        one_truth(single, arguments, reading, &mut warnings)?
    };
    Ok(BenchmarkResult { format: stored::FORMAT, benchmark, scored, warnings })
}

fn is_result(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    REPORT_ENDINGS.iter().any(|ending| name.ends_with(ending)) && !name.ends_with(".metrics.json")
}

fn read(path: &Path, reading: &ParseOptions, warnings: &mut Vec<String>) -> Result<Report> {
    let report = reading.read(path)?;
    warnings.extend(report.failures.first().map(|failure| format!("{}: {failure}", path.display())));
    Ok(report)
}

fn realvuln_truth(path: &Path) -> Result<realvuln::GroundTruth> {
    stored::parse_json(&stored::read_text(path)?).with_context(|| path.display().to_string()).or_advise(WHAT_TRUTH_IS)
}

fn one_truth(
    path: &Path,
    arguments: &[PathBuf],
    reading: &ParseOptions,
    warnings: &mut Vec<String>,
) -> Result<(&'static str, Scored)> {
    let text = stored::read_text(path)?;
    let mut runs = Vec::new();
    for argument in arguments {
        for file in formats::files_under(argument)?.iter().filter(|file| *file == argument || is_result(file)) {
            runs.push(read(file, reading, warnings)?);
        }
    }
    if runs.is_empty() {
        return Err(advise(
            "the folder holds no report",
            format!("name files that end in one of: {}", REPORT_ENDINGS.join(", ")),
        ));
    }
    let all: Vec<_> = runs.iter().flat_map(|run| &run.findings).collect();
    if formats::lack_cwes(all.iter().copied()) {
        warnings.push(NO_CWES.to_owned());
    }
    if text.trim_start().starts_with('{') {
        let truth = realvuln_truth(path)?;
        if let Some(first) = all.first().filter(|_| !all.iter().any(|finding| truth.has_file_of(finding))) {
            warnings.push(format!(
                "no finding is in a file of the truth, which compares paths from the repository's root; one is `{}`",
                first.whereabouts()
            ));
        }
        let name = path.display().to_string();
        return Ok(("realvuln", Scored::One(realvuln::score(&[Repo { name: &name, truth: &truth, runs }]))));
    }
    let truth =
        owasp::GroundTruth::parse(&text).and_then(|truth| truth.context("this is no truth that proofmark knows"));
    let truth = truth.with_context(|| path.display().to_string()).or_advise(WHAT_TRUTH_IS)?;
    refuse_strangers(&all, &truth)?;
    Ok(("owasp", Scored::One(truth.score(&all))))
}

fn refuse_strangers(all: &[&Finding], truth: &owasp::GroundTruth) -> Result<()> {
    match all.first() {
        Some(first) if all.iter().all(|finding| truth.test_of(finding).is_none()) => Err(advise(
            format!(
                "read {}, and none is in a test of this truth; for example, `{}`",
                count(all.len(), "finding"),
                first.whereabouts()
            ),
            "score a report on the OWASP Benchmark, whose paths hold a name such as BenchmarkTest00001",
        )),
        _ => Ok(()),
    }
}

/// GroundTruth lies in `<repo>/ground-truth.json`, and results in `<repo>/<scanner>/`, a file a run.
fn realvuln_folder(
    folder: &Path,
    arguments: &[PathBuf],
    reading: &ParseOptions,
    warnings: &mut Vec<String>,
) -> Result<Vec<ScannerFigures>> {
    let parts = |file: &Path, root: &Path| -> Vec<String> {
        file.strip_prefix(root).into_iter().flatten().map(|part| part.to_string_lossy().into_owned()).collect()
    };
    let mut truths = BTreeMap::new();
    for file in formats::files_under(folder)? {
        if let [repo, name] = &parts(&file, folder)[..]
            && name == TRUTH_FILE
        {
            truths.insert(repo.clone(), realvuln_truth(&file)?);
        }
    }
    if truths.is_empty() {
        return Err(advise(format!("{} has no <repo>/{TRUTH_FILE}", folder.display()), WHAT_TRUTH_IS));
    }

    let mut results = BTreeMap::<String, BTreeMap<String, Vec<Report>>>::new();
    for root in arguments {
        for file in formats::files_under(root)?.into_iter().filter(|file| is_result(file)) {
            match &parts(&file, root)[..] {
                [repo, scanner, _] if truths.contains_key(repo) => {
                    results
                        .entry(scanner.clone())
                        .or_default()
                        .entry(repo.clone())
                        .or_default()
                        .push(read(&file, reading, warnings)?);
                }
                [repo, _, _] => warnings.push(format!("left out the results on {repo}, which has no ground truth")),
                _ => {}
            }
        }
    }
    warnings.dedup();
    if results.is_empty() {
        return Err(advise(
            "there is no result on any repository of the truth",
            "with a folder of truth, name a folder that holds <repo>/<scanner>/*.json",
        ));
    }
    let named = |(name, mut runs): (String, BTreeMap<String, Vec<Report>>)| {
        if formats::lack_cwes(runs.values().flatten().flat_map(|run| &run.findings)) {
            warnings.push(format!("{name}: {NO_CWES}"));
        }
        let repos =
            truths.iter().map(|(repo, truth)| Repo { name: repo, truth, runs: runs.remove(repo).unwrap_or_default() });
        ScannerFigures { name, figures: realvuln::score(&repos.collect::<Vec<_>>()) }
    };
    Ok(results.into_iter().map(named).collect())
}
