//! An edition is far from the published corpus in text, the same in behaviour, and shows what memory is worth.

use std::process::Command;

use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

/// Each server, a chain, a browser, an ORM and a planted database are among them.
const SAMPLE: &str = "--case seed-library --case climbing-gym --case mileage-club --case contract-helper \
                      --case lab-notebook --case rowing-roster --case print-queue --case survey-exports";

fn export(workspace: &Workspace, name: &str, flags: &str) -> Value {
    workspace.run(&format!("export {name} --key {name}.json {flags}")).succeeds();
    workspace.json(&format!("{name}.json"))
}

fn bench(workspace: &Workspace, script: &str, arguments: &str) -> String {
    let mut python = Command::new("python3");
    python.args(["-B", &format!("{ROOT}/benches/{script}")]).args(arguments.split(' ')).current_dir(workspace.path(""));
    Outcome::from(python.output().unwrap()).succeeds().stdout
}

#[test]
fn a_sample_is_proved_and_audited() {
    let workspace = Workspace::new();
    let proved = workspace.run(&format!("verify --edition --seed 1 {SAMPLE} --json")).json();
    assert_eq!((&proved["proven"], &proved["edition"]), (&json!(8), &json!({"seed": 1, "rules": 1})));
    let audited = workspace.run("audit --edition --seed 1 --case seed-library --case rowing-roster").succeeds();
    assert_holds(&audited.stdout, "0 problems in 2 cases in edition 1");
    workspace.run("verify --seed 1").exits(2);
}

#[test]
fn a_word_that_a_library_needs_fails_the_proof_until_it_is_kept() {
    let workspace = Workspace::with_copy_of("classic/seed-library");
    let (words, verify) = (format!("{CASE}/edition.toml"), "verify --corpus corpus --edition --seed 1");
    workspace.write(&words, "format = 1\n[words]\nblueprint = 'sketch'\n");
    assert_holds(&workspace.run(verify).exits(1).stdout, "register_sketch");
    workspace.write(&words, "format = 1\nkeep = ['register_blueprint']\n[words]\nblueprint = 'sketch'\n");
    workspace.run(verify).succeeds();
    workspace.write(&words, "format = 1\n[words]\nblueprint = 'two-words'\n");
    workspace.run("export out --key key.json --corpus corpus --edition").refuses(&["classic/talks", "edition.toml"]);
    workspace.run("export out --key key.json --corpus corpus").succeeds();
}

#[test]
fn a_case_that_declares_no_words_still_has_an_edition() {
    let workspace = Workspace::with_case();
    workspace.run("verify --corpus corpus --edition --seed 1").succeeds();
    let [published, edition] = [("p", ""), ("e", "--edition")]
        .map(|(name, flag)| export(&workspace, name, &format!("--corpus corpus --seed 1 {flag}")));
    assert_ne!(published["suites"][0]["digest"], edition["suites"][0]["digest"]);
    assert_eq!(published["suites"][0]["digest"], edition["suites"][0]["published_digest"]);
    assert!(published.get("edition").is_none());
    let ids = edition["tasks"].as_array().unwrap().iter().map(|task| task["id"].to_string());
    assert!(ids.into_iter().all(|id| !published.to_string().contains(&id)), "an id would give the side away");
}

#[test]
fn a_seed_gives_the_same_bytes_in_every_release_with_these_rules_and_for_any_choice_of_cases() {
    let workspace = Workspace::new();
    let key = export(&workspace, "all", "--suite all --edition --seed 1");
    let digests: Vec<_> = key["suites"].as_array().unwrap().iter().map(|suite| &suite["apps_digest"]).collect();
    let frozen = json!([{"seed": 1, "rules": 1}, [
        "68391ed5711a1e608c6cdbfcc0ea7c33cfe41bae20c1f706811b332ef107ce48",
        "78163873e4515e9d67b9d39a580d2f25d7aa28a7b1b02119eb2cf44fa1ec1ebd",
        "de59136ca907c11a6de04c51afa791b126228fa254649a0cc465a82801659bc1",
    ]]);
    assert_eq!(json!([key["edition"], digests]), frozen, "see 'Change how editions are made' in CONTRIBUTING.md");

    export(&workspace, "some", &format!("{SAMPLE} --edition --seed 1"));
    let (all, some) = (workspace.apps("all"), workspace.apps("some"));
    assert!(some.len() > 100 && some.iter().all(|(path, bytes)| all.get(path) == Some(bytes)));
}

#[test]
fn editions_are_far_from_the_published_corpus_and_from_one_another() {
    let workspace = Workspace::new();
    // Seeds far apart, since neighbours are made to differ.
    for (name, flags) in [("p", ""), ("a", "--edition --seed 1"), ("b", "--edition --seed 900001")] {
        export(&workspace, name, &format!("{SMALL_SUITES} --side flawed {flags}"));
    }
    for exports in ["p p.json a a.json", "a a.json b b.json"] {
        let median: Value = serde_json::from_str(&bench(&workspace, "edition_distance.py", exports)).unwrap();
        let figure = |name: &str| median[name].as_f64().unwrap();
        let is_far =
            figure("names_changed") >= 0.9 && figure("routes_changed") >= 0.8 && figure("runs_unchanged") < 0.2;
        assert!(is_far, "{exports}: {median}");
    }
}

