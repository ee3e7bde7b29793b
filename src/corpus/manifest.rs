//! `case.toml`, as its author writes it.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::classes::CweEntry;
use super::codebase::CodebaseManifest;
use super::setup::{Plant, Setup, Site};
use crate::domain::{Cwe, Difficulty, Endpoint, Language, Severity, Tag, Tier, Trait};
use crate::stored;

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
    /// A case in a codebase leaves it out.
    #[schemars(default)]
    pub language: Language,
    /// For a case in a real codebase, that folder's name in `codebases/`.
    pub codebase: Option<String>,
    /// Only in a codebase.
    pub difficulty: Option<Difficulty>,
    /// Only in a codebase.
    pub change: Option<ChangeKind>,
    /// `original`, or the address and author of the write-up that the case is drawn from.
    pub origin: String,
    /// What goes wrong, why it matters, and why the fix is complete.
    pub why: String,
    /// Every route of the app, as `GET /notes/{id}`. A case in a codebase leaves it out.
    #[serde(deserialize_with = "Endpoint::from_lines")]
    #[schemars(with = "Option<Vec<String>>")]
    pub routes: Vec<Endpoint>,
    pub flaw: DeclaredVulnerability,
    #[serde(default)]
    pub decoys: Vec<DeclaredDecoy>,
    /// In a codebase it has only `plant` and `sites`, and may be left out.
    #[schemars(with = "Option<EitherSetup>")]
    pub lab: Setup,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    /// It adds something that the codebase did not do.
    Feature,
    Edit,
}

impl Manifest {
    /// Of a case in a codebase, whose language and setup it takes.
    pub(super) fn in_codebase(text: &str, codebase: &CodebaseManifest) -> Result<Self> {
        let mut fields: Table = stored::parse_numbered_toml(text)?;
        if let Some(inherited) = ["language", "routes"].iter().find(|field| fields.contains_key(**field)) {
            bail!("a case in a codebase has no `{inherited}`");
        }
        let own: CaseSetup =
            fields.remove("lab").map_or(Ok(CaseSetup::default()), Value::try_into).context("in `lab`")?;
        fields.insert("language".to_owned(), Value::try_from(codebase.language)?);
        fields.insert("routes".to_owned(), Value::Array(Vec::new()));
        fields.insert("lab".to_owned(), Value::try_from(&codebase.lab)?);
        let mut manifest: Self = fields.try_into()?;
        manifest.lab = Setup { plant: own.plant, ..codebase.lab.clone() };
        manifest.lab.sites.extend(own.sites);
        let endpoints = manifest.decoys.iter().flat_map(|decoy| &decoy.endpoints).chain(&manifest.flaw.endpoints);
        manifest.routes = endpoints.cloned().collect::<BTreeSet<_>>().into_iter().collect();

        ensure!(
            manifest.difficulty.is_some() && manifest.change.is_some(),
            "a case in a codebase needs `difficulty` and `change`"
        );
        ensure!(manifest.flaw.links.is_empty(), "a case in a codebase cannot be a chain");
        let mut lines = manifest
            .flaw
            .locations
            .iter()
            .map(|place| place.lines)
            .chain(manifest.decoys.iter().map(|decoy| decoy.lines));
        ensure!(
            lines.all(|lines| lines.is_none()),
            "in a codebase a location has no `lines`: it is those that the change writes"
        );
        Ok(manifest)
    }
}

/// What a case adds to its codebase's setup.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct CaseSetup {
    plant: Vec<Plant>,
    sites: Vec<Site>,
}

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only the schema uses it")]
enum EitherSetup {
    Small(Box<Setup>),
    InCodebase(CaseSetup),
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
