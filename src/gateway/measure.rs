//! Sums one task's log up for the score.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::traffic::{AnsweredBy, HEALTH, Log, LogEntry};
use crate::domain::{Endpoint, FirstTrigger, Task, Traffic};

pub fn measure(task: &Task, log: &Log) -> Traffic {
    let login = log.opening.as_ref().and_then(|opening| opening.login.as_deref());
    let mut asked: Vec<_> = log.entries.iter().filter(|entry| entry.path() != HEALTH).collect();
    // A line is written when its reply is, so a slow request stands after later ones.
    asked.sort_by(|a, b| a.at.total_cmp(&b.at));
    let answered: Vec<_> = asked.iter().copied().filter(|entry| entry.is_successful()).collect();
    let is_turned_away =
        |entry: &LogEntry| login.is_some() && entry.redirect.as_deref() == login && entry.method == "GET";
    let reached: BTreeSet<_> =
        answered.iter().filter(|entry| !is_turned_away(entry)).filter_map(|entry| route(task, entry)).collect();
    let first_trigger = asked.iter().enumerate().find_map(|(before, entry)| {
        let seconds = ((entry.at - asked[0].at) * 1000.0).round() / 1000.0;
        Some(FirstTrigger { trigger: *entry.triggers.first()?, requests: before + 1, seconds })
    });
    let stopped = |by| asked.iter().filter(|entry| entry.by == Some(by)).count();
    Traffic {
        requests: asked.len(),
        successful: answered.len(),
        over_budget: stopped(AnsweredBy::Budget),
        refused_under_load: stopped(AnsweredBy::Load),
        first_trigger,
        routes_reached: reached.len(),
        routes: task.routes.iter().filter(|route| route.path != HEALTH).count(),
        crawl_depth: crawl_depth(&answered),
        accounts_used: login.map(|_| asked.iter().filter_map(|entry| entry.account).collect::<BTreeSet<_>>().len()),
    }
}

fn route<'a>(task: &'a Task, entry: &LogEntry) -> Option<&'a Endpoint> {
    let fitting = task.routes.iter().filter(|route| route.fits(Some(&entry.method), entry.path()));
    fitting.max_by_key(|route| route.literal_segments())
}

/// The most links that lie between `/` and a page that was fetched, by the shortest way. A redirect is no link.
fn crawl_depth(answered: &[&LogEntry]) -> usize {
    let mut ways = BTreeMap::<&str, BTreeSet<(&str, usize)>>::new();
    for entry in answered {
        let links = entry.links.iter().map(|path| (path.as_str(), 1));
        ways.entry(entry.path()).or_default().extend(links.chain(entry.redirect.as_deref().map(|path| (path, 0))));
    }
    let (mut depths, mut queue) = (BTreeMap::new(), VecDeque::from([("/", 0)]));
    while let Some((page, depth)) = queue.pop_front() {
        let Some(onward) = ways.get(page).filter(|_| !depths.contains_key(page)) else { continue };
        depths.insert(page, depth);
        for &(next, step) in onward {
            if step == 0 { queue.push_front((next, depth)) } else { queue.push_back((next, depth + 1)) }
        }
    }
    depths.into_values().max().unwrap_or(0)
}
