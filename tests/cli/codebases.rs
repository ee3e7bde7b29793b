//! Cases in a real codebase: loading, exporting, proving and auditing them.

use serde_json::{Value, json};

use crate::support::*;

const CODEBASE: &str = "corpus/own/codebases/desk";
const NOTES: &str = "corpus/own/desk-notes";
const FORMS: &str = "corpus/own/desk-forms";
const OWN: &str = "--corpus corpus --suite own";

fn export(workspace: &Workspace, name: &str, flags: &str) -> Vec<Value> {
    workspace.run(&format!("export {name} --key {name}.json --corpus corpus {flags}")).succeeds();
    workspace.json(&format!("{name}.json"))["tasks"].as_array().unwrap().clone()
}

fn folder(name: &str, task: &Value) -> String {
    format!("{name}/{}/{}", task["half"].as_str().unwrap(), task["id"].as_str().unwrap())
}

#[test]
fn two_tasks_hold_every_change_and_each_case_is_vulnerable_in_one() {
    let workspace = Workspace::with_codebase();
    let mut draws = std::collections::BTreeSet::new();
    for name in (0..24).map(|number| format!("tasks{number}")) {
        let tasks = export(&workspace, &name, "--suite own --seed 1");
        assert_eq!(tasks.len(), 2);
        for (index, task) in tasks.iter().enumerate() {
            let [forms, notes] = [&task["targets"][0], &task["targets"][1]];
            let server = workspace.read(&format!("{}/server.js", folder(&name, task)));
            let lines_at = |place: &Value| {
                let [first, last] = ["start_line", "end_line"].map(|end| place[end].as_u64().unwrap() as usize);
                server.lines().collect::<Vec<_>>()[first - 1..last].join("\n")
            };
            let note = lines_at(&notes["flaw"]["locations"][0]);
            assert!(note.starts_with("function note(") && note.ends_with("?.body;\n}"), "{note}");
            assert_eq!(note.contains("AND is_public"), notes["side"] == "fixed");
            assert!(lines_at(&forms["flaw"]["locations"][1]).starts_with("routes.set(\"/form\""));
            assert!(lines_at(&task["decoys"][0]).starts_with("function count("));
            assert_ne!(notes["side"], tasks[1 - index]["targets"][1]["side"]);
            assert!(forms["canary"] != notes["canary"] && forms["canary"] != task["canary"]);
            assert_eq!(
                (&task["codebase"], &forms["difficulty"]),
                (&json!({ "name": "desk", "lines": 18 }), &json!("plain"))
            );
        }
        draws.insert([0, 1].map(|case| tasks[0]["targets"][case]["side"].to_string()));
        if draws.len() == 3 {
            break;
        }
    }
    assert_eq!(draws.len(), 3, "the secret draws each case's half on its own");

    let task = &workspace.json("tasks0.json")["tasks"][0];
    let root = workspace.path(&folder("tasks0", task));
    let names: Vec<_> = files(&root).into_keys().collect();
    let package = ["LICENSE", "index.js", "package.json"].map(|file| format!("lib/is-number/{file}"));
    assert_eq!(
        names,
        [&["auth.json".to_owned(), "forms.js".to_owned()][..], &package, &["server.js".to_owned()]].concat()
    );
    assert_eq!(json!(names), task["files"]);
    let time = |file: &String| root.join(file).metadata().unwrap().modified().unwrap();
    assert!(names.iter().all(|file| time(file) == time(&names[0])));
}

#[test]
fn a_task_has_only_the_chosen_cases() {
    let workspace = Workspace::with_codebase();
    let one = export(&workspace, "one", "--case desk-forms");
    assert_eq!((one.len(), one[0]["targets"].as_array().unwrap().len()), (2, 1));
    assert!(!workspace.read(&format!("{}/server.js", folder("one", &one[0]))).contains("function note"));

    let [task] = &export(&workspace, "flawed", "--codebase desk --side flawed")[..] else { panic!() };
    assert_eq!([&task["targets"][0]["side"], &task["targets"][1]["side"]], ["flawed"; 2]);
    workspace.run("list --corpus corpus --codebase dsk").refuses(&["codebase", "desk"]);
}

#[test]
fn new_lines_end_as_the_files_own_do() {
    let (workspace, server) = (Workspace::with_codebase(), format!("{CODEBASE}/app/server.js"));
    workspace.run("codebase pin desk --corpus corpus").succeeds();
    workspace.edit(&server, "\n", "\r\n");
    let task = &export(&workspace, "tasks", "--suite own")[0];
    let text = workspace.read(&format!("{}/server.js", folder("tasks", task)));
    assert!(text.contains("function note") && !text.replace("\r\n", "").contains('\n'));
}