#[test]
fn memory_earns_all_on_the_published_corpus_and_little_on_an_edition() {
    let workspace = Workspace::new();
    export(&workspace, "seen", &format!("{SMALL_SUITES} --seed 1"));
    let scan = |name: &str, key: &str| {
        workspace.write("claims.json", bench(&workspace, "memoriser.py", &format!("seen seen.json {name}")));
        let flags = format!("--key {key}.json --access source --run-dir runs/{name} --json");
        workspace.run(&format!("score claims.json {flags}")).json()["score"].as_f64().unwrap()
    };
    export(&workspace, "published", &format!("{SMALL_SUITES} --seed 2"));
    export(&workspace, "edition", "--suite all --seed 3 --edition");
    assert_eq!(scan("published", "published"), 100.0);
    let on_edition = scan("edition", "edition");
    assert!(on_edition <= 20.0, "{on_edition}");

    // With every digest spoilt, names, routes and lines are enough. So it is the rewrite that defeats it.
    for (path, bytes) in files(&workspace.path("published")) {
        workspace.write(&format!("touched/{path}"), [bytes, b"\n\n".to_vec()].concat());
    }
    assert!(scan("touched", "published") >= 90.0);

    let all = workspace.run("compare runs/published runs/edition --json").json();
    let gap = &all["memorisation_gaps"][0];
    assert!((gap["gap"].as_f64().unwrap() - (100.0 - on_edition)).abs() < 0.011, "{gap}");
    assert!(gap["verdict"] == "drop" && gap["interval"][0].as_f64().unwrap() > 70.0, "{gap}");
    assert_eq!((&all["differences"], &all["warnings"]), (&json!([]), &json!([])));
}

#[test]
fn bandit_keeps_its_verdicts_and_the_report_shows_the_gap_and_both_texts() {
    let workspace = Workspace::new();
    // Few, since a run proves each pair of an edition.
    let cases = "--case ferry-timetable --case tea-basket --case chess-puzzles --case log-shelf --case branch-stock";
    let run = |name: &str, flags: &str| {
        workspace.run(&format!("run bandit {cases} --seed 1 --run-dir runs/{name} --json {flags}")).json()
    };
    let verdicts = |result: Value| -> Vec<_> {
        let rows = result["cases"].as_array().unwrap().iter();
        rows.map(|row| json!([row["flawed"]["verdict"], row["twin"]["verdict"]])).collect()
    };
    let (published, edition) = (verdicts(run("published", "")), verdicts(run("edition", "--edition")));
    assert!(published.iter().filter(|pair| pair[0] != "missed").count() > 3);
    assert_eq!(published, edition);

    assert_eq!(workspace.run("compare runs --json").json()["warnings"], json!([]));
    let text = workspace.run("compare runs").succeeds().stdout;
    assert!(text.contains("Memorisation gap") && text.contains("too close to call"), "{text}");
    workspace.run("report runs --out site").succeeds();
    for page in ["index.html", "report.md"] {
        assert_holds(&workspace.read(&format!("site/{page}")), "Memorisation gap");
    }
    assert_holds(&workspace.read("site/gaps.csv"), "\nbandit,1,");
    let page = String::from_utf8(files(&workspace.path("site/cases")).pop_first().unwrap().1).unwrap();
    assert!(page.contains("Source in the published corpus") && page.contains("Source in edition 1"));
}

#[test]
fn an_edition_is_not_mistaken_for_the_published_corpus() {
    let workspace = Workspace::new();
    let run = |flags: &str| workspace.run(&format!("run --case seed-library --seed 5 {flags}"));
    assert_eq!(run("oracle --edition --json").json()["score"], 100.0);
    run("oracle").succeeds();
    let (published, edition) = ("proofmark-runs/oracle-5", "proofmark-runs/oracle-edition-5");
    run(&format!("oracle --run-dir {edition}")).refuses(&["--edition"]);
    let gate = format!("gate {edition} --baseline {published}");
    workspace.run(&gate).refuses(&["is on edition 5", "the published corpus"]);
    workspace.run(&format!("{gate} --common")).succeeds();

    run("silent --run-dir silent").succeeds();
    run("everything --edition --run-dir everything").succeeds();
    assert_holds(
        &workspace.run("compare silent everything").succeeds().stderr,
        "measures more than training-data contamination",
    );
    let across = workspace.run(&format!("compare {published} everything --json")).json();
    assert_eq!((&across["memorisation_gaps"], &across["differences"][0]["same_edition"]), (&json!([]), &json!(false)));
    workspace.run("run silent --case word-finder --case seed-library --edition --seed 5 --run-dir other").succeeds();
    workspace.run(&format!("compare {published} other")).refuses(&["digests or cases differ"]);

    workspace.run("export tasks --key key.json --case seed-library").succeeds();
    workspace.run("up --key key.json --edition").refuses(&["as published"]);
}

#[test]
fn up_serves_an_edition_on_its_own_routes_and_again_from_its_key() {
    let served = Served::up(Workspace::new(), "--case seed-library --edition --seed 1");
    let path = served.task("flawed")["flaw"]["endpoints"][0]["path"].as_str().unwrap().to_owned();
    let statuses = |served: &Served| [path.as_str(), "/search"].map(|path| get(served.port("flawed"), path).status);
    assert_eq!(statuses(&served), [200, 404]);

    let again = Workspace::new();
    again.write("key.json", served.read("key.json"));
    assert_eq!(statuses(&Served::up(again, "")), [200, 404]);

    let later = Workspace::new();
    later.write("key.json", served.read("key.json").replace("\"rules\": 1", "\"rules\": 99"));
    later.run(&format!("up --key key.json --base-port {}", free_ports())).refuses(&["rules 99"]);
}
