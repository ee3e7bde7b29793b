//! `run`: baselines, a real scanner, failures and resuming.

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::support::*;

/// Tells the scaffold's sides apart by a word that only the flawed one has.
const GREP: &str = r#"line=$(grep -n isfile app.py | cut -d: -f1)
echo "{\"claims\": [${line:+{\"rule\": \"G1\", \"cwe_id\": 22, \"file\": \"app.py\", \"line\": $line\}}]}" | tr -d '\\'"#;

#[test]
fn the_baselines_score_what_they_must() {
    let workspace = Workspace::new();
    let results = workspace.run("run oracle silent everything --run-dir runs --json").json();
    let [oracle, silent, everything] = &results.as_array().unwrap()[..] else { panic!("{results}") };
    assert_eq!((&oracle["score"], &oracle["ceiling"], &oracle["precision"]), (&json!(100.0), &json!(100), &json!(1.0)));
    assert_eq!((&silent["score"], &silent["findings"]["read"]), (&json!(0.0), &json!(0)));
    assert_eq!((&everything["score"], &everything["detection"]), (&json!(0.0), &json!(0.0)));
    assert_eq!(everything["pairs"]["both_flagged"], everything["cases"].as_array().unwrap().len());
    assert_eq!(oracle["seed"], everything["seed"]);
    // The reports on disk give the same result by way of `score`.
    let again = workspace.run("score --key runs/oracle/key.json runs/oracle/reports --json").json();
    assert_eq!((&again["cases"], &again["access"]), (&oracle["cases"], &json!("both")));
}

#[test]
fn bandit_is_installed_run_and_scored() {
    let workspace = Workspace::new();
    let outcome = workspace
        .run("run bandit --seed 7 -v --case ferry-timetable --case log-shelf --case timber-quotes --case vet-records");
    insta::assert_snapshot!(without_ids(&outcome.succeeds().stdout));
    assert_eq!(
        workspace.json("proofmark-runs/bandit-7/result.json")["tasks"],
        json!({"total": 8, "failed": 0, "unsupported": 0})
    );
}

#[test]
fn a_crash_a_hang_or_garbage_fails_the_task_with_its_last_output() {
    let workspace = Workspace::with_case();
    for (name, script, problem) in [
        ("crashes", "echo '{\"claims\": []}'; echo last words >&2; exit 3", "crashed (exit status: 3)"),
        ("is-killed", "echo last words >&2; kill -9 $$", "crashed"),
        ("hangs", "echo last words; sleep 600 & wait", "timed out after 3 seconds"),
        ("garbles", "printf 'last words \\377\\033[2J'", "not a report format that proofmark knows"),
        ("breaks-off", "echo last words; echo '{\"claims\": [' > {report}", "cut off"),
        ("is-mute", "echo last words >&2", "the file is empty"),
    ] {
        workspace.recipe(name, script, if name == "hangs" { "timeout = 3" } else { "" });
        let call = format!("run {name}.toml --corpus corpus --run-dir {name}");
        let text = workspace.run(&call).exits(1).stdout;
        for part in ["2 tasks failed", problem, "last words", "This run is incomplete"] {
            assert_holds(&text, part);
        }
        assert!(!text.contains('\u{1b}'));
        let result = workspace.json(&format!("{name}/result.json"));
        assert_eq!(
            (&result["tasks"]["failed"], &result["counts"]["tn"], &result["balanced"]),
            (&json!(2), &json!(0), &json!(0.0))
        );
    }
}

