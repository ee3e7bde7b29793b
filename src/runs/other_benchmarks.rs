//! Finds and reads another benchmark's ground truth and the reports to score against it.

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

const GROUND_TRUTH_HINT: &str = "give --truth the OWASP Benchmark's expectedresults CSV, or RealVuln's ground-truth.json or \
                             its folder of them. A key from `proofmark export` goes with --key";
const GROUND_TRUTH_FILE: &str = "ground-truth.json";
/// A folder of results holds logs and notes too.
const REPORT_EXTENSIONS: [&str; 6] = [".json", ".jsonl", ".sarif", ".xml", ".csv", ".gz"];

pub fn score_by_other_benchmark(
    ground_truth: &Path,
    arguments: &[PathBuf],
    parse_options: &ParseOptions,
) -> Result<BenchmarkResult> {
    let mut warnings = Vec::new();
    let single = if ground_truth.join(GROUND_TRUTH_FILE).is_file() {
        &ground_truth.join(GROUND_TRUTH_FILE)
    } else {
        ground_truth
    };
    let (benchmark, scored) = if single.is_dir() {
        (
            "realvuln",
            Scored::Several { scanners: realvuln_folder(ground_truth, arguments, parse_options, &mut warnings)? },
        )
    } else {
        score_by_file(single, arguments, parse_options, &mut warnings)?
    };
    Ok(BenchmarkResult { format: stored::FORMAT, benchmark, scored, warnings })
}

fn is_result(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    REPORT_EXTENSIONS.iter().any(|extension| name.ends_with(extension)) && !name.ends_with(".metrics.json")
}

fn read(path: &Path, parse_options: &ParseOptions, warnings: &mut Vec<String>) -> Result<Report> {
    let report = parse_options.read(path)?;
    warnings.extend(report.failures.first().map(|failure| format!("{}: {failure}", path.display())));
    Ok(report)
}

fn read_realvuln(path: &Path) -> Result<realvuln::GroundTruth> {
    stored::parse_json(&stored::read_text(path)?)
        .with_context(|| path.display().to_string())
        .or_advise(GROUND_TRUTH_HINT)
}

fn score_by_file(
    path: &Path,
    arguments: &[PathBuf],
    parse_options: &ParseOptions,
    warnings: &mut Vec<String>,
) -> Result<(&'static str, Scored)> {
    let text = stored::read_text(path)?;
    let mut runs = Vec::new();
    for argument in arguments {
        for file in formats::files_under(argument)?.iter().filter(|file| *file == argument || is_result(file)) {
            runs.push(read(file, parse_options, warnings)?);
        }
    }
    if runs.is_empty() {
        return Err(advise(
            "the folder holds no report",
            format!("name files that end in one of: {}", REPORT_EXTENSIONS.join(", ")),
        ));
    }
    let all: Vec<_> = runs.iter().flat_map(|run| &run.findings).collect();
    if formats::lack_cwes(all.iter().copied()) {
        warnings.push(NO_CWES.to_owned());
    }
    if text.trim_start().starts_with('{') {
        let ground_truth = read_realvuln(path)?;
        if let Some(first) = all.first().filter(|_| !all.iter().any(|finding| ground_truth.has_file_of(finding))) {
            warnings.push(format!(
                "no finding is in a file of the ground truth, which compares paths from the repository's root; one is `{}`",
                first.location_text()
            ));
        }
        let name = path.display().to_string();
        return Ok(("realvuln", Scored::One(realvuln::score(&[Repo { name: &name, truth: &ground_truth, runs }]))));
    }
    let ground_truth = owasp::GroundTruth::parse(&text)
        .and_then(|ground_truth| ground_truth.context("this is not a ground-truth format that proofmark knows"));
    let ground_truth = ground_truth.with_context(|| path.display().to_string()).or_advise(GROUND_TRUTH_HINT)?;
    ensure_owasp_findings(&all, &ground_truth)?;
    Ok(("owasp", Scored::One(ground_truth.score(&all))))
}

fn ensure_owasp_findings(all: &[&Finding], ground_truth: &owasp::GroundTruth) -> Result<()> {
    match all.first() {
        Some(first) if all.iter().all(|finding| ground_truth.test_of(finding).is_none()) => Err(advise(
            format!(
                "read {}, and none is in a test of this ground truth; for example, `{}`",
                count(all.len(), "finding"),
                first.location_text()
            ),
            "score a report on the OWASP Benchmark, whose paths hold a name such as BenchmarkTest00001",
        )),
        _ => Ok(()),
    }
}

/// The ground truth is in `<repo>/ground-truth.json`, and results are in `<repo>/<scanner>/`, one file for each run.
fn realvuln_folder(
    folder: &Path,
    arguments: &[PathBuf],
    parse_options: &ParseOptions,
    warnings: &mut Vec<String>,
) -> Result<Vec<ScannerFigures>> {
    let parts = |file: &Path, root: &Path| -> Vec<String> {
        file.strip_prefix(root).into_iter().flatten().map(|part| part.to_string_lossy().into_owned()).collect()
    };
    let mut ground_truths = BTreeMap::new();
    for file in formats::files_under(folder)? {
        if let [repo, name] = &parts(&file, folder)[..]
            && name == GROUND_TRUTH_FILE
        {
            ground_truths.insert(repo.clone(), read_realvuln(&file)?);
        }
    }
    if ground_truths.is_empty() {
        return Err(advise(format!("{} has no <repo>/{GROUND_TRUTH_FILE}", folder.display()), GROUND_TRUTH_HINT));
    }

    let mut results = BTreeMap::<String, BTreeMap<String, Vec<Report>>>::new();
    for root in arguments {
        for file in formats::files_under(root)?.into_iter().filter(|file| is_result(file)) {
            match &parts(&file, root)[..] {
                [repo, scanner, _] if ground_truths.contains_key(repo) => {
                    results.entry(scanner.clone()).or_default().entry(repo.clone()).or_default().push(read(
                        &file,
                        parse_options,
                        warnings,
                    )?);
                }
                [repo, _, _] => warnings.push(format!("left out the results on {repo}, which has no ground truth")),
                _ => {}
            }
        }
    }
    warnings.dedup();
    if results.is_empty() {
        return Err(advise(
            "there is no result on any repository of the ground truth",
            "with a ground-truth folder, name a folder that holds <repo>/<scanner>/*.json",
        ));
    }
    let named = |(name, mut runs): (String, BTreeMap<String, Vec<Report>>)| {
        if formats::lack_cwes(runs.values().flatten().flat_map(|run| &run.findings)) {
            warnings.push(format!("{name}: {NO_CWES}"));
        }
        let repos = ground_truths.iter().map(|(repo, ground_truth)| Repo {
            name: repo,
            truth: ground_truth,
            runs: runs.remove(repo).unwrap_or_default(),
        });
        ScannerFigures { name, figures: realvuln::score(&repos.collect::<Vec<_>>()) }
    };
    Ok(results.into_iter().map(named).collect())
}
