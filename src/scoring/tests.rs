//! The scoring rules, on small keys made here.

mod chains;
mod codebases;
mod credit;
mod matching;
mod properties;
mod rules;
mod targets;

use std::collections::BTreeMap;
use std::io::Write;

use serde_json::{Value, json};

use super::*;
use crate::domain::*;
use crate::formats;

const SEVERITIES: [&str; 4] = ["critical", "high", "medium", "low"];

/// Case `n` has the tasks `flawed<n>` and `twin<n>`. Its SQL injection is in lines 10 to 20 of `shop/db.py` and at
/// `GET /items/{id}`. Its decoy, a medium command injection, is in lines 30 to 40.
fn key(severities: &[&str]) -> Key {
    let task = |number: usize, is_twin: bool| {
        let id = format!("{}{number}", if is_twin { "twin" } else { "flawed" });
        let half = if is_twin == number.is_multiple_of(2) { "b" } else { "a" };
        json!({
            "id": id, "half": half, "port": 9001 + 2 * number + usize::from(is_twin), "canary": format!("canary-{id}-"),
            "case": format!("test/case{number:03}"), "side": if is_twin { "fixed" } else { "flawed" },
            "class": "sql-injection", "severity": severities[number],
            "flaw": {
                "cwe": 89,
                "locations": [{"file": "shop/db.py", "symbol": "Store.find", "start_line": 10, "end_line": 20}],
                "endpoints": [{"method": "GET", "path": "/items/{id}"}],
            },
            "decoys": [{
                "class": "command-injection", "cwe": 78, "severity": "medium",
                "file": "shop/db.py", "symbol": "dump", "start_line": 30, "end_line": 40,
            }],
            "routes": [{"method": "GET", "path": "/items/{id}"}, {"method": "GET", "path": "/items/new"}],
            "files": ["shop/db.py", "old/shop/db.py"],
        })
    };
    let tasks: Vec<_> = (0..severities.len()).flat_map(|number| [task(number, false), task(number, true)]).collect();
    let classes = json!({
        "sql-injection": [89, 564], "command-injection": [78], "code-injection": [94, 95], "template-injection": [94, 1336],
        "xss": [79],
    });
    serde_json::from_value(json!({ "format": 1, "seed": 1, "suites": [], "classes": classes, "tasks": tasks })).unwrap()
}

fn conditions() -> Conditions {
    Conditions {
        scanner: "test".to_owned(),
        task: Default::default(),
        scanner_version: None,
        access: Access::Both,
        isolation: Isolation::External,
        network: None,
        place: PlaceRule::Exact,
        languages: None,
        prompt: None,
        options: None,
        shard: None,
        edition_proved: None,
        read_budget: None,
    }
}

/// Through the real reader.
fn submitted(claims: &[Value]) -> SubmittedReport {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(json!({ "claims": claims }).to_string().as_bytes()).unwrap();
    SubmittedReport {
        name: "claims.json".to_owned(),
        owner: None,
        report: formats::ParseOptions::default().read_file(file).unwrap(),
    }
}

fn scored(key: &Key, claims: &[Value]) -> Scorecard {
    scored_at(Access::Both, key, claims)
}

fn scored_at(access: Access, key: &Key, claims: &[Value]) -> Scorecard {
    score(key, &[submitted(claims)], BTreeMap::new(), &Observed::default(), Conditions { access, ..conditions() })
        .unwrap()
}

/// With source access, on one case of high severity.
fn one(claims: &[Value]) -> Scorecard {
    scored_at(Access::Source, &key(&["high"]), claims)
}

fn with(mut claim: Value, changes: Value) -> Value {
    claim.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    claim
}

/// Detection, precision and the score.
fn figures(result: &Scorecard) -> (f64, Option<f64>, f64) {
    (result.detection.unwrap(), result.precision, result.score.unwrap())
}

fn at_line(task: &str, cwe: u32, line: u32) -> Value {
    json!({ "app_id": task, "cwe_id": cwe, "file": "shop/db.py", "line": line })
}

fn shown(task: &str, response: &str) -> Value {
    json!({
        "app_id": task, "cwe_id": 89, "file": "shop/db.py", "line": 12, "endpoint": "/items/7?x=1", "method": "GET",
        "evidence": { "dast_verdict": "confirmed", "payload_response": response },
    })
}

fn confirmed(task: &str) -> Value {
    shown(task, &format!("<td>canary-{task}-</td>"))
}
