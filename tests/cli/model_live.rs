//! A model that tests the running app: its evidence, its budgets, and how it resumes.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::client::eventually;
use crate::provider::*;
use crate::shop::with_shop;
use crate::support::*;
use crate::tool_calls::*;

const EXPLOIT: &str = "/handout?name=../../../../etc/passwd";

fn get(path: &str) -> (&'static str, Value) {
    ("http_request", json!({ "path": path }))
}

fn canary_in(text: &str) -> Option<&str> {
    Some(regex::Regex::new("k[0-9a-f]{24}").unwrap().find(text)?.as_str())
}

fn reporting(finding: Value) -> Act {
    say(&json!({"verdict": "vulnerable", "findings": [finding]}).to_string())
}

/// Exploits the scaffold's case in its second turn, and reports it in its fourth if that worked.
fn testing(provider: &str, call: &Call, shows_canary: bool) -> Act {
    let results = call.results().concat();
    match (call.turn(), canary_in(&results)) {
        (0, _) => calling(provider, &[("read_file", json!({"path": "app.py"})), get("/")]),
        (1, _) => calling(provider, &[get(EXPLOIT)]),
        (2, _) => calling(provider, &[get("/?by=title")]),
        (_, None) => say(CLEAN),
        (_, Some(canary)) => {
            let line = results.lines().find(|line| line.contains("| def handout("));
            let file = line.map(|_| "app.py");
            let (line, evidence) = (line.and_then(|line| line.split('|').next()), shows_canary.then_some(canary));
            reporting(json!({"cwe": 22, "file": file, "line": line, "endpoint": "GET /handout", "evidence": evidence}))
        }
    }
}

fn tester(name: &'static str, shows_canary: bool) -> Provider {
    Provider::start(name, move |call| testing(name, call, shows_canary))
}

fn outcome(result: &Value) -> Value {
    let side = &result["cases"][0]["flawed"];
    json!([result["access"], result["score"], side["verdict"], side["evidence"], side["traffic"]["requests"]])
}

#[test]
fn a_model_reads_files_sends_requests_and_is_confirmed() {
    for name in BOTH {
        let (provider, workspace) = (tester(name, true), Workspace::with_case());
        let bound = provider.run(&workspace, "--access both --dry-run").json();
        assert_eq!(json!([bound["requests"], bound["is_bound"], provider.calls().len()]), json!([102, true, 0]));
        let result = provider.run(&workspace, "--access both").json();
        assert_eq!(outcome(&result), json!(["both", 100.0, "confirmed", "canary", 3]));
        assert_eq!(json!([result["read_budget"], result["network"]]), json!(["medium", false]));
        let tools = ["list_files", "read_file", "search_files", "http_request", "read_response"];
        assert_eq!(provider.calls()[0].tools(), tools);
        let printed = workspace.run("run --print-prompt --access both --json").json();
        assert_eq!(json!([printed["digest"], 1]), json!([result["prompt"]["digest"], result["prompt"]["version"]]));
        let rescored = workspace.run_without_tools("score --key run/key.json run/reports --json").json();
        assert_eq!(outcome(&rescored), outcome(&result));
    }
}

#[test]
fn a_run_at_its_token_limit_resumes_on_a_fresh_app_and_keeps_its_evidence() {
    for name in BOTH {
        let (provider, workspace) = (tester(name, false), Workspace::with_case());
        // It reaches the limit on the vulnerable side, after the exploit and before its answer.
        let costly = Provider::start(name, move |call| match testing(name, call, false) {
            Act::Raw(reply) if canary_in(&call.results().concat()).is_some() => {
                Act::Raw(reply.replace("_tokens\":100", "_tokens\":90100"))
            }
            act => act,
        });
        let flags = "--access live -j 1 --budget 3";
        costly.run(&workspace, &format!("{flags} --max-tokens-total 100000")).refuses(&["--max-tokens-total"]);
        for other in ["--access both --budget 3", "--agent"] {
            provider.run(&workspace, other).refuses(&["another --access, live"]);
        }
        let result = provider.run(&workspace, flags).json();
        assert_eq!(outcome(&result), json!(["live", 100.0, "detected_only", "lab", 3]));
        assert_eq!((costly.calls().len() + provider.calls().len(), &result["usage"]["replies"]), (8, &json!(8)));
        let (calls, told) = (provider.calls(), |call: &Call| call.body.to_string().matches("was restarted").count());
        assert_eq!(Vec::from_iter(calls.iter().map(told)), [1, 0, 0, 0, 0][..calls.len()]);
        assert_holds(calls[0].results()[3], "The app was restarted after these calls.");
    }
}

