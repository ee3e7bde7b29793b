//! A target is one side of one case: a vulnerability, or the place where it is patched.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::canary::Canary;
use super::endpoint::Endpoint;
use super::terms::{CaseName, Cwe, Difficulty, Location, Severity, Side, Tag, Tier, Trait};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Target {
    pub case: CaseName,
    pub side: Side,
    pub class: String,
    pub severity: Severity,
    #[serde(default)]
    pub tier: Option<Tier>,
    #[serde(default)]
    pub traits: BTreeSet<Trait>,
    #[serde(default)]
    pub tags: BTreeSet<Tag>,
    /// Only in a real codebase.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<Difficulty>,
    pub flaw: Vulnerability,
    /// When absent, the task's canary applies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub canary: Option<Canary>,
}

impl Target {
    /// What must be found: each link of a chain, or the vulnerability as a chain of one.
    pub fn links(&self) -> Vec<Link> {
        let Vulnerability { cwe, further_cwes, locations, endpoints, links } = self.flaw.clone();
        match links.is_empty() {
            true => vec![Link { class: self.class.clone(), cwe, further_cwes, locations, endpoints }],
            false => links,
        }
    }
}

/// Where the vulnerability lies; on the patched twin, where the patched code is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Vulnerability {
    pub cwe: Cwe,
    /// CWEs that are accepted in addition to those of its class.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub further_cwes: Vec<Cwe>,
    pub locations: Vec<Location>,
    #[serde(default)]
    pub endpoints: Vec<Endpoint>,
    /// The links of an exploit chain. `locations` and `endpoints` then cover all of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Link {
    pub class: String,
    pub cwe: Cwe,
    /// CWEs that are accepted in addition to those of its class.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub further_cwes: Vec<Cwe>,
    pub locations: Vec<Location>,
    #[serde(default)]
    pub endpoints: Vec<Endpoint>,
}

/// Code that looks dangerous and is safe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Decoy {
    /// In a codebase's task, the case that it came with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<CaseName>,
    pub class: String,
    pub cwe: Cwe,
    pub severity: Severity,
    #[serde(flatten)]
    pub location: Location,
    #[serde(default)]
    pub endpoints: Vec<Endpoint>,
}
