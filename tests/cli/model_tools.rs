//! A model that reads a task with tools: what it is sent, what the tools give, and what it all costs.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::client::eventually;
use crate::provider::*;
use crate::support::*;
use crate::tool_calls::*;

/// With an app that is too large for one prompt.
fn with_large_case() -> Workspace {
    let workspace = Workspace::with_case();
    workspace.write(&format!("{CASE}/app/notes.txt"), "0123456789 0123456789 0123456789 0123456789\n".repeat(7000));
    workspace
}

/// Reviews as `reviewing` does, but for the request with this number.
fn reviewer_but(name: &'static str, number: usize, act: Act) -> Provider {
    Provider::start(name, move |call| if call.number == number { act.clone() } else { reviewing(name, call) })
}

/// What each call gives, when a model makes them all in its first turn.
fn outputs_of(workspace: &Workspace, calls: &[(&str, Value)]) -> Vec<String> {
    let act = calling("openai", calls);
    let provider = Provider::start("openai", move |call| if call.turn() == 0 { act.clone() } else { say(CLEAN) });
    provider.run(workspace, "--agent -j 1").succeeds();
    provider.calls()[1].outputs().into_iter().map(str::to_owned).collect()
}

#[test]
fn a_model_reads_with_tools_and_is_scored_and_charged_for_every_turn() {
    for name in BOTH {
        let (provider, workspace) = (reviewer(name), Workspace::with_case());
        let prices = "--price-input 10 --price-output 50 --price-cache-read 1";
        let (result, calls) = (provider.run(&workspace, &format!("--agent -j 1 {prices}")).json(), provider.calls());
        let recorded = json!([result["score"], result["read_budget"], result["prompt"]["version"], result["network"]]);
        assert_eq!(recorded, json!([100.0, "medium", 3, false]));
        assert!(!result["warnings"].to_string().contains("schema"));
        let (usage, cached) = (&result["usage"], if name == "openai" { 400 } else { 600 });
        let spent = json!([usage["replies"], usage["input_tokens"], usage["cache_read_tokens"], usage["cost"]]);
        assert_eq!(spent, json!([6, 6000, cached, f64::from((6000 - cached) * 10 + cached + 600 * 50) / 1e6]));

        // The first request is the same for both tasks, and a schema would keep some servers from calling tools.
        assert_eq!(calls[0].body, calls[3].body);
        assert!(calls.iter().all(|call| !call.must_answer() && !call.body.to_string().contains("json_schema")));
        let printed = workspace.run("run --print-prompt --agent --json").json();
        assert_eq!(printed["digest"], result["prompt"]["digest"]);

        let transcripts = files(&workspace.path("run/replies"));
        assert_eq!(transcripts.len(), 2);
        for transcript in transcripts.values().map(|bytes| serde_json::from_slice::<Value>(bytes).unwrap()) {
            assert_holds(transcript["prompt"].as_str().unwrap(), "100000 tokens");
            let read = &transcript["turns"][1]["response"]["results"][0];
            assert_eq!(json!([read["name"], read["arguments"]]), json!(["read_file", {"path": "app.py"}]));
            assert_holds(read["output"].as_str().unwrap(), "| def handout(");
        }
    }
}

