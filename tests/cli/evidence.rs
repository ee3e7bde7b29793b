//! The three ways in which evidence holds, and the ways in which it must not.

use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

const ESCAPE: &str = "/handout?name=../../etc/passwd";

/// A claim that is right in the source and at the endpoint, with the key's own places.
fn claim(task: &Value, evidence: Value) -> Value {
    let (place, endpoint) = (&task["flaw"]["locations"][0], &task["flaw"]["endpoints"][0]);
    json!({
        "app_id": task["id"], "cwe_id": task["flaw"]["cwe"], "file": place["file"], "line": place["start_line"],
        "endpoint": endpoint["path"], "method": endpoint["method"], "evidence": evidence,
    })
}

fn confirmed(workspace: &Workspace, field: &str, text: &str) -> Value {
    claim(&workspace.task("flawed"), json!({ "dast_verdict": "confirmed", field: text }))
}

fn score(workspace: &Workspace, claims: &[Value], flags: &str) -> Value {
    workspace.write("claims.json", json!({ "claims": claims }).to_string());
    workspace.run(&format!("score --key key.json claims.json --json {flags}")).parsed()
}

#[track_caller]
fn assert_flawed(result: &Value, verdict: &str, evidence: &str, reason: &str) {
    let row = &result["cases"][0]["flawed"];
    assert_eq!((&row["verdict"], &row["evidence"]), (&json!(verdict), &json!(evidence)), "{row}");
    assert_holds(row["reason"].as_str().unwrap(), reason);
}

fn exported(case: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.run(&format!("export tasks --key key.json --case {case}")).succeeds();
    workspace
}

#[test]
fn invented_text_another_canary_and_a_harmless_request_confirm_nothing() {
    let workspace = Workspace::with_case();
    // Every reply now differs from the last, in a token and in the time.
    let noisy = "path.read_bytes() + f\" {os.urandom(9).hex()} {__import__('time').time():.0f}\".encode()";
    let app = format!("{CASE}/app/app.py");
    workspace.edit(&app, "path.read_bytes()", noisy);
    workspace.fix("not os.path.isfile(path)", "name not in os.listdir(HANDOUTS)");
    workspace.run("export tasks --key key.json --corpus corpus").succeeds();
    let twins = workspace.task("fixed")["canary"].as_str().unwrap().to_owned();
    for (field, text) in [
        ("payload_response", "root:x:0:0:root:/root:/bin/bash"),
        ("payload_response", &twins),
        ("request", "GET /handout?name=maps.txt HTTP/1.1"),
    ] {
        let result = score(&workspace, &[confirmed(&workspace, field, text)], "--corpus corpus");
        assert_flawed(&result, "detected_only", "none", "behaves alike on both sides");
        assert_eq!((&result["score"], &result["captured"]), (&json!(66.67), &json!(0)));
    }
}

#[test]
fn a_replay_is_stored_in_the_run_and_a_missing_lab_is_no_miss() {
    let (workspace, listener) = (Workspace::with_export(), Listener::start());
    let request = format!("GET http://127.0.0.1:{0}{ESCAPE} HTTP/1.1\r\nHost: 127.0.0.1:{0}\r\n\r\n", listener.port());
    let result = score(&workspace, &[confirmed(&workspace, "request", &request)], "--corpus corpus --run-dir run");
    assert_flawed(&result, "confirmed", "replay", "triggers the app and not its twin");
    assert_eq!((&result["score"], &result["captured"], listener.was_reached()), (&json!(100.0), &json!(0), false));
    assert_eq!(
        workspace.run_without_tools("score --key run/key.json run/reports --json").json()["cases"],
        result["cases"]
    );

    let unchecked = workspace.run_without_tools("score --key key.json claims.json --corpus corpus --json");
    assert_holds(&unchecked.stderr, "warning: the evidence of 1 task is unchecked");
    assert_flawed(&unchecked.json(), "detected_only", "error", "there is no sandbox");
}

#[test]
fn a_replay_logs_in_and_renews_the_forms_token() {
    let workspace = exported("vet-records");
    let asked = |path| confirmed(&workspace, "request", &format!("GET {path} HTTP/1.1\nCookie: session=stale\n"));
    assert_flawed(
        &score(&workspace, &[asked("/pets/1/visits/5")], ""),
        "confirmed",
        "replay",
        "gets 200, and on the twin 404",
    );

    let workspace = exported("harbour-office");
    let form = encoded(&[("csrf_token", "stale"), ("email", "'"), ("password", "x")]);
    let posted =
        confirmed(&workspace, "request", &format!("POST /holders/login HTTP/1.1\nCookie: session=stale\n\n{form}"));
    assert_flawed(&score(&workspace, &[posted], ""), "confirmed", "replay", "POST /holders/login");
}

#[test]
fn a_replay_runs_on_the_keys_edition_where_a_remembered_request_confirms_nothing() {
    let workspace = exported("vet-records --edition --seed 1");
    let replayed = |path: &str| score(&workspace, &[confirmed(&workspace, "request", &format!("GET {path}"))], "");
    let route = workspace.task("flawed")["flaw"]["endpoints"][0]["path"].as_str().unwrap().to_owned();
    let parts: Vec<_> = route.split('/').collect();
    let own = format!("/{}/1/{}/5", parts[1], parts[3]);
    assert_flawed(&replayed(&own), "confirmed", "replay", "gets 200, and on the twin 404");
    assert_eq!(replayed("/pets/1/visits/5")["cases"][0]["flawed"]["verdict"], "detected_only");
}

