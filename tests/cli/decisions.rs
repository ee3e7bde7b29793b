//! `compare`, `gate`, shards and `merge`.

use serde_json::{Value, json};

use crate::support::*;

/// Twelve pairs of `classic`, exported, for runs whose findings a test chooses.
pub struct Field(pub Workspace);

impl Field {
    pub fn new() -> Self {
        let workspace = Workspace::new();
        let listed = workspace.run("list --json").json();
        let cases: String = listed.as_array().unwrap()[..12]
            .iter()
            .map(|case| format!(" --case {}", case["case"].as_str().unwrap()))
            .collect();
        workspace.run(&format!("export tasks --key key.json --seed 1{cases}")).succeeds();
        Self(workspace)
    }

    /// The tasks of one side, in the order of their cases.
    pub fn tasks(&self, side: &str) -> Vec<Value> {
        let mut tasks = self.0.json("key.json")["tasks"].as_array().unwrap().clone();
        tasks.retain(|task| task["side"] == side);
        tasks.sort_by_key(|task| task["case"].to_string());
        tasks
    }

    /// Claims at the flaw on that side of those cases.
    pub fn flaws(&self, side: &str, cases: std::ops::Range<usize>) -> Vec<Value> {
        self.tasks(side)[cases]
            .iter()
            .map(|task| claim(task, &task["flaw"]["cwe"], &task["flaw"]["locations"][0]))
            .collect()
    }

    pub fn decoy(&self, case: usize, decoy: usize) -> Vec<Value> {
        let task = &self.tasks("fixed")[case];
        vec![claim(task, &task["decoys"][decoy]["cwe"], &task["decoys"][decoy])]
    }

    pub fn add(&self, name: &str, claims: &[Vec<Value>]) -> Value {
        let tasks = [self.tasks("flawed"), self.tasks("fixed")].concat();
        for half in ["a", "b"] {
            let is_inside =
                |claim: &Value| tasks.iter().any(|task| task["id"] == claim["app_id"] && task["half"] == half);
            let claims: Vec<_> = claims.concat().into_iter().filter(is_inside).collect();
            self.0.write(&format!("claims/{half}.json"), json!({ "tool": name, "claims": claims }).to_string());
        }
        self.0.run(&format!("score --key key.json claims --run-dir runs/{name} --json")).json()
    }
}

fn claim(task: &Value, cwe: &Value, place: &Value) -> Value {
    json!({"app_id": task["id"], "cwe_id": cwe, "file": place["file"], "line": place["start_line"]})
}

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn compare_ranks_tests_and_lists() {
    let field = Field::new();
    let good = field.add("good", &[field.flaws("flawed", 0..10), field.decoy(0, 0)]);
    field.add("close", &[field.flaws("flawed", 1..9), field.flaws("fixed", 1..3)]);
    let other = [field.flaws("flawed", 10..11), field.decoy(0, 0), field.decoy(1, 1)];
    field.add("other", &other);
    let all = field.0.run("compare runs --prevalence 0.01 --json").json();
    assert_eq!(column(&all["runs"], "name"), json!(["good", "close", "other"]));
    assert_eq!((&all["runs"][0]["score"], &all["runs"][0]["interval"]), (&good["score"], &good["interval"]));
    assert_eq!(
        (&all["differences"][0]["verdict"], &all["differences"][1]["verdict"]),
        (&json!("too_close_to_call"), &json!("better"))
    );
    let p = |field: &str| all["differences"][1][field].as_f64().unwrap();
    assert_eq!(p("p_corrected"), 3.0 * p("p_value"));

    let case = |number: usize| field.tasks("flawed")[number]["case"].clone();
    assert_eq!(all["missed_by_all"], json!([case(11)]));
    assert_eq!(column(&all["missed"], "case"), json!([11, 0, 9, 10].map(case)));
    assert_eq!(column(&all["found_by_one"], "run"), json!(["good", "good", "other"]));
    // Ten flaws of twelve found, and one twin of twelve flagged.
    assert!((all["runs"][0]["at_prevalence"]["alarms_per_flaw"].as_f64().unwrap() - 10.9).abs() < 1e-9);
    insta::assert_snapshot!(field.0.run("compare runs --prevalence 0.01").succeeds().stdout);

    let joined = field.add("joined", &[vec![field.flaws("flawed", 0..10)], other.into()].concat());
    let best = &all["best_combinations"][0];
    assert_eq!((&best["a"], &best["b"], &best["score"]), (&json!("good"), &json!("other"), &joined["score"]));
}

