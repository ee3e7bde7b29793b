//! The `classic` suite is frozen, and is what its card says.

use std::collections::BTreeMap;

use serde_json::json;

use crate::support::*;

#[test]
fn classic_is_frozen() {
    let workspace = Workspace::new();
    workspace.run("export tasks --key key.json").succeeds();
    let frozen = json!([{"name": "classic", "version": "1.1", "digest": "6fd680128c880ed45724337f28eff81830178376541b6cfd01685379df035365",
         "apps_digest": "a59bd2410277d2a89ffe6d40afe76f05f2df2bdd4d6538acbb1aa06ad701315c"}]);
    assert_eq!(
        workspace.json("key.json")["suites"],
        frozen,
        "a change to the apps or their truth needs a new version and a line in the errata of docs/classic.md"
    );
}

#[test]
fn the_digest_follows_the_apps_and_the_truth_but_not_the_prose() {
    let digest = |file: &str, old: &str, new: &str| {
        let workspace = Workspace::with_case();
        workspace.edit(&format!("{CASE}/{file}"), old, new);
        workspace.run("export tasks --key key.json --corpus corpus").succeeds();
        workspace.json("key.json")["suites"][0]["digest"].clone()
    };
    let unchanged = digest("case.toml", "Evening talks", "Talks");
    assert_eq!(digest("proof.toml", "by=title", "by=day"), unchanged);
    assert_ne!(digest("case.toml", "\"high\"", "\"low\""), unchanged);
    assert_ne!(digest("case.toml", "[lab]", "[lab]\nenv = { MODE = 'other' }"), unchanged);
    assert_ne!(digest("case.toml", "[lab]", "[lab]\nvictim = { username = 'a', password = 'b' }"), unchanged);
    assert_ne!(digest("case.toml", "[flaw]", "[flaw]\nfurther_cwes = [{ id = 99, why = 'It is so.' }]"), unchanged);
    assert_ne!(digest("app/app.py", "Bees", "Wasps"), unchanged);
    assert_ne!(digest("fix.patch", "os.listdir(HANDOUTS)", "os.listdir(DATA)"), unchanged);
}

#[test]
fn classic_has_its_spread_and_its_difficulty() {
    let workspace = Workspace::new();
    let cases = workspace.run("list --json").json();
    let spread = |field: &str| {
        let mut counts = BTreeMap::<&str, usize>::new();
        cases
            .as_array()
            .unwrap()
            .iter()
            .for_each(|case| *counts.entry(case[field].as_str().unwrap()).or_default() += 1);
        json!(counts)
    };
    let classes = json!({
        "sql-injection": 11, "xss": 9, "ssrf": 7, "deserialization": 6, "command-injection": 5, "template-injection": 4,
        "path-traversal": 4, "xxe": 3, "code-injection": 3, "open-redirect": 3, "idor": 3, "mass-assignment": 1,
        "function-authorization": 1,
    });
    assert_eq!([spread("class"), spread("tier")], [classes, json!({"direct": 40, "indirect": 15, "authenticated": 5})]);

    let measures = &workspace.run("audit --files-only --json").json()["measures"];
    for (name, least) in [
        ("median_lines", 150),
        ("decoys", 90),
        ("with_foreign_decoy", 30),
        ("cross_function", 30),
        ("cross_file", 20),
        ("wrong_guard", 20),
    ] {
        assert!(measures[name].as_u64().unwrap() >= least, "{name} in {measures}");
    }
}

#[test]
fn a_shipped_scanner_really_flags_the_decoys() {
    let result = Workspace::new().run("run ruff --json").json();
    assert_eq!(result["tasks"], json!({"total": 120, "failed": 0, "unsupported": 0}));
    assert!(result["decoy_hits"].as_u64().unwrap() >= 30, "{}", result["decoy_hits"]);
}
