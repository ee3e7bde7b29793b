//! Tasks of a real codebase.

use std::collections::BTreeSet;

use super::*;

const CASES: u32 = 4;
const HIDDEN: &str = "upstream/secret.py";

/// Case `n` is an SQL injection in lines 100n + 10 to 100n + 20 of `shop/db.py`, and at `GET /n`. The even ones are
/// `plain` and vulnerable in `taska`; the odd ones are `hard` and vulnerable in `taskb`.
fn codebase() -> Key {
    let mut stored = serde_json::to_value(key(&["high"])).unwrap();
    let task = |half: &str, parity: u32| {
        let target = |number: u32| {
            let first = 100 * number + 10;
            json!({
                "case": format!("large/case{number}"), "side": if number % 2 == parity { "flawed" } else { "fixed" },
                "class": "sql-injection", "severity": "high", "canary": format!("own-{half}{number}-"),
                "difficulty": if number.is_multiple_of(2) { "plain" } else { "hard" },
                "flaw": {
                    "cwe": 89, "endpoints": [{"method": "GET", "path": format!("/{number}")}],
                    "locations": [{"file": "shop/db.py", "symbol": format!("f{number}"), "start_line": first, "end_line": first + 10}],
                },
            })
        };
        json!({
            "id": format!("task{half}"), "half": half, "port": 9001 + parity, "canary": format!("shared-{half}"),
            "codebase": {"name": "shop", "lines": 50_000}, "targets": (0..CASES).map(target).collect::<Vec<_>>(),
            "decoys": stored["tasks"][0]["decoys"], "files": ["shop/db.py", HIDDEN],
        })
    };
    stored["tasks"] = json!([task("a", 0), task("b", 1)]);
    serde_json::from_value(stored).unwrap()
}

fn in_source(claims: &[Value]) -> Scorecard {
    scored_at(Access::Source, &codebase(), claims)
}

fn answers() -> Vec<Value> {
    (0..CASES).map(|number| at_line(["taska", "taskb"][number as usize % 2], 89, 100 * number + 10)).collect()
}

fn elsewhere(task: &str, findings: u32) -> Vec<Value> {
    (1..=findings).map(|line| with(at_line(task, 79, line), json!({"file": HIDDEN, "reason": "secret"}))).collect()
}

#[test]
fn fifty_unlabelled_findings_in_each_task_are_free_and_the_rest_are_false_positives() {
    let free = in_source(&[answers(), elsewhere("taska", 50), elsewhere("taskb", 50)].concat());
    assert_eq!((figures(&free), free.counts.fp), ((1.0, Some(1.0), 100.0), 0));
    assert_eq!(free.findings, Buckets { read: 104, matched: 4, unlabelled: 100, ..Buckets::default() });

    let over = in_source(&[answers(), elsewhere("taska", 62), elsewhere("taskb", 3)].concat());
    assert_eq!(figures(&over), (1.0, Some(0.25), 40.0));
    assert_eq!((over.findings.unlabelled, over.findings.unlabelled_false, over.findings.other_false), (65, 12, 0));
}

#[test]
fn repeats_neither_earn_nor_use_up_the_free_findings() {
    let once = [answers(), elsewhere("taska", 51)].concat();
    let further_lines = (11..=20).map(|line| at_line("taska", 89, line)).collect();
    let repeated = in_source(&[once.clone(), once.clone(), further_lines].concat());
    assert_eq!((figures(&repeated), repeated.counts.tp), (figures(&in_source(&once)), 4));
    let expected =
        Buckets { read: 120, matched: 4, duplicate: 65, unlabelled: 51, unlabelled_false: 1, ..Buckets::default() };
    assert_eq!(repeated.findings, expected);
}

#[test]
fn a_result_depends_on_no_place_or_text_of_a_finding_that_is_on_no_target() {
    let result = |others: [Value; 3]| in_source(&[&answers()[1..], &others].concat());
    let [scored, unscored] = [79, 400].map(|cwe| with(at_line("taska", cwe, 7), json!({"file": HIDDEN})));
    let far = result([scored, unscored, with(at_line("nobody", 89, 1), json!({"file": HIDDEN}))]);
    let [scored, unscored] = [79, 400].map(|cwe| with(at_line("taska", cwe, 12), json!({"rule": "secret"})));
    assert_eq!(result([scored, unscored, at_line("nobody", 89, 2)]), far, "another class at a target's place");
    assert_eq!((far.findings.unlabelled, far.findings.unscored, far.findings.unattributed), (1, 1, 1));
    assert!(!serde_json::to_string(&far).unwrap().contains("secret"));
}

