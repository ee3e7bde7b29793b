//! `classes.toml`: the vulnerability classes and the CWEs in each.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::domain::Cwe;

#[derive(Clone, Debug, Deserialize)]
pub struct Classes {
    pub classes: BTreeMap<String, Class>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Class {
    pub title: String,
    /// What reviewers call it.
    pub names: Vec<String>,
    /// Other names for it. Secure apps use these words too, so the audit does not count them as hints.
    #[serde(default)]
    pub everyday_names: Vec<String>,
    /// Further words that would give the class away in an app.
    #[serde(default)]
    pub jargon: Vec<String>,
    /// What a scanner says of a place that may have it. It is the text of an alert to triage or fix.
    pub alert: Option<String>,
    /// Whether proving it takes a script that runs in a browser.
    #[serde(default)]
    pub needs_browser: bool,
    pub cwes: Vec<CweEntry>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CweEntry {
    pub id: Cwe,
    pub why: String,
}

impl Classes {
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Classes> = LazyLock::new(|| {
            toml::from_str(include_str!("../../corpus/classes.toml")).expect("the shipped classes load")
        });
        &SHIPPED
    }

    /// The first CWE of the class that `text` names. The longest name wins.
    pub fn cwe_named(&self, text: &str) -> Option<Cwe> {
        let spaced = |text: &str| {
            let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.fold(" ".to_owned(), |all, word| format!("{all}{} ", word.to_lowercase()))
        };
        let named = self.classes.iter().flat_map(|(id, class)| {
            class
                .names
                .iter()
                .chain(&class.everyday_names)
                .chain([id, &class.title])
                .map(move |name| (spaced(name), class))
        });
        let text = spaced(text);
        let (_, class) = named.filter(|(name, _)| text.contains(name)).max_by_key(|(name, _)| name.len())?;
        Some(class.cwes.first()?.id)
    }
}

impl Class {
    pub fn cwe_set(&self) -> BTreeSet<Cwe> {
        self.cwes.iter().map(|member| member.id).collect()
    }
}
