//! Divides a key's traffic into scans, since several scanners may use one gateway.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;

use super::log_reader::Logs;
use super::traffic::HEALTH;
use crate::domain::{Key, TaskId};

/// A scanner that makes up a name for each request gets one for all beyond this many.
const MOST_CLIENTS: usize = 1000;
/// A client with under one request in this many is a payload in `User-Agent`, or a name drawn at random.
const STEADY_ONE_IN: usize = 20;

/// When requests came, and how many.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: f64,
    pub last: f64,
    pub requests: usize,
    has_trigger: bool,
    /// Whether one went to an endpoint of a target.
    pub is_on_target: bool,
}

impl Span {
    fn join(self, other: Self) -> Self {
        Self {
            first: self.first.min(other.first),
            last: self.last.max(other.last),
            requests: self.requests + other.requests,
            has_trigger: self.has_trigger || other.has_trigger,
            is_on_target: self.is_on_target || other.is_on_target,
        }
    }
}

/// One client's requests to one task, within one part of its log and between two known ends of scans.
pub struct Activity {
    pub task: TaskId,
    pub part: usize,
    /// Its `User-Agent`.
    pub client: String,
    pub span: Span,
    ends_before: usize,
}

/// `ends` are the times at which scans are known to have ended.
pub fn survey(logs: &Logs, key: &Key, ends: &[f64]) -> Result<Vec<Activity>> {
    let of_tasks = key.tasks.par_iter().map(|task| {
        let mut spans = BTreeMap::<_, BTreeMap<String, Span>>::new();
        logs.each_logged(&task.id, |part, _, entry| {
            if entry.path() != HEALTH {
                let clients = spans.entry((part, ends.iter().filter(|end| **end < entry.at).count())).or_default();
                let is_listed = clients.len() < MOST_CLIENTS || clients.contains_key(entry.user_agent());
                let client = if is_listed { entry.user_agent() } else { "others" };
                let mut endpoints = task.targets.iter().flat_map(|target| &target.flaw.endpoints);
                let is_on_target = endpoints.any(|endpoint| endpoint.fits(None, entry.path()));
                let span = Span {
                    first: entry.at,
                    last: entry.at,
                    requests: 1,
                    has_trigger: !entry.triggers.is_empty() || !entry.canaries.is_empty(),
                    is_on_target,
                };
                clients.entry(client.to_owned()).and_modify(|known| *known = known.join(span)).or_insert(span);
            }
            Ok(())
        })?;
        let activity = |((part, ends_before), clients): (_, BTreeMap<_, _>)| {
            clients.into_iter().map(move |(client, span)| Activity {
                task: task.id.clone(),
                part,
                client,
                span,
                ends_before,
            })
        };
        Ok(spans.into_iter().flat_map(activity).collect::<Vec<_>>())
    });
    Ok(of_tasks.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Never empty.
pub struct Scan<'a> {
    pub activities: Vec<&'a Activity>,
    pub span: Span,
}

impl<'a> Scan<'a> {
    fn of(activity: &'a Activity) -> Self {
        Self { activities: vec![activity], span: activity.span }
    }

    fn add(&mut self, other: Self) {
        self.activities.extend(other.activities);
        self.span = self.span.join(other.span);
    }

    /// In the order in which they began.
    fn grouped<K: Ord>(
        activities: impl IntoIterator<Item = &'a Activity>,
        by: impl Fn(&'a Activity) -> K,
    ) -> Vec<Self> {
        let mut groups = BTreeMap::<K, Self>::new();
        for activity in activities {
            let group = groups.entry(by(activity)).and_modify(|group| group.add(Self::of(activity)));
            group.or_insert_with(|| Self::of(activity));
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by(|a, b| a.span.first.total_cmp(&b.span.first));
        groups
    }

    /// Divides only at the known ends, for traffic that is all one scanner's.
    pub fn between_ends(activities: impl IntoIterator<Item = &'a Activity>) -> Vec<Self> {
        Self::grouped(activities, |activity| activity.ends_before)
    }

    /// Also begins a scan where a new client starts over: the earlier ones have ended, and it visits all their tasks.
    pub fn all(activities: &'a [Activity]) -> Vec<Self> {
        let mut scans = Vec::new();
        for between in Self::between_ends(activities) {
            let mut overlapping = Vec::<Self>::new();
            for client in between.by_client() {
                match overlapping.last_mut() {
                    Some(open) if client.span.first <= open.span.last || client.span.requests == 1 => open.add(client),
                    _ => overlapping.push(client),
                }
            }
            let mut separate = Vec::<Self>::new();
            for next in overlapping {
                match separate.last_mut() {
                    Some(open) if !next.tasks().is_superset(&open.tasks()) => open.add(next),
                    _ => separate.push(next),
                }
            }
            scans.extend(separate);
        }
        scans
    }

    pub fn by_client(&self) -> Vec<Self> {
        Self::grouped(self.activities.iter().copied(), |activity| &activity.client)
    }

    pub fn tasks(&self) -> BTreeSet<&'a TaskId> {
        self.tasks_reached_by(f64::INFINITY)
    }

    pub fn tasks_reached_by(&self, time: f64) -> BTreeSet<&'a TaskId> {
        self.activities.iter().filter(|activity| activity.span.first <= time).map(|activity| &activity.task).collect()
    }

    /// The clients that had begun by `time`, if they may be different scanners: one beside the last to end worked at
    /// the same time as that, or caused a trigger.
    pub fn rival_clients(&self, time: f64) -> Option<Vec<(&'a str, usize)>> {
        let is_steady = |span: Span| span.requests > 1 && span.requests * STEADY_ONE_IN >= self.span.requests;
        let mut clients = self.by_client();
        clients.retain(|client| client.span.first <= time && is_steady(client.span));
        clients.sort_by(|a, b| a.span.last.total_cmp(&b.span.last));
        let (latest, others) = clients.split_last()?;
        let has_rival = others.iter().any(|other| other.span.has_trigger || other.span.last > latest.span.first);
        has_rival.then(|| {
            clients.iter().map(|client| (client.activities[0].client.as_str(), client.span.requests)).collect()
        })
    }
}