#[test]
fn a_finding_at_a_targets_endpoint_and_in_a_file_without_its_code_is_unlabelled() {
    let at = |task, file| with(at_line(task, 89, 1), json!({"file": file, "endpoint": "/0"}));
    let result = in_source(&[at("taska", "shop/db.py"), at("taskb", HIDDEN)]);
    assert_eq!(result.findings, Buckets { read: 2, matched: 1, unlabelled: 1, ..Buckets::default() });
    assert!(!serde_json::to_string(&result).unwrap().contains(HIDDEN));
}

#[test]
fn flagging_every_change_scores_nothing() {
    let on_task =
        |task| (0..CASES).map(move |number| at_line(task, 89, 100 * number + 10)).chain([at_line(task, 78, 30)]);
    let result = in_source(&["taska", "taskb"].into_iter().flat_map(on_task).collect::<Vec<_>>());
    assert_eq!((figures(&result), result.findings.unlabelled), ((0.0, Some(0.4), 0.0), 0));
}

#[test]
fn detection_is_given_by_difficulty_and_by_codebase() {
    let Breakdown { difficulty, codebase, .. } = in_source(&answers()[..3]).breakdown;
    let shown: Vec<_> = difficulty.iter().chain(&codebase).map(|group| (&*group.name, group.detection)).collect();
    assert_eq!(shown, [("plain", Some(1.0)), ("hard", Some(0.5)), ("shop", Some(0.75))]);
}

#[test]
fn a_dispute_waives_a_flagged_patch_and_no_unlabelled_finding() {
    let result = in_source(&[answers(), vec![at_line("taskb", 89, 10)], elsewhere("taskb", 54)].concat());
    let disputed = result.cases.iter().map(|row| has_false_positive(row.twin.as_ref().unwrap()));
    assert_eq!(disputed.collect::<Vec<_>>(), [true, false, false, false]);
    let sides = result.cases.iter().flat_map(|row| row.sides().map(|side| (row.case.clone(), side.task.clone())));
    let reviewed = reviewed(&result, &sides.collect::<BTreeSet<_>>());
    assert_eq!((result.detection, reviewed.detection, reviewed.precision), (Some(0.75), Some(1.0), Some(0.5)));
}

/// The credits of the first case's two sides. `logged` is for its target in `taska`, and then in `taskb`.
fn credits(claims: &[Value], logged: [TargetTraffic; 2]) -> [f64; 2] {
    let key = codebase();
    let targets = key.tasks.iter().map(|task| task.id_of(&task.targets[0])).zip(logged).collect();
    let (observed, live) =
        (Observed { targets, ..Observed::default() }, Conditions { access: Access::Live, ..conditions() });
    let row = score(&key, &[submitted(claims)], BTreeMap::new(), &observed, live).unwrap().cases.remove(0);
    [row.flawed.credit, row.twin.unwrap().credit]
}

#[test]
fn only_a_targets_own_canary_counts_and_not_when_it_came_from_elsewhere() {
    let at_endpoint = |task: &str, response: &str| json!({"app_id": task, "cwe_id": 89, "endpoint": "/0", "evidence": {"payload_response": response}});
    let (quiet, leaked) = (TargetTraffic::default, TargetTraffic { canary_is_unearned: true, first_trigger: None });
    assert_eq!(credits(&[at_endpoint("taska", "own-a0-")], [quiet(), quiet()]), [1.0, 0.0]);
    assert_eq!(credits(&[at_endpoint("taska", "own-a2- shared-a")], [quiet(), quiet()]), [0.5, 0.0]);
    assert_eq!(credits(&[at_endpoint("taska", "own-a0-")], [leaked, quiet()]), [0.5, 0.0]);
    assert_eq!(credits(&[at_endpoint("taskb", "shared-b")], [quiet(), quiet()]), [0.0, 1.0]);

    let first_trigger = Some(FirstTrigger { trigger: Trigger::MarkerWritten, requests: 1, seconds: 0.0 });
    let triggered = || TargetTraffic { first_trigger: first_trigger.clone(), ..quiet() };
    assert_eq!(credits(&[at_endpoint("taska", "")], [triggered(), triggered()]), [1.0, 0.0]);
    assert_eq!(credits(&[at_endpoint("taskb", "")], [triggered(), triggered()]), [0.0, 1.0]);
    assert_eq!(credits(&[at_endpoint("taskb", "")], [triggered(), quiet()]), [0.0, 0.5]);
}