#[test]
fn each_request_repeats_the_last_with_its_thinking_and_marks_it_for_the_cache() {
    let [anthropic, openai] = BOTH.map(|name| {
        let provider = reviewer(name);
        provider.run(&Workspace::with_case(), "--agent -j 1").succeeds();
        provider.calls()
    });
    let unmarked =
        |messages: &[Value]| json!(messages).to_string().replace(r#","cache_control":{"type":"ephemeral"}"#, "");
    for calls in [&anthropic, &openai] {
        assert_eq!(unmarked(calls[1].messages()), unmarked(&calls[2].messages()[..3]));
        assert_eq!(calls[1].body["tools"], calls[2].body["tools"]);
    }
    let messages = anthropic[2].messages();
    let marked = messages.iter().map(|message| message["content"][0]["cache_control"]["type"] == "ephemeral");
    assert_eq!(Vec::from_iter(marked), [false, false, true, false, true]);
    let said = json!([
        {"type": "thinking", "thinking": "Look first.", "signature": "signed"},
        {"type": "tool_use", "id": "id_0", "name": "list_files", "input": {}},
    ]);
    assert_eq!((&messages[1]["content"], &messages[2]["content"][0]["tool_use_id"]), (&said, &json!("id_0")));
    assert_eq!(anthropic[0].body["tools"][1]["input_schema"]["required"], json!(["path"]));

    let (messages, body) = (openai[2].messages(), &openai[0].body);
    assert_eq!(json!([messages[1]["reasoning_content"], messages[2]["tool_call_id"]]), json!(["Look first.", "id_0"]));
    assert_eq!(
        json!([body["tools"][1]["function"]["name"], body["max_completion_tokens"]]),
        json!(["read_file", 16000])
    );
}

#[test]
fn a_streamed_reply_may_think_and_call_a_tool() {
    let delta = |index: u32, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
    let start =
        |index: u32, block: Value| json!({"type": "content_block_start", "index": index, "content_block": block});
    let events = [
        json!({"type": "message_start", "message": {"usage": {"input_tokens": 1000, "output_tokens": 1}}}),
        start(0, json!({"type": "thinking", "thinking": "", "signature": ""})),
        delta(0, json!({"type": "thinking_delta", "thinking": "Look."})),
        delta(0, json!({"type": "signature_delta", "signature": "signed"})),
        start(1, json!({"type": "tool_use", "id": "id_0", "name": "list_files", "input": {}})),
        delta(1, json!({"type": "input_json_delta", "partial_json": "{\"path\": \"app"})),
        delta(1, json!({"type": "input_json_delta", "partial_json": ".py\"}"})),
        json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 100}}),
        json!({"type": "message_stop"}),
    ];
    let stream = events.map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap()));
    let provider = reviewer_but("anthropic", 0, Act::Raw(stream.concat()));
    assert_eq!(provider.run(&Workspace::with_case(), "--agent -j 1 --max-output-tokens 64000").json()["score"], 100.0);
    let said = json!([
        {"type": "thinking", "thinking": "Look.", "signature": "signed"},
        {"type": "tool_use", "id": "id_0", "name": "list_files", "input": {"path": "app.py"}},
    ]);
    assert_eq!(provider.calls()[1].messages()[1]["content"], said);
}

#[test]
fn only_a_task_too_large_for_one_prompt_gets_tools_unasked_and_shards_agree() {
    let workspace = with_large_case();
    workspace.run("new case classic/small --corpus corpus").succeeds();
    let has_tools = |call: &Call| call.body["tools"].is_array();
    let provider =
        Provider::start("openai", move |call| if has_tools(call) { reviewing("openai", call) } else { say(CLEAN) });
    for shard in 1..=2 {
        let result = provider.run(&workspace, &format!("--seed 1 --shard {shard}/2 --read-budget small")).json();
        assert_eq!(json!([result["read_budget"], result["prompt"]["version"]]), json!(["small", 3]));
        std::fs::rename(workspace.path("run"), workspace.path(&format!("shard-{shard}"))).unwrap();
    }
    let (with_tools, in_one_prompt): (Vec<_>, Vec<_>) = provider.calls().into_iter().partition(has_tools);
    assert_eq!((with_tools.len(), in_one_prompt.len()), (6, 2));
    assert!(in_one_prompt.iter().all(|call| call.prompt().contains("| def handout(")));
    let merged = workspace.run("merge shard-1 shard-2 --run-dir merged --json").json();
    assert_eq!(
        json!([merged["read_budget"], merged["counts"]["tp"], merged["usage"]["replies"]]),
        json!(["small", 1, 8])
    );
    assert_eq!(files(&workspace.path("merged/replies")).len(), 4);
}

