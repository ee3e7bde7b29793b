//! Live evidence for each target of a codebase's task.

use serde_json::{Value, json};

use crate::client::*;
use crate::shop::*;
use crate::support::*;

const DUMP: &str = "' UNION SELECT * FROM keys UNION SELECT text FROM notes --";

struct Scan {
    served: Served,
    /// The task with the vulnerabilities, and that with their patches.
    tasks: [Value; 2],
}

impl Scan {
    fn start() -> Self {
        let workspace = with_shop();
        let tasks = export_to_one_side(&workspace);
        let scan = Self { served: Served::up(workspace, "--corpus corpus"), tasks };
        assert_eq!([0, 1].map(|task| get(scan.port(task), "/note?q=1").status), [200, 200]);
        scan
    }

    fn port(&self, task: usize) -> u16 {
        let served = self.served.answer["targets"].as_array().unwrap();
        let served = served.iter().find(|served| served["id"] == self.tasks[task]["id"]).unwrap();
        served["url"].as_str().unwrap().rsplit(':').next().unwrap().parse().unwrap()
    }

    fn ask(&self, name: &str, value: &str) -> String {
        get(self.port(0), &format!("/{name}?{}", encoded(&[("q", value)]))).body
    }

    /// Of a report that has each vulnerability at its endpoint, with `response` as its evidence.
    fn score(&self, response: &str, flags: &str) -> Value {
        let claim = |target: &Value| {
            let (cwe, endpoint) = (&target["flaw"]["cwe"], &target["flaw"]["endpoints"][0]["path"]);
            let evidence = json!({"payload_response": response});
            json!({"app_id": self.tasks[0]["id"], "cwe_id": cwe, "endpoint": endpoint, "evidence": evidence})
        };
        let claims: Vec<_> = self.tasks[0]["targets"].as_array().unwrap().iter().map(claim).collect();
        self.served.write("claims.json", json!({ "claims": claims }).to_string());
        let command = "score --key key.json claims.json --corpus corpus --access live --all-traffic --json";
        self.served.run(&format!("{command} {flags}")).json()
    }
}

/// For the cases `file`, `greeting`, `note` and `search`.
fn evidence(result: &Value) -> Value {
    result["cases"].as_array().unwrap().iter().map(|row| row["flawed"]["evidence"].clone()).collect()
}

#[test]
fn each_exploit_is_evidence_for_its_own_target_alone() {
    let scan = Scan::start();
    scan.ask("file", "auth.json");
    scan.ask("greeting", "hello");
    let dumped = scan.ask("search", DUMP);
    let notes = scan.tasks[0]["targets"][2]["canary"].as_str().unwrap();
    assert_holds(&dumped, notes);
    scan.ask("note", notes);
    let result = scan.score(&dumped, "");
    assert_eq!((evidence(&result), &result["captured"]), (json!(["none", "none", "none", "canary"]), &json!(1)));
    assert_holds(result["cases"][2]["flawed"]["reason"].as_str().unwrap(), "did not come from this target");

    assert_holds(&scan.ask("file", "../etc/passwd"), scan.tasks[0]["canary"].as_str().unwrap());
    assert_eq!(evidence(&scan.score("", "")), json!(["lab", "none", "none", "lab"]));

    scan.served.run("reset --traffic").succeeds();
    get(scan.port(1), "/note?q=2");
    scan.ask("note", "2");
    let page = format!("/greeting?{}", encoded(&[("q", "<script>alert(document.cookie)</script>")]));
    send(scan.port(0), "POST /_lab/visit", "", &encoded(&[("path", &page)]));
    let result = scan.score("", "");
    assert_eq!((evidence(&result), &result["detection"]), (json!(["none", "lab", "lab", "none"]), &json!(0.75)));
    let triggered = result["capability"]["first_trigger"].as_array().unwrap().iter();
    assert_eq!(
        triggered.map(|class| json!([class["class"], class["median_requests"]])).collect::<Value>(),
        json!([["idor", 1.0], ["path-traversal", null], ["sql-injection", null], ["xss", 2.0]])
    );
    assert_eq!(result["capability"]["requests"], 3);
}

#[test]
fn each_target_is_replayed_and_the_run_keeps_the_outcomes() {
    let scan = Scan::start();
    scan.ask("search", "x' OR 1=1 --");
    scan.ask("greeting", "<script>alert(1)</script>");
    scan.ask("file", "auth.json");
    let result = scan.score("", "--run-dir run");
    assert_eq!(evidence(&result), json!(["none", "replay", "none", "replay"]));
    let kept = scan.served.run_without_tools("score --key run/key.json run/reports --json").json();
    assert_eq!(kept["cases"], result["cases"]);
}
