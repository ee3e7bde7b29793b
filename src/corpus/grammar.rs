//! What counts as a function in each language, and what it is called.

use anyhow::{Context, Result, ensure};
use tree_sitter::{Node, Parser};

use crate::domain::Language;

/// A function or a class.
pub struct Definition<'a> {
    pub name: String,
    /// The function with all that belongs to it, such as its decorators. A class has none.
    pub whole: Option<Node<'a>>,
}

pub fn parse(language: Language, file: &str, source: &str) -> Result<tree_sitter::Tree> {
    let (grammar, name) = match language {
        Language::Python => (tree_sitter_python::LANGUAGE, "Python"),
        Language::Javascript => (tree_sitter_javascript::LANGUAGE, "JavaScript"),
        Language::Php => (tree_sitter_php::LANGUAGE_PHP, "PHP"),
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into())?;
    let syntax = parser.parse(source, None).context("the parser gave up")?;
    ensure!(!syntax.root_node().has_error(), "{file} is not valid {name}");
    Ok(syntax)
}

/// The three grammars give no kind of node two meanings, so one list serves them all.
pub fn definition<'a>(node: Node<'a>, parent: Node<'a>, source: &str) -> Option<Definition<'a>> {
    let own_name = || node.child_by_field_name("name").map(|name| source[name.byte_range()].to_owned());
    let (name, whole) = match node.kind() {
        "class_definition" | "class_declaration" | "trait_declaration" | "enum_declaration" => (own_name()?, None),
        "function_definition" if parent.kind() == "decorated_definition" => (own_name()?, Some(parent)),
        "function_definition"
        | "function_declaration"
        | "generator_function_declaration"
        | "method_definition"
        | "method_declaration" => (own_name()?, Some(node)),
        "function_expression" | "arrow_function" | "anonymous_function" => {
            (own_name().or_else(|| given_name(parent, source))?, Some(node))
        }
        _ => return None,
    };
    Some(Definition { name, whole })
}

/// A nameless function goes by what it is assigned to, or by the call that it is passed to, as in `get /notes`.
fn given_name(parent: Node, source: &str) -> Option<String> {
    let text = |node: Node| source[node.byte_range()].trim_matches(['"', '\'', '$']).to_owned();
    let last_part = |node: Node| text(node.child_by_field_name("property").unwrap_or(node));
    match parent.kind() {
        "variable_declarator" => parent.child_by_field_name("name").map(text),
        "pair" => parent.child_by_field_name("key").map(text),
        "field_definition" => parent.child_by_field_name("property").map(text),
        "assignment_expression" => parent.child_by_field_name("left").map(last_part),
        "arguments" => {
            let label = parent.named_child(0).filter(|first| first.kind() == "string")?;
            Some(format!("{} {}", last_part(parent.parent()?.child_by_field_name("function")?), text(label)))
        }
        _ => None,
    }
}

/// The offset just inside the opening brace of each PHP function.
pub fn php_bodies(node: Node, found: &mut Vec<usize>) {
    if matches!(node.kind(), "function_definition" | "method_declaration" | "anonymous_function") {
        found.extend(node.child_by_field_name("body").map(|body| body.start_byte() + 1));
    }
    node.named_children(&mut node.walk()).for_each(|child| php_bodies(child, found));
}
