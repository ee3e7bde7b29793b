//! `--rules`: corrections from a shipped recipe, or from a file of the user's.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::definition::Recipe;
use super::rule_table::corrections;
use crate::error::{OrAdvise, unknown};
use crate::formats::{Corrections, ParseOptions};
use crate::stored;

/// A recipe is such a file too.
#[derive(Deserialize)]
struct RulesFile {
    #[serde(deserialize_with = "corrections")]
    rules: Corrections,
    #[serde(default)]
    failure_rules: BTreeSet<String>,
    #[serde(default)]
    as_it_comes: bool,
}

pub fn rules_named(name: &str) -> Result<ParseOptions> {
    let shipped = Recipe::shipped()?;
    if let Some(recipe) = shipped.iter().find(|recipe| recipe.name == name) {
        return Ok(recipe.parse_options());
    }
    if !Path::new(name).exists() && !name.contains(['/', '.']) {
        let names: Vec<_> = shipped.into_iter().map(|recipe| recipe.name).collect();
        return Err(unknown("recipe", name, &names, &format!("give --rules a file, or one of: {}", names.join(", "))));
    }
    let file = stored::parse_typed_toml::<RulesFile>(&stored::read_text(Path::new(name))?).context(name.to_owned());
    let RulesFile { rules, failure_rules, as_it_comes } =
        file.or_advise("under `[rules]`, write lines such as `\"rule-id\" = [89]`")?;
    Ok(ParseOptions { rules, failure_rules, as_it_comes, ..ParseOptions::default() })
}
