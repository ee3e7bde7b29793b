//! `score --truth`, on small benchmarks written here. `scripts/check-data` runs it on the real ones.

use serde_json::{Value, json};

use crate::support::*;

const OWASP: &str = "# test name, category, real vulnerability, cwe, Benchmark version: 9, 2030-01-1
BenchmarkTest00001,sqli,true,89
BenchmarkTest00002,sqli,true,564
BenchmarkTest00003,sqli,false,89
BenchmarkTest00004,sqli,false,89
BenchmarkTest00005,xss,true,79
BenchmarkTest00006,xss,false,79
";

#[test]
fn owasp_averages_the_categories() {
    let workspace = Workspace::new();
    let report = "cwe,file,line,url\n89,src/BenchmarkTest00001.java,5,\n89,,,https://localhost:18443/b/BenchmarkTest00002.html?x=00004\n\
                  89,C:\\BenchmarkTest00004\\BenchmarkTest00003.java,5,\n80,BenchmarkTest00005.java,5,\n89,Helper.java,5,\n";
    workspace.write("report", report);
    for truth in [
        OWASP.to_owned(),
        format!("\u{feff}Expected;;\r\n{}", OWASP.replace(',', ";").replace("true", "TRUE").replace('\n', "\r\n")),
    ] {
        workspace.write("truth", truth);
        let result = workspace.run("score --truth truth report --json").json();
        // sqli: 2/2 - 1/2. xss: 0/1 - 0/1.
        assert_eq!((&result["benchmark"], &result["score"]), (&json!("owasp"), &json!(25.0)));
        assert_eq!(result["counts"], json!({"tp": 2, "fp": 1, "fn": 1, "tn": 2}));
        assert_eq!((&result["no_line"]["findings"], &result["no_line"]["score_without"]), (&json!(1), &json!(0.0)));
    }
    insta::assert_snapshot!(workspace.run("score --truth truth report -v").succeeds().stdout);
}

#[test]
fn a_wrong_truth_or_a_report_on_something_else_refuses() {
    let workspace = Workspace::with_export();
    workspace.write("report", "cwe,file\n89,Helper.java\n");
    workspace.write("good", OWASP);
    workspace.write("bad", OWASP.replace("xss,true", "xss,maybe"));
    workspace.run("score --truth good report").refuses(&["none is in a test", "Helper.java"]);
    workspace.run("score --truth bad report").refuses(&["bad: line 6 column 3", "`maybe` is not true or false"]);
    workspace.run("score --truth key.json report").refuses(&["key.json", "goes with --key"]);
    workspace.run("score --truth report report").refuses(&["not a ground-truth format that proofmark knows"]);
    workspace.run("score --truth tasks report").refuses(&["has no <repo>/ground-truth.json"]);
}

/// Two flaws whose tolerances overlap, and a trap on top of the first.
fn ground_truth() -> String {
    let entry = |is_real, line| json!({"is_vulnerable": is_real, "acceptable_cwes": ["CWE-89"], "file": "app.py", "location": {"start_line": line, "end_line": line}});
    json!({"findings": [entry(false, 100), entry(true, 100), entry(true, 115)]}).to_string()
}

fn results(lines: &[Option<u32>]) -> String {
    let result = |line| json!({"check_id": "r", "path": ".\\app.py", "start": {"line": line}, "extra": {"metadata": {"cwe": "CWE-89: x"}}});
    json!({"results": lines.iter().map(result).collect::<Vec<_>>()}).to_string()
}

#[test]
fn realvuln_takes_findings_in_order_and_says_when_that_matters() {
    let workspace = Workspace::new();
    workspace.write("truth.json", ground_truth());
    let scored = |lines: &[Option<u32>]| -> Value {
        workspace.write("run.json", results(lines));
        workspace.run("score --truth truth.json run.json --json").json()
    };
    // Line 108 fits both flaws and takes the first, so line 90 is left with the trap.
    let unlucky = scored(&[Some(108), Some(90)]);
    assert_eq!((&unlucky["counts"], &unlucky["score"]), (&json!({"tp": 1, "fp": 1, "fn": 1, "tn": 0}), &json!(50.0)));
    assert_eq!(unlucky["order"], json!({"changes_score": true, "changes_counts": true, "low": 50.0, "high": 100.0}));
    let outside = scored(&[Some(89), Some(126)]);
    assert_eq!((&outside["counts"]["fp"], &outside["order"]["changes_score"]), (&json!(2), &json!(false)));
    let lineless = scored(&[None, None]);
    assert_eq!((&lineless["score"], &lineless["no_line"]["score_without"]), (&json!(100.0), &json!(0.0)));
}

#[test]
fn realvuln_averages_runs_and_sums_repositories() {
    let workspace = Workspace::new();
    for repo in ["one", "two"] {
        workspace.write(&format!("truth/{repo}/ground-truth.json"), ground_truth());
    }
    workspace.write("results/one/tool/run-1.json", results(&[Some(100), Some(120), Some(1)]));
    workspace.write("results/one/tool/run-2.json", results(&[Some(100)]));
    workspace.write("results/one/tool/run-2.metrics.json", "{}");
    workspace.write("results/three/tool/run-1.json", results(&[]));
    let outcome = workspace.run("score --truth truth results --json");
    assert_holds(&outcome.stderr, "left out the results on three");
    // The means 1.5, 0.5 and 0.5 round to even. The repository with no result adds two misses and a trap.
    let scanner = &outcome.json()["scanners"][0];
    assert_eq!(
        (&scanner["name"], &scanner["counts"], &scanner["score"]),
        (&json!("tool"), &json!({"tp": 2, "fp": 0, "fn": 2, "tn": 2}), &json!(52.6))
    );
}
