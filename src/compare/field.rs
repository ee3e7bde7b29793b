//! The runs that are to be compared: checked to be comparable, named apart, and cut to the same cases.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::blind::Suite;
use crate::corpus::CaseName;
use crate::error::advise;
use crate::score::{Access, CaseRow, Scorecard, two_places};
use crate::text::{count, excerpt};

pub struct Entry<'a> {
    /// No other entry has it.
    pub label: String,
    pub result: &'a Scorecard,
    /// Of the common cases, in one order for all entries.
    pub rows: Vec<&'a CaseRow>,
    /// Over `rows`.
    pub score: f64,
}

pub struct Field<'a> {
    /// By access, and within one from the best score down.
    pub entries: Vec<Entry<'a>>,
    pub warnings: Vec<String>,
}

impl Entry<'_> {
    pub fn access(&self) -> Access {
        self.result.conditions.access
    }
}

/// What a case earned, in tenths of a point, so that sums and ties are exact.
pub fn tenths(row: &CaseRow) -> i64 {
    (10.0 * row.points.unwrap_or(0.0)).round() as i64
}

pub fn score_of(tenths: i64, rows: &[&CaseRow]) -> f64 {
    two_places(10.0 * tenths as f64 / rows.iter().map(|row| f64::from(row.weight)).sum::<f64>())
}

fn names(result: &Scorecard) -> BTreeSet<&CaseName> {
    result.cases.iter().map(|row| &row.case).collect()
}

fn origins(result: &Scorecard) -> impl Iterator<Item = (&str, &str, &str)> {
    result.suites.iter().map(Suite::origin)
}

fn described(result: &Scorecard) -> String {
    let suites = origins(result).map(|(name, version, digest)| format!("{name} {version} ({digest:.8})"));
    format!("{} of {}", count(result.cases.len(), "pair"), suites.collect::<Vec<_>>().join(" and "))
}

impl<'a> Field<'a> {
    /// Each result comes with what the user calls it, which also tells two runs of one scanner apart.
    pub fn new(runs: &[(String, &'a Scorecard)], on_common_cases: bool) -> Result<Self> {
        let ((first_name, first), mut warnings) = (&runs[0], Vec::new());
        if let Some((name, _)) =
            runs.iter().find(|(_, own)| own.score.is_none() || own.cases.iter().any(|row| row.twin.is_none()))
        {
            return Err(advise(format!("{name} has no twins, and so no score"), "export without --side flawed"));
        }
        let common = runs.iter().fold(names(first), |common, (_, own)| &common & &names(own));
        if let Some((name, other)) =
            runs.iter().find(|(_, own)| !origins(own).eq(origins(first)) || names(own) != names(first))
        {
            let cause = format!("{first_name} is on {}, and {name} on {}", described(first), described(other));
            if common.is_empty() {
                return Err(advise(format!("the runs have no case in common: {cause}"), "run them on the same cases"));
            } else if !on_common_cases {
                let next = "add --common to use only the cases that all have; shards are joined with `merge`";
                return Err(advise(format!("the suite digests or cases differ: {cause}"), next));
            }
            warnings.push(format!("only the {} that all runs have are used, by name", count(common.len(), "pair")));
            let versions: BTreeSet<_> =
                runs.iter().flat_map(|(_, own)| &own.suites).map(|own| (&own.name, &own.version)).collect();
            if versions.iter().zip(versions.iter().skip(1)).any(|(one, next)| one.0 == next.0) {
                warnings.push(
                    "the runs are on different versions of a suite, so a case may differ between them".to_owned(),
                );
            }
        }
        if runs.iter().any(|(_, own)| own.conditions.place != first.conditions.place) {
            warnings.push("some runs were scored with --place file and some without".to_owned());
        }

        let entry = |(label, (_, result)): (String, &(String, &'a Scorecard))| {
            let mut rows: Vec<_> = result.cases.iter().filter(|row| common.contains(&row.case)).collect();
            rows.sort_by_key(|row| &row.case);
            rows.dedup_by_key(|row| &row.case);
            Entry { label, result, score: score_of(rows.iter().map(|row| tenths(row)).sum(), &rows), rows }
        };
        let mut entries: Vec<_> = labels(runs).into_iter().zip(runs).map(entry).collect();
        entries
            .sort_by(|a, b| a.access().cmp(&b.access()).then(b.score.total_cmp(&a.score)).then(a.label.cmp(&b.label)));
        Ok(Self { entries, warnings })
    }
}

fn labels(runs: &[(String, &Scorecard)]) -> Vec<String> {
    let mut labels: Vec<_> = runs.iter().map(|(_, result)| excerpt(&result.conditions.scanner, 80)).collect();
    if runs.iter().any(|(_, own)| own.edition != runs[0].1.edition) {
        for (label, (_, own)) in labels.iter_mut().zip(runs) {
            *label = format!("{label} ({})", own.edition.map_or("published".to_owned(), |edition| edition.to_string()));
        }
    }
    let by_name = |index: usize| runs[index].0.clone();
    let by_number = |index: usize| format!("#{}", index + 1);
    for suffix in [&by_name as &dyn Fn(usize) -> String, &by_number] {
        let shared: Vec<_> =
            labels.iter().map(|label| labels.iter().filter(|other| *other == label).count() > 1).collect();
        for (index, label) in labels.iter_mut().enumerate().filter(|(index, _)| shared[*index]) {
            *label = format!("{label} ({})", suffix(index));
        }
    }
    labels
}
