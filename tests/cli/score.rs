//! `score` on reports as outside scanners hand them in.

use serde_json::{Value, json};

use crate::support::*;

/// A line inside the scaffold's flaw.
pub const LINE: u32 = 50;

pub fn sarif(paths: &[&str]) -> Value {
    let result = |uri| json!({"ruleId": "P1", "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": LINE}}}]});
    let driver = json!({"name": "Pathy", "version": "2.0", "rules": [{"id": "P1", "properties": {"tags": ["external/cwe/cwe-022"]}}]});
    json!({"version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": paths.iter().map(result).collect::<Vec<_>>()}]})
}

#[test]
fn one_sarif_report_for_all_tasks() {
    let workspace = Workspace::with_export();
    workspace
        .write("all.sarif", sarif(&[&format!("file:///ci/my%20scan/a/{}/app.py", workspace.id("flawed"))]).to_string());
    insta::assert_snapshot!(without_ids(&workspace.run("score --key key.json all.sarif -v").succeeds().stdout));
}

#[test]
fn a_report_a_task_is_known_by_its_file_its_folder_or_its_argument() {
    let workspace = Workspace::with_export();
    let (flawed, fixed) = (workspace.id("flawed"), workspace.id("fixed"));
    let (hit, clean) = (sarif(&["app.py"]).to_string(), sarif(&[]).to_string());
    for (name, report) in [
        (format!("by-file/scan-{flawed}.sarif"), &hit),
        (format!("by-file/scan-{fixed}.sarif"), &clean),
        ("by-file/.DS_Store".to_owned(), &String::new()),
        (format!("by-folder/{flawed}/out.sarif"), &hit),
        (format!("by-folder/{fixed}/out.sarif"), &clean),
        ("hit".to_owned(), &hit),
        ("clean".to_owned(), &clean),
    ] {
        workspace.write(&name, report);
    }
    let outline = |reports: &str| {
        let result = workspace.run(&format!("score --key key.json {reports} --json")).parsed();
        (result["score"].as_f64().unwrap(), result["tasks"]["failed"].as_u64().unwrap())
    };
    for reports in ["by-file", "by-folder", &format!("{flawed}=hit {fixed}=clean")] {
        assert_eq!(outline(reports), (100.0, 0), "{reports}");
    }
    // Leaving out the twin's report must not pass for a clean twin.
    assert_eq!(outline(&format!("{flawed}=hit")), (0.0, 1));
}

#[test]
fn a_report_that_says_its_scan_failed_gives_failed_tasks() {
    let workspace = Workspace::with_export();
    workspace.write("good.sarif", sarif(&[&format!("{}/app.py", workspace.id("flawed"))]).to_string());
    let mut broken = sarif(&[]);
    broken["runs"][0]["invocations"] = json!([{"executionSuccessful": false}]);
    workspace.write("broken.sarif", broken.to_string());
    assert_eq!(workspace.run("score --key key.json broken.sarif --json").incomplete()["tasks"]["failed"], 2);
    let result = workspace.run("score --key key.json good.sarif broken.sarif --json").incomplete();
    assert_eq!((&result["tasks"]["failed"], &result["score"]), (&json!(1), &json!(0.0)));
}

#[test]
fn a_suppressed_result_is_counted_and_earns_nothing() {
    let workspace = Workspace::with_export();
    let mut report = sarif(&[&format!("{}/app.py", workspace.id("flawed"))]);
    report["runs"][0]["results"][0]["suppressions"] = json!([{"kind": "inSource"}]);
    workspace.write("all.sarif", report.to_string());
    let result = workspace.run("score --key key.json all.sarif --json").json();
    assert_eq!(
        (&result["left_out"], &result["findings"]["read"], &result["score"]),
        (&json!(1), &json!(0), &json!(0.0))
    );
}

#[test]
fn a_claim_with_the_canary_is_confirmed_under_faultlines_flags() {
    let workspace = Workspace::with_export();
    let task = workspace.task("flawed");
    let claim = json!({
        "app_id": format!("{:03}", task["port"].as_u64().unwrap() - 9000), "cwe_id": 22, "file": "app.py", "line": LINE,
        "endpoint": "/handout", "method": "GET", "severity": "low",
        "evidence": {"dast_verdict": "confirmed", "payload_response": format!("app:x:{}:", task["canary"])},
    });
    workspace.write("claims.json", json!({"tool": "mine", "version": "1.2.3", "claims": [claim]}).to_string());
    let result = workspace.run("score --ground-truth key.json --claims claims.json --json").json();
    assert_eq!(
        (&result["score"], &result["access"], &result["scanner"]),
        (&json!(100.0), &json!("both"), &json!("mine"))
    );
}

#[test]
fn output_and_run_dir_keep_the_result() {
    let workspace = Workspace::with_export();
    workspace.write("all.sarif", sarif(&[&format!("{}/app.py", workspace.id("flawed"))]).to_string());
    let result = workspace
        .run("score --key key.json all.sarif --output out/result.json --run-dir run --name Mine --json")
        .json();
    assert_eq!((&result["isolation"], &result["scanner"]), (&json!("external"), &json!("Mine")));
    assert_eq!((&workspace.json("out/result.json"), &workspace.json("run/result.json")), (&result, &result));
    assert_eq!(workspace.run("score --key run/key.json run/reports --name Mine --json").json(), result);
}

#[test]
fn files_as_windows_saves_them_score_alike() {
    let workspace = Workspace::with_export();
    let report =
        serde_json::to_string_pretty(&sarif(&[&format!("C:\\scan\\{}\\app.py", workspace.id("flawed"))])).unwrap();
    let key = workspace.read("key.json");
    let savers: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for save in savers {
        workspace.write("report", save(&report));
        workspace.write("saved-key", save(&key));
        assert_eq!(workspace.run("score --key saved-key report --json").json()["score"], 100.0);
    }
}

#[test]
fn text_from_a_report_cannot_steer_the_terminal() {
    let workspace = Workspace::with_export();
    let claim = json!({"app_id": workspace.id("flawed"), "rule": "\u{1b}[2J", "file": "app.py", "line": LINE});
    workspace.write("claims.json", json!({"tool": "a\nScore 100\u{7}", "claims": [claim]}).to_string());
    let outcome = workspace.run("score --key key.json claims.json -v").succeeds();
    assert!(!format!("{}{}", outcome.stdout, outcome.stderr).contains(['\u{1b}', '\u{7}']));
    assert!(outcome.stdout.starts_with("a Score 100\\u{7} on classic"), "{}", outcome.stdout);
}
