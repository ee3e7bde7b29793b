use super::*;

fn bucket(key: &Key, claim: Value) -> Bucket {
    let result = scored_at(Access::Source, key, &[claim]);
    result.cases[0].sides().flat_map(|side| &side.findings).next().unwrap().bucket
}

fn changed(change: impl Fn(&mut Task)) -> Key {
    let mut key = key(&["high"]);
    key.tasks.iter_mut().for_each(change);
    key
}

#[test]
fn a_line_outranks_a_symbol_and_an_endpoint() {
    let key = changed(|task| {
        (task.decoys[0].class, task.decoys[0].location.symbol) = ("sql-injection".into(), "Archive.find".into())
    });
    let at = |line: Value| bucket(&key, with(at_line("flawed0", 89, 0), json!({"line": line, "symbol": "find"})));
    assert_eq!(
        [json!(35), json!(15), json!(99), Value::Null].map(at),
        [Bucket::Decoy, Bucket::Matched, Bucket::Matched, Bucket::Matched]
    );
    assert_eq!(bucket(&key, with(at_line("flawed0", 89, 35), json!({"endpoint": "/items/7"}))), Bucket::Decoy);
    // In a decoy of another class, it is a false positive like any other.
    assert_eq!(one(&[with(at_line("flawed0", 89, 35), json!({"symbol": "find"}))]).findings.other_false, 1);
}

#[test]
fn the_innermost_function_is_the_one_that_is_meant() {
    let key = changed(|task| {
        let decoy = &mut task.decoys[0];
        (decoy.class, decoy.location.start_line, decoy.location.end_line) = ("sql-injection".into(), 14, 16);
    });
    assert_eq!([13, 15].map(|line| bucket(&key, at_line("flawed0", 89, line))), [Bucket::Matched, Bucket::Decoy]);
}

#[test]
fn a_templates_name_does_not_widen_its_lines() {
    let page = Location { file: "t/page.html".into(), symbol: "page.html".into(), start_line: 4, end_line: 4 };
    let key = changed(|task| task.targets[0].flaw.locations.push(page.clone()));
    let at =
        |line| bucket(&key, with(at_line("flawed0", 89, line), json!({"file": "t/page.html", "symbol": "page.html"})));
    assert_eq!([4, 5].map(at), [Bucket::Matched, Bucket::OtherFalse]);
}

#[test]
fn a_further_cwe_earns_at_the_vulnerability_and_costs_at_its_patch() {
    let key = changed(|task| task.targets[0].flaw.further_cwes = vec![Cwe(706), Cwe(79)]);
    for (task, cwe, line, expected) in [
        ("flawed0", 706, 10, Bucket::Matched),
        ("flawed0", 79, 10, Bucket::Matched),
        ("twin0", 706, 10, Bucket::TwinAlarm),
        ("flawed0", 706, 99, Bucket::Unscored),
        ("flawed0", 79, 99, Bucket::OtherFalse),
        ("flawed0", 707, 10, Bucket::Unscored),
    ] {
        assert_eq!(bucket(&key, at_line(task, cwe, line)), expected, "{task} {cwe} {line}");
    }
}

#[test]
fn up_to_three_classes_are_one_finding_and_a_longer_list_is_one_for_each() {
    let listed = |cwes: Value, line| {
        let result = one(&[with(at_line("flawed0", 0, line), json!({"cwe_id": cwes}))]);
        (result.findings.read, result.counts.tp, result.findings.other_false)
    };
    assert_eq!(listed(json!([89, 94, 116]), 10), (1, 1, 0));
    assert_eq!(listed(json!([89, 564, 78, 95, 20]), 10), (1, 1, 0));
    assert_eq!(listed(json!([89, 78, 95]), 99), (1, 0, 1));
    assert_eq!(listed(json!([89, 78, 95, 79]), 10), (4, 1, 3));
    // CWE-94 names two classes, and is one of the three.
    assert_eq!(listed(json!([89, 78, 94]), 10), (1, 1, 0));
}

#[test]
fn another_place_of_a_finding_is_no_match_by_itself() {
    let related = json!({"related_locations": [{"file": "shop/db.py", "line": 10}]});
    assert_eq!(bucket(&key(&["high"]), with(at_line("flawed0", 89, 99), related)), Bucket::OtherFalse);
}