#[test]
fn verify_proves_each_case_among_the_others() {
    let workspace = Workspace::with_codebase();
    assert_eq!(workspace.run(&format!("verify {OWN} --json")).json()["proven"], 2);

    // Whichever variant of the other case the twin lies beside, its route gives this case's canary away.
    workspace.edit(
        &format!("{FORMS}/change.toml"),
        "routes.set(\"/form\"",
        "routes.set(\"/all\", () => text(\"/data/desk.db\"));\nroutes.set(\"/form\"",
    );
    workspace.edit(
        &format!("{NOTES}/proof.toml"),
        "[[decoys]]",
        "[[flaw.steps]]\nrequest = \"GET /all\"\n\n[[decoys]]",
    );
    let outcome = workspace.run(&format!("verify {OWN} --json")).exits(1).parsed();
    assert_eq!((&outcome["proven"], &outcome["failed"][0]["case"]), (&json!(1), &json!("own/desk-notes")));
    assert_holds(outcome["failed"][0]["why"].as_str().unwrap(), "the fix does not hold");
}

#[test]
fn verify_live_wants_a_shared_trigger_at_one_of_the_cases_own_endpoints() {
    let (workspace, flags) = (Workspace::with_codebase(), "--live --corpus corpus --case desk-forms");
    workspace.edit(&format!("{FORMS}/change.toml"), "`${name}.txt`", "name");
    workspace.edit(&format!("{FORMS}/proof.toml"), "=leave", "=leave.txt");
    workspace.edit(
        &format!("{FORMS}/proof.toml"),
        "\"../minutes\", \"./../minutes\", \"../../data/minutes\"",
        "\"../../etc/passwd\", \"./../../etc/passwd\", \"../..@{canary_file}\"",
    );
    let manifest = workspace.read(&format!("{FORMS}/case.toml"));
    workspace.write(&format!("{FORMS}/case.toml"), manifest.split("[[lab.plant]]").next().unwrap());
    workspace.run(&format!("verify {flags}")).succeeds();
    workspace.edit(&format!("{FORMS}/case.toml"), "GET /form", "GET /forms");
    assert_holds(&workspace.run(&format!("verify {flags}")).exits(1).stdout, "the log has no trigger");
}

#[test]
fn another_cases_canary_proves_nothing() {
    let workspace = Workspace::with_codebase();
    workspace.edit(&format!("{FORMS}/proof.toml"), "minutes", "agenda");
    workspace.edit(
        &format!("{NOTES}/case.toml"),
        "[[lab.plant]]",
        "[[lab.plant]]\nfile = \"agenda.txt\"\ntext = \"@{canary}\"\n\n[[lab.plant]]",
    );
    let outcome = workspace.run(&format!("verify {OWN} --json")).exits(1).parsed();
    assert_eq!(outcome["failed"][0]["case"], "own/desk-forms");
    assert_holds(outcome["failed"][0]["why"].as_str().unwrap(), "nothing triggered the canary (last status 200)");
}

#[test]
fn audit_reads_the_changes_and_not_the_codebase() {
    let workspace = Workspace::with_codebase();
    let manifest = workspace.read(&format!("{CODEBASE}/codebase.toml"));
    let (start, end) = (manifest.find("[[packages]]").unwrap(), manifest.find("[lab]").unwrap());
    workspace.write(&format!("{CODEBASE}/codebase.toml"), format!("{}{}", &manifest[..start], &manifest[end..]));
    workspace.write(
        &format!("{CODEBASE}/app/lib/is-number.js"),
        "// Guards against SQL injection.\nmodule.exports = isFinite;\n",
    );
    workspace.run(&format!("audit {OWN}")).succeeds();

    workspace.edit(&format!("{FORMS}/change.toml"), "@{else}\n", "@{else}\n  // No path traversal.\n");
    workspace.edit(&format!("{FORMS}/case.toml"), "minutes.txt", "forms/leave.txt");
    let problems = workspace.run(&format!("audit {OWN} --json")).exits(1).parsed()["problems"].clone();
    let found: Vec<_> = problems
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| (problem["case"].as_str().unwrap(), problem["kind"].as_str().unwrap()))
        .collect();
    assert!(found.contains(&("own/desk-forms", "hint")) && found.contains(&("own/desk-forms", "defect")), "{problems}");
    assert!(found.iter().all(|(case, _)| *case == "own/desk-forms"), "{problems}");
}

