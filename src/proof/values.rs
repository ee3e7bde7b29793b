//! Fills `@{name}` and `@{name|filter}` in a step. The canary is never among the values.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::Regex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::filters;
use crate::gateway::origin;
use crate::sandbox::layout::{CANARY_FILE, INTERNAL_PORT, MARKER_FILE};

// Neither braces alone nor `${}` would do: payloads for template engines and shells are full of them.
static SLOT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"@\{(\w+)((?:\|\w+)*)\}").expect("the pattern is valid"));

#[derive(Clone)]
pub struct Values(BTreeMap<String, String>);

impl Values {
    pub fn new(payload: Option<&str>) -> Self {
        let given = [
            ("origin", origin()),
            ("canary_file", CANARY_FILE.to_owned()),
            ("marker_file", MARKER_FILE.to_owned()),
            ("internal_port", INTERNAL_PORT.to_string()),
        ];
        let payload = payload.map(|payload| ("payload", payload.to_owned()));
        Self(given.into_iter().chain(payload).map(|(name, value)| (name.to_owned(), value)).collect())
    }

    pub fn mentions(text: &str, name: &str) -> bool {
        SLOT.captures_iter(text).any(|slot| &slot[1] == name)
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.0.insert(name.to_owned(), value.to_owned());
    }

    /// Fills every text of a step, or of a part of one.
    pub fn fill_all<T: Serialize + DeserializeOwned>(&self, part: &T) -> Result<T> {
        Ok(serde_json::from_value(self.fill_json(serde_json::to_value(part)?)?)?)
    }

    fn fill_json(&self, value: Value) -> Result<Value> {
        Ok(match value {
            Value::String(text) => Value::String(self.fill(&text)?),
            Value::Array(items) => items.into_iter().map(|item| self.fill_json(item)).collect::<Result<_>>()?,
            Value::Object(fields) => {
                let filled = fields.into_iter().map(|(name, field)| Ok((self.fill(&name)?, self.fill_json(field)?)));
                Value::Object(filled.collect::<Result<_>>()?)
            }
            other => other,
        })
    }

    pub fn fill(&self, text: &str) -> Result<String> {
        let mut filled = String::new();
        let mut done = 0;
        for slot in SLOT.captures_iter(text) {
            filled += &text[done..slot.get_match().start()];
            filled += &slot[2].split('|').skip(1).try_fold(self.value(&slot[1])?, filters::apply)?;
            done = slot.get_match().end();
        }
        Ok(filled + &text[done..])
    }

    fn value(&self, name: &str) -> Result<String> {
        if name == "canary" {
            bail!("a step may not send the canary: it would only see its own input echoed");
        }
        let value = self.0.get(name).with_context(|| format!("`@{{{name}}}` has no value at this step"))?;
        if name != "payload" {
            return Ok(value.clone());
        }
        // A payload may use other values, though not itself. What a reply gave is never filled again.
        let mut others = self.clone();
        others.0.remove(name);
        others.fill(value)
    }
}
