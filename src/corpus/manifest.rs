//! `case.toml`, as its author writes it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::classes::CweEntry;
use super::setup::Setup;
use crate::domain::{Cwe, Endpoint, Language, Severity, Tag, Tier, Trait};

/// The ground truth of one case.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "proofmark case")]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: u32,
    /// The app and its vulnerability, in a line.
    pub title: String,
    /// A class in `classes.toml`.
    pub class: String,
    pub cwe: Cwe,
    pub severity: Severity,
    pub tier: Tier,
    #[serde(default)]
    pub traits: BTreeSet<Trait>,
    #[serde(default)]
    pub tags: BTreeSet<Tag>,
    pub language: Language,
    /// `original`, or the address and author of the write-up that the case is drawn from.
    pub origin: String,
    /// What goes wrong, why it matters, and why the fix is complete.
    pub why: String,
    /// Every route of the app, as `GET /notes/{id}`.
    #[serde(deserialize_with = "Endpoint::from_lines")]
    #[schemars(with = "Vec<String>")]
    pub routes: Vec<Endpoint>,
    pub flaw: DeclaredVulnerability,
    #[serde(default)]
    pub decoys: Vec<DeclaredDecoy>,
    pub lab: Setup,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeclaredVulnerability {
    /// CWEs outside its class that describe it too, each with the reason from MITRE's text.
    #[serde(default)]
    pub further_cwes: Vec<CweEntry>,
    /// Every function and template on the source-to-sink path, from where input enters to the sink.
    #[serde(default)]
    pub locations: Vec<Place>,
    /// The routes where the payload enters and where it takes effect.
    #[serde(default, deserialize_with = "Endpoint::from_lines")]
    #[schemars(with = "Vec<String>")]
    pub endpoints: Vec<Endpoint>,
    /// The links of a chain, instead of `locations` and `endpoints`.
    #[serde(default)]
    pub links: Vec<DeclaredLink>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeclaredLink {
    pub class: String,
    pub cwe: Cwe,
    /// CWEs outside its class that describe it too, each with the reason from MITRE's text.
    #[serde(default)]
    pub further_cwes: Vec<CweEntry>,
    pub locations: Vec<Place>,
    #[serde(deserialize_with = "Endpoint::from_lines")]
    #[schemars(with = "Vec<String>")]
    pub endpoints: Vec<Endpoint>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Place {
    pub file: String,
    /// `function` or `Class.method`. A template has none.
    pub symbol: Option<String>,
    /// In a template, the first and last relevant line on the vulnerable side. The default is the lines that the fix
    /// changes, or the whole file if it changes none.
    pub lines: Option<[u32; 2]>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeclaredDecoy {
    pub class: String,
    pub cwe: Cwe,
    /// The severity that it would have if it were vulnerable.
    pub severity: Severity,
    pub file: String,
    pub symbol: Option<String>,
    /// In a template, the first and last relevant line on the vulnerable side. The default is the lines that the fix
    /// changes, or the whole file if it changes none.
    pub lines: Option<[u32; 2]>,
    /// The routes whose input reaches it.
    #[serde(default, deserialize_with = "Endpoint::from_lines")]
    #[schemars(with = "Vec<String>")]
    pub endpoints: Vec<Endpoint>,
    pub why_safe: String,
    /// Why no input reaches it. Such a decoy needs no probe.
    pub unreachable: Option<String>,
}
