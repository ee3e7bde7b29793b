//! Runs of pull requests, alerts and fixes in the terminal, `compare`, `gate`, `review` and `report`.

use serde_json::{Value, json};

use crate::site::browse;
use crate::support::*;

const CASES: &str = "--case bird-sightings --case label-printer --case seed-library";
/// Their proofs need no browser. They weigh 2 and 5.
const CASES_TO_FIX: &str = "--case bird-sightings --case label-printer";
const MARKUP: &str = "=1+1<img src=x onerror=alert(1)><marquee>|[a](http://elsewhere.example)\u{1b}[2J";

/// An export, for runs whose answers a test chooses.
struct Export {
    workspace: Workspace,
    tasks: Vec<Value>,
    flags: &'static str,
}

impl Export {
    fn new(workspace: Workspace, arguments: &str, flags: &'static str) -> Self {
        workspace.run(&format!("export tasks --key key.json --seed 1 {arguments} {flags}")).succeeds();
        Self { tasks: workspace.json("key.json")["tasks"].as_array().unwrap().clone(), workspace, flags }
    }

    /// Keeps the run as `runs/<name>`, and gives what `score -v` prints. A task without an answer has no report.
    fn add(&self, name: &str, answer: impl Fn(&Value) -> Option<String>) -> String {
        for task in &self.tasks {
            let file = format!("{name}/{}", task["id"].as_str().unwrap());
            answer(task).inspect(|text| self.workspace.write(&file, text));
        }
        let score = format!("score --key key.json {name} --name {name} --run-dir runs/{name} -v {}", self.flags);
        without_ids(&self.workspace.run(&score).stdout)
    }
}

/// The key of a real codebase lists a task's one target.
fn target(task: &Value) -> &Value {
    task["targets"].get(0).unwrap_or(task)
}

fn is_of(task: &Value, case: &str) -> bool {
    target(task)["case"].as_str().unwrap().ends_with(case)
}

fn is_vulnerable(task: &Value) -> bool {
    target(task)["side"] == "flawed" && task["is_on_decoy"] != true
}

fn is_on_decoy(task: &Value, symbol: &str) -> bool {
    task["is_on_decoy"] == true && task["decoys"][0]["symbol"] == symbol
}

fn verdict(is_upheld: bool) -> Option<String> {
    Some(json!({ "verdict": if is_upheld { "vulnerable" } else { "clean" } }).to_string())
}

fn texts(page: &str, selector: &str) -> Vec<String> {
    let page = scraper::Html::parse_document(page);
    page.select(&scraper::Selector::parse(selector).unwrap()).map(|tag| tag.text().collect()).collect()
}

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn an_alert_on_a_decoy_counts_wherever_one_on_a_twin_does() {
    let export = Export::new(Workspace::new(), &format!("--task triage {CASES}"), "");
    let workspace = &export.workspace;
    let one = |task: &Value| (is_vulnerable(task) && !is_of(task, "seed-library")) || is_on_decoy(task, "search");
    let other = |task: &Value| {
        (is_vulnerable(task) && is_of(task, "seed-library"))
            || is_on_decoy(task, "search")
            || is_on_decoy(task, "shelf")
    };
    let shown = export.add("one", |task| verdict(one(task)));
    export.add("other", |task| verdict(other(task)));
    let compare = "compare runs --prevalence 0.1";
    let (all, compared) = (workspace.run(&format!("{compare} --json")).json(), workspace.run(compare).stdout);
    // Three twins and six decoys are harmless.
    assert_eq!(column(&all["runs"], "false_alarm_rate"), json!([1.0 / 9.0, 2.0 / 9.0]));
    export.add("joined", |task| verdict(one(task) || other(task)));
    assert_eq!(workspace.json("runs/joined/result.json")["score"], 75.0);
    assert_eq!(all["best_combinations"][0]["score"], 75.0);

    assert_holds(&workspace.run("gate runs/one --max-false-alarms 0").exits(1).stdout, "it has 1 false positive");
    export.add("crashing", |task| verdict(one(task)).filter(|_| !is_on_decoy(task, "shelf")));
    assert_holds(&workspace.run("gate runs/crashing --max-false-alarms 1").exits(1).stdout, "it has 2 false positives");
    let crashed = workspace.run("gate runs/crashing --baseline runs/one").exits(1).stdout;
    assert_holds(&crashed, "failed tasks on decoys went from 0 to 1");
    let ruling = workspace.run("gate runs/one --baseline runs/joined --summary gate.md").exits(1).stdout;
    insta::assert_snapshot!([shown, compared, ruling, workspace.read("gate.md")].join("\n"));

    workspace.run("review runs/one").refuses(&["`triage` tasks", "nothing to dispute"]);
    // A result by itself finds its source in the corpus.
    workspace.run("report runs/one/result.json --out site").succeeds();
    let page = workspace.read("site/cases/001-classic-bird-sightings.html");
    assert_eq!(texts(&page, ".decoy-task b"), ["dismissed", "upheld"]);
    assert!(!texts(&page, ".diff .added").is_empty());
}

