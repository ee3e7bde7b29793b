//! `report`: the site in a real browser, and the files beside it.

use std::process::Command;

use serde_json::{Value, json};

use crate::decisions::Field;
use crate::support::*;

const MARKUP: &str =
    "=1+1<img src=//elsewhere.example/x onerror=alert(1)></title><marquee>|[a](http://elsewhere.example)\u{1b}";

/// Two plain runs, and one with markup in its name, its rule and its reason.
fn field() -> Field {
    let field = Field::new();
    field.add("alpha", &[field.flaws("flawed", 0..4), field.decoy(0, 0)]);
    field.add("beta", &[field.flaws("flawed", 2..11), field.flaws("fixed", 2..5)]);
    let mut claims = [field.flaws("flawed", 0..2), field.flaws("flawed", 0..1)].concat();
    claims.iter_mut().for_each(|claim| (claim["rule"], claim["reason"]) = (json!(MARKUP), json!(MARKUP)));
    claims[2]["file"] = json!(MARKUP);
    field.0.write("claims.json", json!({ "tool": MARKUP, "version": MARKUP, "claims": claims }).to_string());
    field.0.run("score --key key.json claims.json --run-dir runs/markup").succeeds();
    field
}

/// The browser has no network, and sees what it asks for all the same. It visits every page, and works `page`.
pub fn browse(workspace: &Workspace, folder: &str, page: &str) -> Value {
    let checks = workspace.run("doctor --json").json()["checks"].clone();
    let chromium =
        checks.as_array().unwrap().iter().find(|check| check["name"] == "browser").unwrap()["detail"].clone();
    let mut command = Command::new("bwrap");
    command.args([
        "--unshare-net",
        "--unshare-pid",
        "--dev-bind",
        "/",
        "/",
        "--proc",
        "/proc",
        "--tmpfs",
        "/tmp",
        "--ro-bind",
    ]);
    command.arg(workspace.path(folder)).args([
        "/tmp/site",
        "--ro-bind",
        ROOT,
        "/tmp/project",
        "--chdir",
        "/",
        "python3",
        "-B",
    ]);
    command.args(["/tmp/project/tests/fixtures/site_check.py", chromium.as_str().unwrap(), "/tmp/site", page]);
    Outcome::from(command.env("PYTHONPATH", "/tmp/project/src/sandbox/guest").output().unwrap()).json()
}

#[test]
fn the_site_works_in_a_browser_by_keyboard_and_at_a_phones_width() {
    let field = field();
    field.0.run("report runs --out site --prevalence 0.01").succeeds();
    let seen = browse(&field.0, "site", "index.html");
    for list in ["errors", "requests_out", "broken_links", "too_wide", "markup"] {
        assert_eq!(seen[list], json!([]), "{list}");
    }
    assert_holds(
        seen["text"].as_str().unwrap(),
        "=1+1<img src=//elsewhere.example/x onerror=alert(1)></title><marquee>",
    );
    assert_eq!(
        (&seen["pages"], &seen["all_cases"], &seen["searched"]),
        (&json!(13), &json!(12), &json!(["classic/bike-hire"]))
    );
    assert_eq!(seen["found_by_none"], json!([field.tasks("flawed")[11]["case"]]));
    assert_eq!((&seen["sorted"][0][2], &seen["sorted"][1][0]), (&json!("beta"), &json!("beta")));
    assert_ne!(seen["themes"][0], seen["themes"][1]);

    // The same check does see a page that is wrong.
    field.0.edit(
        "site/index.html",
        "</main>",
        "<img src=\"http://elsewhere.example/\"><a href=\"gone.html\">x</a><hr width=900></main>",
    );
    let seen = browse(&field.0, "site", "index.html");
    assert!(
        ["errors", "requests_out", "broken_links", "too_wide", "markup"].iter().all(|list| seen[list] != json!([])),
        "{seen}"
    );
}

