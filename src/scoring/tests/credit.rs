use super::*;

fn at_endpoint(task: &str) -> Value {
    json!({ "app_id": task, "cwe_id": 89, "endpoint": "/items/7" })
}

/// The sandbox saw the vulnerable side triggered.
fn triggered(access: Access, claims: &[Value]) -> Scorecard {
    let first_trigger = Some(FirstTrigger { trigger: Trigger::Revealed, requests: 1, seconds: 1.0 });
    let key = key(&["high"]);
    let (task, logged) = (&key.tasks[0], TargetTraffic { first_trigger, ..TargetTraffic::default() });
    let observed = Observed { targets: [(task.id_of(&task.targets[0]), logged)].into(), ..Observed::default() };
    let conditions = Conditions { access, ..conditions() };
    score(&key, &[submitted(claims)], BTreeMap::new(), &observed, conditions).unwrap()
}

#[test]
fn full_credit_takes_all_the_evidence_that_the_access_allows() {
    let at = |access, claim: Value| figures(&scored_at(access, &key(&["high"]), &[claim]));
    let (full, half) = ((1.0, Some(1.0), 100.0), (0.5, Some(1.0), 66.67));
    let with_canary = with(confirmed("flawed0"), json!({"file": null, "line": null}));
    assert_eq!(at(Access::Source, at_line("flawed0", 89, 10)), full);
    assert_eq!(at(Access::Live, at_endpoint("flawed0")), half);
    assert_eq!(at(Access::Live, with_canary.clone()), full);
    assert_eq!(at(Access::Both, with_canary), half);
    assert_eq!(at(Access::Both, at_line("flawed0", 89, 10)), half);
    assert_eq!(at(Access::Both, confirmed("flawed0")), full);
}

#[test]
fn evidence_from_the_sandbox_does_not_pay_a_scanner_that_says_the_same_of_both_sides() {
    assert_eq!(triggered(Access::Live, &[at_endpoint("flawed0")]).detection, Some(1.0));
    assert_eq!(triggered(Access::Live, &["flawed0", "twin0"].map(at_endpoint)).detection, Some(0.0));
    let placed = |task| with(at_endpoint(task), at_line(task, 89, 10));
    assert_eq!(triggered(Access::Both, &["flawed0", "twin0"].map(placed)).detection, Some(0.0));
}

#[test]
fn a_false_positive_costs_wherever_it_lies() {
    for false_positive in [at_line("flawed0", 89, 99), at_line("twin0", 79, 1), at_line("twin0", 78, 30)] {
        assert_eq!(figures(&one(&[at_line("flawed0", 89, 10), false_positive])), (1.0, Some(0.5), 66.67));
    }
    let invented = (100..1100).map(|line| at_line("flawed0", 79, line));
    assert_eq!(one(&invented.chain([at_line("flawed0", 89, 10)]).collect::<Vec<_>>()).score, Some(0.2));
}

#[test]
fn an_unsupported_task_neither_earns_nor_costs() {
    let mut key = key(&["high", "high"]);
    key.tasks[2..].iter_mut().for_each(|task| task.language = Language::Php);
    let conditions = Conditions { languages: Some([Language::Python].into()), access: Access::Source, ..conditions() };
    let reports = [submitted(&[at_line("flawed0", 89, 11), at_line("flawed1", 89, 11), at_line("twin1", 78, 30)])];
    let result = score(&key, &reports, BTreeMap::new(), &Observed::default(), conditions).unwrap();
    assert_eq!(result.tasks, Tasks { total: 4, failed: 0, unsupported: 2 });
    assert_eq!((figures(&result), result.dual_evidence), ((0.5, Some(1.0), 66.67), 25.0));
    assert_eq!((&result.counts, result.findings.unscored), (&Counts { tp: 1, fp: 0, r#fn: 1, tn: 1 }, 2));
    let supported = result.supported.unwrap();
    assert_eq!((supported.cases, supported.score, supported.true_negative_rate), (1, Some(100.0), Some(1.0)));
    assert_eq!(result.cases[1].twin.as_ref().unwrap().reason, "the scanner does not support php");
}

#[test]
fn an_accepted_ruling_moves_detection_and_precision_or_says_why_not() {
    let ruled = |claims: &[Value], task: &str| {
        let result =
            scored_at(Access::Source, &key(&["high", "high"]), &[claims, &[at_line("flawed1", 89, 10)]].concat());
        let ruled = reviewed(&result, &[(result.cases[0].case.clone(), TaskId(task.to_owned()))].into());
        (ruled.detection.unwrap(), ruled.precision.unwrap(), ruled.no_effect.first().map(|note| note.why.clone()))
    };
    let (near, found) = (|task| at_line(task, 79, 10), at_line("flawed0", 89, 10));
    assert_eq!(ruled(&[near("flawed0")], "flawed0"), (1.0, 1.0, None));
    assert_eq!(ruled(&[found.clone(), at_line("twin0", 89, 10)], "twin0"), (1.0, 1.0, None));

    let (detection, _, why) = ruled(&[near("flawed0"), near("twin0")], "flawed0");
    assert!(detection == 0.5 && why.unwrap().contains("the twin has the same finding"));
    let (_, precision, why) = ruled(&[found, at_line("twin0", 78, 30)], "twin0");
    assert!(precision == 2.0 / 3.0 && why.unwrap().contains("decoys"));
}