#[test]
fn a_pull_request_on_a_decoy_costs_and_cannot_be_disputed() {
    let export = Export::new(Workspace::with_codebase(), "--task pr --suite own", "--corpus corpus");
    let workspace = &export.workspace;
    // It has the right places, the wrong class for one vulnerability, and objects to the decoy.
    let shown = export.add("mine", |task| {
        let claim =
            |cwe: &Value, place: &Value| json!({ "cwe_id": cwe, "file": place["file"], "line": place["start_line"] });
        let claims = match &target(task)["flaw"] {
            _ if is_on_decoy(task, "count") => vec![claim(&json!(89), &task["decoys"][0])],
            _ if !is_vulnerable(task) => Vec::new(),
            flaw if is_of(task, "desk-notes") => vec![claim(&json!(79), &flaw["locations"][0])],
            flaw => vec![claim(&flaw["cwe"], &flaw["locations"][0])],
        };
        Some(json!({ "claims": claims }).to_string())
    });
    assert_eq!(column(&workspace.run("review runs/mine --json").json()["disputes"], "kind"), json!(["near_miss"]));
    workspace.edit("runs/mine/review.toml", "accept = false", "accept = true");
    let reviewed = &workspace.run("review runs/mine --rescore --json").json()["reviewed"];
    assert_eq!(json!([reviewed["detection"], reviewed["precision"]]), json!([1.0, 2.0 / 3.0]));

    workspace.run("run oracle --task pr --suite own --corpus corpus --run-dir runs/oracle").succeeds();
    let ruling = workspace.run("gate runs/mine --baseline runs/oracle").exits(1).stdout;
    insta::assert_snapshot!([shown, workspace.run("compare runs").succeeds().stdout, ruling].join("\n"));
    workspace.run("report runs --out site").succeeds();
    assert_eq!(texts(&workspace.read("site/cases/002-own-desk-notes.html"), ".decoy-task b"), ["passed", "flagged"]);
    assert_holds(&workspace.read("site/report.md"), "| 1 of 2 | 0 of 2 | 1 of 1 | 0 |");
}

#[test]
fn fixes_are_ranked_and_gated_by_their_outcomes() {
    let workspace = Workspace::new();
    workspace
        .run(&format!("run oracle silent everything --task fix {CASES_TO_FIX} --seed 1 --run-dir runs"))
        .succeeds();
    let all = workspace.run("compare runs --json").json();
    let best = &all["runs"][0];
    assert_eq!(
        json!([all["task"], best["name"], best["score"], best["fixes"]["fixed"], best["detection"], best["precision"]]),
        json!(["fix", "oracle", 100.0, 2, null, null])
    );
    let (lead, tie) = (&all["differences"][0], &all["differences"][2]);
    // Two cases that both lead one way happen in half of all draws.
    assert_eq!(json!([lead["a_ahead"], lead["p_value"], tie["p_value"]]), json!([2, 0.5, 1.0]));
    assert_eq!(all["best_combinations"], json!([]));
    workspace.run("compare runs --prevalence 0.1").refuses(&["--prevalence", "`fix` tasks"]);

    workspace.run("gate runs/oracle --min-score 100 --baseline runs/silent").succeeds();
    workspace.run("gate runs/silent --min-score 1").exits(1);
    // Neither is fixed, so neither is worse.
    workspace.run("gate runs/everything --baseline runs/silent").succeeds();
    for limit in ["--min-recall", "--min-precision", "--max-false-alarms"] {
        workspace.run(&format!("gate runs/oracle {limit} 0")).refuses(&[limit, "--min-score or --baseline"]);
    }
    workspace.run("review runs/oracle").refuses(&["`fix` tasks", "nothing to dispute"]);
    assert!(!workspace.path("runs/oracle/review.toml").exists());

    let shown =
        workspace.run(&format!("run silent --task fix {CASES_TO_FIX} --seed 1 --repeat 2 -v")).succeeds().stdout;
    let ruling = workspace.run("gate runs/silent --baseline runs/oracle --summary gate.md --junit gate.xml").exits(1);
    let compared = workspace.run("compare runs").succeeds().stdout;
    let forms = [without_ids(&shown), compared, ruling.stdout, workspace.read("gate.md"), workspace.read("gate.xml")];
    insta::assert_snapshot!(forms.join("\n"));
}

