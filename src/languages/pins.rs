//! Reads the pins in `runtimes/`, their hashes, and the package files of apps, in the ways that languages share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;
use serde::Deserialize;

use crate::error::advise;
use crate::stored;
use crate::tree::Tree;

pub const PROGRAMS: &str = "programs.toml";
pub const PYTHON_PINS: &str = "python.txt";
pub const PYTHON_HASHES: &str = "python.hashes.txt";

/// Python packages, for pip to install.
#[derive(Clone, Debug, Default)]
pub struct PipPins {
    /// Each as `name==version`.
    pub pins: Vec<String>,
    /// The same as a requirements file for `--require-hashes`, if hashes were given.
    pub with_hashes: Option<String>,
}

impl PipPins {
    /// The file that holds the hashes for a recipe.
    pub fn hashes_file(recipe: &Path) -> PathBuf {
        recipe.with_extension("hashes.txt")
    }

    /// `hashes` is in pip's requirements format. Only its hashes are taken, so it cannot add a package or an option.
    pub fn new(pins: Vec<String>, hashes: Option<&str>) -> Result<Self> {
        static HASH: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"--hash[= ][a-z0-9]+:[0-9a-fA-F]+").expect("the pattern is valid"));
        if pins.iter().any(|pin| pin.contains("--hash")) {
            let next = "keep the pins as `name==version`, and put the hashes beside their file in NAME.hashes.txt";
            return Err(advise("there is a `--hash` among the pins", next));
        }
        let Some(hashes) = hashes else { return Ok(Self { pins, with_hashes: None }) };
        let joined = hashes.replace("\r\n", "\n").replace("\\\n", " ");
        let entries: BTreeMap<_, _> =
            joined.lines().filter_map(|line| Some((release(line)?, line.split('#').next()?))).collect();
        let with_hashes = |pin: &String| {
            let entry = release(pin).and_then(|release| entries.get(&release).copied()).unwrap_or_default();
            let options: Vec<_> = HASH.find_iter(entry).map(|option| option.as_str()).collect();
            if options.is_empty() {
                let next =
                    "add its hashes to that file, as scripts/hash_pins.py does, or delete the file to check none";
                return Err(advise(format!("the .hashes.txt file beside the pins has no hash for `{pin}`"), next));
            }
            Ok(format!("{} {}\n", pin.replace(char::is_control, " "), options.join(" ")))
        };
        let with_hashes = Some(pins.iter().map(with_hashes).collect::<Result<_>>()?);
        Ok(Self { pins, with_hashes })
    }
}

/// The package and version that a requirement pins, spelt in one way.
fn release(requirement: &str) -> Option<(String, String)> {
    let (package, rest) = requirement.split_once("==")?;
    let name = package.split('[').next()?.trim();
    let version = rest.trim_start().split([' ', '\t', ';']).next()?;
    let is_name = name.starts_with(|first: char| first.is_ascii_alphanumeric());
    is_name.then(|| (name.to_lowercase().replace(['_', '.'], "-"), version.to_lowercase()))
}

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