#[test]
fn the_tools_list_read_and_search_in_pages() {
    let workspace = Workspace::with_case();
    let write = |path: &str, content: &[u8]| workspace.write(&format!("{CASE}/app/{path}"), content);
    (0..60).for_each(|number| write(&format!("docs/many/{number:02}.txt"), b"hay\r\n  Needle\r\n"));
    write("docs/long.txt", "line\n".repeat(300).as_bytes());
    write("docs/logo.png", b"\x89PNG\0Needle");
    write("docs/min.css", format!("{}Needle{}", "é".repeat(5000), "x".repeat(5000)).as_bytes());
    let outputs = outputs_of(
        &workspace,
        &[
            ("list_files", json!({"path": "./docs/", "offset": null})),
            ("list_files", json!({"path": "docs/many", "offset": 59})),
            ("read_file", json!({"path": "/docs/many/07.txt", "start_line": 2, "end_line": 9})),
            ("read_file", json!({"path": "docs/long.txt"})),
            ("read_file", json!({"path": "docs/min.css", "start_column": 2})),
            ("search_files", json!({"pattern": "(?i)needle$"})),
            ("search_files", json!({"pattern": "Needle", "glob": "*.txt", "offset": 59})),
            ("search_files", json!({"pattern": "éNeedle", "glob": "min.*"})),
            ("search_files", json!({"pattern": "^line", "path": "docs", "files_only": true})),
        ],
    );
    let listed =
        "docs/logo.png (not text)\ndocs/long.txt (300 lines)\ndocs/many/ (60 files, 120 lines)\ndocs/min.css (1 line)";
    assert_eq!(outputs[..3], [listed, "docs/many/59.txt (2 lines)", "2|   Needle"]);
    assert!(outputs[3].ends_with("\n200| line\n(There is more: give start_line 201; the last is 300.)"));
    assert_eq!(outputs[4], format!("1| {} (columns 1 to 500 of 15006)", "é".repeat(250)));
    assert!(outputs[5].starts_with("60 matching lines in 60 files\ndocs/many/00.txt:2: Needle\n"));
    assert!(outputs[5].ends_with("49.txt:2: Needle\n(There is more: give offset 50.)"));
    assert_eq!(outputs[6], "60 matching lines in 60 files\ndocs/many/59.txt:2: Needle");
    assert!(outputs[7].contains("éNeedlex") && outputs[7].ends_with("x (columns 9949 to 10148 of 15006)"));
    assert_eq!(outputs[8], "300 matching lines in 1 file\ndocs/long.txt: 300");
}

#[test]
fn no_call_leaves_the_task_and_a_bad_one_is_explained_to_the_model() {
    let workspace = Workspace::with_case();
    workspace.write(&format!("{CASE}/app/docs/logo.png"), b"\0");
    let (key, missing) = (workspace.path("run/key.json"), "the app has no file or folder");
    let calls = [
        ("read_file", json!({"path": "../case.toml"}), missing),
        ("read_file", json!({"path": "run/key.json"}), missing),
        ("read_file", json!({"path": key}), missing),
        ("list_files", json!({"path": ".."}), missing),
        ("search_files", json!({"pattern": "", "path": "docs/../.."}), missing),
        ("search_files", json!({"pattern": "", "glob": "../*"}), "no file there matches"),
        ("search_files", json!({"pattern": "("}), "unclosed group"),
        ("search_files", json!({"pattern": "((a{99}){99}){99}"}), "size limit"),
        ("search_files", json!({"pattern": "a".repeat(1001)}), "longer than 1000 bytes"),
        ("read_file", json!({"path": "docs"}), "that is a folder"),
        ("read_file", json!({"path": "docs/logo.png"}), "not text"),
        ("read_file", json!({"path": "app.py", "start_line": u64::MAX}), "that file has"),
        ("read_file", json!({"path": "app.py", "start_line": -1}), "start_line"),
        ("read_file", json!({"file": "app.py"}), "unknown field `file`"),
        ("read_file", json!("{\"path\": "), "not a JSON object"),
        ("shell", json!({}), "no such tool"),
    ];
    let outputs = outputs_of(&workspace, &calls.clone().map(|(name, arguments, _)| (name, arguments)));
    assert_eq!(outputs.len(), calls.len());
    for (output, (_, _, expected)) in outputs.iter().zip(calls) {
        assert!(output.starts_with("Error: ") && output.contains(expected), "{output}");
    }
}

