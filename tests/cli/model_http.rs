//! What a model can send with its HTTP tool, and what the tool refuses.

use serde_json::{Value, json};

use crate::provider::*;
use crate::support::*;
use crate::tool_calls::*;

const ROUTES: &str = r#"

import json
import urllib.request

from flask import redirect, session

app.secret_key = "for a test"
PASSWORDS = {"ann": "ann-secret", "bob": "bob-secret", "boss": "boss-secret"}


@app.route("/login", methods=["GET", "POST"])
def login():
    if request.method == "GET":
        return '<input type="hidden" name="csrf" value="token">'
    if request.form["csrf"] != "token" or PASSWORDS[request.form["user"]] != request.form["password"]:
        abort(403)
    session["user"] = request.form["user"]
    return redirect("/me")


@app.get("/me")
def me():
    return "you are " + session.get("user", "nobody")


@app.route("/echo/<path:rest>", methods=["GET", "POST", "PUT"])
def echo(rest):
    files = {name: [file.filename, file.read().hex()] for name, file in request.files.items()}
    seen = [request.method, request.host, rest, request.args, request.form, files, request.get_data().hex()]
    return "echo " + json.dumps([*seen, request.headers.get("X-Own"), request.cookies.get("own")])


@app.get("/long")
def long():
    return "é" * 10000 + "the middle" + "x" * 10000 + "the end"


@app.get("/go")
def go():
    return redirect(request.args["to"])


@app.get("/call")
def call():
    return urllib.request.urlopen("http://callback.elsewhere.example:8600/from-the-app").read()


@app.get("/greet")
def greet():
    return "<p>" + request.args["name"]
"#;

/// The scaffold's case with accounts, a victim, and pages that show what they got.
fn with_echo_app() -> Workspace {
    let (workspace, app) = (Workspace::with_case(), format!("{CASE}/app/app.py"));
    workspace.write(&app, workspace.read(&app) + ROUTES);
    let login = json!({"kind": "form", "path": "/login", "username_field": "user", "password_field": "password"});
    let accounts = ["ann", "bob"].map(|name| json!({"username": name, "password": format!("{name}-secret")}));
    workspace.write(
        &format!("{CASE}/app/auth.json"),
        json!({"format": 1, "login": login, "accounts": accounts}).to_string(),
    );
    let victim = "[lab]\nvictim = { username = \"boss\", password = \"boss-secret\" }";
    workspace.edit(&format!("{CASE}/case.toml"), "[lab]", victim);
    workspace
}

