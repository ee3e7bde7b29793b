//! The words that editions draw on: those that all cases share, and a case's own `edition.toml`.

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

/// Words and choices of words, with underscores between them.
static OFFER: LazyLock<Regex> = LazyLock::new(|| {
    let part = r"([a-z][a-z0-9]*|\{[a-z0-9_,]+\})";
    Regex::new(&format!("^{part}(_{part})*$")).expect("the pattern is valid")
});

static SINGULARS: LazyLock<HashMap<String, &str>> =
    LazyLock::new(|| THESAURUS.keys().map(|word| (plural(word), word.as_str())).collect());

static RESERVED: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    include_str!("reserved.txt").lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect()
});

/// The words of one case that an edition replaces wherever they stand.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "proofmark edition words")]
pub struct CaseWords {
    #[serde(rename = "format")]
    _format: u32,
    /// Words whose stand-ins come from proofmark's thesaurus.
    #[serde(default)]
    shared: Vec<String>,
    /// Exact texts that a library or a protocol needs as they are.
    #[serde(default)]
    pub keep: Vec<String>,
    /// Each word with its stand-ins, which have spaces between them. All are in lower case; plurals follow.
    #[serde(default)]
    words: BTreeMap<String, String>,
    /// Other names for one that only code refers to, with spaces between them. `{db,found}_row` is two.
    #[serde(default)]
    names: BTreeMap<String, String>,
}

impl CaseWords {
    /// Without the file, only the names that a syntax tree can follow change.
    pub fn read(text: Option<&str>) -> Result<Self> {
        let mut own: Self = text.map(stored::parse_numbered_toml).transpose()?.unwrap_or_default();
        for word in &own.shared {
            let stand_ins = shared_stand_ins(word).with_context(|| {
                format!("the thesaurus does not have `{word}`; move it from `shared` to `words`, with its stand-ins")
            })?;
            own.words.entry(word.clone()).or_insert(stand_ins.join(" "));
        }
        for (word, stand_ins) in own.stand_ins() {
            ensure!(!stand_ins.is_empty(), "`{word}` has no stand-in");
            for word in stand_ins.into_iter().chain([word]) {
                let is_plain = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
                ensure!(is_plain, "`{word}` is not one word of the letters a to z");
            }
        }
        for (name, offers) in &own.names {
            if let Some(offer) = offers.split_whitespace().find(|offer| !OFFER.is_match(offer)) {
                bail!(
                    "in `names.{name}`: `{offer}` is not a name such as `found_row` or `{{db,found}}_{{row,record}}`"
                );
            }
        }
        ensure!(own.keep.iter().all(|text| !text.is_empty()), "`keep` has an empty text");
        Ok(own)
    }

    pub fn has_own_names_for(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    pub fn other_names(&self, name: &str) -> Vec<String> {
        let common = || COMMON_NAMES.get(name.trim_start_matches('_'));
        let offers = self.names.get(name).or_else(common).into_iter().flat_map(|offers| offers.split_whitespace());
        offers.flat_map(expanded).filter(|offer| offer.contains(|sign: char| sign.is_ascii_alphabetic())).collect()
    }

    pub fn stand_ins(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        self.words.iter().map(|(word, stand_ins)| (word.as_str(), stand_ins.split_whitespace().collect()))
    }
}

fn expanded(offer: &str) -> Vec<String> {
    let choice = offer.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
    let Some((before, (words, after))) = choice else { return vec![offer.to_owned()] };
    words.split(',').flat_map(|word| expanded(&format!("{before}{word}{after}"))).collect()
}

/// A plural has the plurals of its singular's stand-ins.
fn shared_stand_ins(word: &str) -> Option<Vec<String>> {
    let listed = |word: &str| THESAURUS.get(word).map(|stand_ins| stand_ins.split_whitespace());
    let own = listed(word).map(|stand_ins| stand_ins.map(str::to_owned).collect());
    own.or_else(|| Some(listed(SINGULARS.get(word)?)?.map(plural).collect()))
}

/// Whether a language or a framework has a use of its own for the name.
pub fn is_reserved(name: &str) -> bool {
    RESERVED.contains(name.to_ascii_lowercase().as_str())
}

#[cfg(test)]
impl CaseWords {
    pub fn every_offer(&self) -> Vec<String> {
        let names = self.names.keys().chain(COMMON_NAMES.keys()).flat_map(|name| self.other_names(name));
        names.chain(self.stand_ins().flat_map(|(_, stand_ins)| stand_ins).map(str::to_owned)).collect()
    }
}
