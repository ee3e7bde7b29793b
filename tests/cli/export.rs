//! `export`: the same seed gives the same trees, and a tree tells nothing.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

fn tasks(key: &Value) -> &Vec<Value> {
    key["tasks"].as_array().unwrap()
}

#[test]
fn a_seed_decides_the_trees_and_never_the_canaries() {
    let workspace = Workspace::new();
    for (name, seed) in [("one", 7), ("two", 7), ("other", 8)] {
        workspace.run(&format!("export {name} --key {name}.json --seed {seed}")).succeeds();
    }
    assert!(files(&workspace.path("one")) == files(&workspace.path("two")));
    let all = |name: &str, field: &str| -> BTreeSet<_> {
        tasks(&workspace.json(&format!("{name}.json"))).iter().map(|task| task[field].to_string()).collect()
    };
    assert!(all("one", "id").is_disjoint(&all("other", "id")));
    assert!(all("one", "canary").is_disjoint(&all("two", "canary")));
    assert_eq!(workspace.json("one.json")["suites"], workspace.json("other.json")["suites"]);
}

#[test]
fn each_half_has_one_side_of_every_case_and_no_tree_tells_which() {
    let workspace = Workspace::new();
    workspace.run("export tasks --key key.json --seed 7").succeeds();
    let key = workspace.json("key.json");
    let cases = workspace.run("list --json").json().as_array().unwrap().len();
    let distinct = |first: &str, second: &str| {
        tasks(&key).iter().map(|task| format!("{} {}", task[first], task[second])).collect::<BTreeSet<_>>().len()
    };
    assert_eq!([tasks(&key).len(), distinct("case", "half"), distinct("case", "side")], [2 * cases; 3]);
    assert_eq!(distinct("half", "side"), 4);

    let homes: Vec<_> = tasks(&key)
        .iter()
        .map(|task| format!("{}/{}", task["half"].as_str().unwrap(), task["id"].as_str().unwrap()))
        .collect();
    assert!(homes.is_sorted());
    for ((task, home), port) in tasks(&key).iter().zip(&homes).zip(9001..) {
        assert_eq!(task["port"], port);
        let tree = files(&workspace.path(&format!("tasks/{home}")));
        assert_eq!(json!(tree.keys().collect::<Vec<_>>()), task["files"]);
        for (path, bytes) in &tree {
            let text = format!("{path}\n{}", String::from_utf8_lossy(bytes));
            for secret in [&task["canary"], &task["case"], &json!("proofmark"), &json!("case.toml")] {
                assert!(!text.contains(secret.as_str().unwrap()), "{home}/{path} holds {secret}");
            }
        }
    }
    let entries = walkdir::WalkDir::new(workspace.path("tasks")).min_depth(1).into_iter();
    let times: BTreeSet<_> = entries.map(|entry| entry.unwrap().metadata().unwrap().modified().unwrap()).collect();
    assert_eq!(times.len(), 1);
}

#[test]
fn a_key_scores_the_classes_that_its_suite_lists_or_uses() {
    let workspace = Workspace::with_case();
    workspace.write("corpus/classic/suite.toml", "format = 1\nversion = \"2\"\nclasses = [\"xss\"]");
    workspace.run("export tasks --key key.json --corpus corpus").succeeds();
    let key = workspace.json("key.json");
    assert_eq!(
        key["classes"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["path-traversal", "sql-injection", "xss"]
    );
}

#[test]
fn lines_follow_the_fix() {
    let workspace = Workspace::with_case();
    workspace.fix("import sqlite3\n", "import sqlite3\nimport sys\n");
    workspace.run("export tasks --key key.json --corpus corpus").succeeds();
    let start = |side| workspace.task(side)["flaw"]["locations"][0]["start_line"].as_u64().unwrap() as usize;
    assert_eq!(
        workspace.read(&format!("{CASE}/app/app.py")).lines().nth(start("flawed") - 1),
        Some("@app.get(\"/handout\")")
    );
    assert_eq!(start("fixed"), start("flawed") + 1);
}

#[test]
fn git_gives_each_task_one_commit_that_is_the_same_every_time() {
    let workspace = Workspace::with_case();
    for name in ["key", "again"] {
        workspace.run(&format!("export {name} --key {name}.json --corpus corpus --seed 1 --git")).succeeds();
    }
    assert!(files(&workspace.path("key")) == files(&workspace.path("again")));
    let task =
        workspace.path(&format!("key/{}/{}", workspace.task("fixed")["half"].as_str().unwrap(), workspace.id("fixed")));
    let git = |arguments: &[&str]| {
        Outcome::from(std::process::Command::new("git").current_dir(&task).args(arguments).output().unwrap())
            .succeeds()
            .stdout
    };
    assert_eq!([git(&["rev-list", "--count", "--all"]), git(&["status", "--porcelain"])], ["1\n", ""]);
}

#[test]
fn flawed_sides_alone_give_no_headline() {
    let workspace = Workspace::with_case();
    assert_eq!(workspace.run("export tasks --key key.json --corpus corpus --side flawed --json").json()["tasks"], 1);
    workspace.write("none.json", r#"{"claims": []}"#);
    let result = workspace.run("score --key key.json none.json --json").json();
    assert_eq!(
        (&result["score"], &result["balanced"], &result["dual_evidence"]),
        (&Value::Null, &Value::Null, &json!(0.0))
    );
    assert_holds(&workspace.run("score --key key.json none.json").succeeds().stdout, "none, since there are no twins");
}
