//! Shrinks SARIF results as they stream past. Their rules and artifacts may only come later in the file.

use std::fmt;
use std::num::NonZeroU32;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};

use super::places::{Address, Location};
use super::rules::{Kind, Reference};
use crate::domain::Detail;
use crate::formats::loose;
use crate::formats::request::http_text;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a result, which is an object")]
struct SarifResult {
    #[serde(deserialize_with = "loose::text")]
    rule_id: Option<String>,
    #[serde(deserialize_with = "loose::index")]
    rule_index: Option<usize>,
    #[serde(deserialize_with = "loose::or_default")]
    rule: Reference,
    kind: Option<String>,
    baseline_state: Option<String>,
    #[serde(deserialize_with = "loose::or_default")]
    suppressions: Vec<Suppression>,
    #[serde(deserialize_with = "loose::or_default")]
    locations: Vec<Location>,
    #[serde(deserialize_with = "loose::or_default")]
    code_flows: Vec<CodeFlow>,
    #[serde(deserialize_with = "loose::or_default")]
    related_locations: Vec<Location>,
    #[serde(deserialize_with = "loose::or_default")]
    properties: loose::Properties,
    #[serde(deserialize_with = "loose::or_default")]
    taxa: Vec<Reference>,
    web_request: Option<Box<WebRequest>>,
    web_response: Option<Box<WebResponse>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CodeFlow {
    #[serde(deserialize_with = "loose::or_default")]
    thread_flows: Vec<ThreadFlow>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ThreadFlow {
    #[serde(deserialize_with = "loose::or_default")]
    locations: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Step {
    #[serde(deserialize_with = "loose::or_default")]
    location: Location,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Suppression {
    status: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WebRequest {
    method: Option<String>,
    target: Option<String>,
    headers: serde_json::Value,
    body: serde_json::Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WebResponse {
    body: Option<Content>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Content {
    text: Option<String>,
}

impl SarifResult {
    fn is_left_out(&self) -> bool {
        let accepted =
            |suppression: &Suppression| suppression.status.as_deref().is_none_or(|status| status == "accepted");
        matches!(self.kind.as_deref(), Some("pass" | "notApplicable"))
            || self.baseline_state.as_deref() == Some("absent")
            || (!self.suppressions.is_empty() && self.suppressions.iter().all(accepted))
    }
}

/// One location of one result. `kind` and `address` index the sets of [`Results`].
pub struct Occurrence {
    pub kind: usize,
    pub address: usize,
    pub line: Option<NonZeroU32>,
    pub detail: Option<Box<Detail>>,
    /// The result's data flow, and its related locations: each an address and a line.
    pub other_places: Option<Box<[Vec<Line>; 2]>>,
}

pub type Line = (usize, Option<NonZeroU32>);

#[derive(Default)]
pub struct Results {
    pub kinds: IndexSet<Kind, RandomState>,
    pub addresses: IndexSet<Address, RandomState>,
    pub occurrences: Vec<Occurrence>,
    pub left_out: usize,
}

impl Results {
    fn add(&mut self, mut entry: SarifResult) {
        if entry.is_left_out() {
            self.left_out += 1;
            return;
        }
        entry.rule.id = entry.rule_id.or(entry.rule.id);
        entry.rule.index = entry.rule.index.or(entry.rule_index);
        let (kind, _) =
            self.kinds.insert_full(Kind { rule: entry.rule, properties: entry.properties, taxa: entry.taxa });
        let WebRequest { method, target, headers, body } =
            entry.web_request.map(|request| *request).unwrap_or_default();
        let evidence = entry.web_response.and_then(|response| response.body?.text);
        let headers = headers.as_object().into_iter().flatten();
        let headers = headers.filter_map(|(name, value)| Some((name.as_str(), value.as_str()?)));
        let request = http_text(method.as_deref(), target.as_deref(), headers, body["text"].as_str());
        let shared = Detail { method, url: target, evidence, request, ..Detail::default() };
        let steps = entry.code_flows.into_iter().flat_map(|flow| flow.thread_flows).flat_map(|thread| thread.locations);
        let others = [self.lines(steps.map(|step| step.location)), self.lines(entry.related_locations.into_iter())];
        let other_places = others.iter().any(|lines| !lines.is_empty()).then(|| Box::new(others));
        if entry.locations.is_empty() {
            entry.locations.push(Location::default());
        }
        for Location { physical_location: physical, logical_locations } in entry.locations {
            let symbol =
                logical_locations.into_iter().find_map(|logical| logical.fully_qualified_name.or(logical.name));
            let (address, _) = self.addresses.insert_full(physical.artifact_location);
            let detail = Detail { symbol, ..shared.clone() }.boxed();
            self.occurrences.push(Occurrence {
                kind,
                address,
                line: physical.region.start_line,
                detail,
                other_places: other_places.clone(),
            });
        }
    }

    fn lines(&mut self, locations: impl Iterator<Item = Location>) -> Vec<Line> {
        let places = locations.map(|location| location.physical_location);
        places.map(|place| (self.addresses.insert_full(place.artifact_location).0, place.region.start_line)).collect()
    }
}

impl<'de> Deserialize<'de> for Results {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut results = Self::default();
        input.deserialize_seq(&mut results)?;
        Ok(results)
    }
}

impl<'de> Visitor<'de> for &mut Results {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of results")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(entry) = entries.next_element()? {
            self.add(entry);
        }
        Ok(())
    }
}
