//! SARIF's locations, and the paths that they stand for.

use std::collections::HashMap;
use std::num::NonZeroU32;

use super::rules::at;
use crate::formats::loose;
use crate::text::filled;
use percent_encoding::percent_decode_str;
use serde::Deserialize;

/// Base URIs may refer to each other in a cycle.
const MAX_BASES: usize = 16;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Location {
    #[serde(deserialize_with = "loose::or_default")]
    pub physical_location: Physical,
    #[serde(deserialize_with = "loose::or_default")]
    pub logical_locations: Vec<Logical>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Physical {
    #[serde(deserialize_with = "loose::or_default")]
    pub artifact_location: Address,
    #[serde(deserialize_with = "loose::or_default")]
    pub region: Region,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Region {
    #[serde(deserialize_with = "loose::line")]
    pub start_line: Option<NonZeroU32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Logical {
    pub name: Option<String>,
    pub fully_qualified_name: Option<String>,
}

#[derive(Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Address {
    uri: Option<Box<str>>,
    uri_base_id: Option<Box<str>>,
    #[serde(deserialize_with = "loose::index")]
    index: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Artifact {
    location: Address,
    #[serde(deserialize_with = "loose::or_default")]
    roles: Vec<String>,
}

pub struct Paths<'a> {
    pub artifacts: &'a [Artifact],
    pub bases: &'a HashMap<Box<str>, Address>,
}

pub fn is_web(address: &str) -> bool {
    address.starts_with("http://") || address.starts_with("https://")
}

impl Paths<'_> {
    /// The artifacts that the tool was told to scan.
    pub fn analysis_targets(&self) -> Vec<String> {
        let targets =
            self.artifacts.iter().filter(|artifact| artifact.roles.iter().any(|role| role == "analysisTarget"));
        targets.filter_map(|artifact| self.resolve(&artifact.location)).collect()
    }

    /// A file's path, or a web address.
    pub fn resolve(&self, address: &Address) -> Option<String> {
        let mut address = if address.uri.is_some() { address } else { &at(self.artifacts, address.index)?.location };
        let mut uri = address.uri.as_deref()?.to_owned();
        for _ in 0..MAX_BASES {
            let is_absolute = uri.starts_with('/') || uri.contains(":/");
            let Some(base) = address.uri_base_id.as_ref().and_then(|id| self.bases.get(id)).filter(|_| !is_absolute)
            else {
                break;
            };
            if let Some(folder) = base.uri.as_deref().filter(|folder| !folder.is_empty()) {
                uri = format!("{}/{uri}", folder.strip_suffix('/').unwrap_or(folder));
            }
            address = base;
        }
        if is_web(&uri) {
            return Some(uri);
        }
        let path = uri.strip_prefix("file://").or_else(|| uri.strip_prefix("file:")).unwrap_or(&uri);
        filled(&percent_decode_str(path).decode_utf8_lossy())
    }
}
