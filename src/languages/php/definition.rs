//! How PHP is parsed, installed, launched, traced and renamed.

use anyhow::Result;
use tree_sitter::Node;

use super::names::index_names;
use crate::languages::name_index::Kind;
use crate::languages::pins::{conda_packages, dependencies};
use crate::languages::support::{Launch, Renaming, Runtime, Support, Tracing};
use crate::languages::syntax::{Definition, Sortable, bare_text, declared_name, parse_with};

const SETTINGS: [&str; 4] = ["-ddisplay_errors=0", "-dlog_errors=1", "-dexpose_php=0", "-dopcache.enable=0"];
/// PHP cannot report the functions that run, so each one logs its call to a file that `trace.py` reads.
const TRACE_STATEMENT: &str = r#"\error_log(__FILE__ . ':' . __LINE__ . "\n", 3, '/tmp/.ran');"#;

pub static PHP: Support = Support {
    title: "PHP",
    extensions: &["php"],
    grammar: || tree_sitter_php::LANGUAGE_PHP.into(),
    definition,
    is_template_language: true,
    runtime: |pins| Ok(Runtime { conda: Some(conda_packages(pins, "php")?), ..Runtime::default() }),
    package_file: "composer.json",
    unpinned_package: |composer_json, _| {
        Ok(dependencies(composer_json)?.into_keys().find(|name| name != "php" && !name.starts_with("ext-")))
    },
    build_command: &[],
    servers: &["php"],
    launch: Some(launch),
    can_set_clock: false,
    tracing: Tracing { instrument: Some(instrument), files: &[], runs_in_browser: false },
    renaming: Renaming {
        template_extensions: &["phtml"],
        index_names: |root, source, _, _| index_names(root, source),
        is_global_exposed: |name| (name.kind == Kind::Class && name.names_a_file) || name.is_quoted,
        is_method_exposed: |name| name.is_quoted,
        sortable,
        uses_snake_case: false,
        quotes: ('\'', "\""),
        indents: ["    ", "  ", "\t"],
        // A heredoc's last line sets how much of each line is dropped, and a template's margins are output.
        has_fixed_margins: |source| source.contains("<<<") || source.contains("?>"),
        assign_and_return: |name, margin| (format!("${name} = "), format!(";\n{margin}return ${name};")),
    },
};

fn launch(entry: &str, is_traced: bool) -> Launch {
    let router = format!("/app/{entry}");
    let root = router.rsplit_once('/').map_or("/app", |(folder, _)| folder);
    let command = ["php", "-n"].into_iter().chain(SETTINGS).chain((!is_traced).then_some("-q"));
    let command = command.chain(["-S", "127.0.0.1:8000", "-t", root, &router]);
    Launch { command: command.map(str::to_owned).collect(), env: &[("PHP_CLI_SERVER_WORKERS", "4")] }
}

fn instrument(file: &str, mut source: String) -> Result<String> {
    let mut bodies = Vec::new();
    find_bodies(parse_with((PHP.grammar)(), PHP.title, file, &source)?.root_node(), &mut bodies);
    bodies.sort_unstable();
    bodies.into_iter().rev().for_each(|offset| source.insert_str(offset, TRACE_STATEMENT));
    Ok(source)
}

/// The offset just inside the opening brace of each function.
fn find_bodies(node: Node, offsets: &mut Vec<usize>) {
    if matches!(node.kind(), "function_definition" | "method_declaration" | "anonymous_function") {
        offsets.extend(node.child_by_field_name("body").map(|body| body.start_byte() + 1));
    }
    node.named_children(&mut node.walk()).for_each(|child| find_bodies(child, offsets));
}

fn definition<'a>(node: Node<'a>, parent: Node<'a>, source: &str) -> Option<Definition<'a>> {
    let (name, whole) = match node.kind() {
        "class_declaration" | "trait_declaration" | "enum_declaration" => (declared_name(node, source)?, None),
        "function_definition" | "method_declaration" => (declared_name(node, source)?, Some(node)),
        "anonymous_function" | "arrow_function" if parent.kind() == "assignment_expression" => {
            (bare_text(parent.child_by_field_name("left")?, source), Some(node))
        }
        _ => return None,
    };
    Some(Definition { name, whole })
}

fn sortable<'a>(node: Node, source: &'a str) -> Option<Sortable<'a>> {
    matches!(node.kind(), "function_definition" | "method_declaration").then(|| Sortable::hoisted(node, source))?
}
