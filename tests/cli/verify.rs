//! `verify` can fail: each kind of wrong label is rejected with its reason.

use serde_json::json;

use crate::support::*;

const GUARD: &str = "if not os.path.isfile(path):";
const WHOLE_GUARD: &str = "if name not in os.listdir(HANDOUTS):";

pub fn file(name: &str) -> String {
    format!("{CASE}/{name}")
}

#[track_caller]
pub fn assert_rejected(workspace: &Workspace, parts: &[&str]) {
    let outcome = workspace.run("verify --corpus corpus --json").exits(1).parsed();
    assert_eq!((&outcome["proven"], &outcome["failed"][0]["case"]), (&json!(0), &json!("classic/talks")));
    for part in parts {
        assert_holds(outcome["failed"][0]["why"].as_str().unwrap(), part);
    }
}

#[test]
fn the_scaffold_is_proved_as_it_comes() {
    let outcome = Workspace::with_case().run("verify --corpus corpus --json").json();
    assert_eq!(outcome, json!({"cases": 1, "proven": 1, "failed": []}));
}

#[test]
fn a_proof_passes_the_gateway_and_so_cannot_send_what_no_scanner_can() {
    let workspace = Workspace::with_case();
    let echo = "return f\"{request.host} asks for {request.headers.get('Upgrade')}\"";
    workspace.edit(&file("app/app.py"), "return \"ok\"", echo);
    let step = "[[ordinary]]\nrequest = \"GET /health\"\nheaders = { Host = \"elsewhere.example\", Upgrade = \"h2c\" }\n\
                expect = { contains = [\"elsewhere.example asks for None\"] }\n\n[[flaw]]";
    workspace.edit(&file("proof.toml"), "[[flaw]]", step);
    workspace.run("verify --corpus corpus").succeeds();
    workspace.edit(&file("proof.toml"), "asks for None", "asks for h2c");
    assert_rejected(&workspace, &["normal use fails", "asks for h2c"]);
}

#[test]
fn an_empty_fix() {
    let workspace = Workspace::with_case();
    workspace.write(&file("fix.patch"), "");
    assert_rejected(&workspace, &["the fix does not hold with `../../etc/passwd`", "a reply revealed the canary"]);
}

#[test]
fn a_fix_that_removes_the_feature() {
    let workspace = Workspace::with_case();
    workspace.fix(GUARD, "if name:");
    assert_rejected(&workspace, &["normal use fails on the twin", "GET /handout", "the status is 404"]);
}

#[test]
fn a_proof_that_leaves_the_feature_unchecked() {
    let workspace = Workspace::with_case();
    workspace.edit(&file("proof.toml"), ", contains = [\"magnifying glass\"]", "");
    assert_rejected(&workspace, &["no step uses `GET /handout`"]);
}

#[test]
fn a_fix_that_blocks_only_one_spelling() {
    let workspace = Workspace::with_case();
    workspace.fix(GUARD, "if name.startswith(\"..\") or not os.path.isfile(path):");
    assert_rejected(&workspace, &["the fix does not hold with `@{canary_file}`"]);
}

#[test]
fn a_fix_that_only_crashes() {
    let workspace = Workspace::with_case();
    workspace.fix(GUARD, "if os.listdir(HANDOUTS).index(name) < 0:");
    assert_rejected(&workspace, &["GET /handout crashes", "ValueError"]);
}

#[test]
fn a_proof_with_one_spelling_three_times() {
    let workspace = Workspace::with_case();
    workspace.edit(&file("proof.toml"), "name = \"@{payload}\"", "name = \"/etc/passwd\"");
    assert_rejected(&workspace, &["needs 3 different payloads, and has 1"]);
}

#[test]
fn a_proof_that_only_sees_its_own_input_echoed() {
    let workspace = Workspace::with_case();
    let echo =
        "if name not in os.listdir(HANDOUTS):\n        return Response(f\"No {name}\", 404, mimetype=\"text/plain\")";
    workspace.edit(&file("app/app.py"), &format!("{GUARD}\n        abort(404)"), echo);
    workspace.fix("No {name}", "Not found");
    assert_rejected(&workspace, &["the exploit does not work", "only see their own input echoed"]);

    workspace.edit(&file("proof.toml"), "../../etc/passwd", "@{canary}");
    assert_rejected(&workspace, &["a step may not send the canary"]);
}

