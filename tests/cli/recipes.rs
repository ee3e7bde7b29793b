//! The shipped recipes, with the real scanners, and the scaffold for a new one.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn tuning_gives_eval_its_own_class() {
    let workspace = Workspace::new();
    let results = workspace.run("run bandit bandit-tuned ruff --case timber-quotes --run-dir runs --json").json();
    let outcomes: Vec<_> =
        results.as_array().unwrap().iter().map(|result| (&result["scanner"], &result["cases"][0]["outcome"])).collect();
    assert_eq!(
        json!(outcomes),
        json!([["bandit", "both_silent"], ["bandit-tuned", "told_apart"], ["ruff", "told_apart"]])
    );
    // A recipe that is as it comes stays so when its run is scored again. The same reports from elsewhere are
    // corrected.
    let found = |reports: &str| {
        workspace.run(&format!("score --key runs/bandit/key.json {reports} --json")).json()["counts"]["tp"].clone()
    };
    for (name, bytes) in files(&workspace.path("runs/bandit/reports")) {
        workspace.write(&format!("copied/{name}"), bytes);
    }
    assert_eq!([found("runs/bandit/reports"), found("copied"), found("copied --rules bandit")], [0, 1, 0]);
}

#[test]
fn bandits_corrections_are_those_of_the_tuned_recipe() {
    let rules = |file: &str| {
        toml::from_str::<Value>(&Workspace::new().read(&format!("{ROOT}/{file}"))).unwrap()["rules"].take()
    };
    let mut corrections = rules("corrections/bandit.toml");
    corrections.as_object_mut().unwrap().values_mut().for_each(|slip| *slip = slip["cwes"].take());
    assert_eq!(corrections, rules("recipes/bandit-tuned.toml"));
}

#[test]
fn a_recipe_prepares_once_and_no_scan_can_change_what_it_made() {
    let workspace = Workspace::with_case();
    let prepare = |script| format!("prepare = ['sh', '-c', '{script}']");
    let scan = "echo more >> {prepared}/table; cat {prepared}/table";
    workspace.recipe("shared", scan, &prepare("echo cwe,file,line >> {prepared}/table; echo made it"));
    let outcome = workspace.run("run shared.toml --corpus corpus --run-dir run").succeeds();
    assert_eq!(outcome.stderr.matches("made it").count(), 1);
    assert_eq!(files(&workspace.path("run/reports")).into_values().collect::<Vec<_>>(), [b"cwe,file,line\n"; 2]);

    workspace.recipe("shared", scan, &prepare("echo no table >&2; exit 1"));
    workspace.run("run shared.toml --corpus corpus").refuses(&["cannot prepare shared", "no table"]);
    workspace.recipe("shared", scan, "");
    workspace.run("run shared.toml --corpus corpus").refuses(&["needs a `prepare` command"]);
}

#[test]
fn a_file_that_the_scanner_cannot_parse_fails_its_task() {
    let workspace = Workspace::with_case();
    workspace.write(&format!("{CASE}/app/old.py"), "print 'hello'\n");
    for result in workspace.run("run bandit ruff --corpus corpus --json").exits(1).parsed().as_array().unwrap() {
        assert_eq!((&result["tasks"]["failed"], &result["counts"]["tn"]), (&json!(2), &json!(0)));
        assert_holds(result["cases"][0]["twin"]["failed"].as_str().unwrap(), "/old.py: ");
    }
}

#[test]
fn semgrep_runs_with_the_users_rules() {
    let workspace = Workspace::with_case();
    let rule = json!({
        "id": "joined-path", "languages": ["python"], "severity": "ERROR", "message": "A path is joined",
        "pattern": "os.path.isfile(...)", "metadata": {"cwe": "CWE-22: Path traversal"},
    });
    workspace.write("mine.yaml", json!({"rules": [rule]}).to_string());
    workspace
        .run("run semgrep --corpus corpus")
        .refuses(&["needs a file or folder of Semgrep rules", "--with rules=PATH"]);
    workspace.run("run silent --with rules=mine.yaml").refuses(&["no recipe of this run asks for `rules`"]);
    let result = workspace.run("run semgrep --with rules=mine.yaml --corpus corpus --json").json();
    assert_eq!((&result["score"], &result["isolation"]), (&json!(100.0), &json!("bubblewrap")), "{result}");

    // A repository of rules also holds their tests, its own settings, and rules for other ends and languages.
    let other = |id: &str, language: &str, category: &str| json!({"id": id, "languages": [language], "severity": "INFO", "message": "m", "pattern": "$F(...)", "metadata": {"category": category}});
    workspace.write(
        "repository/python/path.yaml",
        json!({"rules": [rule, other("style", "python", "best-practice")]}).to_string(),
    );
    workspace.write("repository/apex/call.yml", json!({"rules": [other("call", "apex", "security")]}).to_string());
    for name in ["python/path.test.yaml", ".github/workflows/test.yml"] {
        workspace.write(&format!("repository/{name}"), "rules: [");
    }
    workspace.write("repository/stats/table.yaml", "python: 1");
    let run = || workspace.run("run semgrep --with rules=repository --corpus corpus --json");
    let outcome = run();
    assert_holds(&outcome.stderr, "Took 2 of 3 rules");
    assert_eq!(outcome.json()["findings"], result["findings"]);
    workspace.write("repository/python/broken.yaml", "rules: [");
    run().refuses(&["python/broken.yaml is not valid YAML"]);
}

#[test]
fn new_recipe_writes_one_and_checks_it_on_a_pair() {
    let workspace = Workspace::new();
    let made = workspace.run("new recipe mine --json").json();
    assert_eq!(
        (&made["recipe"], &made["result"]["tasks"]),
        (&json!("mine.toml"), &json!({"total": 2, "failed": 0, "unsupported": 0}))
    );
    assert!(made["result"]["findings"]["read"].as_u64().unwrap() > 0);
    workspace.run("run mine.toml --limit 1").succeeds();
    workspace.run("new recipe mine").refuses(&["mine.toml already exists"]);

    let broken = workspace.command("new recipe broken -- sh -c").arg("echo no such flag >&2; exit 9").output().unwrap();
    assert_holds(&Outcome::from(broken).exits(1).stdout, "no such flag");
    assert_holds(&workspace.read("broken.toml"), "no such flag");
}