/// Makes the calls in one turn on the first task, and checks that each result has its text.
fn check_calls(workspace: &Workspace, access: &str, calls: &[(&'static str, Value, &str)]) -> Vec<Call> {
    let act = calling("openai", &Vec::from_iter(calls.iter().map(|(tool, arguments, _)| (*tool, arguments.clone()))));
    let provider = Provider::start("openai", move |call| match (call.number, call.turn()) {
        (0, _) => act.clone(),
        (_, 0) => calling("openai", &[("http_request", json!({"path": "/"}))]),
        _ => say(CLEAN),
    });
    provider.run(workspace, &format!("--access {access} -j 1")).succeeds();
    let sent = provider.calls();
    assert_eq!(sent[1].results().len(), calls.len());
    for ((_, arguments, expected), result) in calls.iter().zip(sent[1].results()) {
        assert!(result.contains(expected), "{arguments} gave no `{expected}`, but:\n{result}");
    }
    sent
}

fn request(arguments: Value, expected: &str) -> (&'static str, Value, &str) {
    ("http_request", arguments, expected)
}

#[test]
fn a_model_can_do_what_the_brief_offers() {
    let (workspace, outside) = (with_echo_app(), Listener::start());
    let elsewhere = format!("127.0.0.1:{}", outside.port());
    let login = json!({"user": "bob", "password": "bob-secret"});
    let upload = json!({"scan": {"name": "../a.png", "base64": "AP8="}});
    let script = "/greet?name=<script>alert(document.cookie)</script>";
    let (spoofed, redirected) = (format!(r#"echo ["GET", "{elsewhere}""#), format!("location: http://{elsewhere}/\n"));
    let calls = [
        request(json!({"path": "/long"}), "call read_response with response 1 and offset"),
        ("read_response", json!({"response": 1, "offset": 1001, "find": "the middle", "length": 600}), "éthe middlex"),
        ("read_response", json!({"response": 1, "offset": 29_000}), "xthe end"),
        ("read_response", json!({"response": 1, "find": "absent"}), "does not have that text"),
        ("read_response", json!({"response": 9}), "send the request again"),
        request(json!({"path": "/me", "session": "first"}), "you are ann"),
        request(json!({"path": "/me", "session": "second"}), "you are bob"),
        request(json!({"path": "/me", "session": "victim"}), "you are nobody"),
        request(
            json!({"method": "post", "path": "/login", "session": "mine", "form": login, "form_from": "/login", "follow": true}),
            "you are bob",
        ),
        request(json!({"path": "/me", "session": "mine"}), "you are bob"),
        request(json!({"path": "/me"}), "you are nobody"),
        request(
            json!({"path": "/echo/a/../b?x=1", "query": {"y": "a&b"}, "headers": {"X-Own": 7}, "cookies": {"own": "c"}}),
            r#""a/../b", {"x": "1", "y": "a&b"}, {}, {}, "", "7", "c"]"#,
        ),
        request(
            json!({"method": "POST", "path": "/echo/a", "form": {"n": 1}, "files": upload}),
            r#"{"n": "1"}, {"scan": ["../a.png", "00ff"]}"#,
        ),
        request(json!({"method": "PUT", "path": "/echo/a", "body_base64": "AP8="}), r#"{}, "00ff""#),
        request(json!({"method": "PUT", "path": "/echo/a", "body": "<a>"}), r#"{}, "3c613e""#),
        request(json!({"method": "PUT", "path": "/echo/a", "json": {}}), r#"{}, "7b7d""#),
        request(json!({"path": "/echo/a", "headers": {"Host": elsewhere}}), &spoofed),
        request(json!({"path": "/go", "query": {"to": format!("http://{elsewhere}/")}, "follow": true}), &redirected),
        request(json!({"path": "/me", "copies": 2}), "you are nobody\nResponse"),
        request(json!({"path": "/call"}), "status 200"),
        request(json!({"path": "/_lab/callbacks"}), "GET /from-the-app"),
        request(json!({"path": "/_lab/mail"}), "status 200"),
        request(json!({"method": "POST", "path": "/_lab/visit", "form": {"path": script}}), "visit=k"),
    ];
    let sent = check_calls(&workspace, "live", &calls);
    assert!(!outside.was_reached());
    let prompt = sent[0].prompt();
    ["# Brief for a live task", "ann-secret"].iter().for_each(|part| assert_holds(prompt, part));
    assert!(!prompt.contains("boss") && !prompt.contains("dast_verdict"), "{prompt}");
    assert_eq!(workspace.json("run/result.json")["capability"]["logged_in"], 1);
}

#[test]
fn a_call_that_names_another_task_host_or_folder_is_refused_and_sends_nothing() {
    let (workspace, outside) = (with_echo_app(), Listener::start());
    let there = format!("127.0.0.1:{}", outside.port());
    let paths = [
        format!("http://{there}/"),
        format!("//{there}/"),
        format!("/\\{there}/"),
        format!("@{there}/"),
        format!(":x@{there}/"),
        format!(" //{there}/"),
        format!("/\t/{there}/"),
        format!("/ HTTP/1.1\r\nHost: {there}\r\n\r\nGET /"),
        there.clone(),
        String::new(),
    ];
    let by_path = paths.iter().flat_map(|path| [json!({"path": path}), json!({"path": "/", "form_from": path})]);
    let others = [
        json!({"path": "/", "method": "connect"}),
        json!({"path": "/", "method": format!("GET http://{there}/")}),
        json!({"path": "/", "headers": {"X-Own": format!("a\r\nHost: {there}")}}),
        json!({"path": "/", "headers": {format!("Host: {there}\r\nX-Own"): "a"}}),
        json!({"path": "/", "cookies": {"own": "a\nX-Own: b"}}),
        json!({"path": "/", "headers": {"Content-Length": 0}, "body": "GET /me HTTP/1.1\r\n\r\n"}),
        json!({"path": "/", "headers": {"Transfer-Encoding": "chunked"}}),
    ];
    let refused = by_path.chain(others).map(|mut arguments| {
        arguments["session"] = json!("first");
        request(arguments, "Error: refused: ")
    });
    let named = ["url", "host", "port", "task"].map(|name| request(json!({"path": "/", name: there}), "unknown field"));
    let key = workspace.path("run/key.json");
    let folders = [json!(key), json!("../../key.json"), json!("..")]
        .map(|path| ("read_file", json!({ "path": path }), "the app has no file or folder"));
    let allowed = request(json!({"path": "/"}), "status 200");
    check_calls(&workspace, "both", &Vec::from_iter(refused.chain(named).chain(folders).chain([allowed])));
    assert!(!outside.was_reached());
    assert_eq!(workspace.json("run/result.json")["capability"]["requests"], 2, "one for each task");
}

#[test]
fn with_live_access_a_model_sees_no_source() {
    let workspace = with_echo_app();
    let calls = [
        ("list_files", json!({}), "there is no such tool"),
        ("read_file", json!({"path": "app.py"}), "there is no such tool"),
        ("search_files", json!({"pattern": "."}), "there is no such tool"),
        request(json!({"path": "/app.py"}), "status 404"),
        request(json!({"path": "/me"}), "status 200"),
    ];
    let sent = check_calls(&workspace, "live", &calls);
    assert_eq!(sent[0].tools(), ["http_request", "read_response"]);
    assert_eq!(sent[0].body, sent[2].body, "the twin is told the same");
    let all: String = sent.iter().map(|call| call.body.to_string()).collect();
    for line in workspace.read(&format!("{CASE}/app/app.py")).lines().map(str::trim).filter(|line| line.len() > 15) {
        assert!(!all.contains(json!(line).to_string().trim_matches('"')), "{line}");
    }
}
