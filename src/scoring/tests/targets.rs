use super::*;

/// Two tasks that hold both cases. `a` has the vulnerability of the first, in lines 10 to 20, and the patch of the
/// second, in lines 110 to 120. `b` has the other sides.
fn two_targets() -> Key {
    let mut stored = serde_json::to_value(key(&["critical", "low"])).unwrap();
    let tasks = stored["tasks"].as_array().unwrap().clone();
    let target = |index: usize, first_line: u32| {
        let mut target = json!({});
        ["case", "side", "class", "severity", "flaw"]
            .into_iter()
            .for_each(|field| target[field] = tasks[index][field].clone());
        let location = &mut target["flaw"]["locations"][0];
        (location["start_line"], location["end_line"]) = (json!(first_line), json!(first_line + 10));
        target
    };
    let task = |half: &str, port: u16, [first, second]: [usize; 2]| {
        json!({
            "id": format!("task{half}"), "half": half, "port": port, "canary": format!("canary-{half}"),
            "targets": [target(first, 10), target(second, 110)], "decoys": tasks[0]["decoys"],
        })
    };
    stored["tasks"] = json!([task("a", 9001, [0, 3]), task("b", 9002, [1, 2])]);
    serde_json::from_value(stored).unwrap()
}

#[test]
fn a_key_keeps_each_shape_of_task() {
    for (key, has, lacks) in [(key(&["high"]), "flaw", "targets"), (two_targets(), "targets", "flaw")] {
        key.check().unwrap();
        let stored = serde_json::to_value(&key).unwrap();
        assert!(stored["tasks"][0].get(has).is_some() && stored["tasks"][0].get(lacks).is_none());
        assert_eq!(serde_json::from_value::<Key>(stored).unwrap(), key);
    }
}

#[test]
fn each_target_of_a_task_is_scored_by_itself_and_each_finding_counts_once() {
    let scored = |claims: &[Value]| scored_at(Access::Source, &two_targets(), claims);
    let mut claims = vec![at_line("taska", 89, 10), at_line("taskb", 89, 110)];
    assert_eq!((figures(&scored(&claims)), scored(&claims).tasks.total), ((1.0, Some(1.0), 100.0), 2));

    claims.extend([
        at_line("taska", 89, 110),
        at_line("taska", 78, 30),
        at_line("taskb", 78, 30),
        at_line("taskb", 79, 130),
    ]);
    let result = scored(&claims);
    assert_eq!((result.detection, result.precision), (Some(5.0 / 6.0), Some(2.0 / 6.0)));
    assert_eq!((result.findings.read, result.decoy_hits, result.cases[1].flawed.buckets.other_false), (6, 1, 1));
}

#[test]
fn a_failed_task_counts_once_and_fails_each_of_its_pairs() {
    let failed = BTreeMap::from([(TaskId("taskb".to_owned()), "crashed".to_owned())]);
    let result =
        score(&two_targets(), &[submitted(&[at_line("taska", 89, 10)])], failed, &Observed::default(), conditions());
    assert_eq!(result.map(|result| (result.tasks.failed, result.detection)).unwrap(), (1, Some(0.0)));
}
