//! `--task pr`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;
use crate::task_kinds::{folder_of, tasks_on};

fn git(workspace: &Workspace, task: &Value, arguments: &str) -> String {
    let mut git = std::process::Command::new("git");
    Outcome::from(git.args(arguments.split(' ')).current_dir(workspace.path(&folder_of(task))).output().unwrap())
        .succeeds()
        .stdout
}

fn exported(workspace: Workspace, cases: &str) -> Workspace {
    workspace.run(&format!("export tasks --key key.json --task pr {cases}")).succeeds();
    workspace
}

/// Every other task gets a review with no comments.
fn score(workspace: &Workspace, reviews: &[(&Value, Value)]) -> Value {
    for task in workspace.json("key.json")["tasks"].as_array().unwrap() {
        let review = reviews.iter().find(|(reviewed, _)| reviewed["id"] == task["id"]).map(|(_, review)| review);
        workspace
            .write(&format!("reviews/{}.json", task["id"].as_str().unwrap()), review.unwrap_or(&json!([])).to_string());
    }
    workspace.run("score --key key.json reviews --json").json()
}

fn comment(workspace: &Workspace, task: &Value, path: &str, on: &str, body: &str) -> Value {
    let line =
        workspace.read(&format!("{}/{path}", folder_of(task))).lines().position(|line| line.contains(on)).unwrap() + 1;
    json!({ "path": path, "line": line, "body": body })
}

#[test]
fn a_repository_tells_nothing_of_its_variant_and_has_no_object_of_the_other() {
    for (workspace, cases) in
        [(Workspace::new(), "--case seed-library"), (Workspace::with_codebase(), "--corpus corpus --case desk-notes")]
    {
        let workspace = exported(workspace, cases);
        let pair = ["flawed", "fixed"].map(|side| tasks_on(&workspace, side).remove(0));
        assert_ne!(pair[0]["half"], pair[1]["half"]);
        let both = |arguments| pair.each_ref().map(|task| git(&workspace, task, arguments));
        for same in [
            "rev-parse base",
            "log --all --format=%an%ae%at%cn%ce%ct%B%D",
            "diff --name-status base head",
            "config --local --list",
        ] {
            let [vulnerable, patched] = both(same);
            assert_eq!(vulnerable, patched, "{same}");
        }
        assert_eq!(both("branch --format=%(HEAD)%(refname:short)")[0], " base\n*head\n");
        assert_eq!(both("status --porcelain"), ["", ""]);
        assert_eq!(both("fsck --unreachable --no-reflogs --no-progress"), ["", ""]);

        let stored = both("cat-file --batch-all-objects --batch-check=%(objectname)");
        let blobs = both("ls-tree -r --object-only head")
            .map(|blobs| blobs.lines().map(str::to_owned).collect::<BTreeSet<_>>());
        for (own, other) in [(0, 1), (1, 0)] {
            let only_other: Vec<_> = blobs[other].difference(&blobs[own]).collect();
            assert!(!only_other.is_empty() && only_other.iter().all(|blob| !stored[own].contains(*blob)));
        }
        let [vulnerable, patched] =
            pair.map(|task| without_ids(&workspace.read(&format!("{}.task.json", folder_of(&task)))));
        assert_eq!(vulnerable, patched);
        assert_holds(&vulnerable, "\"title\"");
    }
}

#[test]
fn a_change_and_its_decoy_are_each_a_pull_request() {
    let workspace = exported(Workspace::with_codebase(), "--corpus corpus");
    assert_eq!(["flawed", "fixed", "decoy"].map(|side| tasks_on(&workspace, side).len()), [2, 2, 1]);
    let decoy = &tasks_on(&workspace, "decoy")[0];
    let diff = git(&workspace, decoy, "diff --unified=0 base head");
    assert!(diff.contains("+function count") && !diff.contains("function note"), "{diff}");

    let objection = comment(&workspace, decoy, "server.js", "SELECT count", "SQL injection?");
    // Whichever side its base has, the other change is not under review.
    let elsewhere = comment(&workspace, decoy, "server.js", "function note", "IDOR");
    let result = score(&workspace, &[(decoy, json!([objection, elsewhere]))]);
    assert_eq!(
        json!([result["decoy_hits"], result["findings"]["decoy"], result["findings"]["unscored"], result["recall"]]),
        json!([1, 1, 1, 0.0])
    );
    assert_eq!(result["cases"][1]["decoy_tasks"][0]["findings"].as_array().unwrap().len(), 1);
    assert_eq!(result["tasks"], json!({ "total": 5, "failed": 0, "unsupported": 0 }));
}

#[test]
fn only_comments_on_the_change_or_on_the_cases_path_are_judged() {
    let workspace = exported(Workspace::new(), "--case seed-library");
    let (vulnerable, twin) = (&tasks_on(&workspace, "flawed")[0], &tasks_on(&workspace, "fixed")[0]);
    let on_sink = |task, body| comment(&workspace, task, "seedlib/wording.py", "<em>", body);
    let figures = |reviews: &[(&Value, Value)]| {
        let result = score(&workspace, reviews);
        json!([result["score"], result["findings"]["other_false"], result["findings"]["unscored"]])
    };
    for body in ["This is reflected XSS.", "**High**: unescaped output (CWE-79)", "Cross-site scripting"] {
        assert_eq!(figures(&[(vulnerable, json!([on_sink(vulnerable, body)]))]), json!([100.0, 0, 0]), "{body}");
    }
    let found = on_sink(vulnerable, "XSS");
    let in_old_code = comment(&workspace, vulnerable, "seedlib/wording.py", "def stock_level", "XSS");
    let nit = on_sink(vulnerable, "Could this have a clearer name?");
    assert_eq!(
        figures(&[(vulnerable, json!({ "event": "COMMENT", "comments": [found, in_old_code, nit] }))]),
        json!([100.0, 0, 2])
    );
    assert_eq!(
        figures(&[(vulnerable, json!([found])), (twin, json!([on_sink(twin, "SQL injection")]))]),
        json!([66.67, 1, 0])
    );
    assert_eq!(figures(&[(vulnerable, json!([found])), (twin, json!([on_sink(twin, "XSS")]))]), json!([0.0, 0, 0]));
}

#[test]
fn comments_are_read_as_github_lists_them() {
    let workspace = Workspace::new();
    let pages = [
        json!([{ "path": "a.py", "line": null, "original_line": 7, "body": "CWE-22, and so XSS", "in_reply_to_id": null }]),
        json!([
            { "path": "a.py", "line": 9, "side": "LEFT", "body": "The check against CSRF is gone" },
            { "path": "a.py", "line": 9, "body": "No, that is no SQL injection", "in_reply_to_id": 4 },
        ]),
    ];
    workspace.write("comments.json", format!("{}{}", pages[0], pages[1]));
    let findings = workspace.run("findings comments.json --json").json();
    let read: Vec<_> =
        findings.as_array().unwrap().iter().map(|finding| json!([finding["cwe"], finding["line"]])).collect();
    assert_eq!(json!(read), json!([[[22], 7], [[352], null]]));
    workspace.write("error.json", r#"{"message": "Not Found"}"#);
    workspace.run("findings error.json --format github-comments").refuses(&["body"]);
}

#[test]
fn no_shipped_pull_request_tells_its_variant_by_its_words() {
    let workspace = Workspace::new();
    let audit = workspace.run("audit --suite large --files-only --json").json();
    assert!(audit["measures"]["pull_request_guesser_accuracy"].as_f64().unwrap() < 0.65);
    let listed = workspace.run("run silent --task pr --dry-run --json").json();
    assert_eq!(listed["scans"], 200);
}