#[test]
fn a_case_page_has_the_fix_the_reasons_and_each_finding_at_its_line() {
    let field = field();
    field.0.run("report runs --out site").succeeds();
    let page = scraper::Html::parse_document(&field.0.read("site/cases/001-classic-air-quality.html"));
    let texts = |selector: &str| {
        page.select(&scraper::Selector::parse(selector).unwrap())
            .map(|tag| tag.text().collect())
            .collect::<Vec<String>>()
    };
    let line = &field.flaws("flawed", 0..1)[0]["line"];
    assert_holds(&texts(&format!(".flaw[data-line='{line}'] + .note"))[0], "alpha on the vulnerable app: matched");
    assert_holds(&texts(".decoy[data-line] + .note")[0], "alpha on the twin: decoy");
    assert!(!texts(".diff .added").is_empty() && texts(".reason").contains(&"missed: no finding".to_owned()));
}

#[test]
fn outside_text_stays_text_in_markdown_csv_and_xml() {
    let field = field();
    field.0.run("report runs --out site").succeeds();
    field.0.run("gate runs/alpha --baseline runs/markup --min-score 99 --summary site/gate.md").exits(1);
    field.0.run("gate runs/markup --baseline runs/alpha --summary site/gate.md --junit gate.xml").exits(1);
    for page in ["site/report.md", "site/gate.md"].map(|file| field.0.read(file)) {
        assert_holds(
            &page,
            r"=1+1&lt;img src=//elsewhere.example/x onerror=alert(1)&gt;&lt;/title&gt;&lt;marquee&gt;\|\[a\](htt",
        );
        assert!(!page.contains('<') && !page.contains("(http://") && !page.contains('\u{1b}'));
    }
    for sheet in ["leaderboard", "differences", "cases"] {
        let records = csv::Reader::from_path(field.0.path(&format!("site/{sheet}.csv"))).unwrap().into_records();
        let cells: Vec<_> =
            records.flat_map(|record| record.unwrap().iter().map(str::to_owned).collect::<Vec<_>>()).collect();
        assert!(
            cells.iter().any(|cell| cell.starts_with("'=1+1"))
                && !cells.iter().any(|cell| cell.starts_with('=') || cell.starts_with("'-"))
        );
    }
    let parse = "import sys, xml.etree.ElementTree as x; print(x.parse(sys.argv[1]).find('testsuite').get('name'))";
    assert!(
        Outcome::from(Command::new("python3").args(["-c", parse]).arg(field.0.path("gate.xml")).output().unwrap())
            .succeeds()
            .stdout
            .starts_with("=1+1<img")
    );
}

#[test]
fn a_copied_run_gives_the_same_report_and_a_public_one_tells_nothing_of_the_corpus() {
    let (workspace, elsewhere) = (Workspace::new(), Workspace::new());
    workspace.run("new case hushed/evening --corpus corpus").succeeds();
    let classes = std::fs::read_to_string(format!("{ROOT}/corpus/classes.toml")).unwrap();
    workspace.write("corpus/classes.toml", classes.replace("path-traversal", "whispered"));
    workspace.edit("corpus/hushed/evening/case.toml", "path-traversal", "whispered");
    workspace.run("run ruff oracle silent --corpus corpus --suite hushed --run-dir runs").succeeds();
    workspace.run("report runs --out site").succeeds();
    files(&workspace.path("runs"))
        .into_iter()
        .for_each(|(path, bytes)| elsewhere.write(&format!("copy/{path}"), bytes));
    elsewhere.run_without_tools("report copy --out site").succeeds();
    assert_eq!(files(&elsewhere.path("site")), files(&workspace.path("site")));

    let task = &workspace.json("runs/oracle/key.json")["tasks"][0];
    let private = ["hushed", "evening", "whispered", "handout", "app.py", task["id"].as_str().unwrap()];
    let told = || {
        let all: String = files(&workspace.path("site"))
            .into_iter()
            .map(|(path, bytes)| path + &String::from_utf8(bytes).unwrap())
            .collect();
        assert!(!all.contains(task["canary"].as_str().unwrap()));
        private.into_iter().filter(|word| all.contains(word)).count()
    };
    assert_eq!(told(), 5);
    workspace.write("site/CNAME", "example.org");
    workspace.run("report runs --out site --public").succeeds();
    assert_eq!((told(), workspace.read("site/CNAME")), (0, "example.org".to_owned()));
    workspace.run("report runs --out corpus").refuses(&["not empty and is not a report"]);
}