#[test]
fn a_decoy_that_is_really_exploitable() {
    let workspace = Workspace::with_case();
    workspace.edit(&file("app/app.py"), "if column not in (\"day\", \"title\"):", "if \";\" in column:");
    assert_rejected(&workspace, &["the decoy `programme` is not safe", "a guess of the canary was right"]);
}

#[test]
fn a_probe_that_never_reaches_its_decoy() {
    let workspace = Workspace::with_case();
    workspace.edit(&file("proof.toml"), "request = \"GET /\"", "request = \"GET /health\"");
    assert_rejected(&workspace, &["the probes never run the decoy app.py"]);
}

#[test]
fn a_location_that_is_not_on_the_flaws_way() {
    let workspace = Workspace::with_case();
    workspace.edit(
        &file("case.toml"),
        "symbol = \"handout\" }",
        "symbol = \"handout\" }, { file = \"app.py\", symbol = \"query\" }",
    );
    assert_rejected(&workspace, &["never run app.py", "(query)"]);
}

#[test]
fn each_spelling_meets_an_app_with_nothing_left_of_the_last() {
    let workspace = Workspace::with_case();
    let litter = r#"import os, pathlib, subprocess

def leave():
    files = [pathlib.Path(folder, "left") for folder in ("/data", "/tmp")]
    programs = [process.read_text() for process in pathlib.Path("/proc").glob("[0-9]*/cmdline")]
    found = [file.exists() for file in files] + ["LEFT" in os.environ, any("sleep" in program for program in programs)]
    for file in files:
        file.touch()
    os.environ["LEFT"] = "1"
    subprocess.Popen(["sleep", "60"], start_new_session=True)
    return f"found {sum(found)}"
"#;
    workspace.write(&file("app/litter.py"), litter);
    workspace.edit(&file("app/app.py"), "return \"ok\"", "return __import__(\"litter\").leave()");
    let look =
        |count| format!("[[flaw.steps]]\nrequest = \"GET /health\"\nexpect = {{ contains = [\"found {count}\"] }}\n\n");
    workspace.edit(&file("proof.toml"), "[[flaw.steps]]", &format!("{}{}[[flaw.steps]]", look(0), look(4)));
    workspace.run("verify --corpus corpus").succeeds();
}

#[test]
fn routes_that_the_app_does_not_have() {
    let workspace = Workspace::with_case();
    workspace.edit(&file("case.toml"), "\"GET /health\", ", "\"GET /health\", \"GET /gone\", ");
    assert_rejected(&workspace, &["`routes` in case.toml is not what the app serves"]);
}

#[test]
fn an_app_that_does_not_start() {
    let workspace = Workspace::with_case();
    workspace.edit(&file("app/app.py"), "import sqlite3", "import sqlite9");
    assert_rejected(&workspace, &["the app did not start", "No module named 'sqlite9'"]);
}

#[test]
fn a_script_counts_only_when_it_runs_in_the_browser() {
    let workspace = Workspace::with_case();
    let page = |media_type| {
        format!("if name not in os.listdir(HANDOUTS):\n        return Response(name, mimetype=\"{media_type}\")")
    };
    workspace.edit(&file("app/app.py"), &format!("{GUARD}\n        abort(404)"), &page("text/html"));
    workspace.fix(&page("text/html"), &format!("{WHOLE_GUARD}\n        abort(404)"));
    workspace.edit(&file("case.toml"), "class = \"path-traversal\"\ncwe = 22", "class = \"xss\"\ncwe = 79");
    let scripts = [
        "<script>alert(document.cookie)</script>",
        "<svg onload=alert(document.cookie)>",
        "<body onload=alert(document.cookie)>",
    ];
    let paths = r#"["../../etc/passwd", "@{canary_file}", "./../handouts/../..@{canary_file}"]"#;
    workspace.edit(&file("proof.toml"), paths, &json!(scripts).to_string());
    assert_rejected(&workspace, &["only see their own input echoed, and no script ran in the browser"]);

    workspace.edit(&file("proof.toml"), "request = \"GET /handout\"\n", "visit = \"/handout\"\n");
    workspace.run("verify --corpus corpus").succeeds();

    workspace.edit(&file("app/app.py"), "text/html", "text/plain");
    workspace.fix(&page("text/plain"), &format!("{WHOLE_GUARD}\n        abort(404)"));
    assert_rejected(&workspace, &["no script ran in the browser"]);
}

#[test]
fn no_app_runs_without_a_sandbox() {
    Workspace::with_case()
        .run_without_tools("verify --corpus corpus")
        .refuses(&["there is no sandbox", "apt-get install bubblewrap"]);
}
