//! The source's folders use one another in one order, and no files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

use crate::support::*;

/// Each uses only those before it. Files directly in `src/` are plumbing, which any folder may use.
const FOLDERS: [&str; 17] = [
    "domain",
    "languages",
    "install",
    "patches",
    "corpus",
    "editions",
    "tasks",
    "formats",
    "scoring",
    "sandbox",
    "gateway",
    "proof",
    "audit",
    "scanners",
    "runs",
    "render",
    "cli",
];

type Module = Vec<String>;

/// The code of each module, without its comments and tests.
fn modules() -> BTreeMap<Module, String> {
    let (comments, all) = (Regex::new(r"(?m)^\s*//.*").unwrap(), files(&Path::new(ROOT).join("src")));
    let code = all.iter().filter_map(|(path, bytes)| {
        let module = path.strip_suffix(".rs")?.trim_end_matches("/mod").split('/').map(str::to_owned).collect();
        let text = String::from_utf8_lossy(bytes);
        Some((module, comments.replace_all(text.split("#[cfg(test)]\nmod tests {").next()?, "").into_owned()))
    });
    // These three stand above all folders.
    let is_outside = |name: &String| ["lib", "main", "fuzzing", "tests"].contains(&name.as_str());
    code.filter(|(module, _): &(Module, _)| !module.iter().any(is_outside)).collect()
}

/// The modules that `code` names by a path from `crate` or `super`, and those that it declares.
fn imports(module: &Module, code: &str, all: &BTreeMap<Module, String>) -> BTreeSet<Module> {
    let path = Regex::new(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^}]*)\})?").unwrap();
    let mut found: BTreeSet<_> = all.keys().filter(|child| child[..child.len() - 1] == module[..]).cloned().collect();
    for named in path.captures_iter(code).filter(|named| named[0].contains("::")) {
        let items = named.get(2).map_or("", |list| list.as_str()).trim().trim_end_matches(',');
        for item in items.split(',') {
            let mut target = module.clone();
            for part in named[1].split("::").chain(item.trim().split("::")) {
                match part {
                    "crate" => target.clear(),
                    "super" => drop(target.pop()),
                    name => target.push(name.to_owned()),
                }
            }
            found.extend(
                (1..=target.len()).rev().map(|length| target[..length].to_vec()).find(|file| all.contains_key(file)),
            );
        }
    }
    found
}

fn graph(all: &BTreeMap<Module, String>) -> BTreeMap<Module, BTreeSet<Module>> {
    all.iter().map(|(module, code)| (module.clone(), imports(module, code, all))).collect()
}

fn against_the_order(all: &BTreeMap<Module, String>) -> Vec<String> {
    let rank = |module: &Module| FOLDERS.iter().position(|folder| *folder == module[0]);
    let edges = graph(all).into_iter().flat_map(|(from, used)| used.into_iter().map(move |to| (from.clone(), to)));
    edges
        .filter(|(from, to)| rank(to) > rank(from))
        .map(|(from, to)| format!("{} uses {}", from.join("/"), to.join("/")))
        .collect()
}

fn in_circles(all: &BTreeMap<Module, String>) -> Vec<String> {
    let graph = graph(all);
    let reaches_itself = |start: &&Module| {
        let (mut seen, mut open) = (BTreeSet::new(), Vec::from_iter(&graph[*start]));
        while let Some(next) = open.pop() {
            if seen.insert(next) {
                open.extend(&graph[next]);
            }
        }
        seen.contains(start)
    };
    graph.keys().filter(reaches_itself).map(|module| module.join("/")).collect()
}

#[test]
fn a_folder_uses_only_the_folders_before_it() {
    let mut all = modules();
    let folders: BTreeSet<_> = all.keys().filter(|module| module.len() > 1).map(|module| module[0].as_str()).collect();
    assert_eq!(folders, FOLDERS.into());
    assert_eq!(against_the_order(&all), [""; 0]);

    *all.get_mut(&["scoring".to_owned(), "metric".to_owned()][..]).unwrap() += "use crate::{runs, text};";
    assert_eq!(against_the_order(&all), ["scoring/metric uses runs"]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut all = modules();
    assert_eq!(in_circles(&all), [""; 0]);

    *all.get_mut(&["gateway".to_owned(), "cookies".to_owned()][..]).unwrap() += "use super::client::Client;";
    assert_eq!(in_circles(&all), ["gateway/client", "gateway/cookies"]);
}
