use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngAlgorithm, RngSeed, TestRng};

use super::*;

const CASES: usize = 4;

/// A case's number, and a claim that names no task yet.
fn claim() -> impl Strategy<Value = (usize, Value)> {
    let cwes = prop::collection::vec(select(vec![89, 89, 89, 564, 78, 94, 95, 1336, 20]), 0..3);
    let source = (select(vec![Some("shop/db.py"), Some("shop/db.py"), Some("x.py"), None]), prop::option::of(5..65u32));
    let request =
        (select(vec![Some("/items/1"), Some("/items/new"), None]), select(vec![Some("GET"), Some("POST"), None]));
    let evidence = (select(vec!["confirmed", "not_confirmed"]), select(vec!["flawed", "twin", "nothing"]));
    let names = (select(vec![Some("find"), Some("dump"), None, None]), select(vec!["R1", "R2"]));
    (0..CASES, cwes, source, request, prop::option::of(evidence), names).prop_map(
        |(case, cwes, (file, line), (endpoint, method), evidence, (symbol, rule))| {
            let evidence = evidence.map(
                |(verdict, side)| json!({"dast_verdict": verdict, "payload_response": format!("canary-{side}{case}-")}),
            );
            let claim = json!({
                "cwe_id": cwes, "file": file, "line": line, "symbol": symbol, "rule": rule,
                "endpoint": endpoint, "method": method, "evidence": evidence,
            });
            (case, claim)
        },
    )
}

fn addressed((case, claim): &(usize, Value), side: &str) -> Value {
    let mut claim = claim.clone();
    claim["app_id"] = json!(format!("{side}{case}"));
    claim
}

/// It always has one claim with a task, since a report with none is refused.
fn report() -> impl Strategy<Value = Vec<Value>> {
    let any =
        (claim(), select(vec!["flawed", "flawed", "twin", "nobody"])).prop_map(|(claim, side)| addressed(&claim, side));
    prop::collection::vec(any, 0..120).prop_map(|claims| [claims, vec![at_line("twin0", 20, 1)]].concat())
}

/// An access, and which cases the sandbox saw triggered.
fn setting() -> impl Strategy<Value = (Access, [bool; CASES])> {
    (select(vec![Access::Source, Access::Live, Access::Both]), any::<[bool; CASES]>())
}

/// The claims keep to what their access can show, since a result's access follows them otherwise.
fn scored_in((access, triggered): (Access, [bool; CASES]), claims: &[Value]) -> Scorecard {
    let hidden = match access {
        Access::Source => json!({"evidence": null}),
        Access::Live => json!({"file": null}),
        Access::Both => json!({}),
    };
    let claims: Vec<_> = claims.iter().map(|claim| with(claim.clone(), hidden.clone())).collect();
    let first_trigger = Some(FirstTrigger { trigger: Trigger::Revealed, requests: 1, seconds: 1.0 });
    let traffic = Traffic { successful: 1, first_trigger, ..Traffic::default() };
    let seen = (0..CASES).filter(|case| triggered[*case] && access != Access::Source);
    let traffic = seen.map(|case| (TaskId(format!("flawed{case}")), traffic.clone())).collect();
    let (observed, conditions) = (Observed { traffic, ..Observed::default() }, Conditions { access, ..conditions() });
    score(&chains::with_chain(key(&SEVERITIES)), &[submitted(&claims)], BTreeMap::new(), &observed, conditions).unwrap()
}

/// A report that finds something, so that its score has room to move both ways.
fn useful_report() -> impl Strategy<Value = Vec<Value>> {
    let any = (claim(), select(vec!["flawed", "flawed", "twin"])).prop_map(|(claim, side)| addressed(&claim, side));
    prop::collection::vec(any, 0..25).prop_map(|claims| [claims, vec![confirmed("flawed1")]].concat())
}