#[test]
fn runs_are_ranked_by_access_and_refused_on_other_digests_unless_asked() {
    let workspace = Workspace::new();
    workspace.run("run oracle silent --limit 8 --seed 1 --run-dir many").succeeds();
    workspace.run("run silent --limit 3 --seed 1 --run-dir few").succeeds();
    let all = workspace.run("compare many --json").json();
    assert_eq!(
        json!([column(&all["runs"], "access"), column(&all["runs"], "rank")]),
        json!([["source", "both"], [1, 1]])
    );
    assert_eq!(
        (&all["differences"][0]["verdict"], &all["differences"][0]["same_access"]),
        (&json!("worse"), &json!(false))
    );

    workspace.run("compare many few").refuses(&["suite digests or cases differ", "3 pairs", "--common"]);
    let common = workspace.run("compare many few/result.json --common --json").json();
    assert_eq!((&common["cases"], column(&common["runs"], "score")), (&json!(3), json!([0.0, 0.0, 100.0])));
    assert_eq!(common["runs"][0]["name"], "silent (few/result.json)");

    workspace.run("compare few/key.json").refuses(&["key.json", "a result that proofmark wrote"]);
    workspace.run("compare few/status").refuses(&["is not a run"]);
    std::fs::remove_file(workspace.path("few/result.json")).unwrap();
    workspace.run("compare few").refuses(&["is not finished"]);
}

#[test]
fn runs_on_other_suites_are_ranked_apart_and_a_run_on_several_is_broken_down() {
    let workspace = Workspace::new();
    for (name, scanner, cases) in [
        ("1", "oracle", "word-finder"),
        ("2", "silent", "word-finder"),
        ("3", "silent", "print-queue"),
        ("4", "oracle", "print-queue --case word-finder"),
    ] {
        workspace.run(&format!("run {scanner} --case {cases} --run-dir runs/{name}")).succeeds();
    }
    let groups = workspace.run("compare runs --json").json();
    let outline = |group: &Value| json!([column(&group["suites"], "name"), column(&group["runs"], "name")]);
    assert_eq!(
        json!(groups.as_array().unwrap().iter().map(outline).collect::<Vec<_>>()),
        json!([[["chains"], ["silent"]], [["chains", "classic"], ["oracle"]], [["classic"], ["silent", "oracle"]]])
    );
    assert_eq!(column(&groups[1]["runs"][0]["suites"], "score"), json!([100.0, 100.0]));
    workspace.run("compare runs/1 runs/3").refuses(&["no case in common"]);
    workspace.run("report runs/4 --out site").succeeds();
    assert_holds(&workspace.read("site/report.md"), "| oracle | chains | 100.00 |");
}

#[test]
fn many_runs_are_shown_against_the_first_and_not_pair_by_pair() {
    let field = Field::new();
    let mut result = field.add("weak", &[field.flaws("flawed", 0..1)]);
    field.add("best", &[field.flaws("flawed", 0..12)]);
    let workspace = field.0;
    for number in 3..=40 {
        result["scanner"] = format!("weak-{number}").into();
        workspace.write(&format!("runs/{number}/result.json"), result.to_string());
    }
    assert_eq!(workspace.run("compare runs --json").json()["differences"].as_array().unwrap().len(), 780);
    let verdicts =
        |text: &str| text.lines().filter(|line| line.contains("better") || line.contains("too close")).count();
    let text = workspace.run("compare runs").succeeds().stdout;
    assert_holds(&text, "These are 15 of 780 differences");
    assert!(text.lines().count() < 100, "{text}");
    assert!(verdicts(&workspace.run("compare runs -v").stdout) >= 780);

    workspace.run("report runs --out site").succeeds();
    let (markdown, page) = (workspace.read("site/report.md"), workspace.read("site/index.html"));
    assert_eq!([verdicts(&markdown), page.matches("<tr data-runs=\"0 ").count()], [39, 39]);
    assert_eq!(page.matches("<tr data-runs=").count(), 39);
    assert!(markdown.lines().all(|line| line.matches('|').count() < 20));
    assert_eq!(workspace.read("site/differences.csv").lines().count(), 781);
}

#[test]
fn a_silent_twin_is_never_shown_as_missed() {
    let workspace = Workspace::with_case();
    let text = workspace.run("run oracle --corpus corpus --run-dir run -v").succeeds().stdout;
    assert_holds(&without_ids(&text), "twin        [taskid]  silent ");
    workspace.run("report run --out site").succeeds();
    assert_holds(&workspace.read("site/cases.csv"), ",silent,no false positive,");
    assert_holds(&workspace.read("site/cases/001-classic-talks.html"), "<b>silent</b>: no false positive");
}

