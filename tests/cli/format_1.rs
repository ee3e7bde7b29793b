//! Files stored in format 1 open in every later release. Add to these fixtures; never edit them.

use std::path::Path;

use serde_json::json;

use crate::support::*;

fn stored() -> Workspace {
    let workspace = Workspace::new();
    for (path, bytes) in files(&Path::new(ROOT).join("tests/fixtures/format-1")) {
        workspace.write(&path, bytes);
    }
    workspace
}

#[test]
fn a_stored_case_recipe_and_run_still_work_together() {
    let workspace = stored();
    let earlier = workspace.json("run/result.json");
    let outcome = workspace.run("run grep.toml --corpus corpus --run-dir run --json");
    assert_holds(&outcome.stderr, "2 of 2 tasks done");
    let resumed = outcome.json();
    for field in ["score", "interval", "suites", "counts", "pairs", "findings"] {
        assert_eq!(resumed[field], earlier[field], "{field}");
    }
    assert_eq!(resumed["score"], 50.0);
    workspace.run("verify --corpus corpus").succeeds();
    assert!(jsonschema::is_valid(&workspace.run("schema result").json(), &earlier));
}

#[test]
fn a_stored_key_scores_with_no_corpus() {
    let result = stored().run("score --key run/key.json run/reports --rules grep.toml --json").json();
    assert_eq!((&result["score"], &result["tasks"]), (&json!(50.0), &json!({"total": 2, "failed": 0})));
}
