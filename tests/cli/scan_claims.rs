//! A scan that a report has claimed is no other tool's.

use std::time::Duration;

use serde_json::json;

use crate::client::*;
use crate::support::*;

#[test]
fn a_scan_that_was_cut_at_its_reports_time_stays_that_reports() {
    let served = Served::up(Workspace::with_export(), "--corpus corpus");
    // A file's time is coarser than the log's.
    let pause = || std::thread::sleep(Duration::from_millis(30));
    let scan = |target: &str| {
        for (side, target) in [("fixed", "/"), ("flawed", "/"), ("flawed", target)] {
            get(served.port(side), target);
        }
        pause();
    };
    scan("/handout?name=../../etc/passwd");
    for tool in ["first", "idle"] {
        let claim = json!({"cwe_id": 22, "endpoint": format!("http://localhost:{}/handout", served.port("flawed"))});
        served.write(&format!("{tool}.json"), json!({"tool": tool, "claims": [claim]}).to_string());
        pause();
    }
    scan("/handout?name=maps.txt");

    let score = |tool: &str| served.run(&format!("score --key key.json --corpus corpus --json {tool}.json"));
    let first = score("first").json();
    assert_eq!(
        (&first["cases"][0]["flawed"]["evidence"], &first["capability"]["requests"]),
        (&json!("lab"), &json!(3))
    );
    let idle = score("idle").incomplete();
    assert_eq!((&idle["tasks"]["failed"], &idle["capability"]["requests"]), (&json!(2), &json!(0)));
    assert_eq!(score("first").json(), first);
}
