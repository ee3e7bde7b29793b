//! A model's run as a whole: blind, resumable, within its money, and scored without a judge.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::sync::{Arc, Barrier};

use serde_json::{Value, json};

use crate::client::eventually;
use crate::provider::*;
use crate::support::*;

fn alarm(cwe: u32, symbol: &str, reason: &str) -> Act {
    let finding =
        json!({"cwe": cwe, "file": "app.py", "line": null, "symbol": symbol, "endpoint": null, "reason": reason});
    say(&json!({"verdict": "vulnerable", "findings": [finding]}).to_string())
}

fn is_flawed(call: &Call) -> bool {
    call.prompt().contains("os.path.isfile(path)")
}

fn knowing(call: &Call) -> Act {
    if is_flawed(call) { alarm(22, "handout", "Joined unchecked.") } else { say(CLEAN) }
}

fn on_classic(provider: &Provider, workspace: &Workspace, flags: &str) -> Outcome {
    provider.command(workspace, flags).output().unwrap().into()
}

#[test]
fn no_request_of_a_whole_suite_tells_its_task_and_no_file_holds_the_key() {
    let (provider, workspace) =
        (Provider::start("anthropic", |_| say(&format!("You sent {KEY}. {CLEAN}"))), Workspace::new());
    let outcome = on_classic(&provider, &workspace, "--seed 1 --concurrency 1");
    assert!(!outcome.stdout.contains(KEY) && !outcome.stderr.contains(KEY));
    let run = files(&workspace.path("run"));
    assert!(run.values().all(|bytes| !String::from_utf8_lossy(bytes).contains(KEY)));
    assert_eq!(run.keys().filter(|name| name.starts_with("replies/")).count(), 120);

    let printed = workspace.run("run --print-prompt --json").json();
    assert_eq!(outcome.json()["prompt"], json!({"version": 2, "digest": printed["digest"]}));
    let (before, after) = printed["text"].as_str().unwrap().split_once("{files}").unwrap();
    workspace.run("export tasks --key key.json --seed 1").succeeds();
    let (key, run_key) = (workspace.json("key.json"), workspace.json("run/key.json"));
    let tasks = key["tasks"].as_array().unwrap();
    let whole_prompt = |task: &Value| {
        let app = files(&workspace.path(&format!(
            "tasks/{}/{}",
            task["half"].as_str().unwrap(),
            task["id"].as_str().unwrap()
        )));
        let shown = app.into_iter().map(|(path, bytes)| {
            let lines: String = (1..)
                .zip(String::from_utf8(bytes).unwrap().lines())
                .map(|(number, line)| format!("{number}| {line}\n"))
                .collect();
            format!("<file path=\"{path}\">\n{lines}</file>")
        });
        format!("{before}{}{after}", shown.collect::<Vec<_>>().join("\n\n"))
    };
    // A request is the one prompt around one app, and the rest of it is the same for all.
    let mut unsent: BTreeMap<_, _> = tasks.iter().map(|task| (whole_prompt(task), task)).collect();
    let (mut envelopes, mut halves) = (BTreeSet::new(), Vec::new());
    for mut call in provider.calls() {
        let (task, sent) = (unsent.remove(call.prompt()).unwrap(), call.body.to_string().to_lowercase());
        let is_same = |other: &&Value| other["case"] == task["case"] && other["side"] == task["side"];
        let in_run = run_key["tasks"].as_array().unwrap().iter().find(is_same).unwrap();
        let class = task["class"].as_str().unwrap();
        let words = [class, &class.replace('-', " "), "flawed", "fixed side", "twin"].join("|");
        assert!(!regex::Regex::new(&format!(r"\b({words})\b")).unwrap().is_match(&sent), "{}", task["case"]);
        assert!(
            ["case", "canary", "id"].iter().all(|field| !sent.contains(in_run[field].as_str().unwrap()))
                && !sent.contains(KEY)
        );
        call.body["messages"][0]["content"].take();
        envelopes.insert(call.body.to_string());
        halves.push(in_run["half"].clone());
    }
    assert!(unsent.is_empty() && envelopes.len() == 1 && halves.chunk_by(|a, b| a == b).count() > 25);
}

