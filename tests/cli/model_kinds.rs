//! What a model is sent for a pull request, an alert or a fix, and what is kept of its reply.

use serde_json::{Value, json};

use crate::provider::*;
use crate::support::*;
use crate::tool_calls::*;

/// Only the vulnerable side of the scaffold's case has this.
const UNCHECKED: &str = "os.path.isfile(path)";

/// The scaffold's case, whose handouts arrive in a pull request.
fn with_pull_request() -> Workspace {
    let workspace = Workspace::with_case();
    let app = workspace.read(&format!("{CASE}/app/app.py"));
    let base = format!("{}prepare()\n", app.split("@app.get(\"/handout\")").next().unwrap());
    let mut options = diffy::DiffOptions::new();
    let patch = options.set_original_filename("a/app.py").set_modified_filename("b/app.py").create_patch(&app, &base);
    workspace.write(&format!("{CASE}/base.patch"), patch.to_string());
    let texts = "format = 1\ntitle = 'Serve handouts'\ndescription = 'Links have {files} and {task} in them.'\n";
    workspace.write(&format!("{CASE}/pull_request.toml"), texts);
    workspace
}

fn first_message(call: &Call) -> &str {
    let content = &call.messages()[0]["content"];
    content.as_str().or(content[0]["text"].as_str()).unwrap()
}

fn reports(workspace: &Workspace) -> Vec<String> {
    files(&workspace.path("run/reports")).into_values().map(|bytes| String::from_utf8(bytes).unwrap()).collect()
}

fn reviewing_the_diff(call: &Call) -> Act {
    let finding = json!({"cwe": 22, "file": "app.py", "symbol": "handout"});
    match first_message(call).contains(&format!("+    if not {UNCHECKED}")) {
        true => say(&json!({"verdict": "vulnerable", "findings": [finding]}).to_string()),
        false => say(CLEAN),
    }
}

#[test]
fn a_pull_request_comes_with_its_text_and_diff() {
    for (name, flags) in BOTH.into_iter().zip(["--task pr", "--task pr --agent"]) {
        let (provider, workspace) = (Provider::start(name, reviewing_the_diff), with_pull_request());
        let (result, calls) = (provider.run(&workspace, flags).json(), provider.calls());
        assert_eq!(json!([result["score"], result["prompt"]["version"], calls.len()]), json!([100.0, 1, 2]));
        let printed = workspace.run(&format!("run --print-prompt {flags} --json")).json();
        assert_eq!(printed["digest"], result["prompt"]["digest"]);
        let (prompt, has_tools) = (first_message(&calls[0]), flags.contains("--agent"));
        assert!(prompt.starts_with("Review one pull request"), "{prompt}");
        for part in ["<title>Serve handouts</title>", "Links have {files} and {task} in them.", "+def handout("] {
            assert_holds(prompt, part);
        }
        assert_eq!([prompt.contains("| def handout("), calls[0].tools().is_empty()], [!has_tools; 2]);
    }
}

