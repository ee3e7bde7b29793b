//! The OWASP Benchmark's rule: a test is flagged by a finding in it with exactly its CWE.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;

use super::figures::{Figures, NoLine, OrderEffect, Part, rate, rounded, total};
use crate::domain::{Counts, Cwe, Finding};
use crate::formats::cwes_listed;
use crate::scoring::matching::split_url;
use crate::table;
use crate::table::Header;

const NAME: &[&str] = &["testname"];
const CATEGORY: &[&str] = &["category"];
const IS_REAL: &[&str] = &["realvulnerability"];
const CWE: &[&str] = &["cwe"];

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:^|[^0-9])([0-9]{5})(?:[^0-9]|$)").expect("the pattern is valid"));

struct Test {
    category: String,
    is_real: bool,
    cwe: Cwe,
}

/// The tests by their number.
pub struct GroundTruth(HashMap<u32, Test>);

fn number_in(name: &str) -> Option<u32> {
    NUMBER.captures(name)?[1].parse().ok()
}

impl GroundTruth {
    /// `None` when the text is not the expected-results table.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        let mut tests = HashMap::new();
        let is_header =
            |header: &Header| [NAME, CATEGORY, IS_REAL, CWE].iter().all(|names| header.column(names).is_some());
        let found = table::each_row(
            || Ok(text.as_bytes()),
            is_header,
            |header, row| {
                let cell = |names| row.cell(header.column(names)).unwrap_or_default();
                let wrong =
                    |names, what| format!("{}: `{}` is not {what}", row.place(header.column(names)), cell(names));
                if cell(NAME).starts_with('#') {
                    return Ok(());
                }
                let number = number_in(cell(NAME)).with_context(|| wrong(NAME, "a test's name"))?;
                let is_real =
                    cell(IS_REAL).to_lowercase().parse().ok().with_context(|| wrong(IS_REAL, "true or false"))?;
                let cwe = *cwes_listed(&row.number(header.column(CWE)).unwrap_or_default())
                    .first()
                    .with_context(|| wrong(CWE, "a CWE"))?;
                let earlier = tests.insert(number, Test { category: cell(CATEGORY).to_lowercase(), is_real, cwe });
                earlier.is_none().then_some(()).with_context(|| wrong(NAME, "listed only once"))
            },
        )?;
        anyhow::ensure!(!found || !tests.is_empty(), "it lists no test");
        Ok(found.then_some(Self(tests)))
    }

    /// The test whose number is in the finding's file name or URL path.
    pub fn test_of(&self, finding: &Finding) -> Option<u32> {
        let in_file = finding.file.as_deref().and_then(|path| number_in(path.rsplit(['/', '\\']).next()?));
        let in_url = || split_url(finding.detail().url.as_ref()?).1.rsplit('/').find_map(number_in);
        in_file.or_else(in_url).filter(|number| self.0.contains_key(number))
    }

    pub fn score(&self, findings: &[&Finding]) -> Figures {
        let placed: Vec<_> = findings.iter().filter_map(|finding| Some((self.test_of(finding)?, *finding))).collect();
        let with_line: Vec<_> = placed.iter().copied().filter(|(_, finding)| finding.line.is_some()).collect();
        let (parts, without) = (self.categories(&placed), self.categories(&with_line));
        let score = mean_rate_difference(&parts);
        Figures {
            counts: total(&parts),
            score,
            findings: placed.len(),
            no_line: NoLine {
                findings: placed.len() - with_line.len(),
                counts_without: total(&without),
                score_without: mean_rate_difference(&without),
            },
            // A test is flagged or it is not, whichever finding comes first.
            order: OrderEffect { changes_score: false, changes_counts: false, low: score, high: score },
            parts,
        }
    }

    fn categories(&self, placed: &[(u32, &Finding)]) -> Vec<Part> {
        let flags = |wanted: Cwe, found: &Cwe| *found == wanted || (wanted, *found) == (Cwe(564), Cwe(89));
        let flagging =
            placed.iter().filter(|(number, finding)| finding.cwes.iter().any(|cwe| flags(self.0[number].cwe, cwe)));
        let flagged: HashSet<_> = flagging.map(|(number, _)| number).collect();
        let mut categories = BTreeMap::<&str, Counts>::new();
        for (number, test) in &self.0 {
            let counts = categories.entry(&test.category).or_default();
            *match (test.is_real, flagged.contains(number)) {
                (true, true) => &mut counts.tp,
                (true, false) => &mut counts.r#fn,
                (false, true) => &mut counts.fp,
                (false, false) => &mut counts.tn,
            } += 1;
        }
        categories.into_iter().map(|(name, counts)| Part { name: name.to_owned(), counts }).collect()
    }
}

fn mean_rate_difference(parts: &[Part]) -> f64 {
    let differences = parts.iter().map(|Part { counts, .. }| rate(counts.tp, counts.r#fn) - rate(counts.fp, counts.tn));
    rounded(100.0 * differences.sum::<f64>() / parts.len() as f64, 2)
}
