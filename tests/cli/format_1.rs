//! Files stored in format 1 open in every later release. Add to these fixtures; never edit them.

use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

fn stored() -> Workspace {
    let workspace = Workspace::new();
    for (path, bytes) in files(&Path::new(ROOT).join("tests/fixtures/format-1")) {
        workspace.write(&path, bytes);
    }
    workspace
}

#[test]
fn a_stored_case_recipe_and_run_still_work_together() {
    let workspace = stored();
    let earlier = workspace.json("run/result.json");
    let outcome = workspace.run("run grep.toml --corpus corpus --run-dir run --json");
    assert_holds(&outcome.stderr, "2 of 2 tasks done");
    let resumed = outcome.json();
    for field in ["suites", "dual_evidence", "balanced", "counts", "pairs", "findings"] {
        assert_eq!(resumed[field], earlier[field], "{field}");
    }
    assert_eq!(resumed["score"], 100.0);
    workspace.run("verify --corpus corpus").succeeds();
    assert!(jsonschema::is_valid(&workspace.run("schema result").json(), &earlier));
}

#[test]
fn a_stored_key_scores_with_no_corpus() {
    let result = stored().run("score --key run/key.json run/reports --rules grep.toml --json").json();
    assert_eq!(
        (&result["score"], &result["tasks"]),
        (&json!(100.0), &json!({"total": 2, "failed": 0, "unsupported": 0}))
    );
}

#[test]
fn a_stored_log_and_replay_score_with_no_lab() {
    let result = stored().run_without_tools("score --key live-run/key.json live-run/reports --json").json();
    let figures = json!([result["score"], result["cases"][0]["flawed"]["evidence"], result["capability"]["requests"]]);
    assert_eq!(figures, json!([100.0, "replay", 3]));
}

#[test]
fn stored_replies_and_rulings_need_no_provider() {
    let workspace = stored();
    std::fs::remove_dir_all(workspace.path("model-run/status")).unwrap();
    let mut resume = workspace.command("run openai:m --corpus corpus --run-dir model-run --json");
    resume.env("OPENAI_BASE_URL", format!("http://127.0.0.1:{}/v1", crate::client::free_ports()));
    assert_eq!(Outcome::from(resume.output().unwrap()).json()["usage"]["input_tokens"], 2000);
    assert_eq!(workspace.run("review model-run --rescore --json").json()["reviewed"]["score"], 100.0);
}

#[test]
fn stored_runs_compare_and_report() {
    let workspace = stored();
    workspace.run("gate model-run --baseline run").exits(1);
    workspace.run("report run live-run model-run --out site").succeeds();
    assert_holds(&workspace.read("site/cases/001-classic-talks.html"), "os.listdir(HANDOUTS)");
}

/// The results that the first release published, in `results/NAME.json`.
fn published() -> Workspace {
    let workspace = stored();
    for (name, bytes) in files(&workspace.path("results")) {
        let mut text = String::new();
        flate2::read::GzDecoder::new(&bytes[..]).read_to_string(&mut text).unwrap();
        workspace.write(&format!("results/{}", name.trim_end_matches(".gz")), text);
    }
    workspace
}

fn standing(workspace: &Workspace, name: &str) -> Value {
    workspace.run(&format!("compare results/{name}.json --json")).json()["runs"][0].take()
}

#[test]
fn published_results_get_the_new_score_from_their_rows() {
    let workspace = published();
    for (name, expected) in [
        ("bandit", [20.4, 11.3, 14.5]),
        ("bandit-tuned", [24.0, 11.2, 15.3]),
        ("ruff", [24.0, 13.5, 17.2]),
        ("wapiti", [14.8, 91.7, 25.5]),
    ] {
        let (run, stored) = (standing(&workspace, name), workspace.json(&format!("results/{name}.json")));
        for ((field, scale), expected) in
            [("detection", 100.0), ("precision", 100.0), ("score", 1.0)].into_iter().zip(expected)
        {
            assert!((scale * run[field].as_f64().unwrap() - expected).abs() < 0.1, "{name}: {field} is {}", run[field]);
        }
        for field in ["dual_evidence", "ceiling", "balanced", "pairs", "decoy_hits"] {
            assert_eq!(run[field], stored[field], "{name}: {field}");
        }
    }
    // Of the thirty twins that it stored as false positives, 26 are in other languages.
    assert_eq!(standing(&workspace, "field-njsscan")["false_alarm_rate"], 4.0 / 40.0);
    // It found one of the three links of a case that weighs 3, in a suite that weighs 50.
    assert_eq!(standing(&workspace, "chains-ruff")["detection"], 0.02);

    workspace.run("report results/ruff.json --out site").succeeds();
    assert_holds(&workspace.read("site/cases/001-classic-air-quality.html"), "<h2>The fix</h2>");
    workspace.edit("results/ruff.json", "\"format\": 1", "\"format\": 1, \"scoring\": 3");
    workspace.run("compare results/ruff.json").refuses(&["`scoring` is 3", "upgrade"]);
}

