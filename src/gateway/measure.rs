//! Sums one task's log up for the score, in bounded memory.

use std::collections::{BTreeSet, VecDeque};
use std::hash::BuildHasher;

use anyhow::Result;
use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::log_reader::Logs;
use super::target_evidence::TargetEvidence;
use super::traffic::{AnsweredBy, HEALTH, LogEntry, LogHeader};
use crate::domain::{Endpoint, FirstTrigger, TargetTraffic, Task, Traffic, Trigger};

/// A line is written when its reply is, so a slow request stands after later ones, though never after this many.
const MOST_OVERTAKING: usize = 1 << 16;
/// Far more than an app has. Only a fuzzer reaches it, with paths that no link leads to.
const MOST_PAGES: usize = 500_000;

pub struct Measured {
    pub traffic: Traffic,
    /// In the order of the task's targets.
    pub targets: Vec<TargetTraffic>,
    /// Of the gateway that served the task, if one did.
    pub header: Option<LogHeader>,
}

pub fn measure(task: &Task, logs: &Logs) -> Result<Measured> {
    let (mut traffic, mut site) = (Traffic::default(), SiteMap::default());
    let (mut timeline, mut evidence) = (Timeline::new(task.targets.len()), TargetEvidence::new(task));
    let (mut reached, mut accounts) = (BTreeSet::new(), BTreeSet::new());
    let header = logs.each(&task.id, |header, entry| {
        if entry.path() == HEALTH {
            return Ok(());
        }
        timeline.add(entry.at - header.paused.unwrap_or(0.0), &evidence.add(&entry));
        accounts.extend(entry.account);
        traffic.over_budget += usize::from(entry.by == Some(AnsweredBy::Budget));
        traffic.refused_under_load += usize::from(entry.by == Some(AnsweredBy::Load));
        if entry.is_successful() {
            traffic.successful += 1;
            site.add(&entry);
            let is_turned_away = header.login.is_some() && entry.redirect == header.login && entry.method == "GET";
            reached.extend(route(task, &entry).filter(|_| !is_turned_away));
        }
        Ok(())
    })?;
    let traffic = Traffic {
        requests: timeline.requests,
        first_trigger: timeline.first_trigger(0).filter(|_| task.is_one_case()),
        routes_reached: reached.len(),
        routes: task.routes.iter().filter(|route| route.path != HEALTH).count(),
        crawl_depth: site.depth(),
        accounts_used: header.as_ref().and_then(|header| header.login.as_ref()).map(|_| accounts.len()),
        ..traffic
    };
    let targets = (0..task.targets.len()).map(|index| {
        let first_trigger = timeline.first_trigger(index);
        TargetTraffic {
            canary_is_unearned: first_trigger.is_none() && evidence.is_canary_unearned(index),
            first_trigger,
        }
    });
    Ok(Measured { traffic, targets: targets.collect(), header })
}

fn route<'a>(task: &'a Task, entry: &LogEntry) -> Option<&'a Endpoint> {
    let fitting = task.routes.iter().filter(|route| route.fits(Some(&entry.method), entry.path()));
    fitting.max_by_key(|route| route.literal_segments())
}

#[derive(Default)]
struct Timeline {
    requests: usize,
    began: Option<f64>,
    recent: VecDeque<f64>,
    /// For each target: its earliest trigger, the time of that, and how many requests had begun by then.
    earliest: Vec<Option<(Trigger, f64, usize)>>,
}

impl Timeline {
    fn new(targets: usize) -> Self {
        Self { earliest: vec![None; targets], ..Self::default() }
    }

    /// `triggers` has an item for each target.
    fn add(&mut self, sent: f64, triggers: &[Option<Trigger>]) {
        self.requests += 1;
        self.began = Some(self.began.map_or(sent, |began| began.min(sent)));
        for (earliest, trigger) in self.earliest.iter_mut().zip(triggers) {
            match (&mut *earliest, *trigger) {
                (Some((_, at, _)), _) if *at <= sent => {}
                (_, Some(trigger)) => {
                    let later = self.recent.iter().filter(|at| **at > sent).count();
                    *earliest = Some((trigger, sent, self.requests - later));
                }
                (Some((_, _, requests)), None) => *requests += 1,
                (None, None) => {}
            }
        }
        self.recent.push_front(sent);
        self.recent.truncate(MOST_OVERTAKING);
    }

    fn first_trigger(&self, target: usize) -> Option<FirstTrigger> {
        let (trigger, at, requests) = self.earliest[target]?;
        Some(FirstTrigger { trigger, requests, seconds: ((at - self.began?) * 1000.0).round() / 1000.0 })
    }
}

/// The pages that were fetched, by the hash of their path, and where each leads.
#[derive(Default)]
struct SiteMap {
    fetched: HashSet<u64>,
    /// From, to, and whether it is a link and no redirect.
    ways: BTreeSet<(u64, u64, bool)>,
}

fn page(path: &str) -> u64 {
    FixedState::default().hash_one(path)
}

impl SiteMap {
    fn add(&mut self, entry: &LogEntry) {
        let here = page(entry.path());
        if self.fetched.len().max(self.ways.len()) < MOST_PAGES {
            self.fetched.insert(here);
            self.ways.extend(entry.links.iter().map(|path| (here, page(path), true)));
            self.ways.extend(entry.redirect.iter().map(|path| (here, page(path), false)));
        }
    }

    /// The most links that lie between `/` and a page that was fetched, by the shortest way. A redirect is no link.
    fn depth(&self) -> usize {
        let (mut depths, mut queue) = (HashMap::default(), VecDeque::from([(page("/"), 0)]));
        while let Some((here, depth)) = queue.pop_front() {
            if !self.fetched.contains(&here) || depths.contains_key(&here) {
                continue;
            }
            depths.insert(here, depth);
            for &(_, next, is_link) in self.ways.range((here, 0, false)..=(here, u64::MAX, true)) {
                if is_link { queue.push_back((next, depth + 1)) } else { queue.push_front((next, depth)) }
            }
        }
        depths.into_values().max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trigger_is_placed_by_when_its_request_began() {
        let mut timeline = Timeline::new(1);
        for (at, is_triggered) in [(1.0, false), (5.0, true), (4.0, false), (3.0, true), (2.0, false), (6.0, false)] {
            timeline.add(at, &[is_triggered.then_some(Trigger::Revealed)]);
        }
        let expected = FirstTrigger { trigger: Trigger::Revealed, requests: 3, seconds: 2.0 };
        assert_eq!(timeline.first_trigger(0), Some(expected));
    }
}
