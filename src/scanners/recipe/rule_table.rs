//! The `[rules]` table, which gives CWEs to rule ids.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::formats::{Corrections, cwes_in};

/// Accepts a CWE in any notation. An empty list removes a rule's CWEs.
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