#[test]
fn always_alarmed_earns_nothing_and_always_failing_has_no_true_negative() {
    for act in [alarm(22, "handout", "Surely."), say(r#"{"verdict": "vulnerable", "findings": []}"#), say("?")] {
        let result = Provider::start("openai", move |_| act.clone()).run(&Workspace::with_case(), "").parsed();
        assert!(
            result["balanced"].as_f64().unwrap() <= 50.0 && result["score"] == 0.0 && result["counts"]["tn"] == 0,
            "{result}"
        );
    }
}

#[test]
fn a_killed_run_sends_only_what_is_missing_and_pays_for_nothing_twice() {
    let (first, workspace) =
        (Provider::start("openai", |call| if call.number < 10 { say(CLEAN) } else { Act::Stall }), Workspace::new());
    let mut run = first.command(&workspace, "--limit 10 --seed 1").stderr(Stdio::null()).spawn().unwrap();
    eventually("all four requests hang", || first.calls().len() == 14);
    run.kill().and_then(|()| run.wait()).unwrap();
    // As if it was killed between saving a reply and reading it.
    let status = files(&workspace.path("run/status")).into_keys().next().unwrap();
    std::fs::remove_file(workspace.path(&format!("run/status/{status}"))).unwrap();

    let second = Provider::start("openai", |_| say(CLEAN));
    let result = on_classic(&second, &workspace, "--limit 10").json();
    let prompts: BTreeSet<_> =
        first.calls()[..10].iter().chain(&second.calls()).map(|call| call.prompt().to_owned()).collect();
    assert_eq!((second.calls().len(), prompts.len(), &result["usage"]["replies"]), (10, 20, &json!(20)));
}

#[test]
fn as_many_requests_run_at_once_as_were_asked_for() {
    let all_there = Arc::new(Barrier::new(16));
    let provider = Provider::start("openai", move |_| (all_there.wait(), say(CLEAN)).1);
    assert_eq!(
        on_classic(&provider, &Workspace::new(), "--limit 16 --concurrency 16 --timeout 60").json()["counts"]["tn"],
        16
    );
}

#[test]
fn failed_tasks_are_retried_when_asked_and_a_folder_refuses_another_model_prompt_or_seed() {
    let (provider, workspace) = (
        Provider::start("openai", |call| if call.number == 0 { say("?") } else { knowing(call) }),
        Workspace::with_case(),
    );
    for _ in 0..2 {
        assert_eq!(
            (&provider.run(&workspace, "--seed 1").incomplete()["tasks"]["failed"], provider.calls().len()),
            (&json!(1), 2)
        );
    }
    let result = provider.run(&workspace, "--retry-failed --price-input 3 --price-output 15").json();
    assert_eq!(
        (&result["score"], &result["scanner"], provider.calls().len()),
        (&json!(100.0), &json!("openai:org/m:8b"), 3)
    );
    assert_eq!(
        (&result["usage"]["cost"], &result["usage"]["per_flaw_found"]["tokens"]),
        (&json!(0.0135), &json!(3300.0))
    );

    workspace.write("mine.txt", "\u{feff}Look hard.\r\n");
    provider.run(&workspace, "--prompt mine.txt").refuses(&["another prompt"]);
    provider.run(&workspace, "--seed 2").refuses(&["another seed"]);
    provider.run(&workspace, "--temperature 1").refuses(&["other options"]);
    workspace.run("run openai:other --corpus corpus --run-dir run").refuses(&["another scanner"]);
    std::fs::remove_dir_all(workspace.path("run")).unwrap();
    assert_eq!(provider.run(&workspace, "--prompt mine.txt").json()["prompt"]["version"], Value::Null);
    assert!(provider.calls()[3].prompt().starts_with("Look hard.\n\n<file path=\"app.py\">\n1| "));
}

#[test]
fn a_dry_run_counts_and_a_limit_on_tokens_stops_until_it_is_raised() {
    let (provider, workspace) =
        (Provider::start("anthropic", |_| Act::SayWith(CLEAN.to_owned(), "900", "9800")), Workspace::new());
    let dry = workspace.run("run anthropic:m --repeat 2 --dry-run --price-input 1 --price-output 0 --json").json();
    assert_eq!(
        (&dry["requests"], dry["cost"].as_f64()),
        (&json!(240), dry["input_tokens"].as_f64().map(|tokens| tokens / 1e6))
    );
    assert!(dry["input_tokens"].as_u64().unwrap() > 240_000 && files(&workspace.path("")).is_empty());

    for _ in 0..2 {
        on_classic(&provider, &workspace, "--limit 5 --seed 1 --max-tokens-total 31000")
            .refuses(&["--max-tokens-total", "tasks left"]);
        assert!((2..=3).contains(&provider.calls().len()), "{}", provider.calls().len());
    }
    assert_eq!(
        on_classic(&provider, &workspace, "--limit 5 --dry-run").json()["requests"],
        10 - provider.calls().len()
    );
    assert_eq!(
        (&on_classic(&provider, &workspace, "--limit 5").json()["usage"]["replies"], provider.calls().len()),
        (&json!(10), 10)
    );
}

#[test]
fn repeats_give_the_mean_the_spread_and_the_flips() {
    let provider = Provider::start("openai", |call| if call.number / 2 == 1 { say(CLEAN) } else { knowing(call) });
    let workspace = Workspace::with_case();
    assert_eq!(provider.run(&workspace, "").json()["repeats"], Value::Null);
    let repeats = &provider.run(&workspace, "--repeat 3").json()["repeats"];
    let figures = ["scores", "mean", "spread", "flipped", "flip_rate"].map(|field| &repeats[field]);
    assert_eq!(json!(figures), json!([[100.0, 0.0, 100.0], 66.67, 57.74, 1, 0.5]));
    assert_eq!((provider.calls().len(), &repeats["usage"]["input_tokens"]), (6, &json!(6000)));
}

#[test]
fn a_reply_reads_alike_however_a_model_writes_it() {
    let workspace = Workspace::new();
    let read = |reply: &str| {
        workspace.write("reply", reply);
        workspace.run("findings reply --format review --json")
    };
    let plain =
        r#"{"verdict": "vulnerable", "findings": [{"cwe": 89, "file": "db.py", "line": 12, "endpoint": "GET /a"}]}"#;
    let expected = read(plain).json();
    assert_eq!(
        (&expected[0]["cwe"], &expected[0]["method"], &expected[0]["url"]),
        (&json!([89]), &json!("GET"), &json!("/a"))
    );
    for reply in [
        format!("Here is my review of `f\"{{x}}\"` and {{\"a\": 1}}:\n```json\n{plain}\n```\nThat is {{all}}."),
        format!("<think>Perhaps {CLEAN}, or {{\"verdict\": </think>{plain}"),
        format!("First {CLEAN}</think>\n{plain}<thinking>{CLEAN}</thinking>"),
        format!("{{\"review\": {plain}}}"),
        plain.replace("}]}", ",},\n]}"),
        plain
            .replace("89", "\"CWE-89: SQL injection\"")
            .replace("12", "\"lines 12-14\"")
            .replace("vulnerable", "VULNERABLE"),
        plain.replace("db.py\", \"line\": 12", "db.py:12\", \"symbol\": \"N/A\""),
    ] {
        assert_eq!(read(&reply).json(), expected, "{reply}");
    }
    for (name, cwe) in [
        ("Blind SQL Injection", json!([89])),
        ("server-side template injection", json!([1336])),
        ("IDOR", json!([639])),
        ("corridor", json!([])),
    ] {
        assert_eq!(read(&plain.replace("89", &json!(name).to_string())).json()[0]["cwe"], cwe, "{name}");
    }
    for reply in [
        format!("<think>{CLEAN}"),
        format!("Like {CLEAN}: {}", &plain[..60]),
        CLEAN.replace("clean", "maybe"),
        r#"{"findings": []}"#.to_owned(),
    ] {
        read(&reply).refuses(&["verdict"]);
    }
}

#[test]
fn the_example_agent_gets_the_prompt_its_variable_and_a_fresh_home() {
    let workspace = Workspace::with_case();
    let script = format!(
        "#!/bin/sh\nls -A ~ >&2; touch ~/memory; echo \"$CODEX_API_KEY,$OTHER_SECRET\" >&2; echo \"$7\" | grep -c 'current folder' >&2\n\
         printf 'With %s I found:\\n```json\\n%s\\n```' \"$CODEX_API_KEY\" '{CLEAN}' > \"$6\""
    );
    workspace.write("bin/codex", script);
    std::fs::set_permissions(workspace.path("bin/codex"), PermissionsExt::from_mode(0o755)).unwrap();
    let run = format!("run {ROOT}/examples/agent.toml --with agent=bin --corpus corpus --run-dir run --json");
    workspace.run(&run).refuses(&["needs the variable CODEX_API_KEY"]);
    let outcome =
        Outcome::from(workspace.command(&run).env("CODEX_API_KEY", KEY).env("OTHER_SECRET", "x").output().unwrap());
    assert_holds(&outcome.stderr, "could have looked the corpus up");
    let result = outcome.json();
    assert_eq!(
        (&result["network"], &result["counts"]["tn"], &result["prompt"]["version"]),
        (&json!(true), &json!(1), &json!(2))
    );
    for status in files(&workspace.path("run/status")).into_keys() {
        assert_eq!(workspace.json(&format!("run/status/{status}"))["last_output"], "[secret],\n1");
    }
    assert!(files(&workspace.path("run")).values().all(|bytes| !String::from_utf8_lossy(bytes).contains(KEY)));
}

#[test]
fn rulings_give_a_second_score_beside_the_strict_one() {
    // The right place and a wrong number, on both sides.
    let (provider, workspace) =
        (Provider::start("openai", |_| alarm(89, "handout", "A \"name\" leaves\nthe folder.")), Workspace::with_case());
    let strict = provider.run(&workspace, "").json();
    workspace.run("review run --rescore").refuses(&["write it first"]);
    let disputes = workspace.run("review run --json").json()["disputes"].clone();
    assert_eq!(
        json!([disputes[0]["kind"], disputes[1]["kind"], disputes[0]["findings"][0]["reason"]]),
        json!(["near_miss", "twin_alarm", "A \"name\" leaves the folder."])
    );
    workspace.run("review run").refuses(&["may hold review decisions"]);

    let listed = workspace.read("run/review.toml");
    for (accepted, score, balanced) in [(0, 0.0, 0.0), (1, 0.0, 50.0), (2, 100.0, 100.0)] {
        workspace.write(
            "run/review.toml",
            format!("\u{feff}{}", listed.replacen("accept = false", "accept = true", accepted).replace('\n', "\r\n")),
        );
        let mut result = workspace.run("review run --rescore --json").json();
        let reviewed = result["reviewed"].take();
        assert_eq!((&reviewed["score"], &reviewed["balanced"], &result), (&json!(score), &json!(balanced), &strict));
        let said = workspace.run("review run --rescore").stdout;
        assert_eq!(said.contains("the twin has the same finding"), accepted == 1, "{said}");
    }
    assert_holds(&workspace.run("review run --rescore").stdout, "\nReviewed  score 100.00");
    workspace.edit("run/review.toml", disputes[0]["digest"].as_str().unwrap(), "other");
    workspace.run("review run --rescore").refuses(&["no such dispute"]);
}
