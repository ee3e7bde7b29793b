//! The problems of one case, in its files and in the pages that it serves.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

use super::hints::Hints;
use super::problem::{Problem, ProblemKind};
use crate::corpus::Case;
use crate::domain::Side;
use crate::sandbox::AppHost;
use crate::text::excerpt;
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

pub fn inspect(case: &Case, hints: &Hints, host: Option<&Arc<AppHost>>) -> Vec<Problem> {
    let mut inspector = Inspector { case, hints, seen: BTreeSet::new(), problems: Vec::new() };
    if case.manifest.decoys.is_empty() && case.change.is_none() {
        inspector.add(ProblemKind::Defect, None, "it has no decoy".to_owned());
    }
    let label = |side| if side == Side::Patched { " of the patched twin" } else { "" };
    for side in Side::BOTH {
        for (path, bytes) in &case.own_text(side).0 {
            let is_upstreams = case
                .codebase()
                .and_then(|codebase| codebase.source().ok())
                .is_some_and(|source| source.0.contains_key(path));
            if !is_upstreams {
                inspector.check_line(path, || format!("the name of {path}"));
            }
            for (number, line) in (1..).zip(stored::decode(bytes).lines()) {
                inspector.check_line(line, || format!("{path}:{number}{}", label(side)));
            }
        }
    }
    for (host, side) in host.into_iter().flat_map(|host| Side::BOTH.map(|side| (host, side))) {
        match proof::crawl(host, case, side) {
            Ok(proof::Crawl { pages, leak }) => {
                if let Some(request) = leak {
                    let place = format!("the response to {request}{}", label(side));
                    inspector.add(
                        ProblemKind::Defect,
                        Some(place),
                        "a crawler sees the canary; plant it elsewhere".to_owned(),
                    );
                }
                for (address, text) in &pages {
                    let text = without_noise(text);
                    text.lines().for_each(|line| {
                        inspector.check_line(line, || format!("the response to {address}{}", label(side)))
                    });
                }
            }
            Err(error) => {
                inspector.add(ProblemKind::Unresolved, Some(side.describe().to_owned()), format!("{error:#}"));
                break;
            }
        }
    }
    inspector.problems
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
