//! Every reader passes one suite. Each fixture, named for its format, holds the same finding.

use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

fn fixtures() -> Vec<(String, String)> {
    let all = files(&Path::new(ROOT).join("tests/fixtures/reports")).into_iter();
    all.map(|(name, bytes)| (name.split('.').next().unwrap().to_owned(), String::from_utf8(bytes).unwrap())).collect()
}

/// The file's name never tells its format.
fn attempt(content: impl AsRef<[u8]>, flags: &str) -> Outcome {
    let workspace = Workspace::new();
    workspace.write("report.txt", content);
    workspace.run(&format!("findings report.txt --json {flags}"))
}

fn read(content: impl AsRef<[u8]>) -> Value {
    attempt(content, "").json()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn every_format_has_a_fixture() {
    let message = attempt("{\"name\": 1}", "").exits(2).stderr;
    for format in message.trim().rsplit(": ").next().unwrap().split(", ") {
        assert!(fixtures().iter().any(|(name, _)| name == format), "{format} has no fixture");
    }
}

#[test]
fn each_format_is_known_by_its_content_and_gives_the_finding() {
    for (format, text) in fixtures() {
        let outcome = attempt(&text, "");
        assert_holds(&outcome.stderr, &format!("1 finding as {}", format.replace("snyk", "sarif")));
        let mut expected = json!({"rule": "R1", "cwe": [89], "file": "shop/db.py", "line": 12, "symbol": null, "method": null, "url": null, "app_id": null});
        if text.contains("9001") {
            (expected["file"], expected["line"]) = (Value::Null, Value::Null);
            (expected["method"], expected["url"]) = (json!("GET"), json!("http://localhost:9001/items?q=1&r=2"));
        }
        if format == "github-comments" {
            expected["rule"] = Value::Null;
        }
        if format == "sqlmap" {
            (expected["rule"], expected["cwe"], expected["method"]) = (json!("sqlmap"), json!([]), Value::Null);
        }
        assert_eq!(outcome.json(), json!([expected]), "{format}");
        assert_eq!(attempt(&text, &format!("--format {format}")).json(), json!([expected]), "{format}");
    }
}

#[test]
fn however_a_report_is_saved_it_reads_the_same() {
    for (format, text) in fixtures() {
        let (clean, marked) = (read(&text), format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<_>>();
        let spellings =
            ["cwe-89", "CWE-089", "CWE-89: SQL injection"].map(|cwe| text.replace("CWE-89", cwe).into_bytes());
        let saved =
            [marked.clone().into_bytes(), wide(u16::to_le_bytes), gzip(&wide(u16::to_be_bytes)), gzip(text.as_bytes())];
        for variant in saved.into_iter().chain(spellings) {
            assert_eq!(read(variant), clean, "{format}");
        }
        // A bare number names a CWE only in a field that is meant for one.
        if !["sarif", "wapiti", "burp", "github-comments"].contains(&format.as_str()) {
            assert_eq!(read(text.replace("CWE-89", "89")), clean, "{format}");
        }
    }
}

#[test]
fn a_stray_line_in_sqlmaps_results_is_no_finding() {
    let results = "Target URL,Place,Parameter,Technique(s),Note(s)\nhttp://localhost:9001/?q=1,GET,q,B,\n```\n";
    attempt(results, "").refuses(&["line 3", "no `Place`"]);
}

#[test]
fn a_cut_off_report_names_the_line_and_column() {
    for (format, text) in fixtures() {
        let cut = &text[..text.trim_end().len() - 3];
        let message = attempt(cut, "").exits(2).stderr;
        assert!(
            message.contains(&format!("line {} column ", cut.lines().count().max(cut.matches('\n').count() + 1))),
            "{format}: {message}"
        );
        let packed = gzip(text.as_bytes());
        attempt(&packed[..packed.len() / 2], "").refuses(&["report.txt"]);
    }
}

#[test]
fn a_dynamic_scanners_evidence_can_confirm_a_flaw() {
    let workspace = Workspace::with_export();
    let task = workspace.task("flawed");
    workspace.write("static.json", crate::score::sarif(&[&format!("{}/app.py", workspace.id("flawed"))]).to_string());
    for (format, text) in fixtures().into_iter().filter(|(_, text)| text.contains("SHOWN")) {
        let aimed =
            text.replace("9001", &task["port"].to_string()).replace("/items", "/handout").replace("CWE-89", "CWE-22");
        for (shown, score) in [(task["canary"].as_str().unwrap(), 100.0), ("root:x:0:0", 66.67)] {
            workspace.write("live", aimed.replace("SHOWN", shown));
            assert_eq!(
                workspace.run("score --key key.json static.json live --json").json()["score"],
                score,
                "{format}"
            );
        }
    }
}

#[test]
fn a_table_as_a_spreadsheet_saves_it() {
    let clean = read("rule,cwe,file,line\nR1,89,a.py,12\nR2,,b.py,\n");
    assert_eq!(clean.as_array().unwrap().len(), 2);
    for table in [
        "sep=;\r\nScan of the shop, May;;;\r\n;;;\r\nLine Number;File Path;CWE ID;RULE\r\n12;a.py;CWE-89;R1\r\n;;;\r\n;b.py;;R2\r\n\r\n",
        "Rule\tCWE\tFile\tLine\t\n R1 \t89.0\t\"a.py\"\t12.0\t\nRule\tCWE\tFile\tLine\t\nR2\t\tb.py\nTotal: 2",
    ] {
        assert_eq!(read(table), clean, "{table}");
    }
    let plain = read("cwe,file,line\n1336,a.py,1204\n89,b.py,\n\"79,352\",c.py,12\n");
    assert_eq!(plain[2]["cwe"], json!([79, 352]));
    for formatted in [
        "cwe;file;line\n1.336;a.py;1\u{a0}204\n\u{ff18}\u{ff19};b.py;n/a\n79,352;c.py;1.2E+01\nTotal;;1216\n",
        "file,cwe,line\na.py,\"1,336\",\"1,204\"\nb.py,8.9E+01,-\nc.py,79 | 352,12\nTOTAL,1425,1216\n",
    ] {
        assert_eq!(read(formatted), plain, "{formatted}");
    }
    attempt("cwe,file,line\n89,a.py,top\n", "").refuses(&["line 2 column 3", "`top` is not a line number"]);
    attempt("cwe,file\n89,a,b.py\n", "").refuses(&["line 2 column 3", "more cells than the header"]);
    attempt("name,age\nx,3\n", "").refuses(&["a column `cwe` or `rule`"]);
}

#[test]
fn unknown_json_is_an_error_and_a_clean_report_is_not() {
    for unknown in [
        "{}",
        "[1]",
        "[{\"a\": 1}]",
        "{\"results\": [{\"a\": 1}]}",
        "{\"metrics\": {}}",
        "<html></html>",
        "<report><a/></report>",
    ] {
        attempt(unknown, "").refuses(&["not a report format that proofmark knows", "sarif, claims, bandit, semgrep"]);
    }
    for clean in ["{\"results\": []}", "<issues/>", "{\"version\": \"15.0.0\", \"vulnerabilities\": []}"] {
        assert_eq!(read(clean), json!([]), "{clean}");
    }
    attempt("```json\n{\"claims\": []}\n```", "").refuses(&["code fence"]);
    assert_eq!(attempt("", "--format nuclei").json(), json!([]));
}

#[test]
fn reports_that_say_they_failed_are_heard() {
    for failed in [
        "[]",
        r#"{"site": []}"#,
        r#"{"runs": []}"#,
        r#"{"runs": null}"#,
        r#"{"runs": [{"tool": {}}]}"#,
        r#"{"results": [], "errors": [{"level": "error", "message": "bad rule"}]}"#,
        r#"{"results": [], "paths": {"scanned": []}}"#,
        r#"{"results": [], "metrics": {"_totals": {}}}"#,
        r#"{"vulnerabilities": [], "scan": {"status": "failure"}}"#,
    ] {
        assert_holds(&attempt(failed, "").succeeds().stderr, "warning: the report says that the scan failed");
    }
}

#[test]
fn limits_are_stated_when_they_are_met() {
    let json = |depth: usize| {
        format!(
            "{{\"claims\": [], \"a\": \"[[\\\"{{\",\n\"skipped\": {}{}}}",
            "[".repeat(depth - 1),
            "]".repeat(depth - 1)
        )
    };
    let xml = |depth: usize| format!("<issues>{}{}</issues>", "<a>".repeat(depth - 1), "</a>".repeat(depth - 1));
    assert_eq!([read(json(128)), read(xml(128))], [json!([]), json!([])]);
    attempt(json(129), "").refuses(&["limit of 128", "line 2 column 139"]);
    attempt(xml(129), "").refuses(&["limit of 128", "line 1 column"]);
    attempt("[".repeat(100_000), "").refuses(&["limit of 128"]);

    let workspace = Workspace::new();
    std::fs::File::create(workspace.path("huge")).unwrap().set_len((4 << 30) + 1).unwrap();
    workspace.run("findings huge").refuses(&["limit of 4 GiB"]);
}

#[test]
fn xml_entities_are_neither_expanded_nor_fetched() {
    let (workspace, listener) = (Workspace::new(), Listener::start());
    workspace.write("private.txt", "private");
    let report = format!(
        "<!DOCTYPE issues SYSTEM \"http://127.0.0.1:{port}/dtd\" [<!ENTITY a \"ha\"><!ENTITY b \"&a;&a;\">\
         <!ENTITY file SYSTEM \"file://{}\"><!ENTITY web SYSTEM \"http://127.0.0.1:{port}/\">]>\
         <issues><issue><type>&b; &file; &web;</type></issue></issues>",
        workspace.path("private.txt").display(),
        port = listener.port(),
    );
    assert_eq!(read(report)[0]["rule"], "&b; &file; &web;");
    assert!(!listener.was_reached());
}

#[test]
fn a_report_may_come_through_a_pipe() {
    let workspace = Workspace::new();
    let mut command = workspace.command("findings /dev/stdin --json");
    let mut child = command.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"cwe,file\n89,a.py\n").unwrap();
    assert_eq!(Outcome::from(child.wait_with_output().unwrap()).json()[0]["file"], "a.py");
}

#[test]
fn rules_give_cwes_to_a_report_that_has_none() {
    let workspace = Workspace::new();
    workspace.write("report", "rule,file\nB307,a.py\nmy.rule,b.py\n");
    assert_holds(
        &workspace.run("findings report").succeeds().stderr,
        "no finding has a CWE, so none can match. Map rule ids to CWEs with --rules FILE",
    );
    let cwes = |rules: &str| {
        let found = workspace.run(&format!("findings report --rules {rules} --json")).json();
        json!([found[0]["cwe"], found[1]["cwe"]])
    };
    workspace.write("mine.toml", "[rules]\n\"my.rule\" = \"CWE-089\"\n");
    assert_eq!([cwes("bandit-tuned"), cwes("mine.toml")], [json!([[95], []]), json!([[], [89]])]);
    for (rules, part) in [
        ("[rules]\nB307 = [\"eval\"]", "is not a CWE"),
        ("[rules]\nmy.rule = [89]", "in quotes"),
        ("format = 2", "`format` is 2"),
    ] {
        workspace.write("mine.toml", rules);
        workspace.run("findings report --rules mine.toml").refuses(&["mine.toml", part]);
    }
    workspace.run("findings report --rules bandit-tunde").refuses(&["did you mean `bandit-tuned`?"]);
}
