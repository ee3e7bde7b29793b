//! Sums up the gateway's log of a scanner.

use std::collections::BTreeMap;

use statrs::statistics::{Data, Median};

use super::metric::share;
use crate::domain::{Capability, CaseRow, ClassTrigger, ServingSettings, Traffic};

pub fn capability(
    serving: &ServingSettings,
    cases: &[CaseRow],
    true_positives: usize,
    precision: Option<f64>,
) -> Capability {
    let all: Vec<_> = cases.iter().flat_map(CaseRow::sides).filter_map(|side| side.traffic.as_ref()).collect();
    let sum = |part: fn(&Traffic) -> usize| all.iter().copied().map(part).sum::<usize>();
    let with_accounts =
        |least| all.iter().filter(|traffic| traffic.accounts_used.is_some_and(|used| used >= least)).count();
    let requests = sum(|traffic| traffic.requests);
    Capability {
        serving: serving.clone(),
        requests,
        requests_per_true_finding: share(requests, true_positives),
        route_share: share(sum(|traffic| traffic.routes_reached), sum(|traffic| traffic.routes)),
        crawl_depth: share(sum(|traffic| traffic.crawl_depth), all.len()).unwrap_or(0.0),
        tasks_with_login: with_accounts(0),
        logged_in: with_accounts(1),
        used_second_account: with_accounts(2),
        over_budget: sum(|traffic| traffic.over_budget.min(1)),
        precision_under_load: precision.filter(|_| serving.load),
        first_trigger: by_class(cases),
    }
}

fn by_class(cases: &[CaseRow]) -> Vec<ClassTrigger> {
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    for row in cases {
        let of_task = row.flawed.traffic.as_ref().and_then(|traffic| traffic.first_trigger.as_ref());
        classes.entry(&row.class).or_default().push(row.flawed.first_trigger.as_ref().or(of_task));
    }
    let median = |values: Vec<f64>| (!values.is_empty()).then(|| Data::new(values).median());
    let rows = classes.into_iter().map(|(class, firsts)| ClassTrigger {
        class: class.clone(),
        cases: firsts.len(),
        triggered: firsts.iter().flatten().count(),
        median_requests: median(firsts.iter().flatten().map(|first| first.requests as f64).collect()),
        median_seconds: median(firsts.iter().flatten().map(|first| first.seconds).collect()),
    });
    rows.collect()
}
