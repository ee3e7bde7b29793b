//! Help, schemas, the catalogue and the docs stay true.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_commands_help_has_an_example() {
    let workspace = Workspace::new();
    let help = workspace.run("--help").succeeds().stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    let commands: Vec<_> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.contains(&"run") && commands.contains(&"schema"), "{commands:?}");
    for command in commands {
        assert_holds(
            &workspace.run(&format!("{command} --help")).succeeds().stdout,
            &format!(":\n  proofmark {command}"),
        );
    }
}

#[test]
fn real_files_fit_their_schemas_and_damaged_ones_do_not() {
    let workspace = Workspace::with_case();
    workspace.run("run oracle --corpus corpus --run-dir run").succeeds();
    let toml =
        |path: &str| toml::from_str::<Value>(&std::fs::read_to_string(Path::new(ROOT).join(path)).unwrap()).unwrap();
    let claims = files(&workspace.path("run/reports")).into_values().max_by_key(Vec::len).unwrap();
    for (name, mut file, field) in [
        ("key", workspace.json("run/key.json"), "tasks"),
        ("result", workspace.json("run/result.json"), "pairs"),
        ("claims", serde_json::from_slice(&claims).unwrap(), "claims"),
        ("case", toml("corpus/classic/reading-list/case.toml"), "flaw"),
        ("case", toml("tests/fixtures/codebase/own/desk-notes/case.toml"), "lab"),
        ("change", toml("tests/fixtures/codebase/own/desk-notes/change.toml"), "edits"),
        ("codebase", toml("tests/fixtures/codebase/own/codebases/desk/codebase.toml"), "packages"),
        ("proof", toml("corpus/classic/reading-list/proof.toml"), "ordinary"),
        ("edition", toml("corpus/classic/reading-list/edition.toml"), "words"),
        ("recipe", toml("recipes/bandit.toml"), "command"),
    ] {
        let schema = jsonschema::validator_for(&workspace.run(&format!("schema {name}")).json()).unwrap();
        schema.validate(&file).unwrap_or_else(|error| panic!("{name}: {error}"));
        file[field] = json!(7);
        assert!(!schema.is_valid(&file), "{name}");
    }
}

#[test]
fn list_and_show_describe_a_case() {
    let workspace = Workspace::with_case();
    let listed = workspace.run("list --corpus corpus --json").json();
    let expected = json!({
        "case": "classic/talks", "class": "path-traversal", "cwe": 22, "severity": "high", "tier": "direct",
        "language": "python", "origin": "original",
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&listed[0][field], value);
    }
    assert_eq!(
        workspace.run("show talks --corpus corpus --json").json()["fix"],
        workspace.read(&format!("{CASE}/fix.patch"))
    );
    insta::assert_snapshot!(workspace.run("show classic/talks --corpus corpus").succeeds().stdout);
}

#[test]
fn doctor_passes_here_and_says_what_a_bare_machine_lacks() {
    let workspace = Workspace::new();
    assert_eq!(workspace.run("doctor --json").json()["ok"], true);
    let bare = workspace.run_without_tools("doctor").exits(2).stdout;
    assert_holds(&bare, "missing  sandbox");
    assert_holds(&bare, "next: install it with `sudo apt-get install bubblewrap`");
}

#[test]
fn the_paths_that_the_docs_cite_exist() {
    let cited = regex::Regex::new(
        r"\]\(([^)#:]+)[)#]|`((?:src|tests|scripts|benches|docs|recipes|examples|corpus/classic)/[\w./-]*)`",
    )
    .unwrap();
    let docs = files(&Path::new(ROOT).join("docs"))
        .into_keys()
        .filter(|name| name.ends_with(".md"))
        .map(|name| format!("docs/{name}"));
    let mut checked = 0;
    for page in docs.chain(
        ["README.md", "CONTRIBUTING.md", "SECURITY.md", "CHANGELOG.md", "benchmarks/README.md"].map(String::from),
    ) {
        let page = Path::new(ROOT).join(page);
        for found in cited.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let path =
                found.get(1).map_or_else(|| Path::new(ROOT).join(&found[2]), |link| page.with_file_name(link.as_str()));
            assert!(path.exists(), "{} cites {}", page.display(), &found[0]);
            checked += 1;
        }
    }
    assert!(checked > 10);
}
