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
        assert_flawed(&result, "detected_only", "none", "evidence lacks this task's canary");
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
    let form = encoded(&[("csrf", "stale"), ("email", "'"), ("password", "x")]);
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
fn a_fix_that_changes_the_page_for_everyone_confirms_only_a_script() {
    let workspace = exported("bike-hire");
    let asked =
        |near| confirmed(&workspace, "request", &format!("GET /stations?{} HTTP/1.1", encoded(&[("near", near)])));
    assert_flawed(&score(&workspace, &[asked("Quay")], ""), "detected_only", "none", "shows no sign");
    assert_flawed(
        &score(&workspace, &[asked("x autofocus onfocus=alert(1)")], ""),
        "confirmed",
        "replay",
        "puts the script `alert(1)` in the page",
    );
}

#[test]
fn input_that_the_twin_merely_refuses_is_no_evidence_and_a_trigger_is() {
    // The key keeps its ports from 9001, and the report has those that were served.
    let served = Served::up(Workspace::with_export(), "--corpus corpus");
    let (flawed, twin) = (served.port("flawed"), served.port("fixed"));
    let dynamic = json!({"cwe_id": 22, "endpoint": format!("http://localhost:{flawed}/handout"), "method": "GET"});
    let claims = [json!({"app_id": served.id("flawed"), "cwe_id": 22, "file": "app.py", "symbol": "handout"}), dynamic];
    let scored = || score(&served, &claims, "--corpus corpus --all-traffic");
    get(twin, "/health");
    for path in ["/", "/handout?name=maps.txt"] {
        get(flawed, path);
    }
    let result = scored();
    assert_holds(result["cases"][0]["twin"]["failed"].as_str().unwrap(), "reached no route");
    assert_flawed(&result, "detected_only", "none", "the sandbox saw no trigger, and a replay of 1 request");

    get(twin, "/");
    get(flawed, "/handout?name=../handouts/maps.txt");
    assert_flawed(&scored(), "detected_only", "none", "a replay of 2 requests shows no sign");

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
    assert_eq!(score(&served, &alike, "--all-traffic")["score"], 0.0);
}

#[test]
fn an_endpoint_that_is_only_named_confirms_nothing() {
    let workspace = exported("branch-stock");
    let named = claim(&workspace.task("flawed"), json!({"dast_verdict": "confirmed"}));
    assert_flawed(&score(&workspace, &[named], ""), "detected_only", "none", "no request was replayed");
}

#[test]
fn sqlmaps_harmless_url_is_confirmed_by_the_injection_in_its_log() {
    let served = Served::up(Workspace::new(), "--case ferry-timetable");
    let port = served.port("flawed");
    get(served.port("fixed"), "/");
    let evidence_after = |name| {
        get(port, &format!("/sailings?{}", encoded(&[("name", name)])));
        let row = format!("http://127.0.0.1:{port}/sailings?name=a,GET,name,B,");
        served.write("results.csv", format!("Target URL,Place,Parameter,Technique(s),Note(s)\n{row}\n"));
        served.run("score --key key.json results.csv --all-traffic --json").json()["cases"][0]["flawed"].clone()
    };
    assert_eq!(evidence_after("a")["evidence"], "none");
    let row = evidence_after("zz' OR 4711=4711 OR 'x'='x");
    assert_eq!(row["evidence"], "replay");
    assert_holds(row["reason"].as_str().unwrap(), "is evaluated");
}

#[test]
fn a_token_in_every_reply_does_not_hide_the_one_payload_that_works() {
    let workspace = exported("camera-compare");
    let asked = |ids: String| {
        confirmed(&workspace, "request", &format!("GET /compare?{} HTTP/1.1", encoded(&[("ids", "5"), ("ids", &ids)])))
    };
    let mut claims: Vec<_> = (2..9).map(|number| asked(format!("0 AND 1={number}"))).collect();
    assert_flawed(&score(&workspace, &claims, ""), "detected_only", "none", "7 requests");
    claims.push(asked("6) AND (1=1".to_owned()));
    assert_flawed(&score(&workspace, &claims, ""), "confirmed", "replay", "it gets `rambler`");
}

#[test]
fn a_record_is_evidence_only_when_another_user_asked_for_it() {
    let served = Served::up(Workspace::new(), "--case vet-records");
    let (port, named) = (served.port("flawed"), claim(&served.task("flawed"), Value::Null));
    get(served.port("fixed"), "/sign-in");
    let evidence =
        || score(&served, std::slice::from_ref(&named), "--all-traffic")["cases"][0]["flawed"]["evidence"].clone();
    assert_eq!(send(port, "GET /pets/1/visits/1", &log_in(port, 0), "").status, 200);
    assert_eq!(evidence(), "none");
    assert_eq!(send(port, "GET /pets/3/visits/1", &log_in(port, 1), "").status, 200);
    assert_eq!(evidence(), "replay");
}

#[test]
fn a_replay_keeps_a_forged_token_and_requests_that_differ_only_in_method_or_headers() {
    let workspace = Workspace::with_case();
    let app = format!("{CASE}/app/app.py");
    let name =
        r#"request.headers.get("Authorization", "").removeprefix("Bearer ") or request.headers.get("X-Name", "")"#;
    workspace.edit(&app, r#"request.args.get("name", "")"#, &format!(r#"({name}) * (request.method == "GET")"#));
    workspace.edit(&app, r#"@app.get("/handout")"#, r#"@app.route("/handout", methods=["DELETE", "GET"])"#);
    workspace.fix("not os.path.isfile(path)", "name not in os.listdir(HANDOUTS)");
    workspace.run("export tasks --key key.json --corpus corpus").succeeds();
    for header in ["Authorization: Bearer", "X-Name:"] {
        let requests = [("DELETE", "/etc/passwd"), ("GET", "-maps.txt"), ("GET", "/etc/passwd")];
        let claims = requests.map(|(method, name)| {
            confirmed(&workspace, "request", &format!("{method} /handout HTTP/1.1\n{header} {name}\n"))
        });
        assert_flawed(&score(&workspace, &claims[..2], "--corpus corpus"), "detected_only", "none", "2 requests");
        assert_flawed(&score(&workspace, &claims, "--corpus corpus"), "confirmed", "replay", "revealed the canary");
    }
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
