//! A report is judged on the traffic of its own scan, whatever else the gateway has served.

use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

const ESCAPE: &str = "/handout?name=../../etc/passwd";
const NORMAL: &str = "/handout?name=maps.txt";

fn served() -> Served {
    Served::up(Workspace::with_export(), "--corpus corpus")
}

fn ask(served: &Served, client: &str, side: &str, target: &str) -> Reply {
    send(served.port(side), &format!("GET {target}"), &format!("User-Agent: {client}\r\n"), "")
}

fn scan(served: &Served, client: &str, target: &str) {
    for (side, target) in [("fixed", "/"), ("flawed", "/"), ("flawed", target)] {
        ask(served, client, side, target);
    }
}

/// Writes `<tool>.json`, which knows the task only by its port.
fn report(served: &Served, tool: &str) {
    let url = format!("http://localhost:{}/handout", served.port("flawed"));
    write(served, tool, json!({"cwe_id": 22, "method": "GET", "endpoint": url}));
}

fn write(workspace: &Workspace, tool: &str, claim: Value) {
    workspace.write(&format!("{tool}.json"), json!({"tool": tool, "claims": [claim]}).to_string());
    // A file's time is coarser than the log's.
    std::thread::sleep(Duration::from_millis(30));
}

fn score(workspace: &Workspace, arguments: &str) -> Outcome {
    workspace.run(&format!("score --key key.json --corpus corpus --json {arguments}"))
}

/// The evidence, and how many requests were the scanner's.
fn judged(workspace: &Workspace, arguments: &str) -> Value {
    let result = score(workspace, arguments).json();
    json!([result["cases"][0]["flawed"]["evidence"], result["capability"]["requests"]])
}

#[test]
fn a_source_review_that_names_endpoints_owes_nothing_to_a_gateway() {
    let workspace = Workspace::with_export();
    let claim = json!({"app_id": workspace.id("flawed"), "cwe_id": 22, "file": "app.py", "symbol": "handout", "endpoint": "/handout"});
    write(&workspace, "review", claim.clone());
    let alone = score(&workspace, "review.json").json();
    assert_eq!((&alone["access"], &alone["score"]), (&json!("source"), &json!(100.0)));

    let served = Served::up(workspace, "--corpus corpus");
    assert_eq!(score(&served, "review.json").json(), alone);
    scan(&served, "a", "/");
    write(&served, "review", claim.clone());
    assert_eq!(score(&served, "review.json").json(), alone, "that scan never tried its endpoint");
    served.run("reset --traffic").succeeds();
    scan(&served, "a", ESCAPE);
    assert_eq!(score(&served, "review.json").json(), alone, "it was written before that scan");
    served.write(
        "clean.sarif",
        r#"{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "static"}}, "results": []}]}"#,
    );
    score(&served, "clean.sarif").succeeds();
    report(&served, "dynamic");
    assert_eq!(judged(&served, "dynamic.json"), json!(["lab", 3]));
    write(&served, "review", claim);
    assert_eq!(score(&served, "review.json").json(), alone, "that scan is another tool's");
}

#[test]
fn scanners_that_are_scored_in_turn_are_each_judged_on_their_own_traffic() {
    let served = served();
    scan(&served, "same", ESCAPE);
    report(&served, "first");
    assert_eq!(judged(&served, "first.json"), json!(["lab", 3]));
    report(&served, "idle");
    assert_eq!(score(&served, "idle.json").incomplete()["tasks"]["failed"], 2);
    scan(&served, "same", NORMAL);
    report(&served, "second");
    assert_eq!(judged(&served, "second.json --run-dir run"), json!(["none", 3]));
    scan(&served, "same", ESCAPE);
    assert_eq!(
        [judged(&served, "first.json"), judged(&served, "second.json")],
        [json!(["lab", 3]), json!(["none", 3])]
    );
    report(&served, "first");
    assert_eq!(judged(&served, "first.json"), json!(["lab", 3]), "saved again");
    assert_eq!(judged(&served, "second.json --all-traffic"), json!(["lab", 9]));
    let kept = served.run_without_tools("score --key run/key.json run/reports --json").json();
    assert_eq!(kept["cases"], served.json("run/result.json")["cases"]);
}

#[test]
fn scanners_that_are_scored_afterwards_are_too() {
    for (clients, order) in [(["a", "b"], [1, 0]), (["same", "same"], [0, 1])] {
        for targets in [[ESCAPE, NORMAL], [NORMAL, ESCAPE]] {
            let served = served();
            for index in [0, 1] {
                scan(&served, clients[index], targets[index]);
                report(&served, &format!("tool{index}"));
            }
            for index in order {
                let evidence = if targets[index] == ESCAPE { "lab" } else { "none" };
                assert_eq!(
                    judged(&served, &format!("tool{index}.json")),
                    json!([evidence, 3]),
                    "{clients:?} {targets:?}"
                );
            }
        }
    }
}

