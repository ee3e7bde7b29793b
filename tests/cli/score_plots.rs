//! The report's plots of score against read budget and against cost.

use serde_json::json;

use crate::provider::{CLEAN, Provider, say};
use crate::support::*;

/// Where each run's dot is.
fn dots(chart: &str) -> Vec<[f64; 2]> {
    let dot = regex::Regex::new(r#"<circle cx="([0-9.]+)" cy="([0-9.]+)""#).unwrap();
    dot.captures_iter(chart).map(|found| found.extract().1.map(|number| number.parse().unwrap())).collect()
}

#[test]
fn score_is_plotted_against_read_budget_when_runs_have_one() {
    let workspace = Workspace::with_export();
    let finding = json!({"cwe": 22, "file": "app.py", "symbol": "handout"});
    workspace.write("found", json!({"verdict": "vulnerable", "findings": [finding]}).to_string());
    workspace.write("clean", CLEAN);
    let (vulnerable, twin) = (workspace.id("flawed"), workspace.id("fixed"));
    for (run, review, flags) in [
        ("a", "clean", "--name model --read-budget small"),
        ("b", "found", "--name model --read-budget large"),
        ("c", "found", "--name tool"),
    ] {
        let reviews = format!("{vulnerable}={review} {twin}=clean --format review");
        workspace.run(&format!("score --key key.json {reviews} --run-dir runs/{run} {flags}")).succeeds();
    }
    workspace.run("report runs --out site --public").succeeds();
    let chart = workspace.read("site/charts/budget.svg");
    assert_eq!(dots(&chart), [[117.0, 356.0], [337.0, 26.0]]);
    assert_holds(&chart, r#"<polyline points="117.0,356.0 337.0,26.0 ""#);
    assert_holds(&workspace.read("site/index.html"), "scores 100.00; read budget large");
    assert!(!workspace.path("site/charts/cost.svg").exists());

    workspace.run("report runs/c --out site --public").succeeds();
    assert!(!workspace.path("site/charts/budget.svg").exists());
}

#[test]
fn score_is_plotted_against_cost_when_runs_have_one() {
    let (provider, workspace) = (Provider::start("openai", |_| say(CLEAN)), Workspace::with_case());
    for price in [1000, 3000] {
        provider.run(&workspace, &format!("--price-input {price} --price-output {price}")).succeeds();
        std::fs::rename(workspace.path("run"), workspace.path(&price.to_string())).unwrap();
    }
    workspace.run("report 1000 3000 --out site").succeeds();
    let [cheap, dear] = dots(&workspace.read("site/charts/cost.svg"))[..] else { panic!("two runs have a cost") };
    // The axis runs from 62 to 392.
    assert!(cheap[0] > 62.0 && dear[0] < 392.0 && (3.0 * (cheap[0] - 62.0) - (dear[0] - 62.0)).abs() < 0.3);
    assert_holds(&workspace.read("site/report.md"), "![Score against cost](charts/cost.svg)");
}
