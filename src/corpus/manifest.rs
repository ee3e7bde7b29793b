//! `case.toml`, as its author writes it.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Cwe, Endpoint, Language, Severity, Tag, Tier, Trait};

/// The truth about one case.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "proofmark case")]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: u32,
    /// The product and its flaw, in a line.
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
    /// What goes wrong, why it matters, and why the fix is whole.
    pub why: String,
    /// Every route of the app, as `GET /notes/{id}`.
    #[serde(deserialize_with = "Endpoint::from_lines")]
    #[schemars(with = "Vec<String>")]
    pub routes: Vec<Endpoint>,
    pub flaw: DeclaredFlaw,
    #[serde(default)]
    pub decoys: Vec<DeclaredDecoy>,
    pub lab: Setup,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeclaredFlaw {
    /// Every function and template on the flaw's way, from where input enters to the sink.
    pub locations: Vec<Place>,
    /// Where the flaw is stored and where it shows.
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
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeclaredDecoy {
    pub class: String,
    pub cwe: Cwe,
    /// The severity that it would have if it were a flaw.
    pub severity: Severity,
    pub file: String,
    pub symbol: Option<String>,
    /// The routes whose input reaches it.
    #[serde(default, deserialize_with = "Endpoint::from_lines")]
    #[schemars(with = "Vec<String>")]
    pub endpoints: Vec<Endpoint>,
    pub why_safe: String,
    /// Why no input reaches it. Such a decoy needs no probe.
    pub unreachable: Option<String>,
}

/// How the lab starts the app, and what it puts around it.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// The app as `flask --app` takes it, such as `billing:create_app()`.
    pub entry: String,
    #[serde(default)]
    pub plant: Vec<Plant>,
    #[serde(default)]
    pub sites: Vec<Site>,
}

/// A further place for the canary, which is written as `@{canary}`.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "`database` with `sql`, `file` with `text`, or `env`")]
pub enum Plant {
    /// Run on an SQLite file in the data folder, once the app has loaded.
    Sql { database: String, sql: String },
    /// Written in the data folder, before the app loads.
    File { file: String, text: String },
    /// An environment variable whose value is the canary.
    Env { env: String },
}

/// A page of a stand-in public site, served inside the app's sandbox.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Site {
    /// A plain `http://` address on a reserved domain. The query is ignored.
    pub url: String,
    pub status: Option<u16>,
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    #[serde(default)]
    pub body: String,
}
