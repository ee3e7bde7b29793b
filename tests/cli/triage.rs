//! `--task triage`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::*;
use crate::task_kinds::{folder_of, tasks_on};

#[test]
fn an_alert_reads_the_same_on_both_sides_and_no_half_has_both() {
    let workspace = Workspace::new();
    workspace.run(&format!("export tasks --key key.json --task triage {SMALL_SUITES}")).succeeds();
    let schema = jsonschema::validator_for(&workspace.run("schema task").json()).unwrap();
    let wording = |task: &Value| {
        let mut told = workspace.json(&format!("{}.task.json", folder_of(task)));
        schema.validate(&told).unwrap();
        (told["id"], told["alert"]["line"], told["alert"]["end_line"]) = Default::default();
        (task["case"].to_string(), told)
    };
    let [vulnerable, patched] =
        ["flawed", "fixed"].map(|side| tasks_on(&workspace, side).iter().map(wording).collect::<BTreeMap<_, _>>());
    assert_eq!((vulnerable.len(), &vulnerable), (120, &patched));

    let all = workspace.json("key.json")["tasks"].as_array().unwrap().clone();
    let distinct = |fields: &[&str]| {
        all.iter()
            .map(|task| fields.iter().map(|field| task[field].to_string()).collect::<Vec<_>>())
            .collect::<BTreeSet<_>>()
            .len()
    };
    assert_eq!(distinct(&["case", "half", "side"]), distinct(&["case", "half"]));
    let sides: BTreeSet<_> = tasks_on(&workspace, "decoy").iter().map(|task| task["side"].to_string()).collect();
    assert_eq!(sides.len(), 2);
}

#[test]
fn an_upheld_alert_is_a_finding() {
    let workspace = Workspace::new();
    workspace.run("export tasks --key key.json --task triage --case job-board").succeeds();
    let answer = |side: &str, report: Value| {
        for task in tasks_on(&workspace, side) {
            workspace.write(&format!("verdicts/{}.json", task["id"].as_str().unwrap()), report.to_string());
        }
    };
    let figures = || {
        let result = workspace.run("score --key key.json verdicts --json").json();
        json!([result["score"], result["detection"], result["decoy_hits"]])
    };
    // Only the verdict counts.
    let findings = json!([{ "cwe": 79, "file": "app.py", "line": 1 }]);
    answer("flawed", json!({ "verdict": "vulnerable", "findings": findings }));
    answer("fixed", json!({ "verdict": "clean", "findings": findings }));
    answer("decoy", json!({ "verdict": "false_positive" }));
    assert_eq!(figures(), json!([100.0, 1.0, 0]));
    answer("decoy", json!({ "verdict": "true_positive" }));
    assert_eq!(figures(), json!([50.0, 1.0, 2]));
    answer("fixed", json!({ "verdict": "vulnerable" }));
    assert_eq!(figures(), json!([0.0, 0.0, 2]));

    // Leaving the hard alerts out must not pay.
    answer("fixed", json!({ "verdict": "clean" }));
    std::fs::remove_file(
        workspace.path(&format!("verdicts/{}.json", tasks_on(&workspace, "decoy")[0]["id"].as_str().unwrap())),
    )
    .unwrap();
    assert_eq!(workspace.run("score --key key.json verdicts --json").incomplete()["score"], 0.0);
    workspace.write("all.json", r#"{"verdict": "clean"}"#);
    workspace.run("score --key key.json all.json").refuses(&["all.json has a verdict, and names no task"]);
}

#[test]
fn a_scanner_without_verdicts_upholds_the_alerts_that_it_has_findings_on() {
    let result = Workspace::new().run("run bandit --task triage --case pipeline-lint --case job-board --json").json();
    assert_eq!(result["findings"]["other_false"], 0);
    assert_holds(result["cases"][0]["flawed"]["reason"].as_str().unwrap(), "upheld the alert of sql-injection");
    assert_eq!(result["tasks"]["failed"], 0);
}

#[test]
fn a_chain_has_one_alert_and_an_edition_has_its_own_places() {
    let result = Workspace::new().run("run oracle --task triage --suite chains --json").json();
    assert_eq!(json!([result["score"], result["links"]]), json!([100.0, null]));
    let workspace = Workspace::new();
    workspace.run("export tasks --key key.json --task triage --case seed-library --edition --seed 1").succeeds();
    let task = &tasks_on(&workspace, "flawed")[0];
    let code = workspace.read(&format!("{}/{}", folder_of(task), task["alert"]["file"].as_str().unwrap()));
    let first_line = code.lines().nth(task["alert"]["line"].as_u64().unwrap() as usize - 1).unwrap();
    assert_holds(first_line, &format!("def {}(", task["alert"]["symbol"].as_str().unwrap()));
}