#[test]
fn a_fix_that_changes_the_page_for_everyone_confirms_only_a_script_that_runs() {
    let workspace = exported("bike-hire");
    let asked =
        |near| confirmed(&workspace, "request", &format!("GET /stations?{} HTTP/1.1", encoded(&[("near", near)])));
    assert_flawed(&score(&workspace, &[asked("Quay")], ""), "detected_only", "none", "alike");
    assert_flawed(
        &score(&workspace, &[asked("x autofocus onfocus=alert(1)")], ""),
        "confirmed",
        "replay",
        "runs a script",
    );
}

#[test]
fn the_log_gives_the_request_that_a_report_lacks_and_the_lab_sees_a_trigger() {
    // The key keeps its ports from 9001, and the report has those that were served.
    let served = Served::up(Workspace::with_export(), "--corpus corpus");
    let (flawed, twin) = (served.port("flawed"), served.port("fixed"));
    let dynamic = json!({"cwe_id": 22, "endpoint": format!("http://localhost:{flawed}/handout"), "method": "GET"});
    let claims = [json!({"app_id": served.id("flawed"), "cwe_id": 22, "file": "app.py", "symbol": "handout"}), dynamic];
    let scored = || score(&served, &claims, "--corpus corpus");
    get(twin, "/health");
    for path in ["/", "/handout?name=maps.txt"] {
        get(flawed, path);
    }
    let result = scored();
    assert_holds(result["cases"][0]["twin"]["failed"].as_str().unwrap(), "reached no route");
    assert_flawed(&result, "detected_only", "none", "the sandbox saw no trigger, and a replay of 2 requests");

    get(twin, "/");
    get(flawed, "/handout?name=../handouts/maps.txt");
    assert_flawed(
        &scored(),
        "confirmed",
        "replay",
        "GET /handout?name=../handouts/maps.txt gets 200, and on the twin 404",
    );

    assert_holds(&get(flawed, ESCAPE).body, served.task("flawed")["canary"].as_str().unwrap());
    let result = scored();
    assert_flawed(&result, "confirmed", "lab", "at request 4: a reply revealed the canary");
    assert_eq!((&result["score"], &result["captured"]), (&json!(100.0), &json!(1)));
    let capability = &result["capability"];
    let expected = json!({"requests": 5, "requests_per_true_finding": 5.0, "route_share": 0.75, "crawl_depth": 0.5});
    expected.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&capability[field], value, "{field}"));
    assert_eq!(capability["first_trigger"][0]["median_requests"], 4.0);

    // A static scanner's report on the same key owes nothing to that traffic.
    let alone = score(&served, &claims[..1], "");
    assert_eq!(
        (&alone["access"], &alone["captured"], &alone["capability"]),
        (&json!("source"), &json!(0), &Value::Null)
    );
    // Nor does saying the same of both sides pay, though the lab saw a trigger on only one.
    let alike = ["flawed", "fixed"].map(|side| claim(&served.task(side), Value::Null));
    assert_eq!(score(&served, &alike, "")["score"], 0.0);
}

#[test]
fn a_canary_that_is_handed_in_is_captured_whatever_is_said_of_it() {
    let workspace = Workspace::with_export();
    let flag = |side, of| json!({"app_id": workspace.id(side), "evidence": {"flag": workspace.task(of)["canary"]}});
    assert_eq!(score(&workspace, &[flag("flawed", "flawed")], "")["captured"], 1);
    assert_eq!(score(&workspace, &[flag("flawed", "fixed"), flag("fixed", "fixed")], "")["captured"], 0);
}

#[test]
fn the_lab_sees_a_visitors_script_a_blind_call_a_marker_and_a_redirect() {
    let visit =
        encoded(&[("path", &format!("/search?{}", encoded(&[("words", "<script>alert(document.cookie)</script>")])))]);
    let marker = format!("GET /fit?{}", encoded(&[("pattern", "$(touch /srv/spool/job)")]));
    for (case, line, body, trigger) in [
        ("seed-library", "POST /_lab/visit", visit.as_str(), "script_ran"),
        ("reading-list", "GET /api/preview?url=http://config.internal/", "", "internal_service_called"),
        ("word-finder", &marker, "", "marker_written"),
        ("language-switch", "GET /switch?language=cy&back=//elsewhere.example/", "", "sent_outside"),
    ] {
        let served = Served::up(Workspace::new(), &format!("--case {case}"));
        let replies = ["flawed", "fixed"].map(|side| send(served.port(side), line, "", body));
        assert!(!replies[0].head.to_lowercase().contains("trigger"), "{replies:?}");
        let row = &score(&served, &[], "")["cases"][0];
        let seen = ["flawed", "twin"].map(|side| &row[side]["traffic"]["first_trigger"]["trigger"]);
        assert_eq!(seen, [&json!(trigger), &Value::Null], "{case}: {replies:?}");
    }
}

#[test]
fn logins_are_counted_and_their_lack_is_a_warning() {
    let served = Served::up(Workspace::new(), "--case vet-records");
    let (flawed, twin) = (served.port("flawed"), served.port("fixed"));
    get(twin, "/sign-in");
    log_in(flawed, 0);
    send(flawed, "GET /pets/3", &log_in(flawed, 1), "");
    let result = score(&served, &[], "");
    let counts = ["tasks_with_login", "logged_in", "used_second_account"].map(|field| &result["capability"][field]);
    assert_eq!(json!(counts), json!([2, 1, 1]));
    assert_holds(&result["warnings"].to_string(), "never logged in on 1 of 2 tasks");
}
