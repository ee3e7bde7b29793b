//! The suites `field` and `chains` are frozen, are what their cards say, and work with every kind of scanner.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

fn listed(suite: &str) -> Vec<Value> {
    Workspace::new().run(&format!("list --suite {suite} --json")).json().as_array().unwrap().clone()
}

#[test]
fn field_and_chains_are_frozen() {
    let workspace = Workspace::new();
    workspace.run("export tasks --key key.json --suite chains --suite field").succeeds();
    let frozen = json!([
        {"name": "chains", "version": "1.1", "digest": "d8c36c19e083f9e6f2a61b5252352e0fa541d8bdad280172786d6cd3ba05cf2b",
         "apps_digest": "d044a18214db370a12f1c6c04f81467c234606b61a6ef7d7177501ddd6c13986"},
        {"name": "field", "version": "1.1", "digest": "57c99799338fab7c0214ba2cdd809744b7567ef34c09de489e6f8ed1b7419a6c",
         "apps_digest": "2df06808830fb2d1103ed345a22e7636afe023d4ac62d8c43dcc9bea343d97ea"},
    ]);
    assert_eq!(workspace.json("key.json")["suites"], frozen, "a change needs a new version and a line in the errata");
}

#[test]
fn each_suite_has_its_spread_and_its_difficulty() {
    let field = listed("field");
    let in_language = |language: &str| field.iter().filter(|case| case["language"] == language).count();
    assert!(field.len() == 40 && in_language("javascript") >= 12 && in_language("php") >= 8);
    let sources = field.iter().filter_map(|case| case["origin"].as_str()?.strip_prefix("https://")?.split_once(" ("));
    assert_eq!(sources.map(|(address, _author)| address).collect::<BTreeSet<_>>().len(), 40);

    for (suite, cases) in [("field", 40), ("chains", 20)] {
        let audit = Workspace::new().run(&format!("audit --suite {suite} --files-only --json")).json();
        assert_eq!(audit["cases"], cases);
        let least = [("with_foreign_decoy", 2), ("cross_function", 2), ("cross_file", 3), ("wrong_guard", 3)];
        for (name, one_in) in least {
            assert!(audit["measures"][name].as_u64().unwrap() * one_in >= cases, "{name} in {audit}");
        }
    }
}

#[test]
fn the_baselines_score_as_they_must_on_each_suite() {
    for (suite, links) in [("field", Value::Null), ("chains", json!({"total": 18, "found": 18}))] {
        let run = |baseline: &str| Workspace::new().run(&format!("run {baseline} --suite {suite} --json")).json();
        let oracle = run("oracle");
        assert_eq!((&oracle["score"], &oracle["links"]), (&json!(100.0), &links));
        assert_eq!(run("silent")["score"], 0.0);
        let everything = run("everything");
        assert!(everything["score"] == 0.0 && everything["recall"] == 1.0, "{suite}");
    }
}

#[test]
fn a_recipe_leaves_other_languages_unsupported_and_two_recipes_add_up() {
    let workspace = Workspace::new();
    let cases = "--case festival-guide --case print-queue --case energy-account --seed 1 --json";
    let alone = workspace.run(&format!("run njsscan {cases} --run-dir alone")).json();
    assert_eq!(alone["tasks"], json!({"total": 6, "failed": 0, "unsupported": 4}));
    assert_eq!((&alone["supported"]["cases"], &alone["languages"]), (&json!(1), &json!(["javascript"])));
    assert!(alone["findings"]["read"].as_u64().unwrap() > 0 && alone["counts"]["tn"].as_u64().unwrap() <= 1);
    workspace.run("report alone --out site").succeeds();
    assert_holds(&workspace.read("site/report.md"), "1 of 3");

    workspace.recipe("quiet", "echo cwe,file,line", "languages = [\"php\"]");
    let joined = workspace.run(&format!("run ruff+quiet.toml {cases} --run-dir joined")).json();
    assert_eq!(joined["tasks"], json!({"total": 6, "failed": 0, "unsupported": 2}));

    // A resumed run scans what has become supported.
    let run = |flag: &str| workspace.run(&format!("run quiet.toml {cases} --run-dir wider {flag}")).json();
    assert_eq!([&run("")["counts"]["tn"], &run("--languages php,python")["counts"]["tn"]], [1, 2]);
    workspace.run("run silent --languages php").refuses(&["--languages acts on recipes"]);
}

