//! Correct findings as real tools and models write them are matches on the shipped cases.

use serde_json::{Value, json};

use crate::score::{LINE, sarif};
use crate::support::*;

fn exported(case: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.run(&format!("export tasks --key key.json --case {case}")).succeeds();
    workspace
}

fn score(workspace: &Workspace, report: &Value, flags: &str) -> Value {
    workspace.write("report", report.to_string());
    workspace.run(&format!("score --key key.json report --json {flags}")).json()
}

fn claim(task: &Value, cwe: u32, place: &Value) -> Value {
    json!({"app_id": task["id"], "cwe_id": cwe, "file": place["file"], "line": place["end_line"]})
}

#[test]
fn a_further_cwe_matches_its_own_case() {
    for (case, cwe) in [
        ("fleet-reports", 524),
        ("staff-directory", 943),
        ("floor-planner", 706),
        ("meter-reports", 706),
        ("focus-timer", 345),
    ] {
        let workspace = exported(case);
        let task = workspace.task("flawed");
        let report = json!({"claims": [claim(&task, cwe, &task["flaw"]["locations"][1])]});
        assert_eq!(score(&workspace, &report, "")["score"], 100.0, "{case}");
        assert_holds(&workspace.run(&format!("show {case}")).stdout, &format!("Also CWE-{cwe}: "));
    }
    let workspace = exported("market-stalls");
    let task = workspace.task("flawed");
    let claims =
        [(0, 200), (1, 640)].map(|(link, cwe)| claim(&task, cwe, &task["flaw"]["links"][link]["locations"][0]));
    assert_eq!(score(&workspace, &json!({ "claims": claims }), "")["score"], 100.0);
}

#[test]
fn an_unrelated_line_of_a_template_cancels_no_true_finding() {
    let workspace = exported("tide-charts");
    let at = |side, line| json!({"app_id": workspace.id(side), "cwe_id": 79, "file": "coast/templates/coast/curve.html", "line": line});
    let result = score(&workspace, &json!({"claims": [at("flawed", 12), at("fixed", 10)]}), "");
    assert_eq!(json!([result["detection"], result["precision"]]), json!([1.0, 0.5]));
}

#[test]
fn no_shipped_case_takes_a_template_whole() {
    let corpus = files(&std::path::Path::new(ROOT).join("corpus"));
    let manifests = corpus.iter().filter(|(path, _)| path.ends_with("case.toml"));
    let mut templates = 0;
    for (path, bytes) in manifests {
        let case: Value = toml::from_slice(bytes).unwrap();
        let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let of_links = list(&case["flaw"]["links"]).into_iter().flat_map(|link| list(&link["locations"]));
        for place in of_links.chain(list(&case["flaw"]["locations"])).chain(list(&case["decoys"])) {
            // In a codebase, such a place is the lines that the case's own edits write.
            let edits = ["change.toml", "decoy.toml"].map(|file| corpus.get(&path.replace("case.toml", file)));
            let is_edited = edits
                .iter()
                .flatten()
                .any(|edits| str::from_utf8(edits).unwrap().contains(&format!("file = {}", place["file"])));
            assert!(place["symbol"].is_string() || place["lines"].is_array() || is_edited, "{path}: {place}");
            templates += usize::from(place["lines"].is_array());
        }
    }
    assert!(templates > 10);
}

#[test]
fn a_finding_on_a_decoy_does_not_match_through_a_symbol_of_the_same_name() {
    for (case, cwe, symbol) in [("subtitle-desk", 78, "run"), ("vet-records", 639, "look_up")] {
        let workspace = exported(case);
        let task = workspace.task("flawed");
        let mut on_decoy = claim(&task, cwe, &task["decoys"][0]);
        on_decoy["symbol"] = json!(symbol);
        let result = score(&workspace, &json!({"claims": [on_decoy]}), "");
        assert_eq!(json!([result["counts"]["tp"], result["decoy_hits"]]), json!([0, 1]), "{case}");
    }
}

