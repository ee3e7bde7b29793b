//! `--rules`: corrections from a shipped recipe, or from a file of the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::Recipe;
use crate::error::{OrAdvise, unknown};
use crate::findings::{Corrections, Reading, cwes_in};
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

/// Takes a CWE however it is spelled. An empty list takes a rule's CWEs away.
pub fn corrections<'de, D: Deserializer<'de>>(input: D) -> Result<Corrections, D::Error> {
    let entry = |(rule, value): (String, serde_json::Value)| {
        let items = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        match items.iter().find(|item| item.is_object() || cwes_in(item).is_empty()) {
            Some(item) if item.is_object() => {
                Err(D::Error::custom(format!("put the rule id that starts `{rule}.` in quotes")))
            }
            Some(item) => Err(D::Error::custom(format!("{item}, for the rule `{rule}`, is not a CWE"))),
            None => Ok((rule, cwes_in(&value))),
        }
    };
    BTreeMap::deserialize(input)?.into_iter().map(entry).collect()
}

pub fn rules_named(name: &str) -> Result<Reading> {
    let shipped = Recipe::shipped()?;
    if let Some(recipe) = shipped.iter().find(|recipe| recipe.name == name) {
        return Ok(recipe.reading());
    }
    if !Path::new(name).exists() && !name.contains(['/', '.']) {
        let names: Vec<_> = shipped.into_iter().map(|recipe| recipe.name).collect();
        return Err(unknown("recipe", name, &names, &format!("give --rules a file, or one of: {}", names.join(", "))));
    }
    let file = stored::parse_typed_toml::<RulesFile>(&stored::read_text(Path::new(name))?).context(name.to_owned());
    let RulesFile { rules, failure_rules, as_it_comes } =
        file.or_advise("under `[rules]`, write lines such as `\"rule-id\" = [89]`")?;
    Ok(Reading { format: None, rules, failure_rules, as_it_comes })
}