#[test]
fn stored_repeats_get_the_new_score_too() {
    let workspace = stored();
    let mut first = workspace.json("run/result.json");
    first["repeats"] = json!({"scores": [50.0, 0.0], "mean": 25.0, "spread": 35.36, "mean_balanced": 75.0, "compared": 2, "flipped": 1});
    workspace.write("run/result.json", first.to_string());
    workspace.write("run/repeats/2/result.json", workspace.read("model-run/result.json"));
    workspace.run("review run").succeeds();
    assert_eq!(workspace.run("review run --rescore --json").json()["repeats"]["scores"], json!([100.0, 0.0]));
}

/// The digests that version 1.0 of each suite had, as published and in edition 1.
const RELEASED: [(&str, &str, &str); 3] = [
    (
        "chains",
        "f1ef391fc6b1168a870e4ad9328a9b1a2b99c2a5eda1dbc2c06f8f4c577bb85e",
        "b1fc5ee154442b422ffd46d324679c97176c33c4291149293d46d9fb120bb64c",
    ),
    (
        "classic",
        "7aa94227bc730bfda3fd0312f678777a62ae9f50de65672176fbb456eb2b423b",
        "ff334d9b80b0b4f8c56c73750b5bfa7b29924f1d179703a162b1ee0e15479d64",
    ),
    (
        "field",
        "79edad46e48ee4928510fc06736ab8b175c74ae8cc4c737fce7b0e03e0024f7d",
        "3fdcc000e52a8477fc5161d5784457c93694226e2d240611992345774d69b135",
    ),
];

#[test]
fn a_key_of_version_1_0_finds_its_apps_and_is_served_and_replayed() {
    let with_released_key = |flags: &str| {
        let workspace = Workspace::new();
        workspace.run(&format!("export tasks --key key.json {SMALL_SUITES} --seed 1 {flags}")).succeeds();
        let mut key = workspace.json("key.json");
        key.as_object_mut().unwrap().remove("secret");
        key["suites"] = json!(RELEASED.map(|(name, published, edition)| {
            json!({"name": name, "version": "1.0", "digest": if flags.is_empty() { published } else { edition }})
        }));
        workspace.write("key.json", key.to_string());
        workspace.write("none.json", r#"{"claims": []}"#);
        workspace.run("score --key key.json none.json --run-dir run").succeeds();
        assert_eq!(workspace.json("run/cases.json")["cases"].as_object().unwrap().len(), 120);
        workspace
    };
    with_released_key("--edition");

    let served = Served::up(stored_key("classic-1.0.json"), "");
    assert_eq!(get(served.port("flawed"), "/health").status, 200);
    let (workspace, key) = (stored_key("classic-1.0.json"), with_released_key("").json("key.json"));
    let claim = json!({
        "app_id": workspace.id("flawed"), "cwe_id": 639, "endpoint": "/pets/1/visits/5",
        "evidence": {"request": "GET /pets/1/visits/5 HTTP/1.1"},
    });
    workspace.write("claims.json", json!({"claims": [claim]}).to_string());
    assert_eq!(
        workspace.run("score --key key.json claims.json --json").json()["cases"][0]["flawed"]["evidence"],
        "replay"
    );

    workspace.write("key.json", key.to_string().replace(&RELEASED[1].1[..8], "00000000"));
    workspace
        .run(&format!("up --key key.json --base-port {}", free_ports()))
        .refuses(&["another version of the suite classic"]);
}

fn stored_key(name: &str) -> Workspace {
    let workspace = stored();
    workspace.write("key.json", workspace.read(name));
    workspace
}
