//! The words that editions draw on: those that all cases share, and those in a case's `edition.toml`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::stored;
use crate::words::plural;

static THESAURUS: LazyLock<BTreeMap<String, String>> =
    LazyLock::new(|| toml::from_str(include_str!("thesaurus.toml")).expect("the thesaurus is valid"));

static COMMON_NAMES: LazyLock<BTreeMap<String, String>> =
    LazyLock::new(|| toml::from_str(include_str!("names.toml")).expect("the names are valid"));

/// A candidate name: words and `{a,b}` alternatives, joined by underscores.
static CANDIDATE: LazyLock<Regex> = LazyLock::new(|| {
    let part = r"([a-z][a-z0-9]*|\{[a-z0-9_,]+\})";
    Regex::new(&format!("^{part}(_{part})*$")).expect("the pattern is valid")
});

static SINGULARS: LazyLock<HashMap<String, &str>> =
    LazyLock::new(|| THESAURUS.keys().map(|word| (plural(word), word.as_str())).collect());

static RESERVED: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    include_str!("reserved.txt").lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect()
});

/// The words of one case that an edition replaces wherever they occur.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "proofmark edition words")]
pub struct CaseWords {
    #[serde(rename = "format")]
    _format: u32,
    /// Words whose synonyms come from proofmark's thesaurus.
    #[serde(default)]
    shared: Vec<String>,
    /// Exact texts that a library or a protocol needs as they are.
    #[serde(default)]
    pub keep: Vec<String>,
    /// Each word with its synonyms, separated by spaces. All are in lower case; plurals are derived.
    #[serde(default)]
    words: BTreeMap<String, String>,
    /// Alternatives for a name that only code refers to, separated by spaces. `{db,found}_row` expands to two.
    #[serde(default)]
    names: BTreeMap<String, String>,
}

impl CaseWords {
    /// Without the file, only the names that only code refers to change.
    pub fn read(text: Option<&str>) -> Result<Self> {
        let mut declared: Self = text.map(stored::parse_numbered_toml).transpose()?.unwrap_or_default();
        for word in &declared.shared {
            let synonyms = shared_synonyms(word).with_context(|| {
                format!("the thesaurus does not have `{word}`; move it from `shared` to `words`, with its synonyms")
            })?;
            declared.words.entry(word.clone()).or_insert(synonyms.join(" "));
        }
        for (word, synonyms) in declared.synonyms() {
            ensure!(!synonyms.is_empty(), "`{word}` has no synonym");
            for word in synonyms.into_iter().chain([word]) {
                let is_plain = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
                ensure!(is_plain, "`{word}` is not one word of the letters a to z");
            }
        }
        for (name, candidates) in &declared.names {
            if let Some(candidate) = candidates.split_whitespace().find(|candidate| !CANDIDATE.is_match(candidate)) {
                bail!(
                    "in `names.{name}`: `{candidate}` is not a name such as `found_row` or `{{db,found}}_{{row,record}}`"
                );
            }
        }
        ensure!(declared.keep.iter().all(|text| !text.is_empty()), "`keep` has an empty string");
        Ok(declared)
    }

    pub fn declares_names_for(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    pub fn other_names(&self, name: &str) -> Vec<String> {
        let common = || COMMON_NAMES.get(name.trim_start_matches('_'));
        let candidates =
            self.names.get(name).or_else(common).into_iter().flat_map(|candidates| candidates.split_whitespace());
        candidates
            .flat_map(expanded)
            .filter(|candidate| candidate.contains(|character: char| character.is_ascii_alphabetic()))
            .collect()
    }

    pub fn synonyms(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        self.words.iter().map(|(word, synonyms)| (word.as_str(), synonyms.split_whitespace().collect()))
    }
}

fn expanded(candidate: &str) -> Vec<String> {
    let choice = candidate.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
    let Some((before, (words, after))) = choice else { return vec![candidate.to_owned()] };
    words.split(',').flat_map(|word| expanded(&format!("{before}{word}{after}"))).collect()
}

/// A plural has the plurals of its singular's synonyms.
fn shared_synonyms(word: &str) -> Option<Vec<String>> {
    let listed = |word: &str| THESAURUS.get(word).map(|synonyms| synonyms.split_whitespace());
    let direct = listed(word).map(|synonyms| synonyms.map(str::to_owned).collect());
    direct.or_else(|| Some(listed(SINGULARS.get(word)?)?.map(plural).collect()))
}

/// Whether a language or a framework reserves the name.
pub fn is_reserved(name: &str) -> bool {
    RESERVED.contains(name.to_ascii_lowercase().as_str())
}

#[cfg(test)]
impl CaseWords {
    pub fn all_candidates(&self) -> Vec<String> {
        let names = self.names.keys().chain(COMMON_NAMES.keys()).flat_map(|name| self.other_names(name));
        names.chain(self.synonyms().flat_map(|(_, synonyms)| synonyms).map(str::to_owned)).collect()
    }
}
