//! RealVuln's rule: each finding, in file order, uses up the first entry that it fits.

use std::collections::HashMap;
use std::num::NonZeroU32;

use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::figures::{Figures, NoLine, OrderEffect, Part, rate, rounded, total};
use crate::domain::{Counts, Cwe, Finding, Report};
use crate::formats::cwes_in;

/// How many lines a finding may lie outside an entry's range.
const TOLERANCE: u32 = 10;
/// How many seeded shuffles are tried, beside the file's order and its reverse.
const SHUFFLES: u32 = 200;

/// One repository's `ground-truth.json`.
#[derive(Deserialize)]
pub struct GroundTruth {
    findings: Vec<Label>,
}

#[derive(Deserialize)]
struct Label {
    is_vulnerable: bool,
    acceptable_cwes: Value,
    file: String,
    location: Option<Range>,
}

#[derive(Deserialize)]
struct Range {
    start_line: Option<u32>,
    end_line: Option<u32>,
}

/// A repository, and a scanner's runs on it.
pub struct Repo<'a> {
    pub name: &'a str,
    pub truth: &'a GroundTruth,
    pub runs: Vec<Report>,
}

/// One CWE of one result.
struct Claim {
    has_line: bool,
    /// The entries that it fits, real vulnerabilities before false-positive traps.
    fits: Vec<usize>,
}

fn comparable(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").trim_start_matches('/').to_owned()
}

impl Label {
    fn is_near(&self, line: Option<NonZeroU32>) -> bool {
        let range = self.location.as_ref().and_then(|range| Some((range.start_line?, range.end_line)));
        let (Some(line), Some((start, end))) = (line, range) else { return true };
        (start.saturating_sub(TOLERANCE)..=end.unwrap_or(start).saturating_add(TOLERANCE)).contains(&line.get())
    }
}

impl GroundTruth {
    pub fn has_file_of(&self, finding: &Finding) -> bool {
        finding
            .file
            .as_deref()
            .map(comparable)
            .is_some_and(|file| self.findings.iter().any(|entry| comparable(&entry.file) == file))
    }

    fn claims(&self, report: &Report) -> Vec<Claim> {
        let mut candidates = HashMap::<(String, Cwe), Vec<usize>>::new();
        let (vulnerabilities, traps): (Vec<_>, Vec<_>) =
            self.findings.iter().enumerate().partition(|(_, entry)| entry.is_vulnerable);
        for (index, entry) in vulnerabilities.into_iter().chain(traps) {
            for cwe in cwes_in(&entry.acceptable_cwes) {
                candidates.entry((comparable(&entry.file), cwe)).or_default().push(index);
            }
        }
        let mut claims = Vec::new();
        for (finding, file) in
            report.findings.iter().filter_map(|finding| Some((finding, comparable(finding.file.as_ref()?))))
        {
            claims.extend(finding.cwes.iter().map(|cwe| {
                let same_kind = candidates.get(&(file.clone(), *cwe)).into_iter().flatten().copied();
                Claim {
                    has_line: finding.line.is_some(),
                    fits: same_kind.filter(|&index| self.findings[index].is_near(finding.line)).collect(),
                }
            }));
        }
        claims
    }

    fn counts(&self, claims: &[&Claim]) -> Counts {
        let mut used = vec![false; self.findings.len()];
        for claim in claims {
            if let Some(&index) = claim.fits.iter().find(|&&index| !used[index]) {
                used[index] = true;
            }
        }
        let with = |is_real, is_used| {
            self.findings
                .iter()
                .zip(&used)
                .filter(|(entry, used)| (entry.is_vulnerable, **used) == (is_real, is_used))
                .count()
        };
        let tp = with(true, true);
        Counts { tp, fp: claims.len() - tp, r#fn: with(true, false), tn: with(false, false) }
    }
}

pub fn score(repos: &[Repo]) -> Figures {
    let claims: Vec<Vec<_>> =
        repos.iter().map(|repo| repo.runs.iter().map(|run| repo.truth.claims(run)).collect()).collect();
    let parts_when = |arrange: &dyn Fn(&mut Vec<&Claim>)| -> Vec<Part> {
        let part = |(repo, runs): (&Repo, &Vec<Vec<Claim>>)| {
            let counts = runs.iter().map(|run| {
                let mut run: Vec<_> = run.iter().collect();
                arrange(&mut run);
                repo.truth.counts(&run)
            });
            Part {
                name: repo.name.to_owned(),
                counts: mean(&counts.collect::<Vec<_>>()).unwrap_or_else(|| repo.truth.counts(&[])),
            }
        };
        repos.iter().zip(&claims).map(part).collect()
    };
    let parts = parts_when(&|_| ());
    let (counts, without) = (total(&parts), total(&parts_when(&|run| run.retain(|claim| claim.has_line))));
    let shuffled = (0..SHUFFLES).map(|seed| parts_when(&|run| shuffle(run, seed)));
    let others: Vec<_> = shuffled.chain([parts_when(&|run| run.reverse())]).map(|parts| total(&parts)).collect();
    let score = f3(&counts);
    let (low, high) =
        others.iter().map(f3).fold((score, score), |(low, high), other| (low.min(other), high.max(other)));
    let all = || claims.iter().flatten().flatten();
    Figures {
        score,
        findings: all().count(),
        no_line: NoLine {
            findings: all().filter(|claim| !claim.has_line).count(),
            score_without: f3(&without),
            counts_without: without,
        },
        order: OrderEffect {
            changes_score: low < high,
            changes_counts: others.iter().any(|other| *other != counts),
            low,
            high,
        },
        counts,
        parts,
    }
}

/// Claims that fit nothing count the same in any position, so they are not shuffled.
fn shuffle(run: &mut Vec<&Claim>, seed: u32) {
    let mut position = 0_u32;
    run.sort_by_cached_key(|claim| {
        position += 1;
        (!claim.fits.is_empty()).then(|| Sha256::digest([seed.to_le_bytes(), position.to_le_bytes()].concat()))
    });
}

fn mean(runs: &[Counts]) -> Option<Counts> {
    let of = |field: fn(&Counts) -> usize| {
        (runs.iter().map(field).sum::<usize>() as f64 / runs.len() as f64).round_ties_even() as usize
    };
    (!runs.is_empty()).then(|| Counts {
        tp: of(|run| run.tp),
        fp: of(|run| run.fp),
        r#fn: of(|run| run.r#fn),
        tn: of(|run| run.tn),
    })
}

fn f3(counts: &Counts) -> f64 {
    let (precision, recall) = (rate(counts.tp, counts.fp), rate(counts.tp, counts.r#fn));
    if counts.tp == 0 { 0.0 } else { rounded(100.0 * 10.0 * precision * recall / (9.0 * precision + recall), 1) }
}
