//! One version of one file of code, parsed and surveyed.

use std::ops::Range;

use anyhow::Result;

use super::survey::{Mention, Survey};
use super::{javascript, php, python};
use crate::corpus::{self, Tree};
use crate::domain::Language;

pub struct Code<'a> {
    pub file: &'a str,
    pub source: &'a str,
    pub language: Language,
    pub syntax: tree_sitter::Tree,
    pub survey: Survey,
}

impl<'a> Code<'a> {
    /// None for a file that is not code.
    pub fn read(file: &'a str, source: &'a str, app: &Tree) -> Result<Option<Self>> {
        let Some(language) = language_of(file) else { return Ok(None) };
        let syntax = corpus::parse(language, file, source)?;
        let survey = match language {
            Language::Python => python::survey(syntax.root_node(), source, file, app),
            Language::Javascript => javascript::survey(syntax.root_node(), source, app),
            Language::Php => php::survey(syntax.root_node(), source),
        };
        Ok(Some(Self { file, source, language, syntax, survey }))
    }

    pub fn names(&self) -> impl Iterator<Item = (&'a str, &Mention)> {
        self.survey.mentions.iter().map(|mention| (self.text(&mention.range), mention))
    }

    pub fn text(&self, range: &Range<usize>) -> &'a str {
        &self.source[range.clone()]
    }
}

pub fn language_of(file: &str) -> Option<Language> {
    Language::of_file(file).or(file.ends_with(".phtml").then_some(Language::Php))
}
