//! Lenient parsing of values that reports write in many ways.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::sync::LazyLock;

use regex::Regex;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::domain::{Cwe, OtherPlace};
use crate::text::{filled, normalised_name};

static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?i)(?:(?:^|[^a-z])cwe(?:[ _-]?id)?[ _:#/\u{2010}-\u{2014}-]{0,3}|cwe\.mitre\.org/data/definitions/)([0-9]+)";
    Regex::new(pattern).expect("the pattern is valid")
});

fn cwe(digits: &str) -> Option<Cwe> {
    whole_number(digits).map(|number| Cwe(number.get()))
}

/// A number above zero. Spreadsheets write 89 as `89.0` or `8.9E+01`.
fn whole_number(text: &str) -> Option<NonZeroU32> {
    let number: f64 = text.trim().parse().ok()?;
    NonZeroU32::new(number as u32).filter(|whole| f64::from(whole.get()) == number)
}

/// The CWEs that text names as such: `CWE-089`, `external/cwe/cwe-89`, or the address of MITRE's entry.
pub fn cwes_mentioned(text: &str) -> impl Iterator<Item = Cwe> {
    MENTION.captures_iter(text).filter_map(|mention| cwe(&mention[1]))
}

/// The CWEs in a field that is meant for them, where a bare number counts too. Zero, -1 and words are none.
pub fn cwes_listed(text: &str) -> Vec<Cwe> {
    let mentioned: Vec<_> = cwes_mentioned(text).collect();
    if !mentioned.is_empty() {
        return mentioned;
    }
    let before_title = text.split(':').next().unwrap_or_default();
    before_title.split([',', ';', '|', ' ']).filter(|part| !part.is_empty()).map_while(cwe).collect()
}

/// As [`cwes_listed`], for a number, a text, a list, or an object with an `id`.
pub fn cwes_in(value: &Value) -> Vec<Cwe> {
    match value {
        Value::Number(number) => cwes_listed(&number.to_string()),
        Value::String(text) => cwes_listed(text),
        Value::Array(items) => items.iter().flat_map(cwes_in).collect(),
        Value::Object(fields) => fields.get("id").map(cwes_in).unwrap_or_default(),
        Value::Null | Value::Bool(_) => Vec::new(),
    }
}

/// The line in `12`, or the first of `12-14`. Zero, a negative number, `n/a` and nothing are no line.
pub fn line_in(text: &str) -> Result<Option<NonZeroU32>, ()> {
    let first = text.trim().split(['-', ':']).next().unwrap_or_default();
    match whole_number(first) {
        None if !first.bytes().all(|b| b == b'0' || b == b'.')
            && !["na", "none", "null"].contains(&normalised_name(first).as_str()) =>
        {
            Err(())
        }
        line => Ok(line),
    }
}

pub fn line<'de, D: Deserializer<'de>>(input: D) -> Result<Option<NonZeroU32>, D::Error> {
    let value = Value::deserialize(input)?;
    let line = match &value {
        Value::Null => Ok(None),
        Value::Number(number) => match number.as_u64().map(u32::try_from) {
            Some(Ok(line)) => Ok(NonZeroU32::new(line)),
            _ => line_in(&number.to_string()),
        },
        Value::String(text) => line_in(text),
        _ => Err(()),
    };
    line.map_err(|()| D::Error::invalid_value(Unexpected::Other(&value.to_string()), &"a line number"))
}

/// A position in a list. -1, which SARIF writes for none, is none.
pub fn index<'de, D: Deserializer<'de>>(input: D) -> Result<Option<usize>, D::Error> {
    let value = Value::deserialize(input)?;
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    Ok(number.filter(|number| *number >= 0.0).map(|number| number as usize))
}

/// Text, or a number as text. Blank text is none.
pub fn text<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(input)? {
        Value::Null => Ok(None),
        Value::String(text) => Ok(filled(&text)),
        Value::Number(number) => Ok(Some(number.to_string())),
        _ => Err(D::Error::invalid_type(Unexpected::Other("a list, an object or a boolean"), &"text")),
    }
}

pub fn as_text(value: &Value) -> Option<String> {
    text(value).ok().flatten()
}

/// Each object in `value`, however deep, that has a path in the field `file`. `line` points at its line.
pub fn places_in(value: &Value, file: &str, line: &str) -> Vec<OtherPlace> {
    match (value, value[file].as_str()) {
        (_, Some(path)) => {
            let line = value.pointer(line).and_then(|line| self::line(line).ok()?);
            vec![OtherPlace { file: path.into(), line }]
        }
        (Value::Array(items), None) => items.iter().flat_map(|item| places_in(item, file, line)).collect(),
        (Value::Object(fields), None) => fields.values().flat_map(|field| places_in(field, file, line)).collect(),
        _ => Vec::new(),
    }
}

/// Reads `null` as the field's default, since many tools write it for an empty list.
pub fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(input: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(input)?.unwrap_or_default())
}

/// A list, a lone item in its place, or null.
pub fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<Vec<T>, D::Error> {
    struct Items<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a list or an object")
        }

        fn visit_unit<E: Error>(self) -> Result<Vec<T>, E> {
            Ok(Vec::new())
        }

        fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(items))
        }

        fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Vec<T>, A::Error> {
            Ok(vec![T::deserialize(MapAccessDeserializer::new(fields))?])
        }
    }

    input.deserialize_any(Items(PhantomData))
}

/// The CWEs in an object whose fields a tool or a rule's author may choose.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Properties {
    /// From any field that is named for CWEs.
    pub listed: Vec<Cwe>,
    tagged: Vec<Cwe>,
    pub tags: Vec<String>,
}

impl Properties {
    /// Includes the CWEs in the tags.
    pub fn all(&self) -> impl Iterator<Item = Cwe> {
        self.listed.iter().chain(&self.tagged).copied()
    }
}

impl<'de> Deserialize<'de> for Properties {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Properties {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            match normalised_name(&name).as_str() {
                "tags" => {
                    let tags: Value = fields.next_value()?;
                    self.tagged.extend(cwes_mentioned(&tags.to_string()));
                    self.tags.extend(tags.as_array().into_iter().flatten().filter_map(as_text));
                }
                "cwe" | "cwes" | "cweid" | "cweids" => self.listed.extend(cwes_in(&fields.next_value()?)),
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_of_a_cwe_is_the_same_number() {
        for notation in [
            "89",
            " 089 ",
            "89.0",
            "8.9E+01",
            "89: SQL injection in 2 steps",
            "cwe-89",
            "CWE-089",
            "CWE 89",
            "CWE89",
            "CWE-89: Improper Neutralization (2021)",
            "external/cwe/cwe-089",
            "https://cwe.mitre.org/data/definitions/89.html",
        ] {
            assert_eq!(cwes_listed(notation), [Cwe(89)], "{notation}");
        }
        assert_eq!(cwes_listed("79, 89"), [Cwe(79), Cwe(89)]);
        assert_eq!(cwes_listed("CWE-79/CWE-89"), [Cwe(79), Cwe(89)]);
    }

    #[test]
    fn zero_minus_one_and_words_are_no_cwe() {
        for notation in ["0", "-1", "CWE-0", "", "NVD-CWE-noinfo", "OWASP Top 10", "cwe-top25", "99999999999"] {
            assert_eq!(cwes_listed(notation), [], "{notation}");
        }
    }
}