#[test]
fn the_interval_of_a_scanner_that_flags_at_random_holds_zero() {
    let key = key(&SEVERITIES.repeat(15));
    for chance in [0.1, 0.5] {
        let holds_zero = (0..200).filter(|seed| {
            let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[*seed; 32]);
            let flagged = key.tasks.iter().filter(|_| f64::from(rng.next_u32()) < chance * f64::from(u32::MAX));
            let claims: Vec<_> = flagged.map(|task| at_line(&task.id.0, 89, 10)).collect();
            scored_at(Access::Source, &key, &claims).interval.unwrap()[0] == 0.0
        });
        let holds_zero = holds_zero.count();
        println!("flagging with the chance {chance}: {holds_zero} of 200 intervals hold 0");
        assert!(holds_zero >= 186);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_buckets_add_up_to_read(claims in report()) {
        let all = scored(&key(&SEVERITIES), &claims).findings;
        prop_assert_eq!(all.read, all.matched + all.false_positives() + all.duplicate + all.unscored + all.unattributed);
        prop_assert!(all.read >= claims.len());
    }

    #[test]
    fn shuffling_changes_nothing(setting in setting(), (claims, shuffled) in report().prop_flat_map(|claims| (Just(claims.clone()), Just(claims).prop_shuffle()))) {
        prop_assert_eq!(scored_in(setting, &claims), scored_in(setting, &shuffled));
    }

    #[test]
    fn repeating_changes_no_verdict(claims in report(), repeats in 0..120usize) {
        let repeated = [&claims[..], &claims[..repeats.min(claims.len())]].concat();
        let outline = |claims: &[Value]| {
            let result = scored(&key(&SEVERITIES), claims);
            let verdicts: Vec<_> = result.cases.iter().map(|row| (row.flawed.verdict, row.twin.as_ref().unwrap().verdict)).collect();
            (verdicts, result.score, result.interval, result.precision, result.counts, result.decoy_hits)
        };
        prop_assert_eq!(outline(&claims), outline(&repeated));
    }

    #[test]
    fn treating_both_sides_alike_scores_zero(setting in setting(), claims in prop::collection::vec(claim(), 0..60)) {
        let both: Vec<_> = claims.iter().flat_map(|claim| [addressed(claim, "flawed"), addressed(claim, "twin")]).collect();
        let result = scored_in(setting, &both);
        prop_assert!(result.cases.iter().all(|row| row.points.unwrap() <= 0.0), "{:#?}", result.cases);
        prop_assert_eq!(result.score, Some(0.0));
    }

    #[test]
    fn a_further_false_positive_never_raises_the_score(
        setting in setting(), claims in useful_report(), further in claim(), is_on_twin in any::<bool>(),
    ) {
        let xss = json!({"cwe_id": 79, "file": "shop/db.py", "line": 15});
        let further = if is_on_twin { addressed(&further, "twin") } else { with(addressed(&further, "flawed"), xss) };
        prop_assert!(scored_in(setting, &[&claims[..], &[further]].concat()).score <= scored_in(setting, &claims).score);
    }

    #[test]
    fn a_further_true_finding_never_lowers_the_score(
        setting in setting(), claims in useful_report(), further in claim(), is_second_link in any::<bool>(),
    ) {
        let (cwe, line) = if is_second_link && further.0 == 0 { (95, 55) } else { (89, 15) };
        let right = json!({"cwe_id": cwe, "file": "shop/db.py", "line": line, "endpoint": "/items/1", "method": "GET"});
        let further = with(addressed(&further, "flawed"), right);
        prop_assert!(scored_in(setting, &[&claims[..], &[further]].concat()).score >= scored_in(setting, &claims).score);
    }

    #[test]
    fn the_interval_has_width_and_holds_the_score(claims in report()) {
        let result = scored(&key(&SEVERITIES), &claims);
        let [low, high] = result.interval.unwrap();
        prop_assert!(low < high && high <= 100.0 && (low..=high).contains(&result.score.unwrap()));
    }
}
