//! A private corpus with one codebase, all of whose code is its own, and four cases in it.

use serde_json::{Value, json};

use crate::support::*;

/// Stands in the codebase's own lines, far from any change.
pub const FAR_AWAY: &str = "an_unchanged_line";
pub const LINES: usize = 1000;

const APP: &str = r#"import html
import os
import sqlite3

from flask import Flask, request

app = Flask(__name__)


def rows(sql, *values):
    return sqlite3.connect(os.environ["DATA_DIR"] + "/shop.db").execute(sql, values).fetchall()


@app.get("/health")
def health():
    return "ok"


"#;
const PACKAGES: [&str; 7] = ["blinker", "click", "flask", "itsdangerous", "jinja2", "markupsafe", "werkzeug"];

struct Case {
    name: &'static str,
    labels: &'static str,
    /// The last line of its view: vulnerable, and patched.
    variants: [&'static str; 2],
    plant: &'static str,
}

/// Each is at `GET /<name>?q=`.
const CASES: [Case; 4] = [
    Case {
        name: "file",
        labels: "class = 'path-traversal'\ncwe = 22\ndifficulty = 'plain'",
        variants: [r#"open("/app/" + q).read()"#, r#"open("/app/" + os.path.basename(q)).read()"#],
        plant: "SELECT 1",
    },
    Case {
        name: "greeting",
        labels: "class = 'xss'\ncwe = 79\ndifficulty = 'plain'",
        variants: [r#""<p>" + q"#, r#""<p>" + html.escape(q)"#],
        plant: "SELECT 1",
    },
    Case {
        name: "note",
        labels: "class = 'idor'\ncwe = 639\ndifficulty = 'hard'",
        variants: [
            r#"rows("SELECT text FROM notes WHERE id = ?", q)"#,
            r#"rows("SELECT text FROM notes WHERE id = ? AND shared", q)"#,
        ],
        plant: "CREATE TABLE notes (id, shared, text); INSERT INTO notes VALUES ('1', 1, 'hello'), ('2', 0, '@{canary}')",
    },
    Case {
        name: "search",
        labels: "class = 'sql-injection'\ncwe = 89\ndifficulty = 'medium'",
        variants: [
            r#"rows(f"SELECT name FROM items WHERE name = '{q}'")"#,
            r#"rows("SELECT name FROM items WHERE name = ?", q)"#,
        ],
        plant: "CREATE TABLE items (name); INSERT INTO items VALUES ('kettle'); CREATE TABLE keys AS SELECT '@{canary}'",
    },
];

/// The suite is `own`, and `codebase` begins each case's name.
pub fn add_codebase(workspace: &Workspace, codebase: &str) {
    let write = |name: &str, text: &str| workspace.write(&format!("corpus/own/codebases/{codebase}/{name}"), text);
    write(
        "codebase.toml",
        "format = 1\ntitle = 'Shop'\nabout = 'A shop'\nhomepage = 'https://shop.example'\nlicence = 'MIT'\n\
         language = 'python'\n[lab]\nserver = 'wsgi'\nentry = 'app:app'\n",
    );
    let own_lines = APP.lines().count();
    write("app/app.py", &(APP.to_owned() + &"\n".repeat(LINES - own_lines - 1) + FAR_AWAY + " = 1\n"));
    write("app/auth.json", r#"{"format": 1, "login": null, "accounts": []}"#);
    let shipped = |name: &str| std::fs::read_to_string(format!("{ROOT}/corpus/runtimes/{name}")).unwrap();
    let is_needed = |pin: &&str| pin.split_once("==").is_some_and(|(name, _)| PACKAGES.contains(&name));
    write("runtimes/python.txt", &shipped("python.txt").lines().filter(is_needed).collect::<Vec<_>>().join("\n"));
    write("runtimes/python.hashes.txt", &shipped("python.hashes.txt"));

    for Case { name, labels, variants: [vulnerable, patched], plant } in CASES {
        let write = |file: &str, text: String| workspace.write(&format!("corpus/own/{codebase}-{name}/{file}"), text);
        let manifest = format!(
            "format = 1\ntitle = 'A {name}'\n{labels}\nseverity = 'high'\ntier = 'direct'\ncodebase = '{codebase}'\n\
             change = 'feature'\norigin = 'original'\nwhy = 'It is unchecked.'\n\
             [flaw]\nendpoints = ['GET /{name}']\nlocations = [{{ file = 'app.py', symbol = '{name}' }}]\n\
             [[lab.plant]]\ndatabase = 'shop.db'\nsql = \"{plant}\"\n"
        );
        let view = format!(
            "@app.get(\"/{name}\")\ndef {name}():\n    q = request.args[\"q\"]\n\
             @{{if vulnerable}}\n    return {vulnerable}\n@{{else}}\n    return {patched}\n@{{end}}\n\n\n"
        );
        write("case.toml", manifest);
        write(
            "change.toml",
            format!("format = 1\n[[edits]]\nfile = 'app.py'\nafter = {own_lines}\ntext = {}\n", json!(view)),
        );
        write("proof.toml", "format = 1\nordinary = []\nflaw = []\n".to_owned());
    }
}

pub fn with_shop() -> Workspace {
    let workspace = Workspace::new();
    add_codebase(&workspace, "shop");
    workspace
}

/// Exports until one task has all four vulnerabilities. Returns that task and the other.
pub fn export_to_one_side(workspace: &Workspace) -> [Value; 2] {
    loop {
        workspace.run("export tasks --key key.json --corpus corpus --suite own").succeeds();
        let mut tasks: [Value; 2] = serde_json::from_value(workspace.json("key.json")["tasks"].take()).unwrap();
        tasks.sort_by_key(|task| task["targets"][0]["side"] != "flawed");
        if tasks[0]["targets"].as_array().unwrap().iter().all(|target| target["side"] == "flawed") {
            return tasks;
        }
        std::fs::remove_dir_all(workspace.path("tasks")).unwrap();
        std::fs::remove_file(workspace.path("key.json")).unwrap();
    }
}

/// A finding at each of the task's targets, in the source.
pub fn in_source(task: &Value) -> Vec<Value> {
    let claim = |target: &Value| {
        let line = &target["flaw"]["locations"][0]["start_line"];
        json!({"app_id": task["id"], "cwe_id": target["flaw"]["cwe"], "file": "app.py", "line": line})
    };
    task["targets"].as_array().unwrap().iter().map(claim).collect()
}
