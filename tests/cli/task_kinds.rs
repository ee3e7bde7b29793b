//! What holds for every kind of task.

use serde_json::{Value, json};

use crate::support::*;

const TWO_CASES: &str = "--case seed-library --case label-printer";

/// The tasks in `key.json`: on the vulnerability, on its twin, or with `decoy` those on a decoy.
pub fn tasks_on(workspace: &Workspace, side: &str) -> Vec<Value> {
    let on = |task: &Value| match task["is_on_decoy"] == true {
        true => json!("decoy"),
        false => task.get("side").unwrap_or(&task["targets"][0]["side"]).clone(),
    };
    workspace.json("key.json")["tasks"].as_array().unwrap().iter().filter(|task| on(task) == side).cloned().collect()
}

/// In the export `tasks`.
pub fn folder_of(task: &Value) -> String {
    format!("tasks/{}/{}", task["half"].as_str().unwrap(), task["id"].as_str().unwrap())
}

#[test]
fn the_oracle_scores_100_and_silence_or_objecting_to_everything_0() {
    for kind in ["pr", "triage", "fix"] {
        for (workspace, cases) in
            [(Workspace::new(), TWO_CASES), (Workspace::with_codebase(), "--corpus corpus --suite own")]
        {
            let results =
                workspace.run(&format!("run oracle silent everything --task {kind} {cases} --seed 1 --json")).json();
            let scores: Vec<_> = results.as_array().unwrap().iter().map(|result| result["score"].clone()).collect();
            assert_eq!(json!(scores), json!([100.0, 0.0, 0.0]), "{kind} {cases}");
            assert_eq!((&results[0]["task"], &results[0]["access"]), (&json!(kind), &json!("source")));
            assert_eq!(results[2]["recall"], if kind == "fix" { 0.0 } else { 1.0 });

            let run = format!("proofmark-runs/oracle-{kind}-1");
            assert_eq!(workspace.json(&format!("{run}/key.json"))["task"], kind);
            for (name, file) in [("key", "key.json"), ("result", "result.json")] {
                let schema = jsonschema::validator_for(&workspace.run(&format!("schema {name}")).json()).unwrap();
                schema.validate(&workspace.json(&format!("{run}/{file}"))).unwrap();
            }
        }
    }
}

#[test]
fn shards_merge_into_the_whole_run() {
    let without_ids =
        |result: Value| without_ids(&json!([result["suites"], result["cases"], result["tasks"]]).to_string());
    for (kind, scanner) in [("pr", "everything"), ("triage", "everything"), ("fix", "oracle")] {
        let workspace = Workspace::with_codebase();
        let run = |more: &str| {
            workspace.run(&format!("run {scanner} --task {kind} --corpus corpus --suite own --seed 3 {more}"))
        };
        run("--shard 1/2 --run-dir parts/1").succeeds();
        run("--shard 2/2 --run-dir parts/2").succeeds();
        // With no corpus, so that no patch can be judged again.
        let merged = workspace.run("merge parts --run-dir merged --json").json();
        let whole = run("--json").json();
        match kind {
            "fix" => assert_eq!(without_ids(merged), without_ids(whole)),
            // A decoy's lines depend on the side that it was drawn in.
            _ => assert_eq!(
                ["suites", "tasks", "pairs", "decoy_hits"].map(|field| &merged[field]),
                ["suites", "tasks", "pairs", "decoy_hits"].map(|field| &whole[field])
            ),
        }
    }
}

#[test]
fn what_does_not_go_with_a_kind_is_refused() {
    let workspace = Workspace::new();
    workspace.run(&format!("run silent {TWO_CASES} --task triage --run-dir run")).succeeds();
    workspace.run(&format!("run silent {TWO_CASES} --run-dir run")).refuses(&["another --task, triage"]);
    workspace.run("up --key run/key.json").refuses(&["`triage` tasks, and only scans are served"]);
    workspace.run("score --key run/key.json run/reports --access live").refuses(&["no running app"]);
    workspace.run("run wapiti --task triage").refuses(&["wapiti needs a running app"]);
    workspace.run("run bandit --task fix").refuses(&["does no `fix` tasks", "--task scan or --task pr"]);
    workspace.run("run oracle+silent --task fix").refuses(&["cannot be joined"]);
    workspace.run("export tasks --key key.json --task fix --compose").refuses(&["leave out --compose"]);
    workspace.run("export tasks --key key.json --task pr --edition").refuses(&["no editions"]);
    workspace.run("export tasks --key key.json --task pr --suite chains").refuses(&["none of these cases has a base"]);
    workspace.run("run silent --task pr --case job-board").refuses(&["classic/job-board has no base", "base.patch"]);
    workspace.run_without_tools("run silent --task fix").refuses(&["there is no sandbox"]);
    workspace.run_without_tools("run silent --task pr").refuses(&["--task pr needs git"]);
}

#[test]
fn each_example_recipe_gets_a_plain_case_right() {
    let examples =
        [("pull-request", "pr", "seed-library"), ("triage", "triage", "seed-library"), ("fix", "fix", "pipeline-lint")];
    for (name, kind, case) in examples {
        let run = format!("run {ROOT}/examples/{name}.toml --case {case} --json");
        assert_eq!(Workspace::new().run(&format!("{run} --task {kind}")).json()["counts"]["tp"], 1, "{name}");
        Workspace::new().run(&run).refuses(&[&format!("run it with --task {kind}")]);
    }
}