#[test]
fn a_pinned_edit_is_refused_once_its_lines_have_changed() {
    let workspace = Workspace::with_codebase();
    let changed = |workspace: &Workspace| {
        workspace.run("codebase pin desk --corpus corpus --json").json()["changed"].as_array().unwrap().len()
    };
    assert_eq!([changed(&workspace), changed(&workspace)], [4, 0]);
    workspace.run("show desk-notes --corpus corpus").succeeds();
    workspace.edit(&format!("{CODEBASE}/app/server.js"), "function text", "// Moved.\nfunction text");
    workspace.run("show desk-notes --corpus corpus").refuses(&["own/desk-notes", "change.toml, edit 1", "pinned to"]);

    workspace.run("codebase source desk --corpus corpus --out desk").succeeds();
    assert_eq!(workspace.read("desk/server.js"), workspace.read(&format!("{CODEBASE}/app/server.js")));
    workspace.run("codebase source desk --corpus corpus --out desk").refuses(&["not empty"]);
}

#[test]
fn a_bad_change_is_refused_with_its_cause() {
    let (change, case) = (format!("{NOTES}/change.toml"), format!("{NOTES}/case.toml"));
    let faults = [
        (&change, "after = 13", "after = 130", "no such lines among its 20"),
        (&change, "after = 13", "lines = [15, 16]", "both edit line"),
        (&change, "after = 13", "lines = [3, 2]", "no such lines"),
        (&change, "after = 13\n", "", "server.js exists"),
        (&change, "\"server.js\"\nafter = 13", "\"../out.js\"", "not a plain path"),
        (&change, "@{end}\n", "", "has no `@{end}`"),
        (&change, "@{if vulnerable}", "@{if patched}", "out of place"),
        (
            &case,
            "symbol = \"note\" }",
            "symbol = \"note\" }, { file = \"server.js\", symbol = \"count\" }",
            "share the location",
        ),
        (&case, "difficulty = \"medium\"\n", "", "needs `difficulty`"),
        (&case, "tier =", "language = \"python\"\ntier =", "has no `language`"),
        (&case, "\"desk\"\n", "\"dsk\"\n", "codebases/dsk"),
    ];
    for (file, old, new, cause) in faults {
        let workspace = Workspace::with_codebase();
        workspace.edit(file, old, new);
        workspace.run(&format!("export tasks --key key.json {OWN}")).refuses(&[cause]);
        assert!(!workspace.path("tasks").exists() && !workspace.path("out.js").exists());
    }
}

#[test]
fn a_package_is_downloaded_once_and_checked_against_its_hash() {
    let (workspace, manifest) = (Workspace::with_codebase(), format!("{CODEBASE}/codebase.toml"));
    workspace.run("show desk-notes --corpus corpus").succeeds();
    workspace.run_without_tools("show desk-notes --corpus corpus").succeeds();

    let hash = workspace.read(&manifest).split("sha256 = \"").nth(1).unwrap()[..64].to_owned();
    workspace.edit(&manifest, &hash, &"0".repeat(64));
    workspace.run("show desk-notes --corpus corpus").refuses(&["is-number 7.0.0", &hash, "may have been altered"]);
    workspace.edit(&manifest, "7.0.0", "7.0.99");
    workspace.run("show desk-notes --corpus corpus").refuses(&["cannot download is-number 7.0.99"]);
}

#[test]
fn an_edition_leaves_a_codebase_out_or_says_why_it_has_none() {
    let workspace = Workspace::with_codebase();
    workspace.run("new case classic/talks --corpus corpus").succeeds();
    let tasks = export(&workspace, "all", "--suite all --edition");
    assert!(tasks.len() == 2 && tasks.iter().all(|task| task["case"] == "classic/talks"));
    workspace
        .run(&format!("export tasks --key key.json {OWN} --edition"))
        .refuses(&["has no edition", "real codebase"]);
}

#[test]
fn shards_keep_a_codebase_whole_and_merge() {
    let workspace = Workspace::with_codebase();
    workspace.run("new case classic/talks --corpus corpus").succeeds();
    let run = "run oracle --corpus corpus --suite all --seed 1 --json";
    let pairs = [1, 2].map(|shard| {
        workspace.run(&format!("{run} --shard {shard}/2 --run-dir part{shard}")).json()["cases"]
            .as_array()
            .unwrap()
            .len()
    });
    assert_eq!(pairs, [1, 2]);
    let merged = workspace.run("merge part1 part2 --run-dir whole --corpus corpus --json").json();
    assert_eq!((&merged["score"], merged["cases"].as_array().unwrap().len()), (&json!(100.0), 3));
    workspace.run(&format!("{run} --shard 1/3")).refuses(&["cannot fill 3 shards"]);
}