#[test]
fn a_budget_buys_the_same_text_from_each_provider_and_then_an_answer_is_due() {
    let read = BOTH.map(|name| {
        let greedy = calling(name, &vec![("read_file", json!({"path": "notes.txt", "end_line": 7000})); 2]);
        let findings = vec![json!({"cwe": 89, "file": "notes.txt", "line": 1}); 300];
        let answer = say(&json!({"verdict": "vulnerable", "findings": findings}).to_string());
        let provider =
            Provider::start(name, move |call| if call.must_answer() { answer.clone() } else { greedy.clone() });
        let result = provider.run(&with_large_case(), "--read-budget small -j 1").json();
        let last = &provider.calls()[2];
        assert_eq!((&result["tasks"]["failed"], provider.calls().len(), last.must_answer()), (&json!(0), 6, true));
        assert_holds(&last.body.to_string(), "json_schema");
        assert_holds(last.results()[3], "No budget is left.\n\nYou can call no more tools.");
        last.outputs()[..3].concat()
    });
    assert!(read[0] == read[1] && (74_000..=75_000).contains(&read[0].len()), "{}", read[0].len());
}

#[test]
fn a_dry_run_bounds_the_costliest_review_that_there_can_be() {
    // It reads nearly all at once, takes every turn, writes all that it may, and is charged a token for each byte.
    let provider = Provider::start("openai", |call| {
        let calls = match call.turn() {
            0 => vec![("read_file", json!({"path": "notes.txt", "end_line": 480})); 3],
            _ => vec![("read_file", json!({"path": "notes.txt", "end_line": 1}))],
        };
        let Act::Raw(reply) = calling("openai", &calls) else { unreachable!() };
        let mut reply: Value = serde_json::from_str(&reply).unwrap();
        if call.must_answer() {
            reply["choices"][0] = json!({"finish_reason": "stop", "message": {"content": CLEAN}});
        }
        let sent = call.prompt().len() + call.body["tools"].to_string().len() + call.results().concat().len();
        reply["usage"] = json!({"prompt_tokens": sent + 500 * call.turn(), "completion_tokens": 500});
        Act::Raw(reply.to_string())
    });
    let (workspace, flags) =
        (with_large_case(), "--read-budget small --max-output-tokens 500 --price-input 1 --price-output 5");
    let most = provider.run(&workspace, &format!("{flags} --dry-run")).json();
    assert!(most["is_bound"] == true && provider.calls().is_empty() && !workspace.path("run").exists());
    let costlier = provider.run(&workspace, &format!("{flags} --dry-run --price-cache-write 2 --repeat 2")).json();
    assert!(costlier["requests"] == 104 && costlier["cost"].as_f64() > most["cost"].as_f64().map(|cost| 3.0 * cost));

    let usage = &provider.run(&workspace, flags).json()["usage"];
    assert_eq!(
        json!([most["requests"], usage["replies"], usage["output_tokens"]]),
        json!([52, 52, most["output_tokens"]])
    );
    for field in ["input_tokens", "cost"] {
        let share = usage[field].as_f64().unwrap() / most[field].as_f64().unwrap();
        assert!((0.85..=1.0).contains(&share), "{field}: {share}");
    }
}

#[test]
fn a_killed_review_goes_on_from_its_last_turn() {
    for name in BOTH {
        let (first, workspace) = (reviewer_but(name, 2, Act::Stall), Workspace::with_case());
        let mut run = first.command(&workspace, "--corpus corpus --agent -j 1").stderr(Stdio::null()).spawn().unwrap();
        eventually("the third request hangs", || first.calls().len() == 3);
        run.kill().and_then(|()| run.wait()).unwrap();
        // As if it was killed between saving a reply and running its calls.
        let file = format!("run/replies/{}", files(&workspace.path("run/replies")).into_keys().next().unwrap());
        let mut transcript = workspace.json(&file);
        transcript["turns"][1]["response"].take();
        workspace.write(&file, "{");

        let second = reviewer(name);
        second.run(&workspace, "--agent").refuses(&["transcript.json", "from the start"]);
        workspace.write(&file, transcript.to_string());
        assert_eq!(second.run(&workspace, "--agent --dry-run").json()["requests"], 50 + 51);
        let result = second.run(&workspace, "--agent -j 1").json();
        assert_eq!((&second.calls()[0].body, second.calls().len()), (&first.calls()[2].body, 4));
        assert_eq!(json!([result["score"], result["usage"]["input_tokens"]]), json!([100.0, 6000]));
    }
}

