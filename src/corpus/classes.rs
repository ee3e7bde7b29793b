//! `classes.toml`: the classes of flaw and the CWEs that name each.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::Cwe;

#[derive(Debug, Deserialize)]
pub struct Classes {
    pub classes: BTreeMap<String, Class>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Class {
    pub title: String,
    /// What reviewers call it.
    pub names: Vec<String>,
    /// Further words that would give the class away in an app.
    #[serde(default)]
    pub jargon: Vec<String>,
    /// Whether only a script that runs in a browser proves it.
    #[serde(default)]
    pub needs_browser: bool,
    pub cwes: Vec<Member>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    pub id: Cwe,
    pub why: String,
}

impl Class {
    pub fn cwe_set(&self) -> BTreeSet<Cwe> {
        self.cwes.iter().map(|member| member.id).collect()
    }
}