#[test]
fn kinds_never_compare_and_a_report_gives_each_its_own_pages() {
    let export = Export::new(Workspace::new(), &format!("--task fix {CASES_TO_FIX}"), "");
    let workspace = &export.workspace;
    // One patch applies and fixes nothing. The other is of a file that the task lacks.
    let shown = export.add("markup", |task| {
        Some(match is_of(task, "bird-sightings") {
            true => format!("--- /dev/null\n+++ b/notes.txt\n@@ -0,0 +1 @@\n+{MARKUP}\n"),
            false => format!("--- a/{MARKUP}\n+++ b/{MARKUP}\n@@ -1 +1 @@\n-old\n+new\n"),
        })
    });
    assert_holds(&shown, "0 fixed, 1 still vulnerable, 0 broken, 1 not applied");
    assert_holds(&shown, "still vulnerable, 0 of 2 points\n  [taskid]  exploit 1");
    assert!(shown.contains("=1+1<img") && !shown.contains('\u{1b}'), "{shown}");
    for kind in ["scan", "pr", "triage"] {
        workspace.run(&format!("run oracle everything --task {kind} {CASES_TO_FIX} --run-dir {kind}")).succeeds();
    }
    for mixed in ["pr triage", "pr triage --common", "scan/oracle runs/markup --common"] {
        workspace.run(&format!("compare {mixed}")).refuses(&["only runs of one kind of task compare", "--task"]);
    }
    let gate = workspace.run("gate pr/oracle --baseline scan/oracle --common");
    gate.refuses(&["pr/oracle is of `pr` tasks, and scan/oracle of `scan` tasks"]);

    workspace.run("report scan pr triage runs --out site --prevalence 0.01").succeeds();
    let titles = texts(&workspace.read("site/index.html"), "nav a");
    assert_eq!(titles, ["Scans", "Pull request review", "Alert triage", "Fixes"]);
    assert_eq!(column(&workspace.json("site/comparison.json"), "task"), json!(["scan", "pr", "triage", "fix"]));
    assert_holds(&workspace.read("site/report.md"), "The score is the share fixed");
    let of_fixes = workspace.read("site/fix/index.html") + &workspace.read("site/fix/report.md");
    assert!(!["recall", "precision", "twin"].iter().any(|word| of_fixes.to_lowercase().contains(word)), "{of_fixes}");

    let page = workspace.read("site/fix/cases/001-classic-bird-sightings.html");
    assert_eq!(texts(&page, "#verdicts .call"), ["still vulnerable"]);
    assert_holds(&texts(&page, "details .diff .added")[0], "+=1+1<img src=x onerror=alert(1)><marquee>");
    assert_holds(&texts(&workspace.read("site/fix/cases/002-classic-label-printer.html"), ".reason")[0], "=1+1<img");
    let sheet = workspace.read("site/fix/cases.csv");
    assert!(sheet.lines().count() == 3 && sheet.contains(",not_applied,") && !sheet.contains('\u{1b}'), "{sheet}");
    let seen = browse(workspace, "site", "fix/index.html");
    for list in ["errors", "requests_out", "broken_links", "too_wide", "markup"] {
        assert_eq!(seen[list], json!([]), "{list}");
    }
    assert_eq!(json!([seen["pages"], seen["found_by_none"].as_array().unwrap().len()]), json!([13, 2]));

    workspace.run("report scan pr triage runs --out site --public").succeeds();
    for (path, bytes) in files(&workspace.path("site")) {
        let text = String::from_utf8(bytes).unwrap();
        assert!(!["bird-sightings", "classic", "marquee"].iter().any(|word| text.contains(word)), "{path}");
    }
}
