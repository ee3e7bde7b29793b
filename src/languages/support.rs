//! What a language's module provides.

use super::name_index::{Kind, NameIndex};
use super::pins::PipPins;
use super::syntax::{Definition, Sortable};
use crate::tree::Tree;
use anyhow::Result;
use tree_sitter::Node;

pub struct Support {
    /// The display name.
    pub title: &'static str,
    pub extensions: &'static [&'static str],
    pub grammar: fn() -> tree_sitter::Language,
    /// The function or class that a node defines, given the node, its parent and the source.
    pub definition: for<'a> fn(Node<'a>, Node<'a>, &str) -> Option<Definition<'a>>,
    /// Whether its files can be templates too.
    pub is_template_language: bool,

    /// What to install, from the pins in the corpus's `runtimes/`.
    pub runtime: fn(&Tree) -> Result<Runtime>,
    /// The file in which an app declares its packages.
    pub package_file: &'static str,
    /// A package that this file's text asks for and the pins lack.
    pub unpinned_package: fn(&str, &Tree) -> Result<Option<String>>,

    /// Runs once for each app, in a sandbox with no network. It reads `/app`, and writes in `/build` what the app then
    /// finds there. An interpreted language has none.
    pub build_command: &'static [&'static str],
    /// The values that `server` may have in `case.toml`.
    pub servers: &'static [&'static str],
    /// How to start the app's entry, with or without tracing. Python's servers are forked from the supervisor instead.
    pub launch: Option<fn(&str, bool) -> Launch>,
    /// Whether its local time follows `TZ`, which a case's `clock` needs.
    pub can_set_clock: bool,

    pub tracing: Tracing,
    pub renaming: Renaming,
}

/// What an app needs beside the Python that runs the sandbox's programs.
#[derive(Default)]
pub struct Runtime {
    /// Requirements for pip.
    pub pip: PipPins,
    /// The Python that gets them, as packages of conda-forge. Without it, the machine's own.
    pub python: Option<String>,
    /// Packages of conda-forge, with spaces between them.
    pub conda: Option<String>,
    pub packages: Option<Packages>,
}

/// Libraries that the language's package manager installs.
pub struct Packages {
    /// The manifest and its lock file.
    pub files: Tree,
    /// Run beside those files. It must install exactly what is locked, and run none of it.
    pub command: &'static [&'static str],
    /// The folder that it makes. An app finds it at the root of its file system.
    pub folder: &'static str,
}

#[derive(serde::Serialize)]
pub struct Launch {
    pub command: Vec<String>,
    pub env: &'static [(&'static str, &'static str)],
}

/// How a proof learns which functions ran. `trace.py` in the sandbox collects what each language reports.
pub struct Tracing {
    /// Rewrites a file, given its name and source, so that its functions report themselves. No line may move.
    pub instrument: Option<fn(&str, String) -> Result<String>>,
    /// The name and text of each file that tracing needs in `/opt/guest`.
    pub files: &'static [(&'static str, &'static str)],
    /// Whether a file that the server opens and does not load is a script for the browser.
    pub runs_in_browser: bool,
}

/// What an edition needs in order to rewrite a file.
pub struct Renaming {
    /// Beside `extensions`: those of templates that hold code.
    pub template_extensions: &'static [&'static str],
    /// Resolves the names of a file, given its syntax, source, path and app.
    pub index_names: fn(Node, &str, &str, &Tree) -> NameIndex,
    /// Whether something that the name index cannot see may depend on a global's name.
    pub is_global_exposed: fn(&NameUse) -> bool,
    /// The same for a method's name.
    pub is_method_exposed: fn(&NameUse) -> bool,
    /// The definition at a node of this source, if it could change places with its neighbours.
    pub sortable: for<'a> fn(Node, &'a str) -> Option<Sortable<'a>>,
    pub uses_snake_case: bool,
    /// The usual quote, and the other one.
    pub quotes: (char, &'static str),
    /// One of these becomes a level of indentation.
    pub indents: [&'static str; 3],
    /// Whether a file's indentation is part of its meaning or output, beyond its blocks.
    pub has_fixed_margins: fn(&str) -> bool,
    /// What goes before and after a value to assign it to a name and return that, given the name and the margin.
    pub assign_and_return: fn(&str, &str) -> (String, String),
}

/// Where else an identifier appears.
pub struct NameUse {
    pub kind: Kind,
    pub names_a_file: bool,
    /// As a keyword argument, a key, or a part of a module's path.
    pub is_label: bool,
    /// Anywhere in strings, templates, data or the proof.
    pub is_in_text: bool,
    pub is_quoted: bool,
    /// After a dot or a colon in such text.
    pub is_dotted: bool,
}
