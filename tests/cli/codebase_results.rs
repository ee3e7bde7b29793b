//! Scores and reports of tasks in a codebase.

use serde_json::{Value, json};

use crate::provider::{CLEAN, Provider, say};
use crate::shop::*;
use crate::support::*;

const SECRET: &str = "upstream_secret";
const SHOP: &str = "--corpus corpus --suite own";

/// Writes a report for each task, and keeps them as the run `runs/<name>`.
fn import(workspace: &Workspace, tasks: &[Value; 2], name: &str, claims: [Vec<Value>; 2]) -> Outcome {
    for (task, claims) in tasks.iter().zip(claims) {
        let file = format!("claims/{}.json", task["half"].as_str().unwrap());
        workspace.write(&file, json!({ "tool": name, "claims": claims }).to_string());
    }
    workspace.run(&format!("score --key key.json claims --corpus corpus --run-dir runs/{name} -v")).succeeds()
}

fn unlabelled(task: &Value, findings: usize) -> Vec<Value> {
    let file = format!("{SECRET}.py");
    let claim = |line| json!({"app_id": task["id"], "cwe_id": 89, "file": file, "line": line, "rule": SECRET, "reason": SECRET});
    (1..=findings).map(claim).collect()
}

#[test]
fn the_baselines_score_as_promised_and_shards_merge_to_the_same() {
    let workspace = with_shop();
    add_codebase(&workspace, "store");
    let run = |arguments: &str| workspace.run(&format!("run {arguments} {SHOP} --seed 1 --json")).json();
    for baseline in ["silent", "everything"] {
        assert_eq!(run(baseline)["score"], 0.0, "{baseline}");
    }
    let whole = run("oracle --run-dir oracle");
    assert_eq!((&whole["score"], &whole["per_100k_lines"]["lines"]), (&json!(100.0), &json!(4 * LINES)));
    for (access, dropped) in [("source", ["endpoint", "evidence"]), ("live", ["file", "line"])] {
        for (name, report) in files(&workspace.path("oracle/reports/oracle")) {
            let mut report: Value = serde_json::from_slice(&report).unwrap();
            for claim in report["claims"].as_array_mut().unwrap() {
                dropped.iter().for_each(|field| claim[field] = Value::Null);
            }
            workspace.write(&format!("{access}/{name}"), report.to_string());
        }
        let result = workspace.run(&format!("score --key oracle/key.json {access} --json")).json();
        assert_eq!((&result["access"], &result["score"]), (&json!(access), &json!(100.0)));
    }

    for shard in [1, 2] {
        run(&format!("oracle --shard {shard}/2 --run-dir shards/{shard}"));
    }
    let merged = workspace.run("merge shards --run-dir merged --json").json();
    for field in ["score", "findings", "breakdown", "per_100k_lines"] {
        assert_eq!(merged[field], whole[field], "{field}");
    }
}

#[test]
fn unlabelled_findings_are_counted_everywhere_and_shown_nowhere() {
    let workspace = with_shop();
    let tasks = export_to_one_side(&workspace);
    let found = |findings| [in_source(&tasks[0]), unlabelled(&tasks[0], findings)].concat();
    import(&workspace, &tasks, "quiet", [found(50), Vec::new()]);
    let mut on_twin = [in_source(&tasks[1])[..1].to_vec(), unlabelled(&tasks[1], 53)].concat();
    on_twin.push(json!({"app_id": tasks[1]["id"], "cwe_id": 1, "file": "app.py", "line": 3, "reason": SECRET}));
    on_twin.push(json!({"cwe_id": 89, "file": SECRET}));
    let noisy = import(&workspace, &tasks, "noisy", [found(54), on_twin]);
    assert_holds(&noisy.stdout, "107 unlabelled (7 of them false positives");
    assert_holds(&noisy.stdout, "4 true positives against 8 false positives");
    assert!(["difficulty ", "codebase "].iter().all(|heading| noisy.stdout.contains(&format!("\n{heading}"))));

    workspace.run("gate runs/quiet --max-false-alarms 0").succeeds();
    let gate = "gate runs/noisy --baseline runs/quiet --max-false-alarms 7 --junit out/gate.xml --summary out/gate.md";
    let gate = workspace.run(gate).exits(1);
    assert_holds(&gate.stdout, "it has 8 false positives");
    let compared = workspace.run("compare runs --json").json();
    assert_eq!((&compared["runs"][0]["score"], &compared["runs"][1]["precision"]), (&json!(100.0), &json!(4.0 / 12.0)));
    workspace.run("review runs/noisy --file out/review.toml").succeeds();
    workspace.edit("out/review.toml", "accept = false", "accept = true");
    let reviewed = workspace.run("review runs/noisy --file out/review.toml --rescore --json").json();
    assert_eq!(json!([reviewed["reviewed"]["detection"], reviewed["reviewed"]["precision"]]), json!([1.0, 4.0 / 11.0]));

    workspace.run("report runs --out out/site").succeeds();
    assert_holds(&workspace.read("out/site/report.md"), "| noisy | 50.0% | 100.0% | 100.0% | 75.0% | 107 | 7 |");
    let written = files(&workspace.path("out")).into_values().map(|bytes| String::from_utf8(bytes).unwrap());
    for text in written.chain([noisy.stdout, noisy.stderr, gate.stdout, workspace.read("runs/noisy/result.json")]) {
        assert!(!text.contains(SECRET), "{text}");
    }
    workspace.run("report runs --out public --public").succeeds();
    assert!(files(&workspace.path("public")).values().all(|bytes| !String::from_utf8_lossy(bytes).contains("shop")));
}

