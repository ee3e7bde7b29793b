//! Reads a report's outline, from which its format is detected. A file's name plays no part.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Read;

use anyhow::{Result, bail};
use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::source::Source;
use super::xml;

/// These name a format by themselves, so the rest of a large file need not be read twice.
const DECISIVE_KEYS: [&str; 2] = ["runs", "claims"];

/// Enough for a table's header, under a title or two.
const OPENING_BYTES: u64 = 512;

type Keys = BTreeSet<String>;

#[derive(Default)]
pub struct Shape {
    /// The keys of the first JSON object, each with the keys of its first item if it holds a list of objects.
    pub object: BTreeMap<String, Option<Keys>>,
    /// Whether that object is the first item of a list. An empty list has no object.
    pub is_list: bool,
    /// The name of the XML root element, and of the first element in it.
    pub root: Option<String>,
    pub first_child: Option<String>,
    /// Neither JSON nor XML.
    pub is_text: bool,
    /// The start of such a text.
    pub opening: String,
}

impl Shape {
    pub fn has(&self, key: &str) -> bool {
        !self.is_list && self.object.contains_key(key)
    }

    /// Whether `key` holds a list that is empty or starts with an object that has `field`.
    pub fn lists(&self, key: &str, field: &str) -> bool {
        self.has(key) && self.object[key].as_ref().is_some_and(|first| first.is_empty() || first.contains(field))
    }

    pub fn is_empty_list(&self) -> bool {
        self.is_list && self.object.is_empty()
    }

    pub fn has_root(&self, name: &str) -> bool {
        self.root.as_deref() == Some(name)
    }

    pub fn of(source: &Source) -> Result<Self> {
        let mut shape = Self::default();
        match source.first_nonblank()? {
            None => bail!("the file is empty"),
            Some(b'<') => (shape.root, shape.first_child) = xml::opening(source)?,
            Some(b'{' | b'[') => {
                let mut visitor = ShapeVisitor { shape: &mut shape, is_done: false };
                if source.json_stream()?.deserialize_any(&mut visitor).is_err() && !visitor.is_done {
                    source.json::<IgnoredAny>()?;
                }
            }
            Some(_) => {
                let mut opening = Vec::new();
                source.text()?.take(OPENING_BYTES).read_to_end(&mut opening)?;
                (shape.is_text, shape.opening) = (true, String::from_utf8_lossy(&opening).into_owned());
            }
        }
        Ok(shape)
    }
}

struct ShapeVisitor<'a> {
    shape: &'a mut Shape,
    is_done: bool,
}

impl ShapeVisitor<'_> {
    /// An error is the only way to stop before the end.
    fn stop<E: Error>(&mut self) -> Result<(), E> {
        self.is_done = true;
        Err(E::custom("done"))
    }
}

impl<'de> Visitor<'de> for &mut ShapeVisitor<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            if DECISIVE_KEYS.contains(&key.as_str()) {
                self.shape.object.insert(key, None);
                return self.stop();
            }
            let first = match fields.next_value()? {
                Outline::List(first) => Some(first),
                _ => None,
            };
            self.shape.object.insert(key, first);
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.shape.is_list = true;
        let Some(first) = items.next_element::<Outline>()? else { return Ok(()) };
        self.shape.object = first.keys().into_iter().map(|key| (key, None)).collect();
        self.stop()
    }
}

/// Any JSON value, with all but its keys thrown away.
enum Outline {
    Object(Keys),
    /// With the keys of its first item.
    List(Keys),
    Other,
}

impl Outline {
    /// Never empty, so that an item without keys is not taken for an empty list.
    fn keys(self) -> Keys {
        match self {
            Self::Object(keys) if !keys.is_empty() => keys,
            _ => Keys::from([String::new()]),
        }
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Self::Other)
    }
}

macro_rules! ignore_scalars {
    ($($visit:ident($($kind:ty)?)),*) => {$(
        fn $visit<E: Error>(self $(, _: $kind)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Outline {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    ignore_scalars!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        let mut keys = Keys::new();
        while let Some((key, IgnoredAny)) = fields.next_entry()? {
            keys.insert(key);
        }
        Ok(Self::Object(keys))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        let Some(first) = items.next_element::<Self>()? else { return Ok(Self::List(Keys::new())) };
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(Self::List(first.keys()))
    }
}
