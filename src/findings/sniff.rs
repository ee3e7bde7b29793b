//! Tells a report's format from its content, never from its name.

use std::fmt;

use anyhow::{Result, bail};
use serde::de::{Deserializer, Error, IgnoredAny, MapAccess, Visitor};

use super::source::Source;
use super::{FORMATS, Format};

/// What gives a format away.
pub enum Sign {
    /// One of these keys in the outer JSON object.
    JsonKey(&'static [&'static str]),
}

pub fn detect(source: &Source) -> Result<Option<&'static Format>> {
    match source.first_mark()? {
        None => bail!("the file is empty"),
        Some(b'{') => {
            let mut found = None;
            let stopped = serde_json::Deserializer::from_reader(source.text()?).deserialize_map(Keys(&mut found));
            if found.is_none() && stopped.is_err() {
                source.json::<IgnoredAny>()?;
            }
            Ok(found)
        }
        Some(_) => Ok(None),
    }
}

struct Keys<'a>(&'a mut Option<&'static Format>);

impl<'de> Visitor<'de> for Keys<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            *self.0 = FORMATS.iter().find(|format| {
                format.signs.iter().any(|sign| matches!(sign, Sign::JsonKey(keys) if keys.contains(&key.as_str())))
            });
            if self.0.is_some() {
                // An error is the only way to stop before the end of a large file.
                return Err(A::Error::custom("found"));
            }
            fields.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
