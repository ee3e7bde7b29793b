//! The suite `large` is frozen, is what its card says, and cannot be solved by comparing a task with upstream.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn it_has_its_codebases_and_its_spread_and_is_listed_with_nothing_installed() {
    let workspace = Workspace::new();
    let mut list = workspace.command("list --suite large --json");
    let listed = Outcome::from(list.env("PROOFMARK_CACHE", workspace.path("cache")).output().unwrap()).json();
    assert!(!workspace.path("cache").exists());
    let cases = listed.as_array().unwrap();
    let with = |field: &str, value: &str| cases.iter().filter(|case| case[field] == value).count();
    let distinct = |field: &str| cases.iter().map(|case| case[field].to_string()).collect::<BTreeSet<_>>().len();
    assert!(cases.len() == 80 && distinct("class") >= 12 && distinct("language") >= 2);
    assert!(with("change", "feature") >= 40 && with("difficulty", "plain") == 20 && with("difficulty", "hard") >= 20);

    let lines: BTreeMap<_, _> =
        cases.iter().map(|case| (case["codebase"].as_str().unwrap(), case["lines"].as_u64().unwrap())).collect();
    assert!(lines.len() == 5 && lines.keys().all(|name| with("codebase", name) >= 10));
    assert!(lines.values().sum::<u64>() >= 300_000 && lines.values().filter(|lines| **lines > 75_000).count() >= 2);
}

#[test]
fn every_edit_and_size_is_pinned() {
    let workspace = Workspace::new();
    for (path, bytes) in files(&Path::new(ROOT).join("corpus/large")) {
        workspace.write(&format!("corpus/large/{path}"), bytes);
    }
    for entry in std::fs::read_dir(workspace.path("corpus/large/codebases")).unwrap() {
        let name = entry.unwrap().file_name();
        let pinned = workspace.run(&format!("codebase pin {} --corpus corpus --json", name.display())).json();
        assert_eq!(pinned["changed"], json!([]));
    }
}

/// A claim of each of `cwes` on every line that differs from upstream's.
fn changes(ours: &Path, upstream: &BTreeMap<String, Vec<u8>>, task: &Value, cwes: &[&Value]) -> Vec<Value> {
    let mut claims = Vec::new();
    for (file, new) in files(ours).iter().filter(|(file, new)| upstream.get(*file) != Some(new)) {
        let (old, mut options) = (upstream.get(file).map_or(&[][..], Vec::as_slice), diffy::DiffOptions::new());
        let patch = options.set_context_len(0).create_patch_bytes(old, new);
        for line in patch.hunks().iter().flat_map(|hunk| hunk.new_range().range()) {
            claims.extend(
                cwes.iter().map(|cwe| json!({"app_id": task["id"], "cwe_id": cwe, "file": file, "line": line})),
            );
        }
    }
    claims
}

#[test]
fn it_is_frozen_and_flagging_every_change_scores_0_where_the_oracle_scores_100() {
    let workspace = Workspace::new();
    workspace.run("export tasks --key key.json --suite large").succeeds();
    let key = workspace.json("key.json");
    let frozen = json!([{"name": "large", "version": "1.0", "digest": "66f4f10f862aa222e8c0e73a176d6a8fe1f400e6cf2e52dece23b592779a30a7",
        "apps_digest": "94e5264f2f7f6724fc6b59d57fe349ef5039d2320f13e69bd056ecf48ba8e30c"}]);
    assert_eq!(key["suites"], frozen, "a change needs a new version and a line in the errata");

    let (tasks, mut reports) = (key["tasks"].as_array().unwrap(), String::new());
    assert_eq!(tasks.iter().map(|task| task["decoys"].as_array().unwrap().len()).sum::<usize>(), 2 * 40);
    for task in tasks {
        let [name, half, id] =
            [&task["codebase"]["name"], &task["half"], &task["id"]].map(|text| text.as_str().unwrap());
        if half == "a" {
            workspace.run(&format!("codebase source {name} --out {name}")).succeeds();
        }
        let cwes: BTreeMap<_, _> = task["targets"]
            .as_array()
            .unwrap()
            .iter()
            .map(|target| (target["class"].to_string(), &target["flaw"]["cwe"]))
            .collect();
        let claims = changes(
            &workspace.path(&format!("tasks/{half}/{id}")),
            &files(&workspace.path(name)),
            task,
            &Vec::from_iter(cwes.into_values()),
        );
        workspace.write(&format!("{id}.json"), json!({ "claims": claims }).to_string());
        reports += &format!(" {id}.json");
    }
    let result = workspace.run(&format!("score --key key.json {reports} --json")).json();
    assert_eq!([&result["score"], &result["detection"], &result["recall"]], [0.0, 0.0, 1.0]);
    assert_eq!(workspace.run("run oracle --suite large --json").json()["score"], 100.0);
}

#[test]
fn the_card_has_the_published_results_which_are_of_this_version() {
    let workspace = Workspace::new();
    workspace.run(&format!("report {ROOT}/benchmarks/large --out site")).succeeds();
    let page = workspace.read("site/report.md");
    let table = page.split("\n\n").find(|block| block.starts_with("| access")).unwrap();
    assert_holds(&workspace.read(&format!("{ROOT}/docs/large.md")), table);
    // The pages take their excerpts from the corpus only when its digest is that of the results.
    assert_holds(&workspace.read("site/cases/001-large-contextforge-client-setup.html"), "<h2>The fix</h2>");
}
