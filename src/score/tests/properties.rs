use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

const CASES: usize = 4;

/// A case's number, and a claim that names no task yet.
fn claim() -> impl Strategy<Value = (usize, Value)> {
    let cwes = prop::collection::vec(select(vec![89, 89, 89, 564, 78, 94, 95, 1336, 20]), 0..3);
    let source = (select(vec![Some("shop/db.py"), Some("shop/db.py"), Some("x.py"), None]), prop::option::of(5..45u32));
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

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_buckets_add_up_to_read(claims in report()) {
        let all = scored(&key(&SEVERITIES), &claims).findings;
        prop_assert_eq!(all.read, all.matched + all.false_alarms() + all.duplicate + all.unscored + all.unattributed);
        prop_assert!(all.read >= claims.len());
    }

    #[test]
    fn shuffling_changes_nothing((claims, shuffled) in report().prop_flat_map(|claims| (Just(claims.clone()), Just(claims).prop_shuffle()))) {
        prop_assert_eq!(scored(&key(&SEVERITIES), &claims), scored(&key(&SEVERITIES), &shuffled));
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
    fn treating_both_sides_alike_never_scores_above_zero(claims in prop::collection::vec(claim(), 0..60)) {
        let both: Vec<_> = claims.iter().flat_map(|claim| [addressed(claim, "flawed"), addressed(claim, "twin")]).collect();
        let result = scored(&key(&SEVERITIES), &both);
        prop_assert!(result.cases.iter().all(|row| row.points.unwrap() <= 0.0), "{:#?}", result.cases);
        prop_assert!(result.score.unwrap() <= 0.0);
    }

    #[test]
    fn the_interval_has_width_and_holds_the_score(claims in report()) {
        let result = scored(&key(&SEVERITIES), &claims);
        let [low, high] = result.interval.unwrap();
        prop_assert!(low < high && high <= 100.0 && (low..=high).contains(&result.score.unwrap()));
    }
}
