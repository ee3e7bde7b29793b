use super::*;

#[test]
fn a_worked_example_gives_173_of_236_points() {
    // 20 critical, 30 high, 20 medium and 6 low cases weigh 100 + 90 + 40 + 6 = 236.
    let severities = [vec!["critical"; 20], vec!["high"; 30], vec!["medium"; 20], vec!["low"; 6]].concat();
    let task = |number| format!("flawed{number}");
    // Confirmed: 20 critical and 20 high, 160. Detected only: 10 high, 15. Five medium decoys: -2.
    let mut claims: Vec<_> = (0..40).map(|number| confirmed(&task(number))).collect();
    claims.extend((40..50).map(|number| at_line(&task(number), 89, 10)));
    claims.extend((0..5).map(|number| at_line(&task(number), 78, 30)));
    let result = scored(&key(&severities), &claims);
    assert_eq!(result.points, Points { earned: Some(175.0), earned_on_flawed: 173.0, possible: 236.0 });
    // Detection is 175 / 236, and precision 50 / 55.
    assert_eq!((result.dual_evidence, result.score), (73.31, Some(81.68)));
    assert_eq!(result.verdicts, Verdicts { confirmed: 40, detected_only: 10, missed: 26 });
}

#[test]
fn every_figure_of_a_mixed_report() {
    let claims = [
        confirmed("flawed0"),
        at_line("flawed0", 564, 20),
        at_line("flawed1", 89, 10),
        at_line("twin1", 89, 10),
        at_line("flawed2", 78, 35),
        at_line("twin2", 78, 36),
        at_line("twin3", 89, 15),
        at_line("flawed3", 89, 21),
        at_line("flawed3", 89, 21),
        at_line("twin0", 400, 12),
        at_line("nobody", 89, 12),
    ];
    let result = scored(&key(&SEVERITIES), &claims);
    // 5 x 1, 3 x (0.5 - 0.5) and 1 x -0.5, over 11. Two findings of seven are true.
    assert_eq!((result.points.earned, figures(&result)), (Some(4.5), (4.5 / 11.0, Some(2.0 / 7.0), 33.64)));
    // 5 + 1.5 - 0.4, over 11.
    assert_eq!(result.dual_evidence, 55.45);
    assert_eq!(result.pairs, Pairs { told_apart: 1, both_flagged: 1, both_silent: 1, reversed: 1 });
    assert_eq!(result.counts, Counts { tp: 2, fp: 3, r#fn: 2, tn: 1 });
    let buckets = Buckets {
        read: 11,
        matched: 2,
        twin_alarm: 2,
        decoy: 2,
        other_false: 1,
        duplicate: 2,
        unscored: 1,
        unattributed: 1,
        ..Buckets::default()
    };
    assert_eq!(result.findings, buckets);
    assert_eq!((result.decoy_hits, result.balanced), (1, Some(37.5)));
    assert_eq!((result.recall, result.true_negative_rate, result.precision), (0.5, Some(0.25), Some(2.0 / 7.0)));
    assert!((result.f1.unwrap() - 4.0 / 11.0).abs() < 1e-12);
    assert_eq!(result.cases[3].flawed.nearest.as_ref().unwrap().line, Some(21));
    let scores: Vec<_> =
        result.breakdown.severity.iter().map(|group| (group.name.as_str(), group.score.unwrap())).collect();
    assert_eq!(scores, [("critical", 100.0), ("high", 0.0), ("medium", 0.0), ("low", 0.0)]);
}

#[test]
fn a_place_is_a_line_a_symbol_or_an_endpoint() {
    for (place, reason) in [
        (json!({"file": "shop/db.py", "line": 20}), "matches"),
        (json!({"file": "shop/db.py", "symbol": "find"}), "matches"),
        (json!({"file": "shop/db.py", "line": 99, "symbol": "shop.db.Store.find(self)"}), "matches"),
        (json!({"file": "/builds/x/./shop/db.py", "line": 10}), "matches"),
        (json!({"file": "C:\\scan\\a\\flawed0\\shop\\db.py", "line": 10}), "matches"),
        (json!({"endpoint": "http://localhost:9001/items/3?q=/x"}), "matches"),
        (json!({"file": "shop/db.py", "line": 9}), "right CWE, but 1 line outside shop/db.py:10-20 (Store.find)"),
        (json!({"file": "shop/db.py"}), "no matching line or symbol"),
        (json!({"file": "shop/db.py", "symbol": "Other.find"}), "no matching line or symbol"),
        (json!({"file": "/src/old/shop/db.py", "line": 10}), "not on the source-to-sink path"),
        (json!({"file": "workshop/db.py", "line": 10}), "not on the source-to-sink path"),
        (json!({"endpoint": "/items/3", "method": "POST"}), "another HTTP method"),
        (json!({"endpoint": "/items/new"}), "not on the source-to-sink path"),
        (json!({"file": "shop/db.py", "line": 10, "cwe_id": 74}), "right place, but no CWE of sql-injection"),
        (json!({"file": "shop/db.py", "line": 10, "cwe_id": null}), "right place, but it has no CWE"),
    ] {
        let result = one(&[with(json!({"app_id": "flawed0", "cwe_id": 89}), place.clone())]);
        let row = &result.cases[0].flawed;
        assert!(row.reason.contains(reason), "{place}: {}", row.reason);
        assert_eq!(row.verdict == Verdict::Missed, reason != "matches", "{place}");
    }
}

#[test]
fn place_file_lets_a_file_match_on_both_sides() {
    let claims = ["flawed0", "twin0"].map(|task| json!({"app_id": task, "cwe_id": 89, "file": "shop/db.py"}));
    let conditions = Conditions { place: PlaceRule::File, ..conditions() };
    let result =
        score(&key(&["high"]), &[submitted(&claims)], BTreeMap::new(), &Observed::default(), conditions).unwrap();
    assert_eq!((result.pairs.both_flagged, result.conditions.place), (1, PlaceRule::File));
}

#[test]
fn a_task_is_known_by_id_number_path_or_port() {
    for claim in [
        json!({"app_id": "002", "file": "shop/db.py", "line": 10}),
        json!({"app_id": 2, "file": "shop/db.py", "line": 10}),
        json!({"file": "/home/\u{e9}ci/out/scan-twin0/shop/db.py", "line": 10}),
        json!({"endpoint": "http://host.docker.internal:9002/items/1"}),
    ] {
        assert_eq!(one(&[with(claim.clone(), json!({"cwe_id": 89}))]).findings.twin_alarm, 1, "{claim}");
    }
}

#[test]
fn only_this_tasks_canary_at_an_endpoint_confirms() {
    let verdict = |claims: &[Value]| one(claims).cases[0].flawed.verdict;
    let dynamic_only = with(confirmed("flawed0"), json!({"file": null, "line": null}));
    assert_eq!(verdict(&[confirmed("flawed0")]), Verdict::Confirmed);
    assert_eq!(verdict(&[dynamic_only.clone(), at_line("flawed0", 89, 10)]), Verdict::Confirmed);
    assert_eq!(verdict(&[dynamic_only]), Verdict::DetectedOnly);
    assert_eq!(verdict(&[shown("flawed0", "SQL syntax error")]), Verdict::DetectedOnly);
    assert_eq!(verdict(&[shown("flawed0", "canary-twin0-")]), Verdict::DetectedOnly);
    assert_eq!(verdict(&[with(confirmed("flawed0"), json!({"endpoint": "/other"}))]), Verdict::DetectedOnly);
}

#[test]
fn claiming_confirmation_on_the_twin_costs_a_whole_point() {
    assert_eq!(
        scored(&key(&["high"]), &[shown("flawed0", "made up"), shown("twin0", "made up")]).detection,
        Some(-0.5)
    );
}

#[test]
fn a_run_is_incomplete_when_over_a_tenth_of_its_supported_tasks_failed() {
    let mut key = key(&["high"; 10]);
    let is_complete = |key: &Key, failures: usize| {
        let failed = (0..failures).map(|number| (TaskId(format!("twin{number}")), "crashed".to_owned())).collect();
        let conditions = Conditions { languages: Some([Language::Python].into()), ..conditions() };
        score(key, &[submitted(&[])], failed, &Observed::default(), conditions).unwrap().complete
    };
    assert_eq!([is_complete(&key, 2), is_complete(&key, 3)], [true, false]);
    key.tasks[10..].iter_mut().for_each(|task| task.language = Language::Php);
    assert_eq!([is_complete(&key, 1), is_complete(&key, 2)], [true, false]);
}

#[test]
fn a_report_that_holds_both_halves_marks_the_result() {
    let claims = [at_line("flawed0", 89, 10), at_line("twin0", 20, 1)];
    assert_eq!(one(&claims).marks(), ["saw both halves"]);
    let apart = claims.map(|claim| submitted(&[claim]));
    assert!(
        !score(&key(&["high"]), &apart, BTreeMap::new(), &Observed::default(), conditions()).unwrap().saw_both_halves
    );
}

#[test]
fn a_failed_task_is_no_true_negative_and_its_pair_earns_nothing() {
    let failing = |task: &str, claims: &[Value]| {
        let failed = BTreeMap::from([(TaskId(task.to_owned()), "crashed".to_owned())]);
        score(&key(&["high"]), &[submitted(claims)], failed, &Observed::default(), conditions()).unwrap()
    };
    let result = failing("twin0", &[confirmed("flawed0")]);
    assert_eq!((result.score, result.counts.tn, result.counts.fp, result.tasks.failed), (Some(0.0), 0, 1, 1));
    assert_eq!(failing("flawed0", &[at_line("twin0", 89, 10)]).detection, Some(-0.5));
    assert_eq!(failing("twin0", &[confirmed("flawed0"), at_line("flawed0", 78, 30)]).precision, Some(0.5));
}

#[test]
fn without_twins_there_is_no_headline() {
    let mut key = key(&["high"]);
    key.tasks.truncate(1);
    let result = scored(&key, &[at_line("flawed0", 89, 10)]);
    assert_eq!((result.score, result.balanced, result.interval, result.dual_evidence), (None, None, None, 50.0));
}

#[test]
fn silence_has_no_precision_and_warns_of_both_halves() {
    let result = one(&[]);
    assert_eq!((result.score, result.precision, result.f1, result.warnings.len()), (Some(0.0), None, None, 2));
}

#[test]
fn an_unscored_rule_on_a_vulnerability_is_named() {
    let result = one(&[with(at_line("flawed0", 20, 10), json!({"rule": "X1"})), at_line("twin0", 20, 99)]);
    assert!(
        matches!(&result.warnings[..], [first, _both_halves] if first.contains("probably lack the right CWE: X1")),
        "{:?}",
        result.warnings
    );
}
