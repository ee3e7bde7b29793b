//! Reads the pins in `runtimes/` and the package files of apps, in the ways that languages share.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::stored;
use crate::tree::Tree;

const PROGRAMS: &str = "programs.toml";

#[derive(Deserialize)]
struct PackageFile {
    #[serde(default, alias = "require")]
    dependencies: BTreeMap<String, String>,
}

/// The conda-forge packages of an interpreter, with their versions.
pub fn conda_packages(pins: &Tree, program: &str) -> Result<String> {
    let programs: toml::Table = stored::parse_numbered_toml(&pins.text(PROGRAMS)?).context(PROGRAMS)?;
    let packages = programs.get(program).and_then(toml::Value::as_str);
    Ok(packages.with_context(|| format!("{PROGRAMS} has no `{program}`"))?.to_owned())
}

/// The names and versions in a `package.json` or a `composer.json`.
pub fn dependencies(json: &str) -> Result<BTreeMap<String, String>> {
    Ok(serde_json::from_str::<PackageFile>(json)?.dependencies)
}