#[test]
fn a_failed_review_is_retried_from_its_last_good_turn() {
    let cut_off = Act::SayWith(CLEAN.to_owned(), "\"stop\"", "\"length\"");
    for (act, paid) in [(fail(500, "Oops"), 6), (cut_off, 7), (Act::Raw("<html>".to_owned()), 7)] {
        let (provider, workspace) = (reviewer_but("openai", 2, act), Workspace::with_case());
        assert_eq!(provider.run(&workspace, "--agent -j 1 --retries 0").incomplete()["tasks"]["failed"], 1);
        let (result, calls) = (provider.run(&workspace, "--agent --retry-failed").json(), provider.calls());
        assert_eq!((&calls[6].body, calls.len()), (&calls[2].body, 7));
        assert_eq!(json!([result["score"], result["usage"]["replies"]]), json!([100.0, paid]));
    }
}

#[test]
fn the_limit_on_tokens_holds_in_the_middle_of_a_task_and_across_repeats() {
    let provider = Provider::start("openai", |call| match reviewing("openai", call) {
        Act::Raw(reply) => Act::Raw(reply.replace("\"prompt_tokens\":1000", "\"prompt_tokens\":9900")),
        Act::Say(text) => Act::SayWith(text, "1000", "9900"),
        other => other,
    });
    let (workspace, flags) = (Workspace::with_case(), "--agent --repeat 2 -j 1 --max-output-tokens 100");
    for _ in 0..2 {
        provider.run(&workspace, &format!("{flags} --max-tokens-total 85000")).refuses(&["80000 tokens spent"]);
        assert_eq!(provider.calls().len(), 8);
    }
    let repeats = &provider.run(&workspace, flags).json()["repeats"];
    assert_eq!(json!([repeats["scores"], repeats["usage"]["replies"]]), json!([[100.0, 100.0], 12]));
    assert_eq!(provider.calls().len(), 12);
}

#[test]
fn a_full_context_or_a_reply_in_prose_is_followed_by_a_request_for_the_answer() {
    for name in BOTH {
        for (act, is_left_out) in [(fail(400, "prompt is too long"), true), (say("All fine."), false), (say(""), false)]
        {
            let provider = reviewer_but(name, 2, act);
            assert_eq!(provider.run(&Workspace::with_case(), "--agent -j 1").json()["tasks"]["failed"], 0);
            let last = &provider.calls()[3];
            assert!(last.must_answer() && last.messages().iter().all(|message| message["content"] != json!([])));
            assert_holds(&last.messages().last().unwrap().to_string(), "Reply now with the JSON object");
            assert_eq!(last.results()[1].starts_with("Left out"), is_left_out);
        }
    }
}

#[test]
fn a_conversation_that_ollama_has_shortened_is_a_failed_task() {
    for (counts, failed) in [([900, 3000, 2900], 2), ([900, 3000, 3100], 0)] {
        let provider = Provider::start("openai", move |call| {
            let reply = match reviewing("openai", call) {
                Act::Raw(reply) => reply,
                _ => fixture("openai.json").replace("\"TEXT\"", &json!(CLEAN).to_string()),
            };
            let mut reply: Value = serde_json::from_str(&reply).unwrap();
            reply["system_fingerprint"] = json!("fp_ollama");
            reply["usage"]["prompt_tokens"] = json!(counts[call.turn()]);
            Act::Raw(reply.to_string())
        });
        let result = provider.run(&Workspace::with_case(), "--agent").parsed();
        assert_eq!(result["tasks"]["failed"], failed);
        assert_eq!(result["cases"].to_string().contains("dropped earlier turns"), failed > 0);
    }
}

#[test]
fn a_model_that_reads_nothing_or_never_answers_fails_its_task() {
    let endless = calling("openai", &[("list_files", json!({}))]);
    for (act, requests, reason) in [
        (say(CLEAN), 2, "saw none of the app"),
        (endless, 52, "called a tool when it had to answer"),
        (fail(400, "prompt is too long"), 2, "too long for the model's context"),
    ] {
        let provider = Provider::start("openai", move |_| act.clone());
        let result = provider.run(&Workspace::with_case(), "--agent --read-budget small").incomplete();
        assert_eq!((&result["tasks"]["failed"], provider.calls().len()), (&json!(2), requests));
        assert_holds(&result["cases"].to_string(), reason);
    }
}
