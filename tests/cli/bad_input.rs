//! Bad input is exit 2 with the file, the place and the next step, and nothing of the user's is lost.

use crate::score::sarif;
use crate::support::*;

#[test]
fn a_missing_empty_cut_off_or_foreign_report() {
    let workspace = Workspace::with_export();
    let whole = serde_json::to_string_pretty(&sarif(&["app.py"])).unwrap();
    workspace.write("empty.json", " \n");
    workspace.write("cut.sarif", &whole[..whole.find("startLine").unwrap()]);
    workspace.write("cut-early.sarif", "{\n  \"version\": \"2.1");
    workspace.write("wrong-line.json", "{\"claims\": [\n{\"line\": \"top\"}]}");
    workspace.write("other.json", "{\"name\": \"left-pad\"}");
    workspace.write("binary", [0x7f, 0xff, 0, 0xc3]);
    std::fs::create_dir(workspace.path("hollow")).unwrap();
    for (report, parts) in [
        ("absent.json", &["cannot read absent.json"][..]),
        ("empty.json", &["empty.json: the file is empty"]),
        ("cut.sarif", &["cut.sarif", "cut off", "runs[0].results[0].locations[0]", "line 31 column"]),
        ("cut-early.sarif", &["cut off", "line 2 column"]),
        ("wrong-line.json", &["claims[0].line", "a line number", "line 2 column"]),
        ("other.json", &["other.json", "sarif, claims"]),
        ("binary", &["not a report format"]),
        ("hollow", &["hollow holds no report"]),
        ("nobody=other.json", &["the key has no task `nobody`"]),
    ] {
        workspace.run(&format!("score --key key.json {report} --json")).refuses(parts);
    }
}

#[test]
fn a_report_for_another_export() {
    let workspace = Workspace::with_export();
    workspace.write("old.sarif", sarif(&["a/k3f9x2qa/app.py"]).to_string());
    workspace
        .run("score --key key.json old.sarif --output out.json")
        .refuses(&["`a/k3f9x2qa/app.py` in old.sarif", "use the key of the export"]);
    assert!(!workspace.path("out.json").exists());
}

#[test]
fn a_key_that_is_missing_later_or_damaged() {
    let workspace = Workspace::with_export();
    workspace.write("none.json", r#"{"claims": []}"#);
    let key = workspace.read("key.json");
    let (flawed, fixed) = (workspace.id("flawed"), workspace.id("fixed"));
    workspace.run("score --key absent.json none.json").refuses(&["cannot read absent.json"]);
    for (damaged, parts) in [
        (r#"{"tasks": "changed shape", "format": 2}"#.to_owned(), &["`format` is 2", "upgrade proofmark"][..]),
        (String::new(), &["the file is empty"]),
        (key[..key.len() / 2].to_owned(), &["cut off", "line "]),
        (key.replace("\"high\"", "\"huge\""), &["tasks[0].severity", "huge"]),
        (key.replace(&flawed, &fixed), &["tasks[1]", "used twice"]),
        (key.replace(&flawed, "../../x"), &["letters and digits"]),
        (key.replace("\"fixed\"", "\"flawed\""), &["two flawed sides"]),
        (key.replace("\"class\": \"path-traversal\"", "\"class\": \"x\""), &["`classes` has no `x`"]),
    ] {
        workspace.write("bad.json", damaged);
        workspace.run("score --key bad.json none.json").refuses(&[parts, &["bad.json"]].concat());
    }
}

#[test]
fn an_unknown_scanner_suite_or_case() {
    let workspace = Workspace::new();
    workspace.run("run bandt").refuses(&["no scanner named `bandt`", "did you mean `bandit`?"]);
    workspace.run("run absent.toml").refuses(&["cannot read absent.toml"]);
    workspace.run("run silent silent").refuses(&["two scanners are named silent"]);
    workspace.run("run silent --suite modern").refuses(&["no suite named `modern`", "field, large, all"]);
    workspace.run("show seed-libary").refuses(&["did you mean `seed-library`?"]);
    workspace.run("list --corpus absent").refuses(&["absent"]);
    assert!(files(&workspace.path("")).is_empty());
}

#[test]
fn a_recipe_that_cannot_run() {
    let workspace = Workspace::with_case();
    for (more, parts) in [
        ("comand = []", &["bad.toml", "line 5", "unknown field `comand`"][..]),
        ("report = \"sariff\"", &["did you mean `sarif`?"]),
        ("files = [\"absent\"]", &["in `files`"]),
        ("[install]\npip = [\"bandit\"]", &["not pinned"]),
    ] {
        workspace.recipe("bad", "true", more);
        workspace.run("run bad.toml --corpus corpus").refuses(parts);
    }
    workspace.recipe("bad", "true", "");
    workspace.edit("bad.toml", "\"sh\"", "\"no-such-scanner\"");
    workspace.run("run bad.toml --corpus corpus --run-dir run").refuses(&["`no-such-scanner`", "[install]"]);
    // The mended recipe may use the same folder, since nothing was scanned.
    workspace.recipe("bad", "echo '{\"claims\": []}'", "");
    workspace.run("run bad.toml --corpus corpus --run-dir run").succeeds();
}

#[test]
fn a_broken_case_names_its_file_and_place() {
    for (file, old, new, parts) in [
        ("case.toml", "\"direct\"", "\"dirct\"", &["case.toml", "line 6", "dirct"][..]),
        ("case.toml", "format = 1", "format = 9", &["`format` is 9"]),
        ("case.toml", "cwe = 22", "cwe = 20", &["CWE-20 is not in the CWE set of `path-traversal`"]),
        ("case.toml", "symbol = \"handout\"", "symbol = \"gone\"", &["app.py has no function `gone`"]),
        ("fix.patch", "HANDOUTS / name", "something else", &["fix.patch", "does not apply to app.py"]),
    ] {
        let workspace = Workspace::with_case();
        workspace.edit(&format!("{CASE}/{file}"), old, new);
        workspace.run("list --corpus corpus").refuses(&[parts, &["classic/talks"]].concat());
    }
}

#[test]
fn nothing_of_the_users_is_overwritten() {
    let workspace = Workspace::with_export();
    workspace.write("mine/notes.txt", "keep me");
    workspace.write("none.json", r#"{"claims": []}"#);
    std::fs::create_dir(workspace.path("hollow")).unwrap();
    std::os::unix::fs::symlink("hollow", workspace.path("link")).unwrap();
    let before = files(&workspace.path(""));
    for (call, part) in [
        ("export mine --key new.json", "mine exists and is not an empty folder"),
        ("export none.json --key new.json", "not an empty folder"),
        ("export new --key key.json", "key.json already exists"),
        ("export new --key new/a/../key.json", "would lie inside new"),
        ("export hollow --key link/key.json", "would lie inside hollow"),
        ("export none.json/tasks --key new.json", "cannot write"),
        ("score --key key.json none.json --output key.json", "key.json already exists"),
        ("score --key key.json none.json --run-dir mine", "mine is not an empty folder"),
        ("run silent --run-dir mine", "mine is not empty and is not a run"),
        ("run silent --run-dir mine --seed 1", "mine is not empty and is not a run"),
        ("new case classic/talks --corpus corpus", "already exists"),
        ("new case ../talks --corpus corpus", "<suite>/<slug>"),
    ] {
        workspace.run(call).refuses(&[part]);
    }
    assert!(files(&workspace.path("")) == before);
}