#[test]
fn a_killed_run_resumes_with_only_its_unfinished_tasks() {
    let (workspace, listener) = (Workspace::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    for name in ["one", "two", "three"] {
        workspace.run(&format!("new case classic/{name} --corpus corpus")).succeeds();
    }
    // Each scan waits for our word, so the test decides how far a run gets and counts every scan.
    let wait = format!("bash -c 'read go < /dev/tcp/127.0.0.1/{}'; {GREP}", listener.local_addr().unwrap().port());
    workspace.recipe("gated", &wait, "network = true");
    let start = |more: &str| {
        workspace
            .command(&format!("run gated.toml --corpus corpus --jobs 1 --json {more}"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let finish = |mut run: std::process::Child| {
        listener.set_nonblocking(true).unwrap();
        let mut scans = 0;
        while run.try_wait().unwrap().is_none() {
            scans += usize::from(listener.accept().is_ok());
            std::thread::sleep(Duration::from_millis(5));
        }
        (scans, Outcome::from(run.wait_with_output().unwrap()).json())
    };

    let mut killed = start("");
    listener.incoming().take(3).for_each(drop);
    let (mut fourth, _) = listener.accept().unwrap();
    killed.kill().unwrap();
    killed.wait().unwrap();
    // The scanner that was under way dies with the run, which closes its connection.
    fourth.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    assert_eq!(std::io::Read::read(&mut fourth, &mut [0]).unwrap(), 0);

    let (scans, resumed) = finish(start(""));
    assert_eq!((scans, &resumed["score"]), (3, &json!(100.0)));
    let (scans, unbroken) = finish(start(&format!("--seed {} --run-dir unbroken", resumed["seed"])));
    assert_eq!((scans, without_ids(&unbroken["cases"].to_string())), (6, without_ids(&resumed["cases"].to_string())));
    assert_eq!(finish(start("--run-dir unbroken")), (0, unbroken));
}

#[test]
fn failed_tasks_are_scanned_again_only_when_asked() {
    let workspace = Workspace::with_case();
    workspace.recipe("slow", &format!("sleep 2; {GREP}"), "");
    let failed = |more: &str| {
        workspace.run(&format!("run slow.toml --corpus corpus --run-dir run --json {more}")).parsed()["tasks"]["failed"]
            .clone()
    };
    assert_eq!([failed("--timeout 1"), failed(""), failed("--retry-failed")], [json!(2), json!(2), json!(0)]);
}

#[test]
fn a_recipe_corrects_cwes_by_rule() {
    let workspace = Workspace::with_case();
    let script = GREP.replace("22", "20");
    let score = |more| {
        workspace.recipe("grep", &script, more);
        workspace.run("run grep.toml --corpus corpus --json").json()["score"].clone()
    };
    assert_eq!([score(""), score("[rules]\nG1 = [22]")], [json!(0.0), json!(100.0)]);
}

#[test]
fn joined_scanners_give_one_result() {
    let workspace = Workspace::with_case();
    workspace.recipe("grep", GREP, "");
    let result = workspace.run("run grep.toml+oracle --corpus corpus --json").json();
    assert_eq!(
        (&result["scanner"], &result["access"], &result["findings"]["duplicate"]),
        (&json!("grep+oracle"), &json!("both"), &json!(1))
    );
}

#[test]
fn limit_counts_pairs() {
    assert_eq!(Workspace::new().run("run silent --limit 3 --json").json()["tasks"]["total"], 6);
}

#[test]
fn a_run_folder_refuses_another_run() {
    let workspace = Workspace::with_case();
    workspace.recipe("grep", GREP, "");
    workspace.run("run grep.toml --corpus corpus --run-dir run --seed 1").succeeds();
    let before = files(&workspace.path("run"));
    workspace.run("run silent --corpus corpus --run-dir run").refuses(&["another scanner, grep"]);
    workspace.run("run grep.toml --corpus corpus --run-dir run --seed 2").refuses(&["another seed, 1"]);
    workspace.run("run grep.toml --run-dir run --limit 1").refuses(&["other cases"]);
    workspace.recipe("grep", "true", "");
    workspace.run("run grep.toml --corpus corpus --run-dir run").refuses(&["another recipe"]);
    assert_eq!(files(&workspace.path("run")), before);
}
