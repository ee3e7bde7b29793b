//! Streams XML, handing over chosen elements whole. A DTD is skipped, so no entity is ever expanded or fetched.

use std::ops::ControlFlow;

use anyhow::{Context, Result, anyhow, bail};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::limits::{MAX_DEPTH, too_deep};
use super::source::Source;
use crate::text::filled;

#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    text: String,
    children: Vec<Element>,
}

impl Element {
    fn open(tag: &BytesStart) -> Self {
        let attributes = tag
            .attributes()
            .with_checks(false)
            .flatten()
            .map(|pair| (pair.key.as_ref().to_owned(), pair.value.into_owned()))
            .collect();
        Self { name: tag.local_name().as_ref().to_owned(), attributes, ..Self::default() }
    }

    /// As written, with any entities in it left as they are.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The elements at a path such as `entries/entry`.
    pub fn all(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |found, name| {
            found.into_iter().flat_map(|parent| &parent.children).filter(|child| child.name == name).collect()
        })
    }

    pub fn direct_text(&self) -> Option<String> {
        filled(&self.text)
    }

    pub fn text(&self, path: &str) -> Option<String> {
        self.all(path).first()?.direct_text()
    }
}

/// The names of the first two elements.
pub fn opening(source: &Source) -> Result<(Option<String>, Option<String>)> {
    let mut names = Vec::new();
    events(source, |event| {
        if let Event::Start(tag) = event {
            names.push(Element::open(&tag).name);
        }
        if names.len() == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    let mut names = names.into_iter();
    Ok((names.next(), names.next()))
}

/// Calls `take` on each element named in `wanted` that is not inside another such element.
pub fn each(source: &Source, expected_root: &str, wanted: &[&str], take: impl FnMut(Element)) -> Result<()> {
    each_with_outer(source, expected_root, wanted, take, drop)
}

/// As [`each`], and calls `take_outer` on every other element, without its content.
pub fn each_with_outer(
    source: &Source,
    expected_root: &str,
    wanted: &[&str],
    mut take: impl FnMut(Element),
    mut take_outer: impl FnMut(Element),
) -> Result<()> {
    let root = opening(source)?.0.context("it has no XML element")?;
    anyhow::ensure!(root == expected_root, "its root element is <{root}>, not <{expected_root}>");
    let mut open: Vec<Element> = Vec::new();
    events(source, |event| {
        match (event, open.last_mut()) {
            (Event::Start(tag), inner) if inner.is_some() || wanted.contains(&tag.local_name().as_ref()) => {
                open.push(Element::open(&tag))
            }
            (Event::Start(tag), _) => take_outer(Element::open(&tag)),
            (Event::Text(text), Some(inner)) => inner.text += &text,
            (Event::CData(text), Some(inner)) => inner.text += &text,
            (Event::GeneralRef(name), Some(inner)) => match (name.resolve_char_ref(), resolve_predefined_entity(&name))
            {
                (Ok(Some(character)), _) => inner.text.push(character),
                (_, Some(text)) => inner.text += text,
                _ => inner.text += &format!("&{};", &*name),
            },
            (Event::End(_), Some(_)) => match (open.pop(), open.last_mut()) {
                (done, Some(parent)) => parent.children.extend(done),
                (done, None) => done.into_iter().for_each(&mut take),
            },
            _ => {}
        }
        ControlFlow::Continue(())
    })
}

fn events(source: &Source, mut take: impl FnMut(Event) -> ControlFlow<()>) -> Result<()> {
    let mut reader = quick_xml::Reader::from_reader(source.text()?);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let (mut buffer, mut depth) = (Vec::new(), 0);
    loop {
        buffer.clear();
        let event = match reader.read_event_into(&mut buffer) {
            Ok(event) => event,
            Err(quick_xml::Error::Io(error)) => bail!(error),
            Err(error) => return Err(anyhow!("{error} at {}", source.place_of(reader.error_position())?)),
        };
        match event {
            Event::Start(_) if depth == MAX_DEPTH => bail!(too_deep(&source.place_of(reader.buffer_position())?)),
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if depth > 0 => bail!("the text is cut off at {}", source.place_of(reader.buffer_position())?),
            Event::Eof => return Ok(()),
            _ => {}
        }
        if take(event).is_break() {
            return Ok(());
        }
    }
}
