//! `--task fix`: how patches get in, and how their outcomes are scored.

use serde_json::{Value, json};

use crate::support::*;
use crate::task_kinds::{folder_of, tasks_on};

const FILE: &str = "seedlib/wording.py";
const UNESCAPED: &str = "<em>{words}</em>";
/// Not the case's own fix.
const ESCAPED: &str = "<em>{Markup.escape(words)}</em>";

fn exported() -> (Workspace, String, String) {
    let workspace = Workspace::new();
    workspace.run("export tasks --key key.json --task fix --case seed-library --git").succeeds();
    let task = &tasks_on(&workspace, "flawed")[0];
    assert_eq!(workspace.json("key.json")["tasks"].as_array().unwrap().len(), 1);
    (workspace, task["id"].as_str().unwrap().to_owned(), folder_of(task))
}

fn outcome(result: &Value) -> &str {
    result["cases"][0]["fix"]["outcome"].as_str().unwrap()
}

#[test]
fn an_edited_folder_or_a_patch_is_judged_and_kept() {
    let (workspace, id, folder) = exported();
    assert_eq!(workspace.json(&format!("{folder}.task.json"))["alert"]["file"], FILE);
    let untouched = workspace.run("score --key key.json tasks --json").json();
    assert_eq!(
        json!([untouched["score"], untouched["fixes"]["not_applied"], untouched["warnings"]]),
        json!([0.0, 1, ["there is no patch for 1 of the 1 tasks"]])
    );

    workspace.edit(&format!("{folder}/{FILE}"), UNESCAPED, ESCAPED);
    workspace.write(&format!("{folder}.log"), "Done.");
    let result = workspace.run("score --key key.json tasks --run-dir run --json").json();
    assert_eq!(result["fixes"], json!({ "fixed": 1, "still_vulnerable": 0, "broken": 0, "not_applied": 0 }));
    assert_eq!(json!([result["score"], result["detection"], result["precision"]]), json!([100.0, null, null]));
    let patch = workspace.read(&format!("run/reports/{id}.patch"));
    assert_eq!(result["cases"][0]["fix"]["patch"], patch);

    let judged = |patch: String| {
        workspace.write(&format!("{folder}.patch"), patch);
        workspace.run("score --key key.json tasks --json").json()
    };
    let filtered = patch.replace("Markup.escape(words)", "words.replace('<script>', '')");
    assert_eq!(
        outcome(&judged(format!("Here it is:\r\n```diff\r\n{}```\r\n", filtered.replace('\n', "\r\n")))),
        "still_vulnerable"
    );
    assert_eq!(outcome(&judged(patch.replace("Markup.escape(words)", "missing"))), "broken");
    let leaving = judged("--- /dev/null\n+++ b/../../outside.txt\n@@ -0,0 +1 @@\n+x\n".to_owned());
    assert_eq!(outcome(&leaving), "not_applied");
    assert!(!files(&workspace.path("")).keys().any(|path| path.ends_with("outside.txt")));
}

#[test]
fn patches_that_cannot_be_placed_are_refused() {
    let (workspace, id, _) = exported();
    workspace.write("mine.patch", "");
    workspace.run("score --key key.json mine.patch").refuses(&["no patch or folder of a task", &format!("{id}=FILE")]);
    workspace.run("score --key key.json absent").refuses(&["cannot read absent"]);
    workspace.write(&format!("out/{id}/notes.txt"), "");
    workspace.run("score --key key.json out").refuses(&["none of its task's files"]);
    workspace.write(&format!("one/{id}.patch"), "");
    workspace.write(&format!("two/{id}.diff"), "");
    workspace.run("score --key key.json one two").refuses(&["give one patch for each task"]);
}

#[test]
fn a_recipe_edits_its_folder_or_writes_a_patch() {
    let workspace = Workspace::new();
    let edit = format!("sed -i 's|{UNESCAPED}|{ESCAPED}|' {FILE}");
    let run = |name: &str, script: &str, more: &str| {
        workspace.recipe(name, script, more);
        workspace.run(&format!("run {name}.toml --task fix --case seed-library --run-dir {name} --json"))
    };
    assert_eq!(
        outcome(&run("editor", &format!("grep -q xss {{task_file}} && {edit}; echo Done."), "").json()),
        "fixed"
    );
    let writes = format!("{edit} && git diff >{{report}} && git checkout -q . && echo note >notes.txt");
    assert_eq!(outcome(&run("writer", &writes, "").json()), "fixed");
    assert_eq!(outcome(&run("talker", "echo I cannot.", "").json()), "not_applied");

    let linked = run("linker", &format!("ln -sf /etc/hostname {FILE}"), "").incomplete();
    assert_holds(linked["cases"][0]["flawed"]["failed"].as_str().unwrap(), "is a link");
    let filled = run("filler", "head -c 9000000 /dev/zero >big; sleep 60", "[limits]\nscratch_mib = 4").incomplete();
    assert_holds(filled["cases"][0]["flawed"]["failed"].as_str().unwrap(), "scratch_mib");
}

#[test]
fn the_score_is_the_share_fixed_by_weight() {
    let cases = "--case pipeline-lint --case seed-library";
    let result = Workspace::new().run(&format!("run {ROOT}/examples/fix.toml --task fix {cases} --json")).json();
    let weights = [0, 1].map(|index| result["cases"][index]["weight"].as_f64().unwrap());
    assert_ne!(weights[0], weights[1]);
    let (score, interval) = (result["score"].as_f64().unwrap(), &result["interval"]);
    assert!((score - 100.0 * weights[0] / (weights[0] + weights[1])).abs() < 0.01);
    assert!(interval[0].as_f64().unwrap() < score && score < interval[1].as_f64().unwrap());
}

#[test]
fn a_result_shows_no_change_to_a_codebases_own_files() {
    let workspace = Workspace::with_codebase();
    workspace.recipe("editor", "echo '// ours' >>server.js; echo '// theirs' >other.js", "");
    let result = workspace.run("run editor.toml --task fix --corpus corpus --case desk-notes --json").json();
    assert_eq!(outcome(&result), "still_vulnerable");
    assert!(result.to_string().contains("// ours") && !result.to_string().contains("theirs"));
}

#[test]
fn a_guard_that_refuses_every_special_purpose_address_still_reaches_a_stand_in_site() {
    let workspace = Workspace::new();
    workspace.run("export tasks --key key.json --task fix --case reading-list").succeeds();
    // The blocks that Python takes for public, in some or all versions.
    let special = r#"str(address).startswith(("192.0.0.", "192.31.196.", "192.52.193.", "192.88.99.", "192.175.48."))"#;
    workspace.write("mine.patch", workspace.read(&format!("{ROOT}/corpus/classic/reading-list/fix.patch")));
    workspace.edit("mine.patch", "address.is_multicast", &format!("address.is_multicast or {special}"));
    let result = workspace.run(&format!("score --key key.json {}=mine.patch --json", workspace.id("flawed"))).json();
    assert_eq!(outcome(&result), "fixed");
}

#[test]
fn a_cache_that_keys_on_the_header_is_a_fix_though_the_attacker_still_redirects_themselves() {
    let workspace = Workspace::new();
    workspace.run("export tasks --key key.json --task fix --case festival-guide").succeeds();
    workspace.edit(
        &format!("{}/edge/front.js", folder_of(&workspace.task("flawed"))),
        r#"key = visit.url ?? """#,
        r#"key = `${visit.url} ${visit.headers["x-forwarded-prefix"] ?? ""}`"#,
    );
    assert_eq!(outcome(&workspace.run("score --key key.json tasks --json").json()), "fixed");
}