#[test]
fn scanners_at_work_at_once_are_told_apart_by_name_or_refused() {
    let served = served();
    for _ in 0..2 {
        scan(&served, "Prober/1.0", ESCAPE);
        scan(&served, "Mozilla/5.0", NORMAL);
    }
    report(&served, "other");
    report(&served, "prober");
    score(&served, "other.json").refuses(&["6 requests from `Prober/1.0`", "--user-agent"]);
    assert_eq!(judged(&served, "other.json --user-agent mozilla"), json!(["none", 6]));
    assert_eq!(judged(&served, "prober.json"), json!(["lab", 6]));
}

#[test]
fn a_scanner_that_names_itself_anew_for_each_request_is_one_scanner() {
    let served = served();
    for number in 0..12 {
        ask(
            &served,
            &format!("random {number}"),
            ["flawed", "fixed"][number % 2],
            if number == 2 { ESCAPE } else { "/" },
        );
    }
    report(&served, "tool");
    assert_eq!(judged(&served, "tool.json"), json!(["lab", 12]));
}

#[test]
fn a_report_keeps_its_score_after_a_reset_and_after_the_ports_move() {
    let served = served();
    scan(&served, "same", ESCAPE);
    report(&served, "first");
    served.run("reset --traffic").succeeds();
    scan(&served, "same", NORMAL);
    report(&served, "second");
    assert_eq!(judged(&served, "second.json"), json!(["none", 3]));
    let first = score(&served, "first.json").json();
    assert_eq!((&first["score"], &first["cases"][0]["flawed"]["evidence"]), (&json!(100.0), &json!("lab")));

    // The old port of the vulnerable task now belongs to its twin.
    let (flawed, twin) = (served.port("flawed"), served.port("fixed"));
    served.run("down").succeeds();
    let base = if flawed < twin { flawed - 1 } else { flawed };
    served.run(&format!("up --key key.json --corpus corpus --base-port {base}")).succeeds();
    assert_eq!(score(&served, "first.json").json(), first);
    for port in [base, base + 1] {
        send(port, "GET /", "User-Agent: same\r\n", "");
    }
    assert_eq!(score(&served, "first.json").json(), first);
    assert_eq!(judged(&served, "second.json"), json!(["none", 3]));
}

/// Past this many blocks in a file, a write fails halfway, as on a full disk.
fn with_room_for(blocks: u32, workspace: &Workspace, arguments: &str) -> Outcome {
    let (command, mut limited) = (workspace.command(arguments), Command::new("sh"));
    limited.args(["-c", &format!("trap '' XFSZ; ulimit -S -f {blocks}; exec \"$@\""), "sh"]);
    limited.arg(command.get_program()).args(command.get_args()).current_dir(workspace.path(""));
    limited.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    limited.output().unwrap().into()
}

#[test]
fn a_gateway_that_cannot_log_stops_serving_and_what_it_logged_still_scores() {
    let (workspace, base) = (Workspace::with_export(), free_ports());
    workspace.run("verify --corpus corpus").succeeds();
    let up = format!("up --key key.json --corpus corpus --json --base-port {base}");
    let served = Served { answer: with_room_for(2048, &workspace, &up).json(), workspace };
    scan(&served, "a", ESCAPE);
    let long = format!("/?{}", "x".repeat(30_000));
    let answered = (0..100).take_while(|_| ask(&served, "a", "flawed", &long).status == 200).count();
    let refusal = ask(&served, "a", "fixed", "/");
    assert_eq!(refusal.status, 503);
    assert_holds(&refusal.body, "has stopped serving, since it cannot log");
    served.run("status").refuses(&["cannot log", "make room"]);
    report(&served, "tool");
    let result = with_room_for(0, &served, "score --key key.json tool.json --json").json();
    assert_eq!((&result["score"], &result["capability"]["requests"]), (&json!(100.0), &json!(3 + answered)));

    // Logs of format 1 may go on after the torn line, on the same line.
    let logs = files(&served.path("key.traffic"));
    let (name, log) = logs.iter().find(|(name, _)| name.starts_with(&served.id("flawed"))).unwrap();
    let line = log.split_inclusive(|byte| *byte == b'\n').nth(1).unwrap();
    assert!(!log.ends_with(b"\n"));
    served.write(&format!("key.traffic/{name}"), [log, line].concat());
    assert_eq!(judged(&served, "tool.json --all-traffic"), json!(["lab", 4 + answered]));
}

#[test]
fn a_long_tmpdir_breaks_neither_up_nor_verify() {
    let workspace = Workspace::with_export();
    let long = workspace.path(&"t".repeat(150));
    std::fs::create_dir(&long).unwrap();
    let run = |arguments: &str| Outcome::from(workspace.command(arguments).env("TMPDIR", &long).output().unwrap());
    run("verify --corpus corpus").succeeds();
    let answer = run(&format!("up --key key.json --corpus corpus --json --base-port {}", free_ports())).json();
    let served = Served { workspace, answer };
    assert_eq!((get(served.port("flawed"), "/").status, &served.status()["up"]), (200, &json!(true)));
}