#[test]
fn one_finding_is_a_whole_chain_when_its_flow_or_related_locations_reach_each_link() {
    let workspace = exported("print-queue");
    let task = workspace.task("flawed");
    let [leak, read] = [0, 1].map(|link| {
        let place = &task["flaw"]["links"][link]["locations"][0];
        (format!("{}/{}", workspace.id("flawed"), place["file"].as_str().unwrap()), place["end_line"].clone())
    });
    let location = |(uri, line): &(String, Value)| json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}});
    let flow = |steps: [&(String, Value); 2]| json!([{"threadFlows": [{"locations": steps.map(|step| json!({"location": location(step)}))}]}]);
    let in_sarif = |mut result: Value| {
        result["ruleId"] = json!("CWE-639");
        json!({"runs": [{"results": [result]}]})
    };
    let in_semgrep = |(path, line): &(String, Value)| json!({"path": path, "start": {"line": line}});
    let mut traced = in_semgrep(&read);
    traced["extra"] =
        json!({"metadata": {"cwe": 639}, "dataflow_trace": {"taint_source": ["CliLoc", [in_semgrep(&leak), "x"]]}});
    for (report, detection) in [
        (in_sarif(json!({"locations": [location(&read)]})), 0.5),
        (in_sarif(json!({"locations": [location(&read)], "relatedLocations": [location(&leak)]})), 1.0),
        (in_sarif(json!({"locations": [location(&read)], "codeFlows": flow([&leak, &read])})), 1.0),
        (json!({"results": [traced]}), 1.0),
        // With no place of its own, it is judged at the sink.
        (in_sarif(json!({"codeFlows": flow([&leak, &read])})), 1.0),
        (in_sarif(json!({"codeFlows": flow([&read, &leak])})), 0.0),
    ] {
        let result = score(&workspace, &report, "");
        assert_eq!(json!([result["detection"], result["findings"]["read"]]), json!([detection, 1]), "{report}");
    }
}

#[test]
fn a_recognised_tools_slips_are_corrected_and_listed() {
    let workspace = exported("ferry-timetable");
    let task = workspace.task("flawed");
    let place = &task["flaw"]["locations"][0];
    let path = format!("{}/{}", workspace.id("flawed"), place["file"].as_str().unwrap());
    let url =
        format!("http://localhost:{}{}?q=1", task["port"], task["flaw"]["endpoints"][0]["path"].as_str().unwrap());
    let rule = "python.flask.security.injection.tainted-sql-string.tainted-sql-string";
    let semgrep = |cwe| json!({"results": [{"check_id": rule, "path": path, "start": {"line": place["end_line"]}, "extra": {"metadata": {"cwe": cwe}}}]});
    let nuclei = |id, tags| json!({"template-id": id, "info": {"tags": tags}, "matched-at": url}).to_string();
    for report in [
        semgrep(704).to_string(),
        nuclei("sqli-error-based", json!([])),
        nuclei("newer-template", json!(["dast", "sqli"])),
        format!(
            "Target URL,Place,Parameter,Technique(s),Note(s)\n{url},GET,q,BU,\n{url},GET,r,T,false positive or unexploitable\n"
        ),
    ] {
        workspace.write("report", &report);
        let result = workspace.run("score --key key.json report --json").json();
        let figures =
            json!([result["counts"]["tp"], result["corrections"][0]["to"], result["corrections"][0]["findings"]]);
        assert_eq!(figures, json!([1, [89], 1]), "{report}");
        assert_holds(
            &workspace.run("score --key key.json report -v").stdout,
            result["corrections"][0]["why"].as_str().unwrap(),
        );
        let plain = workspace.run("score --key key.json report --as-it-comes --json").json();
        assert_eq!(json!([plain["counts"]["tp"], plain["corrections"]]), json!([0, []]));
    }
    // Another CWE than the known slip may be meant, and the user's own map comes first.
    assert_eq!(score(&workspace, &semgrep(79), "")["corrections"], json!([]));
    workspace.write("rules.toml", format!("[rules]\n'{rule}' = [915]"));
    assert_eq!(score(&workspace, &semgrep(704), "--rules rules.toml")["counts"]["tp"], 0);
}

#[test]
fn a_correction_is_for_its_own_tool_only() {
    let workspace = Workspace::with_export();
    let report = sarif(&[&format!("{}/app.py", workspace.id("flawed"))]).to_string();
    let report = report.replace("P1", "py/template-injection").replace("cwe-022", "cwe-074");
    for (tool, cwe) in [("CodeQL", 1336), ("Pathy", 74)] {
        let result = score(&workspace, &serde_json::from_str(&report.replace("Pathy", tool)).unwrap(), "");
        let finding = &result["cases"][0]["flawed"]["findings"][0];
        assert_eq!(json!([finding["cwe"], finding["line"]]), json!([[cwe], LINE]));
    }
}
