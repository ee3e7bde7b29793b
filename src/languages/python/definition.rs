//! How Python is parsed, installed, launched, traced and renamed.

use anyhow::Result;
use tree_sitter::Node;

use super::names::{index_names, is_route};
use crate::languages::name_index::{Kind, children};
use crate::languages::pins::{PYTHON_HASHES, PYTHON_PINS, PipPins};
use crate::languages::support::{Renaming, Runtime, Support, Tracing};
use crate::languages::syntax::{Definition, Sortable, declared_name};
use crate::tree::Tree;

const PLAIN_DECORATORS: [&str; 5] = ["@staticmethod", "@classmethod", "@property", "@contextmanager", "@cache"];

pub static PYTHON: Support = Support {
    title: "Python",
    extensions: &["py"],
    grammar: || tree_sitter_python::LANGUAGE.into(),
    definition,
    is_template_language: false,
    runtime,
    package_file: "requirements.txt",
    unpinned_package,
    build_command: &[],
    servers: &["flask", "wsgi", "asgi"],
    launch: None,
    can_set_clock: true,
    tracing: Tracing { instrument: None, files: &[], runs_in_browser: false },
    renaming: Renaming {
        template_extensions: &[],
        index_names,
        is_global_exposed: |name| name.names_a_file && name.is_label && name.kind != Kind::Handler,
        is_method_exposed: |name| name.is_quoted || name.is_dotted,
        sortable,
        uses_snake_case: true,
        quotes: ('"', "'"),
        indents: ["    ", "    ", "  "],
        has_fixed_margins: |_| false,
        assign_and_return: |name, margin| (format!("{name} = "), format!("\n{margin}return {name}")),
    },
};

fn runtime(pins: &Tree) -> Result<Runtime> {
    let pip = PipPins::new(python_requirements(pins)?, pins.text(PYTHON_HASHES).ok().as_deref())?;
    Ok(Runtime { pip, ..Runtime::default() })
}

fn python_requirements(pins: &Tree) -> Result<Vec<String>> {
    Ok(requirement_lines(&pins.text(PYTHON_PINS)?))
}

/// In lower case and without comments.
fn requirement_lines(text: &str) -> Vec<String> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    lines.filter(|line| !line.is_empty()).map(str::to_lowercase).collect()
}

fn unpinned_package(requirements: &str, pins: &Tree) -> Result<Option<String>> {
    let pinned = python_requirements(pins)?;
    Ok(requirement_lines(requirements).into_iter().find(|line| !pinned.contains(line)))
}

fn definition<'a>(node: Node<'a>, parent: Node<'a>, source: &str) -> Option<Definition<'a>> {
    let whole = match node.kind() {
        "class_definition" => None,
        "function_definition" if parent.kind() == "decorated_definition" => Some(parent),
        "function_definition" => Some(node),
        _ => return None,
    };
    Some(Definition { name: declared_name(node, source)?, whole })
}

fn sortable<'a>(node: Node, source: &'a str) -> Option<Sortable<'a>> {
    let text = |node: Node| &source[node.byte_range()];
    let function = Some(node.child_by_field_name("definition").unwrap_or(node));
    let function = function.filter(|function| function.kind() == "function_definition")?;
    let decorators: Vec<_> = children(node).into_iter().filter(|part| part.kind() == "decorator").map(text).collect();
    // FastAPI takes the first route that matches; Flask takes the most specific.
    let can_move = match decorators.first() {
        Some(first) if is_route(first) => decorators.iter().all(|decorator| !decorator.contains('{')),
        _ => decorators.iter().all(|decorator| PLAIN_DECORATORS.contains(decorator)),
    };
    let header = &source[node.start_byte()..function.child_by_field_name("body")?.start_byte()];
    Some(Sortable { name: text(function.child_by_field_name("name")?), header, can_move })
}
