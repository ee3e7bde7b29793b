//! Signs that a score says more about the set-up than about the scanner.

use std::collections::BTreeSet;

use super::matching::Tally;
use crate::domain::{Conditions, Half, Isolation, Key, Observed, Replay, SubmittedReport, TaskKind};
use crate::formats::{NO_CWES, lack_cwes};
use crate::text::count;

const MAP_RULES: &str = "map rule ids to CWEs with --rules, or under `[rules]` in a recipe";

pub fn collect(
    key: &Key,
    reports: &[SubmittedReport],
    tallies: &[Tally],
    unattributed: usize,
    unattributed_example: Option<&str>,
) -> Vec<String> {
    let mut warnings = Vec::new();
    for half in [Half::A, Half::B] {
        let mut inside = tallies.iter().filter(|tally| tally.task.half == half).peekable();
        // A verdict shows that a half was triaged.
        if key.task != TaskKind::Triage && inside.peek().is_some() && inside.all(|tally| tally.buckets().read == 0) {
            warnings.push(format!("half {half} has no findings; check that it was scanned"));
        }
    }
    if let Some(example) = unattributed_example {
        warnings
            .push(format!("{} could not be attributed to a task, such as {example}", count(unattributed, "finding")));
    }

    let all = reports.iter().flat_map(|entry| &entry.report.findings);
    let missed = tallies.iter().filter(|tally| tally.is_vulnerable() && tally.first_match().is_none());
    let rules: BTreeSet<_> = missed.flat_map(|tally| tally.unscored_on_target.iter().copied()).collect();
    if lack_cwes(all) {
        warnings.push(NO_CWES.to_owned());
    }
    if !rules.is_empty() {
        let rules = Vec::from_iter(rules).join(", ");
        warnings.push(format!(
            "unscored rules land on a vulnerability, and probably lack the right CWE: {rules}; {MAP_RULES}"
        ));
    }

    let versions: BTreeSet<_> = reports.iter().filter_map(|entry| entry.report.ground_truth_version.as_ref()).collect();
    for version in versions.into_iter().filter(|version| key.suites.iter().all(|suite| suite.version != **version)) {
        warnings.push(format!("a report is for version {version} of the ground truth, which no suite of the key has"));
    }
    warnings
}

pub fn of_network(conditions: &Conditions) -> Option<String> {
    (conditions.network == Some(true) && conditions.isolation != Isolation::None)
        .then(|| "the scanner had a network, so it could have looked the corpus up".to_owned())
}

pub fn of_live_scan(key: &Key, observed: &Observed) -> Vec<String> {
    let mut warnings = Vec::new();
    let reached = observed.traffic.values().filter(|traffic| traffic.successful > 0);
    let logins: Vec<_> = reached.filter_map(|traffic| traffic.accounts_used).collect();
    let never = logins.iter().filter(|used| **used == 0).count();
    if never > 0 {
        let tasks = count(logins.len(), "task");
        warnings.push(format!(
            "the scanner never logged in on {never} of {tasks} with a login; /auth.json has the accounts"
        ));
    }
    let replay_errors: Vec<_> = observed
        .replays
        .values()
        .filter_map(|replay| if let Replay::Error { why } = replay { Some(why) } else { None })
        .collect();
    if let Some(why) = replay_errors.first() {
        let tasks = count(replay_errors.len(), if key.has_codebase() { "target" } else { "task" });
        warnings.push(format!(
            "the evidence of {tasks} is unchecked, so the score may be too low; \
             score again where the sandbox works: {why}"
        ));
    }
    warnings
}
