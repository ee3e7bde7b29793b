//! SARIF as tools really write it.

use serde_json::{Value, json};

use crate::support::*;

fn read(runs: Value) -> Value {
    let workspace = Workspace::new();
    workspace.write("report", json!({"version": "2.1.0", "runs": runs}).to_string());
    workspace.run("findings report --json").json()
}

#[test]
fn the_cwe_is_found_wherever_it_stands() {
    let rule = |rule: Value| json!({"driver": {"rules": [{"id": "other", "properties": {"cwe": 1}}, rule]}});
    let named = json!({"ruleId": "R"});
    let taxonomies =
        json!([{"name": "OWASP", "taxa": [{"id": "3"}]}, {"name": "CWE", "guid": "g", "taxa": [{"id": "89"}]}]);
    let pack = json!({"driver": {}, "extensions": [{}, {"rules": [{"id": "R", "properties": {"tags": ["cwe-89"]}}]}]});
    for (tool, result, expected) in [
        (
            rule(json!({"id": "R", "properties": {"tags": ["external/cwe/cwe-089", "CWE-564: x", "owasp-3", "7"]}})),
            named.clone(),
            json!([89, 564]),
        ),
        (rule(json!({"id": "R", "properties": {"CWE-ID": [89, "564"]}})), named.clone(), json!([89, 564])),
        (
            rule(json!({"id": "R", "helpUri": "https://cwe.mitre.org/data/definitions/89.html"})),
            named.clone(),
            json!([89]),
        ),
        (rule(json!({"id": "R", "helpUri": "https://example.org/cwe-89"})), named.clone(), json!([])),
        (
            rule(json!({"id": "R", "relationships": [{"target": {"id": "89", "toolComponent": {"guid": "g"}}}]})),
            named.clone(),
            json!([89]),
        ),
        (
            rule(json!({"id": "R", "relationships": [{"target": {"id": "CWE-89"}, "kinds": ["disjoint"]}]})),
            named.clone(),
            json!([]),
        ),
        (rule(json!({"id": "R", "properties": {"cwe": 89}})), json!({"ruleId": "R", "ruleIndex": 0}), json!([89])),
        (rule(json!({"id": "R", "properties": {"cwe": 89}})), json!({"ruleId": "R/2", "ruleIndex": -1}), json!([89])),
        (rule(json!({"id": "R", "properties": {"cwe": 89}})), json!({"ruleIndex": "1"}), json!([89])),
        (pack.clone(), json!({"rule": {"index": 0, "toolComponent": {"index": 1}}}), json!([89])),
        (pack, named.clone(), json!([89])),
        (json!({}), json!({"ruleId": "python.cwe-89.query"}), json!([89])),
        (json!({}), json!({"properties": {"cwe": "CWE-89: SQL injection"}}), json!([89])),
        (
            json!({}),
            json!({"taxa": [{"index": 0, "toolComponent": {"index": 1}}, {"id": "3", "toolComponent": {"name": "OWASP"}}]}),
            json!([89]),
        ),
    ] {
        let found = read(json!([{"results": [result], "tool": tool, "taxonomies": taxonomies}]));
        assert_eq!(found[0]["cwe"], expected, "{tool} {result}");
    }
}

#[test]
fn a_path_is_found_however_it_is_written() {
    let bases = json!({"SRC": {"uri": "src/", "uriBaseId": "ROOT"}, "ROOT": {"uri": "file:///my%20scan/"}, "LOOP": {"uriBaseId": "LOOP"}});
    let artifacts = json!([{"location": {"uri": "first.py"}}, {"location": {"uri": "listed.py", "uriBaseId": "SRC"}}]);
    for (address, path) in [
        (json!({"uri": "a.py", "uriBaseId": "SRC"}), "/my scan/src/a.py"),
        (json!({"uri": "a.py", "uriBaseId": "%SRCROOT%"}), "a.py"),
        (json!({"uri": "a.py", "uriBaseId": "LOOP"}), "a.py"),
        (json!({"uri": "file:///x/caf%C3%A9 two.py", "uriBaseId": "SRC"}), "/x/caf\u{e9} two.py"),
        (json!({"index": 1}), "/my scan/src/listed.py"),
    ] {
        let result = json!({"locations": [{"physicalLocation": {"artifactLocation": address}}]});
        let found = read(json!([{"results": [result], "originalUriBaseIds": bases, "artifacts": artifacts}]));
        assert_eq!((&found[0]["file"], &found[0]["line"]), (&json!(path), &Value::Null));
    }
}

#[test]
fn each_location_of_each_run_is_a_finding_unless_it_is_left_out() {
    let at = |uri, line| json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}});
    let first = json!([
        {"locations": [at("a.py", 1), at("a.py", 2)]},
        {"locations": [at("a.py", 3)], "suppressions": [{"kind": "external", "status": "rejected"}]},
        {"locations": [at("a.py", 90)], "suppressions": [{"kind": "external", "status": "accepted"}]},
        {"locations": [at("a.py", 91)], "kind": "pass"},
        {"locations": null},
    ]);
    let second = json!([{"locations": [at("http://localhost:9001/a%20b?q", 7)], "webRequest": {"method": "POST"}}]);
    let found = read(json!([{"results": first}, {"results": second}]));
    let lines: Vec<_> = found.as_array().unwrap().iter().map(|finding| &finding["line"]).collect();
    assert_eq!(json!(lines), json!([1, 2, 3, null, null]));
    assert_eq!(
        (&found[4]["method"], &found[4]["url"], &found[4]["file"]),
        (&json!("POST"), &json!("http://localhost:9001/a%20b?q"), &Value::Null)
    );
}
