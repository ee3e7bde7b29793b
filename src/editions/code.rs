//! One version of one source file, parsed and with its names indexed.

use std::ops::Range;

use anyhow::Result;

use crate::languages;
use crate::languages::{Mention, NameIndex, Support};
use crate::tree::Tree;

pub struct Code<'a> {
    pub file: &'a str,
    pub source: &'a str,
    pub language: &'static Support,
    pub syntax: tree_sitter::Tree,
    pub name_index: NameIndex,
}

impl<'a> Code<'a> {
    /// None for a file that is not code.
    pub fn read(file: &'a str, source: &'a str, app: &Tree) -> Result<Option<Self>> {
        let Some(language) = languages::of_code_in(file) else { return Ok(None) };
        let syntax = language.parse(file, source)?;
        let name_index = (language.renaming.index_names)(syntax.root_node(), source, file, app);
        Ok(Some(Self { file, source, language, syntax, name_index }))
    }

    pub fn names(&self) -> impl Iterator<Item = (&'a str, &Mention)> {
        self.name_index.mentions.iter().map(|mention| (self.text(&mention.range), mention))
    }

    pub fn text(&self, range: &Range<usize>) -> &'a str {
        &self.source[range.clone()]
    }
}