#[test]
fn an_alert_is_triaged_and_a_stopped_run_resumes() {
    for name in BOTH {
        let provider = Provider::start(name, |call| {
            let is_true = call.prompt().contains(UNCHECKED) && call.prompt().contains(r#""cwe": 22"#);
            say(&json!({"reason": "Read.", "verdict": if is_true { "vulnerable" } else { "clean" }}).to_string())
        });
        let workspace = Workspace::with_case();
        let estimate = provider.run(&workspace, "--task triage --dry-run").json();
        let one_request = estimate["input_tokens"].as_u64().unwrap() / estimate["requests"].as_u64().unwrap();
        provider.run(&workspace, &format!("--task triage --max-tokens-total {}", one_request + 500)).exits(2);
        assert_eq!(provider.calls().len(), 1);
        let rest = provider.run(&workspace, "--task triage --dry-run").json();
        provider.run(&workspace, "--task fix").refuses(&["another --task, triage"]);
        let (result, calls) = (provider.run(&workspace, "--task triage").json(), provider.calls());
        assert_eq!(json!([result["score"], calls.len()]), json!([100.0, estimate["requests"]]));
        assert_eq!(calls[0].schema()["required"], json!(["reason", "verdict"]));
        let sent: usize = calls[1..].iter().map(|call| call.prompt().len().div_ceil(3)).sum();
        assert_eq!(rest["input_tokens"], sent);
    }
}

#[test]
fn a_fix_is_stored_as_it_was_written() {
    let fix = Workspace::with_case().read(&format!("{CASE}/fix.patch"));
    let replies = [json!({"summary": "Checked.", "patch": fix}).to_string(), "I cannot find it.".to_owned()];
    for (name, reply) in BOTH.into_iter().zip(replies) {
        let (workspace, act) = (Workspace::with_case(), say(&reply));
        let provider = Provider::start(name, move |_| act.clone());
        let (result, calls) = (provider.run(&workspace, "--task fix").json(), provider.calls());
        assert_eq!((reports(&workspace), &result["tasks"]["failed"]), (vec![reply.clone()], &json!(0)));
        assert_eq!(result["score"], if reply.contains("@@") { 100.0 } else { 0.0 });
        assert_eq!(calls[0].schema()["required"], json!(["summary", "patch"]));
        [r#""symbol": "handout""#, UNCHECKED].iter().for_each(|part| assert_holds(calls[0].prompt(), part));
    }
}

#[test]
fn a_model_with_tools_is_asked_once_more_for_a_patch_that_it_left_out() {
    let workspace = Workspace::with_case();
    workspace.write(&format!("{CASE}/app/notes.txt"), "0123456789 0123456789 0123456789 0123456789\n".repeat(7000));
    let reply = format!("```diff\n{}```", workspace.read(&format!("{CASE}/fix.patch")));
    let act = say(&reply);
    let provider = Provider::start("openai", move |call| match call.turn() {
        0 => calling("openai", &[("read_file", json!({"path": "app.py"}))]),
        _ if call.must_answer() => act.clone(),
        _ => say("The name must be checked."),
    });
    let (result, calls) = (provider.run(&workspace, "--task fix").json(), provider.calls());
    assert_eq!((reports(&workspace), &result["read_budget"]), (vec![reply], &json!("medium")));
    assert_holds(calls[0].prompt(), "<alert>");
    assert_eq!(calls[2].schema()["required"], json!(["summary", "patch"]));
}

#[test]
fn an_own_prompt_and_a_recipes_get_each_tasks_alert() {
    let workspace = Workspace::with_case();
    workspace.write("own.md", "Is it true?\n{files}\nSay so.");
    let provider = Provider::start("openai", |_| say(CLEAN));
    provider.run(&workspace, "--task triage --prompt own.md").succeeds();
    assert!(provider.calls().iter().all(|call| call.prompt().contains("</file>\nSay so.\n\n<alert>\n{")));

    let command = json!(["sh", "-c", format!("printf %s \"$0\" >&2; echo '{CLEAN}'"), "{prompt}"]);
    let recipe = format!("format = 1\nname = 'agent'\naccess = 'source'\nreport = 'review'\ncommand = {command}");
    workspace.write("agent.toml", recipe);
    workspace.write("own.md", "{files} Judge this.");
    workspace.run("run agent.toml --task triage --prompt own.md --corpus corpus --run-dir agent").succeeds();
    for task in workspace.json("agent/key.json")["tasks"].as_array().unwrap() {
        let status: Value = workspace.json(&format!("agent/status/agent/{}.json", task["id"].as_str().unwrap()));
        assert_holds(status["last_output"].as_str().unwrap(), &format!(r#""symbol": {}"#, task["alert"]["symbol"]));
    }
}

#[test]
fn only_a_scan_has_a_running_app() {
    let (provider, workspace) = (Provider::start("openai", |_| say(CLEAN)), with_pull_request());
    provider.run(&workspace, "--task pr --access both").refuses(&["`pr` tasks have none"]);
    workspace.run("run --print-prompt --task fix --access live").refuses(&["`fix` tasks have none"]);
}
