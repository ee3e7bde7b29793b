use super::*;

/// The SQL injection is the first link, and a code injection in lines 50 to 60 the second.
fn chain() -> Key {
    with_chain(key(&["high"]))
}

/// Makes a chain of the first case.
pub fn with_chain(mut key: Key) -> Key {
    for task in &mut key.tasks[..2] {
        let second = json!({
            "class": "code-injection", "cwe": 95,
            "locations": [{"file": "shop/db.py", "symbol": "run", "start_line": 50, "end_line": 60}],
            "endpoints": [{"method": "GET", "path": "/items/{id}"}],
        });
        task.targets[0].flaw.links = vec![task.targets[0].links().remove(0), serde_json::from_value(second).unwrap()];
    }
    key
}

#[test]
fn a_chain_earns_the_share_of_its_links_and_matches_only_with_all() {
    let first = scored_at(Access::Source, &chain(), &[confirmed("flawed0"), at_line("flawed0", 89, 11)]);
    assert_eq!((figures(&first), first.dual_evidence), ((0.5, Some(1.0), 66.67), 0.0));
    assert_eq!((first.counts.tp, first.links), (0, Some(Links { total: 2, found: 1 })));
    assert_eq!(first.cases[0].flawed.reason, "a match on 1 of 2 links, and none on: code-injection");
    assert_eq!((first.findings.matched, first.findings.duplicate, first.findings.other_false), (1, 1, 0));

    let both = |first: Value| scored(&chain(), &[first, at_line("flawed0", 95, 55)]).detection;
    assert_eq!(both(at_line("flawed0", 89, 11)), Some(0.5));
    assert_eq!(both(confirmed("flawed0")), Some(1.0));
}

#[test]
fn a_link_needs_its_own_class_at_its_own_place() {
    let swapped = scored(&chain(), &[at_line("flawed0", 95, 11), at_line("flawed0", 89, 55)]);
    assert_eq!((swapped.links.unwrap().found, swapped.findings.other_false), (0, 2));
}

#[test]
fn a_link_on_the_twin_costs_its_share() {
    let mut claims = vec![at_line("flawed0", 89, 11), at_line("flawed0", 95, 55), at_line("twin0", 89, 11)];
    let result = scored_at(Access::Source, &chain(), &claims);
    assert_eq!((result.detection, result.counts.tn, result.findings.twin_alarm), (Some(0.5), 0, 1));
    claims.push(at_line("twin0", 95, 55));
    assert_eq!(scored(&chain(), &claims).score, Some(0.0));
}

#[test]
fn a_findings_other_places_add_links_of_a_chain_that_it_matches() {
    let reaching = |line, path: &str| {
        with(at_line("flawed0", 89, line), json!({"related_locations": [{"file": path, "line": 55}]}))
    };
    let whole = scored_at(Access::Source, &chain(), &[reaching(11, "shop/db.py")]);
    assert_eq!((figures(&whole), whole.findings.read, whole.findings.matched), ((1.0, Some(1.0), 100.0), 1, 1));
    let links = |claim| scored(&chain(), &[claim]).links.unwrap().found;
    assert_eq!([reaching(99, "shop/db.py"), reaching(11, "b/twin0/shop/db.py")].map(links), [0, 1]);
}