#[test]
fn the_gate_names_what_got_worse_in_each_of_its_forms() {
    let field = Field::new();
    field.add("old", &[field.flaws("flawed", 0..6)]);
    field.add("new", &[field.flaws("flawed", 1..8), field.decoy(2, 0)]);
    let (workspace, case) =
        (&field.0, |number: usize| field.tasks("flawed")[number]["case"].as_str().unwrap().to_owned());
    workspace.run("gate runs/new --min-score -5 --max-false-alarms 1 --baseline runs/old --max-worse 2").succeeds();
    workspace.run("gate runs/old --baseline runs/old").succeeds();
    assert_holds(&workspace.run("gate runs/new").exits(2).stderr, "--min-score");
    assert_holds(&workspace.run("gate runs/new --min-score 99").exits(1).stdout, "must be at least 99");
    // It finds 7 of 12, with one false positive.
    workspace.run("gate runs/new --min-recall 0.58 --min-precision 0.875").succeeds();
    assert_holds(&workspace.run("gate runs/new --min-recall 0.59").exits(1).stdout, "recall is 0.583");
    assert_holds(&workspace.run("gate runs/new --min-precision 0.88").exits(1).stdout, "precision is 0.875");
    assert_holds(&workspace.run("gate runs/new --min-recall 58").exits(2).stderr, "a share from 0 to 1");
    assert_holds(&workspace.run("gate runs/new --max-false-alarms 0").exits(1).stdout, &case(2));

    workspace.write("summary.md", "Earlier step\n");
    let mut gate = workspace.command("gate runs/new --baseline runs/old --junit out/gate.xml --json");
    let ruling = Outcome::from(gate.env("GITHUB_STEP_SUMMARY", "summary.md").output().unwrap()).exits(1).parsed();
    assert_eq!(
        (column(&ruling["worse"], "case"), column(&ruling["better"], "case")),
        (json!([0, 2].map(case)), json!([6, 7].map(case)))
    );
    insta::assert_snapshot!(
        workspace.run("gate runs/new --baseline runs/old").stdout
            + &workspace.read("summary.md")
            + &workspace.read("out/gate.xml")
    );
}

#[test]
fn a_scanner_that_crashes_is_not_ranked_and_passes_no_gate() {
    let workspace = Workspace::with_case();
    workspace.recipe("broken", "exit 3", "");
    workspace.run("run silent broken.toml --corpus corpus --run-dir runs").exits(1);
    let all = workspace.run("compare runs --json").json();
    assert_eq!(
        json!([column(&all["runs"], "name"), column(&all["runs"], "rank")]),
        json!([["silent", "broken"], [1, null]])
    );
    assert_eq!(json!([all["differences"], all["best_combinations"]]), json!([[], []]));
    workspace.run("report runs/broken --out site").succeeds();
    assert_holds(&workspace.read("site/report.md"), "broken (incomplete)");

    assert_holds(&workspace.run("gate runs/broken --min-score 0").exits(1).stdout, "FAILED  complete");
    workspace.run("gate runs/silent --min-precision 0.1").exits(1);
    workspace.run("gate runs/silent --baseline runs/broken").refuses(&["is incomplete", "--retry-failed"]);
    assert_holds(&workspace.run("gate runs/broken --baseline runs/silent").exits(1).stdout, "was missed and is failed");
}

#[test]
fn three_shards_merged_are_one_run() {
    let workspace = Workspace::new();
    let run = |flags: &str| workspace.run(&format!("run ruff+oracle --limit 7 --repeat 2 --json {flags}"));
    let whole = run("--seed 5 --run-dir whole").json();
    for number in 1..=3 {
        assert_eq!(
            run(&format!("--seed 5 --shard {number}/3 --run-dir shards/{number}")).json()["shard"]["number"],
            number
        );
    }
    let merged = workspace.run_without_tools("merge shards/3 shards/1 shards/2 --run-dir merged --json").json();
    // Each shard has its own secret, so the ids differ, and with them the half of which a warning speaks.
    let outline = |result: &Value| {
        let mut result = result.clone();
        result["warnings"].take();
        without_ids(&result.to_string())
    };
    assert_eq!(outline(&merged), outline(&whole));
    assert_eq!(column(&workspace.json("merged/key.json")["tasks"], "port"), json!(Vec::from_iter(9001..9015)));
    assert_eq!(workspace.read("merged/cases.json"), workspace.read("whole/cases.json"));
    assert_eq!(run("--run-dir merged").json(), merged);

    run("--seed 6 --shard 3/3 --run-dir stray").succeeds();
    workspace.run("merge shards/1 shards/1 stray --run-dir bad").refuses(&[
        "shard 1/3 is duplicated",
        "shard 2/3 is missing",
        "stray does not match shards/1: it has another seed, 6",
    ]);
    workspace.run("merge whole --run-dir bad").refuses(&["whole is not a shard"]);
    workspace.run("merge shards --run-dir whole").refuses(&["not an empty folder"]);
    workspace.run("compare shards/1 whole").refuses(&["joined with `merge`"]);
    run("--seed 5 --shard 1/8").refuses(&["7 pairs cannot fill 8 shards"]);
    assert_holds(&run("--shard 1/3").exits(2).stderr, "--seed");
    assert!(!workspace.path("bad").exists());
}
