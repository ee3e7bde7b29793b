//! Whether a finding's location is right, and how far off it is when it is not.

use std::cmp::Reverse;

use super::attribute::split_url;
use crate::domain::{Bucket, CitedFinding, Endpoint, Finding, Location, PlaceRule, Task};
use crate::text::excerpt;

const MAX_REASON_LENGTH: usize = 1000;

/// How a location matches, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Endpoint,
    Symbol,
    /// With the location's length, since the innermost function is the one that is meant.
    Line(Reverse<u32>),
    File,
}

/// Where a finding is, seen from inside its task.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place<'a> {
    pub file: Option<&'a str>,
    pub line: Option<u32>,
    pub symbol: Option<&'a str>,
    pub path: Option<&'a str>,
    pub method: Option<&'a str>,
}

impl<'a> Place<'a> {
    pub fn of(finding: &'a Finding, file: Option<&'a str>) -> Self {
        let detail = finding.detail();
        Self {
            file,
            line: finding.line.map(u32::from),
            symbol: detail.symbol.as_deref(),
            path: detail.url.as_deref().map(|url| split_url(url).1),
            method: detail.method.as_deref(),
        }
    }

    /// A line outranks a symbol: with a line in a function that the key names, the symbol says nothing more.
    pub fn without_overruled_symbol(self, task: &Task) -> Self {
        let is_named =
            |line| task.locations().any(|location| self.file == Some(&location.file) && location.holds(line));
        Self { symbol: self.symbol.filter(|_| !self.line.is_some_and(is_named)), ..self }
    }

    pub fn fit(&self, location: &Location, rule: PlaceRule) -> Option<Fit> {
        match self.line {
            _ if self.file != Some(&location.file) => None,
            _ if rule == PlaceRule::File => Some(Fit::File),
            Some(line) if location.holds(line) => {
                Some(Fit::Line(Reverse(location.end_line.saturating_sub(location.start_line))))
            }
            // A template's symbol is its file's name, which would bring back the whole file.
            Some(_) if location.is_template() => None,
            _ => self.symbol.filter(|symbol| same_symbol(symbol, &location.symbol)).map(|_| Fit::Symbol),
        }
    }

    pub fn is_at(&self, endpoints: &[Endpoint], task: &Task) -> bool {
        self.path.is_some_and(|path| task.routes_to(endpoints, self.method, path))
    }

    /// The nearest location in the same file, and how many lines lie between. Without a line, the distance is unknown.
    pub fn nearest<'l>(&self, locations: &'l [Location]) -> Option<(Option<u32>, &'l Location)> {
        let distance = |location: &Location| {
            self.line.map(|line| location.start_line.saturating_sub(line).max(line.saturating_sub(location.end_line)))
        };
        let in_file = locations.iter().filter(|location| self.file == Some(&location.file));
        in_file.map(|location| (distance(location), location)).min_by_key(|(distance, _)| *distance)
    }

    pub fn cite(&self, finding: &Finding, bucket: Bucket) -> CitedFinding {
        CitedFinding {
            bucket,
            file: self.file.map(str::to_owned),
            line: self.line,
            symbol: self.symbol.map(str::to_owned),
            path: self.path.map(str::to_owned),
            method: self.method.map(str::to_owned),
            cwe: finding.cwes.to_vec(),
            rule: finding.rule.as_deref().map(str::to_owned),
            reason: finding.detail().reason.as_deref().map(|reason| excerpt(reason, MAX_REASON_LENGTH)),
        }
    }
}

/// Either name may be the more qualified: `find`, `Ledger.find` and `billing.Ledger.find()` are one symbol.
fn same_symbol(reported: &str, known: &str) -> bool {
    let parts = |name| str::rsplit(name, ['.', ':', '/', '#']).map(str::trim).filter(|part| !part.is_empty());
    let reported = reported.split('(').next().unwrap_or_default();
    parts(reported).next().is_some() && parts(reported).zip(parts(known)).all(|(a, b)| a == b)
}
