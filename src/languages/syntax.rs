//! What the languages' syntax trees have in common.

use anyhow::{Context, Result, ensure};
use tree_sitter::{Node, Parser};

/// A function or a class.
pub struct Definition<'a> {
    pub name: String,
    /// The function with all that belongs to it, such as its decorators. A class has none.
    pub whole: Option<Node<'a>>,
}

/// A definition that an edition may be able to reorder.
pub struct Sortable<'a> {
    pub name: &'a str,
    /// What is evaluated on reaching the definition, and so must be defined before it.
    pub header: &'a str,
    pub can_move: bool,
}

impl<'a> Sortable<'a> {
    /// For a language in which a function can be called before the line that defines it.
    pub fn hoisted(function: Node, source: &'a str) -> Option<Self> {
        Some(Self { name: &source[function.child_by_field_name("name")?.byte_range()], header: "", can_move: true })
    }
}

/// `title` names the language in the error.
pub fn parse_with(grammar: tree_sitter::Language, title: &str, file: &str, source: &str) -> Result<tree_sitter::Tree> {
    let mut parser = Parser::new();
    parser.set_language(&grammar)?;
    let syntax = parser.parse(source, None).context("the parser gave up")?;
    ensure!(!syntax.root_node().has_error(), "{file} is not valid {title}");
    Ok(syntax)
}

pub fn declared_name(node: Node, source: &str) -> Option<String> {
    node.child_by_field_name("name").map(|name| source[name.byte_range()].to_owned())
}

/// A name or a string, without its quotes or sigil.
pub fn bare_text(node: Node, source: &str) -> String {
    source[node.byte_range()].trim_matches(['"', '\'', '$']).to_owned()
}
