//! Runs, rankings and gates keep to one read budget.

use serde_json::{Value, json};

use crate::support::*;
use crate::tool_calls::reviewer;

#[test]
fn a_run_and_its_shards_keep_to_one_budget() {
    let (provider, workspace) = (reviewer("openai"), Workspace::with_case());
    workspace.run("new case classic/other --corpus corpus").succeeds();
    provider.run(&workspace, "--read-budget small").refuses(&["fits in one prompt", "add --agent"]);
    provider.run(&workspace, "--agent --option tool_choice=none").refuses(&["sets `tool_choice` itself"]);
    workspace.run("run silent --agent").refuses(&["--agent acts on language models"]);

    provider.run(&workspace, "--seed 1 --shard 1/2 --agent --read-budget small").succeeds();
    for flags in ["", "--agent", "--agent --read-budget large"] {
        provider.run(&workspace, &format!("--seed 1 --shard 1/2 {flags}")).refuses(&["another --read-budget, small"]);
    }
    std::fs::rename(workspace.path("run"), workspace.path("first")).unwrap();
    provider.run(&workspace, "--seed 1 --shard 2/2 --agent").succeeds();
    workspace.run("merge first run --run-dir merged").refuses(&["another --read-budget, medium"]);
}

#[test]
fn models_are_ranked_at_one_budget_with_other_scanners_beside_them() {
    let workspace = Workspace::with_export();
    let finding = json!({"cwe": 22, "file": "app.py", "symbol": "handout"});
    workspace.write("found", json!({"verdict": "vulnerable", "findings": [finding]}).to_string());
    workspace.write("clean", crate::provider::CLEAN);
    let (vulnerable, twin) = (workspace.id("flawed"), workspace.id("fixed"));
    for (name, review, budget) in [
        ("a", "found", Some("large")),
        ("b", "clean", Some("small")),
        ("c", "clean", Some("large")),
        ("d", "clean", None),
    ] {
        let flag = budget.map(|budget| format!("--read-budget {budget}")).unwrap_or_default();
        let reviews = format!("{vulnerable}={review} {twin}=clean --format review");
        let result =
            workspace.run(&format!("score --key key.json {reviews} --name {name} --run-dir runs/{name} {flag} --json"));
        assert_eq!(result.json().get("read_budget").and_then(Value::as_str), budget);
    }
    let ranks = |comparison: &Value| {
        let runs = comparison["runs"].as_array().unwrap().iter();
        Value::from_iter(runs.map(|run| json!([run["scanner"], run["read_budget"], run["rank"]])))
    };
    let each = workspace.run("compare runs --json").json();
    assert_eq!(ranks(&each[0]), json!([["b", "small", 1], ["d", null, 1]]));
    assert_eq!(ranks(&each[1]), json!([["a", "large", 1], ["c", "large", 2], ["d", null, 2]]));

    let two = workspace.run("compare runs/a runs/b --json").json();
    assert_eq!(ranks(&two), json!([["b", "small", 1], ["a", "large", 1]]));
    assert_eq!(json!([two["differences"], two["best_combinations"]]), json!([[], []]));
    assert_holds(&two["warnings"].to_string(), "different read budgets");
    workspace.run("report runs --out site --public").succeeds();
    let all = json!([["b", "small", 1], ["d", null, 1], ["a", "large", 1], ["c", "large", 2]]);
    assert_eq!(ranks(&workspace.json("site/comparison.json")), all);

    workspace.run("gate runs/a --baseline runs/b").refuses(&["`large` read budget", "--read-budget small"]);
    workspace.run("gate runs/a --baseline runs/c").succeeds();
    workspace.run("gate runs/a --baseline runs/d").succeeds();
}
