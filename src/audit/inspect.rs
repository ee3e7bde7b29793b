//! The problems of one case, in its files and in the pages that it serves.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::hints::Hints;
use super::problem::{Problem, ProblemKind};
use crate::corpus::Case;
use crate::domain::{CaseName, Side};
use crate::proof::ProofHost;
use crate::text::excerpt;
use crate::tree::Tree;
use crate::{proof, stored};

struct Inspector<'a> {
    case: &'a Case,
    hints: &'a Hints,
    /// A line that both sides have, or that a page only repeats, is reported once.
    seen: BTreeSet<String>,
    problems: Vec<Problem>,
}

impl Inspector<'_> {
    fn add(&mut self, kind: ProblemKind, place: Option<String>, detail: String) {
        self.problems.push(Problem { case: Some(self.case.name.clone()), kind, place, detail });
    }

    fn check_line(&mut self, line: &str, place: impl Fn() -> String) {
        if self.seen.insert(line.trim().to_owned()) {
            for (kind, what) in self.hints.in_line(line) {
                self.add(kind, Some(place()), format!("{what} in: {}", excerpt(line, 100)));
            }
        }
    }

    fn check_files(&mut self, files: &Tree, label: &str, is_own_name: impl Fn(&str) -> bool) {
        for (path, bytes) in &files.0 {
            if is_own_name(path) {
                self.check_line(path, || format!("the name of {path}"));
            }
            for (number, line) in (1..).zip(stored::decode(bytes).lines()) {
                self.check_line(line, || format!("{path}:{number}{label}"));
            }
        }
    }

    fn check_own_text(&mut self) {
        let upstream = self.case.codebase().and_then(|codebase| codebase.source().ok());
        let of_change = if upstream.is_some() { " in the change's text" } else { "" };
        for side in Side::BOTH {
            let is_own_name = |path: &str| upstream.as_ref().is_none_or(|upstream| !upstream.0.contains_key(path));
            self.check_files(&self.case.own_text(side), &format!("{of_change}{}", label(side)), is_own_name);
        }
    }

    fn check_pages(&mut self, host: &ProofHost) {
        for side in Side::BOTH {
            let crawl = match proof::crawl(host, self.case, side) {
                Ok(crawl) => crawl,
                Err(error) => {
                    return self.add(ProblemKind::Unresolved, Some(side.describe().to_owned()), format!("{error:#}"));
                }
            };
            self.problems.extend(crawl.leak.map(|request| leak(self.case.name.clone(), side, &request)));
            for (address, text) in &crawl.pages {
                without_noise(text)
                    .lines()
                    .for_each(|line| self.check_line(line, || format!("the response to {address}{}", label(side))));
            }
        }
    }
}

/// Strips binary bodies and random tokens from a response, since they can contain a short hint by chance.
fn without_noise(response: &str) -> String {
    static LONG_RUN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\w.-]{22,}").expect("the pattern is valid"));
    let is_random = |run: &str| {
        let kinds = [char::is_ascii_uppercase, char::is_ascii_lowercase, char::is_ascii_digit];
        kinds.iter().all(|kind| run.chars().any(|character| kind(&character)))
    };
    let text =
        response.split_once("\n\n").filter(|(_, body)| body.contains('\0')).map_or(response, |(headers, _)| headers);
    LONG_RUN
        .replace_all(text, |run: &Captures| if is_random(&run[0]) { String::new() } else { run[0].to_owned() })
        .into()
}

fn label(side: Side) -> &'static str {
    if side == Side::Patched { " of the patched twin" } else { "" }
}

fn leak(case: CaseName, side: Side, request: &str) -> Problem {
    let (place, detail) =
        (format!("the response to {request}{}", label(side)), "a crawler sees the canary; plant it elsewhere");
    Problem { case: Some(case), kind: ProblemKind::Defect, place: Some(place), detail: detail.to_owned() }
}

/// `cases` are a small case alone, or those of one codebase.
pub fn inspect(cases: &[&Case], hints: &Hints, host: Option<&ProofHost>) -> Vec<Problem> {
    let inspector = |case| Inspector { case, hints, seen: BTreeSet::new(), problems: Vec::new() };
    let mut first = inspector(cases[0]);
    let Some(codebase) = cases[0].codebase() else {
        if first.case.manifest.decoys.is_empty() {
            first.add(ProblemKind::Defect, None, "it has no decoy".to_owned());
        }
        first.check_own_text();
        host.into_iter().for_each(|host| first.check_pages(host));
        return first.problems;
    };
    // Without packages, `app/` is the product itself.
    if !codebase.manifest.packages.is_empty() {
        first.check_files(&codebase.site, &format!(" of {}", codebase.folder), |_| true);
    }
    let mut problems: Vec<_> = first.problems.into_iter().map(|problem| Problem { case: None, ..problem }).collect();
    for mut inspector in cases.iter().map(|case| inspector(case)) {
        inspector.check_own_text();
        problems.extend(inspector.problems);
    }
    // Its pages are mostly upstream's text, so only the canaries are looked for.
    match host.map_or(Ok(Vec::new()), |host| proof::leaks_in(host, codebase, cases)) {
        Ok(leaks) => problems.extend(leaks.into_iter().map(|(case, side, request)| leak(case, side, &request))),
        Err(error) => {
            let (place, detail) = (Some(codebase.folder.clone()), format!("{error:#}"));
            problems.push(Problem { case: None, kind: ProblemKind::Unresolved, place, detail });
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_archive_or_a_token_spells_no_hint() {
        assert_eq!(super::without_noise("name: lfi.gz\n\n\0\nLFI"), "name: lfi.gz");
        let page = "a: b\n\n<p id=sqlInjectionDemonstration>";
        assert_eq!(super::without_noise(&format!("{page}q7Zk-XSS-p0aVw3Lm9sTr2Yc")), page);
    }
}
