//! How JavaScript is parsed, installed, launched, traced and renamed.

use anyhow::Result;
use tree_sitter::Node;

use super::names::index_names;
use crate::languages::pins::{conda_packages, dependencies};
use crate::languages::support::{Launch, Packages, Renaming, Runtime, Support, Tracing};
use crate::languages::syntax::{Definition, Sortable, bare_text, declared_name};
use crate::tree::Tree;

const VERBS: [&str; 5] = ["get", "post", "put", "patch", "delete"];

pub static JAVASCRIPT: Support = Support {
    title: "JavaScript",
    extensions: &["js", "mjs", "cjs"],
    grammar: || tree_sitter_javascript::LANGUAGE.into(),
    definition,
    is_template_language: false,
    runtime,
    package_file: "package.json",
    unpinned_package,
    build_command: &[],
    servers: &["node"],
    launch: Some(launch),
    can_set_clock: false,
    tracing: Tracing { instrument: None, files: &[("trace.cjs", include_str!("trace.cjs"))], runs_in_browser: true },
    renaming: Renaming {
        template_extensions: &[],
        index_names: |root, source, _, app| index_names(root, source, app),
        is_global_exposed: |_| false,
        is_method_exposed: |name| name.is_in_text,
        sortable,
        uses_snake_case: false,
        quotes: ('"', "'"),
        indents: ["    ", "  ", "\t"],
        has_fixed_margins: |_| false,
        assign_and_return: |name, margin| (format!("const {name} = "), format!(";\n{margin}return {name};")),
    },
};

fn runtime(pins: &Tree) -> Result<Runtime> {
    let command = &["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"];
    let packages = Packages { files: pins.under("node"), command, folder: "node_modules" };
    Ok(Runtime { conda: Some(conda_packages(pins, "node")?), packages: Some(packages), ..Runtime::default() })
}

fn unpinned_package(package_json: &str, pins: &Tree) -> Result<Option<String>> {
    let pinned = dependencies(&pins.text("node/package.json")?)?;
    let unpinned = dependencies(package_json)?.into_iter().find(|(name, version)| pinned.get(name) != Some(version));
    Ok(unpinned.map(|(name, version)| format!("{name}@{version}")))
}

fn launch(entry: &str, is_traced: bool) -> Launch {
    let tracing = ["--require", "/opt/guest/trace.cjs"].into_iter().filter(|_| is_traced);
    let command = ["node", "--disable-warning=ExperimentalWarning"].into_iter().chain(tracing).chain([entry]);
    Launch { command: command.map(str::to_owned).collect(), env: &[] }
}

fn definition<'a>(node: Node<'a>, parent: Node<'a>, source: &str) -> Option<Definition<'a>> {
    let name = || declared_name(node, source);
    let (name, whole) = match node.kind() {
        "class_declaration" => (name()?, None),
        "function_declaration" | "generator_function_declaration" | "method_definition" => (name()?, Some(node)),
        "function_expression" | "arrow_function" => (name().or_else(|| given_name(parent, source))?, Some(node)),
        _ => return None,
    };
    Some(Definition { name, whole })
}

/// An anonymous function is named after what it is assigned to, or after the call that it is passed to, as in `get
/// /notes`.
fn given_name(parent: Node, source: &str) -> Option<String> {
    let text = |node: Node| bare_text(node, source);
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

fn sortable<'a>(node: Node, source: &'a str) -> Option<Sortable<'a>> {
    let inner = node.child_by_field_name("declaration").unwrap_or(node);
    match inner.kind() {
        "function_declaration" => Sortable::hoisted(inner, source),
        // In an object, the order of the keys is observable.
        "method_definition" if node.parent()?.kind() == "class_body" => Sortable::hoisted(inner, source),
        "expression_statement" => literal_route(node, source),
        _ => None,
    }
}

/// Such as `app.get("/notes", ...)`. No request matches two paths that have no placeholder.
fn literal_route<'a>(statement: Node, source: &'a str) -> Option<Sortable<'a>> {
    let call = statement.named_child(0)?;
    let (function, path) =
        (call.child_by_field_name("function")?, call.child_by_field_name("arguments")?.named_child(0)?);
    let verb = &source[function.child_by_field_name("property")?.byte_range()];
    let literal = source[path.byte_range()].strip_prefix("\"/")?;
    let name = &source[function.start_byte()..path.end_byte()];
    let can_move = !literal.contains([':', '*', '{', '(']) && source[statement.byte_range()].ends_with(';');
    VERBS.contains(&verb).then_some(Sortable { name, header: "", can_move })
}
