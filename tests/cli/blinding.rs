//! A published seed tells a scanner nothing.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

fn by_case_and_side(key: &Value) -> Vec<Value> {
    let mut tasks = key["tasks"].as_array().unwrap().clone();
    tasks.sort_by_key(|task| format!("{} {}", task["case"], task["side"]));
    tasks
}

/// Of 120 cases, a fair coin agrees on so many in all but about one run in ten million.
const BY_CHANCE: std::ops::RangeInclusive<usize> = 31..=89;

/// For each case: whether its vulnerable side comes before its twin by `field`.
fn comes_first(tasks: &[Value], field: &str) -> Vec<bool> {
    let values: Vec<_> = tasks.iter().map(|task| task[field].to_string()).collect();
    values.chunks(2).map(|pair| pair[1] < pair[0]).collect()
}

fn agreeing(one: &[bool], other: &[bool]) -> usize {
    one.iter().zip(other).filter(|(one, other)| one == other).count()
}

/// A scanner that knows the seed, this source and every case name can make an export of its own, and no more.
#[test]
fn an_export_of_the_same_seed_has_the_same_apps_and_predicts_no_id_half_or_port() {
    let workspace = Workspace::new();
    let [real, guessed] = ["real", "guessed"].map(|name| {
        let said = workspace.run(&format!("export {name} --key {name}.json {SMALL_SUITES} --seed 1")).succeeds().stdout;
        assert_holds(&said, "must not see both halves");
        workspace.json(&format!("{name}.json"))
    });
    assert!(workspace.apps("real") == workspace.apps("guessed") && real["suites"] == guessed["suites"]);
    let (real, guessed) = (by_case_and_side(&real), by_case_and_side(&guessed));
    for field in ["id", "canary"] {
        let values: BTreeSet<_> = real.iter().chain(&guessed).map(|task| task[field].to_string()).collect();
        assert_eq!(values.len(), 480, "{field}");
    }
    for field in ["id", "half", "port"] {
        let truth = comes_first(&real, field);
        for guess in [comes_first(&guessed, field), vec![true; 120]] {
            assert!(BY_CHANCE.contains(&agreeing(&truth, &guess)), "{field}");
        }
    }
}

#[test]
fn nor_does_a_run_of_the_same_seed_predict_the_order_and_the_secret_stays_in_the_key() {
    let workspace = Workspace::new();
    let order = |name: &str| {
        // The time since boot, in hundredths of a second. The wait makes each task's differ.
        workspace.recipe("clock", "sleep 0.01; cut -d' ' -f1 /proc/uptime >&2; echo cwe,file,line", "");
        workspace.run(&format!("run clock.toml {SMALL_SUITES} --seed 1 --jobs 1 --run-dir {name}")).succeeds();
        let key = workspace.json(&format!("{name}/key.json"));
        let with_secret = files(&workspace.path(name))
            .into_iter()
            .filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(key["secret"].as_str().unwrap()));
        assert_eq!(with_secret.map(|(path, _)| path).collect::<Vec<_>>(), ["key.json"]);

        let time = |task: &Value| -> f64 {
            let status = workspace.json(&format!("{name}/status/clock/{}.json", task["id"].as_str().unwrap()));
            status["last_output"].as_str().unwrap().parse().unwrap()
        };
        by_case_and_side(&key).chunks(2).map(|pair| time(&pair[1]) < time(&pair[0])).collect::<Vec<_>>()
    };
    let truth = order("real");
    for guess in [order("guessed"), vec![true; 120]] {
        assert!(BY_CHANCE.contains(&agreeing(&truth, &guess)));
    }
}

#[test]
fn one_report_on_both_halves_is_marked_wherever_its_result_is_shown() {
    let workspace = Workspace::with_export();
    let claims = ["flawed", "fixed"].map(|side| json!({"app_id": workspace.id(side), "cwe_id": 22, "file": "app.py"}));
    workspace.write("both.json", json!({ "claims": claims }).to_string());
    let scored = workspace.run("score --key key.json both.json --run-dir run").succeeds();
    assert_holds(&scored.stderr, "both.json holds both halves");
    workspace.run("report run --out site").succeeds();
    for text in [scored.stdout, workspace.run("compare run").stdout, workspace.read("site/index.html")] {
        assert_holds(&text, "saw both halves");
    }
}