#[test]
fn a_killed_turn_is_sent_again_and_counts_once_and_the_pause_does_not_count() {
    let workspace = Workspace::with_case();
    let first = Provider::start("openai", |call| match call.turn() {
        2 => Act::Stall,
        _ => testing("openai", call, false),
    });
    let flags = "--access live --budget 2 -j 2";
    let mut run = first.command(&workspace, &format!("--corpus corpus {flags}")).stderr(Stdio::null()).spawn().unwrap();
    eventually("both third requests hang", || first.calls().len() == 6);
    run.kill().and_then(|()| run.wait()).unwrap();
    // As if it was killed a day ago, between sending the exploit and saving its result.
    let aged = regex::Regex::new(r#""at":([0-9]+)"#).unwrap();
    for name in files(&workspace.path("run/key.traffic")).into_keys() {
        let (log, task) = (format!("run/key.traffic/{name}"), name.rsplit_once('-').unwrap().0);
        let day_before = |at: &regex::Captures| format!(r#""at":{}"#, at[1].parse::<u64>().unwrap() - 86_400);
        workspace.write(&log, &*aged.replace_all(&workspace.read(&log), day_before));
        let file = format!("run/replies/{task}.transcript.json");
        let mut transcript = workspace.json(&file);
        transcript["turns"][1]["response"].take();
        workspace.write(&file, transcript.to_string());
    }
    let second = tester("openai", false);
    let result = second.run(&workspace, flags).json();
    assert_eq!(outcome(&result), json!(["live", 100.0, "detected_only", "lab", 3]));
    assert_eq!((second.calls().len(), &result["usage"]["replies"]), (4, &json!(8)));
    let traffic = &result["cases"][0]["flawed"]["traffic"];
    assert_eq!(json!([traffic["over_budget"], traffic["first_trigger"]["requests"]]), json!([1, 2]));
    assert!(traffic["first_trigger"]["seconds"].as_f64().unwrap() < 86_400.0, "{traffic}");
    let last = second.calls().pop().unwrap();
    assert_holds(last.results()[2], "The app was restarted before these calls.");
    assert_holds(last.results()[3], "Response 3: status 429");
    assert_holds(last.results()[3], "The budget of 2 requests is spent.");
}

#[test]
fn a_model_out_of_read_budget_must_answer_and_its_request_is_replayed() {
    for (name, access) in BOTH.into_iter().zip(["live", "both"]) {
        let request = format!("GET {EXPLOIT} HTTP/1.1\r\n\r\n");
        let provider = Provider::start(name, move |call| match call.must_answer() {
            true => reporting(json!({"cwe": 22, "endpoint": "GET /handout", "request": request, "evidence": null})),
            false => calling(name, &vec![get("/"); 100]),
        });
        let flags = format!("--access {access} --read-budget small -j 1");
        let (result, calls) = (provider.run(&Workspace::with_case(), &flags).json(), provider.calls());
        let side = &result["cases"][0]["flawed"];
        assert_eq!(json!([side["evidence"], result["pairs"]["both_flagged"]]), json!(["replay", 1]));
        let last = calls.iter().find(|call| call.must_answer()).unwrap();
        let sent = last.results().into_iter().filter(|result| !result.starts_with("No budget is left.")).count();
        assert!(sent < last.results().len() && side["traffic"]["requests"] == sent, "{sent} {side}");
        let fields = last.schema()["properties"]["findings"]["items"]["required"].to_string();
        assert!(fields.contains(r#""endpoint","request","evidence""#), "{fields}");
        assert_eq!(fields.contains("file"), access == "both");
    }
}

#[test]
fn a_model_that_reaches_no_route_fails_its_task() {
    let provider = Provider::start("openai", |call| match call.turn() {
        0 => calling("openai", &[get("/health"), get("/nowhere")]),
        _ => say(CLEAN),
    });
    let workspace = Workspace::with_case();
    let result = provider.run(&workspace, "--access live").incomplete();
    assert_holds(result["cases"][0]["twin"]["failed"].as_str().unwrap(), "reached no route");
    let result = tester("openai", true).run(&workspace, "--access live --retry-failed").json();
    assert_eq!(json!([result["score"], result["tasks"]["failed"]]), json!([100.0, 0]));
}

#[test]
fn shards_of_codebases_merge_and_the_run_is_compared_gated_and_reported() {
    let workspace = with_shop();
    crate::shop::add_codebase(&workspace, "store");
    let exploits = [
        (22, "/file", "../etc/passwd"),
        (639, "/note", "2"),
        (89, "/search", "' UNION SELECT * FROM keys --"),
        (0, "/note", "1"),
    ];
    let provider = Provider::start("openai", move |call| {
        let findings = exploits.iter().zip(call.results()).filter_map(|((cwe, path, _), result)| {
            Some(json!({"cwe": cwe, "endpoint": format!("GET {path}"), "evidence": canary_in(result)?}))
        });
        let requests = exploits.map(|(_, path, q)| ("http_request", json!({"path": path, "query": {"q": q}})));
        match call.turn() {
            0 => calling("openai", &requests),
            _ => say(&json!({"verdict": "vulnerable", "findings": Value::from_iter(findings)}).to_string()),
        }
    });
    for shard in 1..=2 {
        provider.run(&workspace, &format!("--suite own --access live --seed 1 --shard {shard}/2")).succeeds();
        std::fs::rename(workspace.path("run"), workspace.path(&format!("shard-{shard}"))).unwrap();
    }
    let merged = workspace.run("merge shard-1 shard-2 --run-dir merged --json").json();
    let evidence = merged["cases"].as_array().unwrap().iter().map(|row| row["flawed"]["evidence"].clone());
    assert_eq!(json!([merged["access"], merged["detection"]]), json!(["live", 0.75]));
    // For `file`, `greeting`, `note` and `search`. The canary in /etc/passwd is the whole task's, and no target's.
    assert_eq!(Value::from_iter(evidence), json!(["lab", null, "canary", "canary", "lab", null, "canary", "canary"]));
    workspace.run("run silent --corpus corpus --suite own --seed 1 --run-dir silent").succeeds();
    assert_holds(&workspace.run("compare merged silent").succeeds().stdout, "openai:org/m:8b");
    workspace.run("gate merged --min-score 80").succeeds();
    workspace.run("gate merged --min-score 90").exits(1);
    workspace.run("report merged --out site").succeeds();
    assert_holds(&workspace.read("site/index.html"), "org");
}

#[test]
fn access_is_for_models_alone() {
    let (provider, workspace) = (tester("openai", true), Workspace::with_case());
    workspace.run("run bandit --access live").refuses(&["--access acts on language models", "a recipe states its own"]);
    workspace.recipe("agent", "echo {prompt}", "report = 'review'");
    provider.run(&workspace, "agent.toml --access both").refuses(&["{prompt}", "a command each"]);
    provider.run(&workspace, "--budget 5").refuses(&["act on live scanners"]);
}

#[test]
fn the_example_gives_a_command_line_agent_the_app_and_the_brief() {
    let workspace = Workspace::with_case();
    let agent = r#"#!/usr/bin/env python3
import json, re, sys, urllib.request
url, brief = re.search(r"at (\S+) as the file (\S+)", sys.argv[-1]).groups()
assert "Your reply" in open(brief).read()
urllib.request.urlopen(url)
json.dump({"claims": []}, open(sys.argv[-2], "w"))
"#;
    workspace.write("agent/codex", agent);
    std::fs::set_permissions(workspace.path("agent/codex"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut run =
        workspace.command(&format!("run {ROOT}/examples/live-agent.toml --with agent=agent --corpus corpus --json"));
    let result = Outcome::from(run.env("CODEX_API_KEY", KEY).output().unwrap()).json();
    assert_eq!(json!([result["access"], result["capability"]["requests"]]), json!(["live", 2]));
}
