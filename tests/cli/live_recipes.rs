//! Recipes with `live` and `both` access, the shipped Wapiti among them.

use serde_json::json;

use crate::support::*;

const NO_CLAIMS: &str = r#"echo '{"claims": []}'"#;

fn live_recipe(workspace: &Workspace, name: &str, access: &str, script: &str, more: &str) {
    workspace.recipe(name, &format!("{script}; {NO_CLAIMS}"), more);
    workspace.edit(&format!("{name}.toml"), "access = \"source\"", &format!("access = \"{access}\""));
}

fn fetch(url: &str) -> String {
    format!("python3 -c 'import sys, urllib.request as web; web.urlopen(sys.argv[1])' {url} 2>/dev/null")
}

#[test]
fn a_live_scanner_reaches_its_target_and_nothing_else() {
    let (workspace, listener) = (Workspace::with_case(), Listener::start());
    let others = [9001, 9002, 8500, listener.port()]
        .map(|port| format!("{} && echo reached >&2", fetch(&format!("http://127.0.0.1:{port}/"))));
    let script = format!("{}; ls >&2; head -qn1 {{auth}} {{brief}} >&2", others.join("; "));
    for (access, source) in [("live", ""), ("both", "app.py\nauth.json\nrequirements.txt\ntemplates\n")] {
        live_recipe(&workspace, access, access, &script, "");
        let result = workspace.run(&format!("run {access}.toml --corpus corpus --run-dir {access} --json")).json();
        assert_eq!(
            (&result["access"], &result["network"], &result["counts"]["tn"]),
            (&json!(access), &json!(false), &json!(1))
        );
        for status in files(&workspace.path(&format!("{access}/status"))).into_keys() {
            let said = &workspace.json(&format!("{access}/status/{status}"))["last_output"];
            assert_eq!(said, &format!("reached\n{source}{{\n# Brief for a live task (version 4)"));
        }
    }
    assert!(!listener.was_reached());
}

#[test]
fn a_scanner_that_reaches_no_route_fails_its_tasks() {
    let workspace = Workspace::with_case();
    live_recipe(&workspace, "lost", "live", &format!("{}; {}", fetch("{url}/health"), fetch("{url}/nowhere")), "");
    let result = workspace.run("run lost.toml --corpus corpus --json").incomplete();
    assert_eq!((&result["tasks"]["failed"], &result["counts"]["tn"]), (&json!(2), &json!(0)));
    assert_holds(result["cases"][0]["twin"]["failed"].as_str().unwrap(), "reached no route");
    assert_holds(&workspace.run_without_tools("run lost.toml --corpus corpus").exits(2).stderr, "there is no sandbox");
}

#[test]
fn a_budget_binds_a_recipe_and_its_run_folder() {
    let workspace = Workspace::with_case();
    live_recipe(
        &workspace,
        "eager",
        "live",
        &format!("for turn in 1 2 3; do {}; done", fetch("{url}/")),
        "network = true",
    );
    let result = workspace.run("run eager.toml --corpus corpus --run-dir run --budget 2 --json").json();
    let traffic = &result["cases"][0]["twin"]["traffic"];
    assert_eq!((&traffic["successful"], &traffic["over_budget"]), (&json!(2), &json!(1)));
    workspace.run("run eager.toml --corpus corpus --run-dir run").refuses(&["another --budget or --load"]);
    workspace.run("run silent --corpus corpus --load").refuses(&["act on live scanners"]);
}

#[test]
fn bandit_and_wapiti_together_confirm_a_flaw() {
    let workspace = Workspace::new();
    let result = workspace.run("run bandit+wapiti --case seed-library --run-dir run --json").json();
    assert_eq!(
        (&result["access"], &result["ceiling"], &result["tasks"]["failed"]),
        (&json!("both"), &json!(100), &json!(0))
    );
    assert_eq!((&result["verdicts"]["confirmed"], &result["pairs"]["told_apart"]), (&json!(1), &json!(1)), "{result}");
    let again = workspace.run_without_tools("run bandit+wapiti --case seed-library --run-dir run --json").json();
    assert_eq!(again, result);
}

#[test]
fn wapiti_logs_in_with_a_form_and_with_json() {
    let result = Workspace::new().run("run wapiti --case kiln-alerts --case climbing-gym --budget 40 --json").json();
    let capability = &result["capability"];
    assert_eq!((&capability["tasks_with_login"], &capability["logged_in"]), (&json!(4), &json!(4)), "{result}");
    // Logged out, the app with the form shows two routes.
    assert!(result["cases"][1]["twin"]["traffic"]["routes_reached"].as_u64() > Some(2), "{result}");
}