#[test]
fn two_scanners_find_a_chain_between_them_and_compare_foresees_it() {
    let workspace = Workspace::new();
    workspace.run("export tasks --key key.json --case print-queue --case survey-exports").succeeds();
    let key = workspace.json("key.json");
    let is_chain = |task: &&Value| task["side"] == "flawed" && task["flaw"]["links"].is_array();
    let task = key["tasks"].as_array().unwrap().iter().find(is_chain).unwrap();
    for (name, link) in ["a", "b"].into_iter().zip(task["flaw"]["links"].as_array().unwrap()) {
        let place = &link["locations"][0];
        let claim =
            json!({"app_id": task["id"], "cwe_id": link["cwe"], "file": place["file"], "line": place["end_line"]});
        workspace.write(&format!("{name}.json"), json!({ "claims": [claim] }).to_string());
        let text = workspace.run(&format!("score --key key.json {name}.json --run-dir {name} --name {name}"));
        assert_holds(&text.succeeds().stdout, "1 of 2 found");
    }
    let together = workspace.run("score --key key.json a.json b.json --languages python --json").json();
    assert_eq!((&together["score"], &together["supported"]["score"]), (&json!(66.67), &json!(100.0)));
    assert_eq!(workspace.run("compare a b --json").json()["best_combinations"][0]["score"], 66.67);
    workspace.run("report a b --out site").succeeds();
    assert_holds(&workspace.read("site/cases/001-chains-print-queue.html"), "</code>, then idor in <code>");
}

#[test]
fn every_twin_is_served_and_starts_again_on_its_own_data() {
    let served = Served::up(Workspace::new(), "--suite field --suite chains --idle 1");
    let key = served.json("key.json");
    let twins = key["tasks"].as_array().unwrap().iter().filter(|task| task["side"] == "fixed");
    let statuses = || {
        let status = |task: &Value| (task["case"].to_string(), get(task["port"].as_u64().unwrap() as u16, "/").status);
        twins.clone().map(status).collect::<Vec<_>>()
    };
    let first = statuses();
    assert!(first.len() == 60 && first.iter().all(|(_, status)| *status < 400), "{first:?}");
    eventually("all apps rest", || !served.status().to_string().contains("\"running\":true"));
    assert_eq!(statuses(), first);
}

/// Its language and server, or its codebase's language, and each key that its `[lab]` table and its exploits use.
fn kinds_of_proof(case: &str) -> BTreeSet<String> {
    let read = |file| std::fs::read_to_string(format!("{ROOT}/corpus/{case}/{file}")).unwrap();
    let [manifest, proof] = ["case.toml", "proof.toml"].map(|file| toml::from_str::<Value>(&read(file)).unwrap());
    let codebase = manifest["codebase"].as_str().map(|name| {
        let text = std::fs::read_to_string(format!("{ROOT}/corpus/large/codebases/{name}/codebase.toml")).unwrap();
        format!("a codebase in {}", toml::from_str::<Value>(&text).unwrap()["language"])
    });
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let (lab, steps) =
        (&manifest["lab"], list(&proof["flaw"]).iter().flat_map(|exploit| list(&exploit["steps"])).collect());
    let tables =
        [list(&lab["plant"]), steps, [lab, &lab["condition"], &manifest["flaw"], &proof].map(Value::clone).into()];
    let keys = tables.iter().flatten().filter_map(Value::as_object).flat_map(|table| table.keys().cloned());
    keys.chain([&manifest["language"], &lab["server"]].map(Value::to_string)).chain(codebase).collect()
}

#[test]
fn the_test_commands_sample_has_every_language_server_and_kind_of_proof() {
    let listed = Workspace::new().run("list --suite all --json").json();
    let all: BTreeSet<_> =
        listed.as_array().unwrap().iter().flat_map(|row| kinds_of_proof(row["case"].as_str().unwrap())).collect();
    let sample = std::fs::read_to_string(format!("{ROOT}/scripts/sample-cases.txt")).unwrap();
    assert_eq!(
        sample.lines().flat_map(kinds_of_proof).collect::<BTreeSet<_>>(),
        all,
        "add a case to scripts/sample-cases.txt"
    );
}
