//! Each provider's wire format: what is sent, and what each kind of reply comes to.

use std::time::Duration;

use serde_json::{Value, json};

use crate::provider::*;
use crate::support::*;

/// Both tasks of one case, one at a time, against a server that acts so at first and then says `clean`.
fn after(name: &'static str, acts: Vec<Act>, flags: &str) -> (Outcome, Vec<Call>, Workspace) {
    let (provider, workspace) = (
        Provider::start(name, move |call| acts.get(call.number).cloned().unwrap_or(say(CLEAN))),
        Workspace::with_case(),
    );
    (provider.run(&workspace, &format!("--concurrency 1 {flags}")), provider.calls(), workspace)
}

#[track_caller]
fn assert_one_fails(name: &'static str, acts: Vec<Act>, flags: &str, reason: &str) {
    let (expected, (outcome, calls, _)) = (acts.len() + 1, after(name, acts, flags));
    let result = outcome.incomplete();
    assert_eq!((&result["tasks"]["failed"], calls.len()), (&json!(1), expected), "{name}: {reason}");
    assert_holds(&result["cases"].to_string(), reason);
}

fn fields(body: &Value) -> Vec<&str> {
    body.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn a_prompt_that_ollama_has_cut_to_its_context_is_a_failed_task() {
    let counting = |tokens: u64| {
        let mut reply: Value = serde_json::from_str(&fixture("openai.json")).unwrap();
        (reply["system_fingerprint"], reply["usage"]["prompt_tokens"]) = (json!("fp_ollama"), json!(tokens));
        reply["choices"][0]["message"]["content"] = json!(CLEAN);
        vec![Act::Raw(reply.to_string())]
    };
    assert_one_fails("openai", counting(2048), "", "the server read only 2048 tokens");
    assert_eq!(after("openai", counting(2100), "").0.json()["tasks"]["failed"], 0);
}

#[test]
fn a_request_has_the_key_the_schema_and_no_option_unasked() {
    let (outcome, calls, _) = after("anthropic", vec![], "");
    assert_eq!(
        (outcome.json()["counts"]["tn"].clone(), fields(&calls[0].body)),
        (json!(1), vec!["model", "max_tokens", "messages", "output_config"])
    );
    for part in ["post /v1/messages ", &format!("x-api-key: {KEY}"), "anthropic-version: 2026-10-21"] {
        assert_holds(&calls[0].head, part);
    }
    assert_eq!(calls[0].body["output_config"]["format"]["schema"]["required"], json!(["verdict", "findings"]));

    let (outcome, calls, _) = after("openai", vec![], "");
    assert_eq!(
        (outcome.json()["counts"]["tn"].clone(), fields(&calls[0].body)),
        (json!(1), vec!["model", "messages", "response_format"])
    );
    assert_holds(&calls[0].head, "post /v1/chat/completions ");
    assert_holds(&calls[0].head, &format!("authorization: bearer {KEY}"));
    assert_eq!(
        (&calls[0].body["model"], &calls[0].body["response_format"]["json_schema"]["strict"]),
        (&json!("org/m:8b"), &json!(true))
    );
}

#[test]
fn options_pass_through_and_are_recorded() {
    let flags = "--temperature 0.5 --reasoning-effort high --max-output-tokens 99 --option thinking.type=adaptive --option top_k=4";
    for (name, effort, limit) in
        [("anthropic", "/output_config/effort", "max_tokens"), ("openai", "/reasoning_effort", "max_completion_tokens")]
    {
        let (outcome, calls, _) = after(name, vec![], flags);
        let body = &calls[0].body;
        let sent = json!([body["temperature"], body.pointer(effort), body[limit], body["thinking"], body["top_k"]]);
        assert_eq!(sent, json!([0.5, "high", 99, {"type": "adaptive"}, 4]));
        assert_holds(&body.to_string(), "json_schema");
        assert_eq!(outcome.json()["options"]["top_k"], 4);
    }
}

#[test]
fn a_wrong_key_model_or_option_stops_the_run_with_the_providers_words() {
    for name in BOTH {
        for (status, message, next, sent) in [
            (401, format!("Incorrect key: {KEY}"), "_API_KEY", 1),
            (404, "No such model".to_owned(), "check the model's name", 1),
            (429, "insufficient_quota".to_owned(), "credit", 1),
            (400, "temperature is not supported".to_owned(), "your options", 2),
        ] {
            let (outcome, calls, workspace) = after(name, vec![fail(status, &message); 9], "");
            outcome.refuses(&[&format!("status {status}: {}", message.replace(KEY, "[secret]")), next]);
            assert!(calls.len() == sent && !workspace.path("run/status").exists());
        }
    }
}

#[test]
fn a_missing_key_or_server_is_named() {
    let workspace = Workspace::with_case();
    workspace.run("run anthropic:m --corpus corpus").refuses(&["ANTHROPIC_API_KEY is not set"]);
    workspace.run("run openai: --corpus corpus").refuses(&["names no model"]);
    workspace.run("run silent --temperature 1").refuses(&["--temperature acts on language models"]);
    let closed = format!("http://user:hidden-password@127.0.0.1:{}/v1", crate::client::free_ports());
    for (base, cause) in [("localhost:11434", "no http or https address"), (&closed, "cannot reach http://127.0.0.1:")]
    {
        let outcome = Outcome::from(
            workspace.command("run openai:m --corpus corpus").env("OPENAI_BASE_URL", base).output().unwrap(),
        );
        assert!(!outcome.stderr.contains("hidden-password"));
        outcome.refuses(&[cause, "OPENAI_BASE_URL"]);
    }
}

#[test]
fn rate_limits_overload_and_a_dropped_connection_are_retried_as_asked() {
    for name in BOTH {
        let limited = Act::Fail(429, "retry-after: 2\r\n", "Slow down".to_owned());
        let (outcome, calls, _) = after(name, vec![Act::Drop, limited, fail(500, "Oops"), fail(529, "Overloaded")], "");
        assert_eq!((&outcome.json()["tasks"]["failed"], calls.len()), (&json!(0), 6));
        assert!(calls[2].at - calls[1].at >= Duration::from_secs(2));
        assert!(calls[..5].iter().all(|call| call.body == calls[0].body));

        assert_one_fails(
            name,
            vec![fail(529, "Overloaded"); 3],
            "--retries 2",
            "status 529: Overloaded (after 3 attempts)",
        );
        assert_one_fails(
            name,
            vec![Act::Fail(500, "x-should-retry: false\r\n", "Oops".to_owned())],
            "",
            "status 500: Oops",
        );
        assert_one_fails(name, vec![Act::Drop], "--retries 0", "the connection failed");
        let tomorrow = Act::Fail(429, "retry-after: Fri, 01 Jan 2100 00:00:00 GMT\r\n", "Daily limit".to_owned());
        after(name, vec![tomorrow], "").0.refuses(&["Daily limit", "resumes"]);
    }
}

#[test]
fn a_stall_a_cut_off_reply_a_refusal_and_garbage_fail_their_task() {
    // The text is a whole answer, so only the envelope can fail these.
    let ending = |old, new| vec![Act::SayWith(CLEAN.to_owned(), old, new)];
    assert_one_fails("anthropic", ending("end_turn", "max_tokens"), "", "the reply was cut off");
    assert_one_fails("anthropic", ending("end_turn", "refusal"), "", "the model refused");
    assert_one_fails(
        "anthropic",
        ending("end_turn", "model_context_window_exceeded"),
        "",
        "too long for the model's context",
    );
    assert_one_fails("openai", ending("\"stop\"", "\"length\""), "", "the reply was cut off");
    assert_one_fails("openai", ending("\"stop\"", "\"content_filter\""), "", "the model refused");
    assert_one_fails(
        "openai",
        ending("\"refusal\": null", "\"refusal\": \"I will not\""),
        "",
        "the model refused: I will not",
    );
    for name in BOTH {
        assert_one_fails(name, vec![Act::Stall; 2], "--timeout 3", "timed out after 3 seconds");
        assert_one_fails(
            name,
            vec![fail(400, "prompt is too long: 9 tokens > 8")],
            "",
            "too long for the model's context",
        );
        assert_one_fails(name, vec![Act::Raw("<html>Welcome</html>".to_owned())], "", "reply cannot be read");
        assert_one_fails(name, vec![say("It all looks clean to me.")], "", "no JSON object with a `verdict`");
    }
}

#[test]
fn a_server_without_a_schema_mode_is_asked_without_one() {
    for name in BOTH {
        let (outcome, calls, _) = after(name, vec![fail(400, "unknown field")], "");
        assert_eq!(
            calls.iter().map(|call| call.body.to_string().contains("json_schema")).collect::<Vec<_>>(),
            [true, false, false]
        );
        assert_holds(&outcome.stderr, "the server did not accept a JSON schema");
        assert_eq!(outcome.json()["counts"]["tn"], 1);
    }
    let (_, calls, _) = after("openai", vec![fail(400, "max_completion_tokens is unknown")], "--max-output-tokens 9");
    assert_eq!(fields(&calls[2].body), ["model", "messages", "max_tokens", "response_format"]);
}

#[test]
fn a_reply_that_may_take_long_is_streamed() {
    let events = fixture("anthropic.events");
    let broken = events[..events.find("event: content_block_stop").unwrap()].to_owned();
    let (outcome, calls, _) =
        after("anthropic", [broken, events.clone(), events].map(Act::Raw).into(), "--max-output-tokens 64000");
    let result = outcome.json();
    assert_eq!((&calls[0].body["stream"], calls.len(), &result["counts"]["tn"]), (&json!(true), 3, &json!(1)));
    assert_eq!((&result["usage"]["input_tokens"], &result["usage"]["output_tokens"]), (&json!(2000), &json!(200)));
}