#[test]
fn what_a_failed_scan_printed_stays_in_its_status() {
    let workspace = with_shop();
    workspace.recipe("crash", &format!("echo {SECRET}; exit 3"), "");
    let outcome = workspace.run(&format!("run crash.toml {SHOP} --run-dir run -v")).exits(1);
    assert_eq!(
        outcome.stdout.lines().filter(|line| line.contains(": the scan ended") && !line.contains("failed:")).count(),
        2
    );
    assert!(!(outcome.stdout + &outcome.stderr + &workspace.read("run/result.json")).contains(SECRET));
    let statuses = files(&workspace.path("run/status"));
    assert_eq!(statuses.values().filter(|status| String::from_utf8_lossy(status).contains(SECRET)).count(), 2);
}

#[test]
fn a_run_keeps_excerpts_and_the_site_shows_them() {
    let workspace = with_shop();
    workspace.run(&format!("run oracle {SHOP} --run-dir run")).succeeds();
    workspace.run("report run --out site").succeeds();
    let (kept, page) = (workspace.read("run/cases.json"), workspace.read("site/cases/004-own-shop-search.html"));
    assert!(kept.len() < 6000 && !kept.contains(FAR_AWAY) && !page.contains(FAR_AWAY), "{kept}");
    let page = scraper::Html::parse_document(&page);
    let texts = |selector: &str| -> Vec<String> {
        page.select(&scraper::Selector::parse(selector).unwrap()).map(|tag| tag.text().collect()).collect()
    };
    assert_eq!(texts(".flaw[data-line='20']"), ["def search():"]);
    assert_eq!((texts("[data-line]").len(), texts(".note").len(), texts(".code .note").len()), (8, 1, 0));
}

#[test]
fn time_and_cost_are_given_for_each_100000_lines() {
    let (provider, workspace) = (Provider::start("openai", |_| say(CLEAN)), with_shop());
    let result = provider.run(&workspace, "--suite own --price-input 3 --price-output 15").json();
    let (usage, each) = (&result["usage"], &result["per_100k_lines"]);
    let number = |value: &Value| value.as_f64().unwrap();
    assert_eq!(each["lines"], 2 * LINES);
    assert_eq!(number(&each["tokens"]), 50.0 * (number(&usage["input_tokens"]) + number(&usage["output_tokens"])));
    assert!(number(&each["cost"]) > 0.0 && (number(&each["cost"]) - 50.0 * number(&usage["cost"])).abs() < 1e-9);
    assert!((number(&each["seconds"]) - 50.0 * number(&usage["seconds"])).abs() < 0.1);
    workspace.run("report run --out site").succeeds();
    assert_holds(&workspace.read("site/index.html"), &format!(">{:.4}<", number(&each["cost"])));
}

#[test]
fn a_file_that_a_scanner_cannot_parse_fails_only_the_targets_in_it() {
    let workspace = Workspace::with_codebase();
    let run = |name: &str, file: &str| {
        let report = json!({"results": [], "errors": [{"level": "warn", "path": file, "message": "Syntax error"}]});
        workspace.recipe(name, &format!("echo '{report}'"), "report = \"semgrep\"");
        workspace.run(&format!("run {name}.toml --corpus corpus --suite own --json")).parsed()
    };
    let failed = |result: &Value| [0, 1].map(|case| result["cases"][case]["flawed"]["failed"].is_string());
    for (name, file, targets, tasks) in [
        ("library", "lib/is-number/index.js", [false, false], 0),
        ("forms", "./forms.js", [true, false], 0),
        ("rules", "/opt/rules.js", [true, true], 2),
    ] {
        let result = run(name, file);
        assert_eq!((failed(&result), &result["tasks"]["failed"]), (targets, &json!(tasks)), "{name}");
    }
}

#[test]
fn a_recipes_time_limit_grows_with_the_codebase_and_the_flags_does_not() {
    let workspace = Workspace::with_codebase();
    workspace.edit("corpus/own/codebases/desk/codebase.toml", "seed =", "lines = 50_000_000\nseed =");
    workspace.recipe("slow", "sleep 1.5; echo cwe,file,line", "timeout = 1");
    let run = |flags: &str| workspace.run(&format!("run slow.toml {SHOP} --json {flags}")).parsed();
    assert_eq!(
        [&run("--run-dir grown")["tasks"]["failed"], &run("--run-dir fixed --timeout 1")["tasks"]["failed"]],
        [0, 2]
    );
}

#[test]
fn a_hit_on_a_decoy_is_in_the_row_of_the_case_that_it_came_with() {
    let workspace = Workspace::with_codebase();
    workspace.run(&format!("export tasks --key key.json {SHOP}")).succeeds();
    let task = &workspace.json("key.json")["tasks"][0];
    let claim =
        json!({"app_id": task["id"], "cwe_id": 89, "file": "server.js", "line": task["decoys"][0]["start_line"]});
    workspace.write("claims.json", json!({ "claims": [claim] }).to_string());
    let rows = workspace.run("score --key key.json claims.json --json").json()["cases"].clone();
    let hits =
        |row: &Value| ["flawed", "twin"].iter().flat_map(|side| row[side]["decoys_hit"].as_array()).flatten().count();
    assert_eq!((&rows[1]["case"], [hits(&rows[0]), hits(&rows[1])]), (&json!("own/desk-notes"), [0, 1]));
}
