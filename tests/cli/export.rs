//! `export`: each half has one side of each case, and a tree tells nothing.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

fn tasks(key: &Value) -> &Vec<Value> {
    key["tasks"].as_array().unwrap()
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
    assert!(workspace.apps("key") == workspace.apps("again"));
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

#[test]
fn a_template_counts_only_at_its_lines_concerned_which_follow_the_fix() {
    let lines = |change: &dyn Fn(&Workspace)| {
        let workspace = Workspace::with_copy_of("classic/tide-charts");
        change(&workspace);
        workspace.run("export tasks --key key.json --corpus corpus").succeeds();
        let page = |side| workspace.task(side)["flaw"]["locations"][1].clone();
        json!(["flawed", "fixed"].map(page).map(|page| json!([page["start_line"], page["end_line"]])))
    };
    let manifest = format!("{CASE}/case.toml");
    assert_eq!(lines(&|workspace| workspace.edit(&manifest, "[12, 12]", "[11, 13]")), json!([[11, 13], [11, 13]]));
    // With none declared, they are those that the fix changes.
    assert_eq!(lines(&|workspace| workspace.edit(&manifest, ", lines = [12, 12]", "")), json!([[12, 12], [12, 12]]));

    let workspace = Workspace::with_copy_of("classic/tide-charts");
    workspace.edit(&manifest, "[12, 12]", "[12, 99]");
    workspace.run("list --corpus corpus").refuses(&["curve.html has no lines 12 to 99"]);
}
