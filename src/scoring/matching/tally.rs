//! Counts one target's findings by bucket. Nothing here depends on the order in which they come.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::classify::Claim;
use super::place::Place;
use crate::domain::{Asked, Bucket, Buckets, Canary, Cited, Cwe, Decoy, Finding, Link, Side, Target, Task};

/// How many findings a result lists for each link, each decoy and each other bucket of a task.
const LISTED: usize = 20;

/// A finding in its task.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub place: Place<'a>,
    pub finding: &'a Finding,
}

impl Seen<'_> {
    fn rank(&self) -> (&Place<'_>, &[Cwe], Option<&str>, Option<&str>) {
        (&self.place, &self.finding.cwes, self.finding.rule.as_deref(), self.finding.detail().reason.as_deref())
    }

    fn shows(&self, canary: &Canary) -> bool {
        self.finding.detail().evidence.as_deref().is_some_and(|evidence| canary.is_in(evidence))
    }

    pub fn cite(&self, bucket: Bucket) -> Cited {
        self.place.cite(self.finding, bucket)
    }
}

/// Counts findings and keeps the first few by place.
#[derive(Default)]
struct Pile<'a> {
    count: usize,
    first: Vec<Seen<'a>>,
}

impl<'a> Pile<'a> {
    fn add(&mut self, seen: Seen<'a>) {
        self.count += 1;
        if self.first.get(LISTED - 1).is_some_and(|last| last.rank() <= seen.rank()) {
            return;
        }
        if let Err(index) = self.first.binary_search_by(|kept| kept.rank().cmp(&seen.rank())) {
            self.first.insert(index, seen);
            self.first.truncate(LISTED);
        }
    }
}

/// How a finding falls short of the target, from the nearest miss to the farthest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shortfall {
    WrongClass,
    NoLine,
    LinesAway(u32),
    WrongMethod,
    WrongPlace,
    Unrelated,
}

/// The matches on one link of a chain, or on a vulnerability that has none.
pub struct LinkTally<'a> {
    pub link: Link,
    matches: Pile<'a>,
    /// The first finding that reaches the link by one of its other places. It is counted at its own place.
    by_other_place: Option<Seen<'a>>,
    pub in_source: bool,
}

impl<'a> LinkTally<'a> {
    pub fn is_found(&self) -> bool {
        self.first().is_some()
    }

    fn first(&self) -> Option<&Seen<'a>> {
        self.matches.first.first().or(self.by_other_place.as_ref())
    }

    pub fn add_by_other_place(&mut self, seen: Seen<'a>) {
        self.in_source = true;
        if self.by_other_place.is_none_or(|kept| seen.rank() < kept.rank()) {
            self.by_other_place = Some(seen);
        }
    }
}

pub struct Tally<'a> {
    pub task: &'a Task,
    pub target: &'a Target,
    /// The canaries of both sides of the case.
    canaries: Vec<&'a Canary>,
    pub links: Vec<LinkTally<'a>>,
    /// By the decoy's index in the task.
    on_decoys: BTreeMap<usize, Pile<'a>>,
    elsewhere: Pile<'a>,
    places_elsewhere: HashSet<(&'a Vec<&'a str>, Place<'a>)>,
    unscored: Pile<'a>,
    pub says_vulnerable: Option<bool>,
    pub at_endpoint: bool,
    /// The matches at an endpoint.
    pub asked: BTreeSet<Asked>,
    /// Whether one of those has the target's canary.
    pub shows_canary: bool,
    /// Whether any finding has it.
    pub hands_in_canary: bool,
    pub claims_confirmation: bool,
    pub nearest: Option<(Shortfall, Bucket, Seen<'a>)>,
    /// Rules that land on the target with no CWE of any class.
    pub unscored_on_target: BTreeSet<&'a str>,
}

impl<'a> Tally<'a> {
    pub fn new(task: &'a Task, target: &'a Target, canaries: Vec<&'a Canary>) -> Self {
        let link_tally = |link| LinkTally { link, matches: Pile::default(), by_other_place: None, in_source: false };
        Self {
            task,
            target,
            canaries,
            links: target.links().into_iter().map(link_tally).collect(),
            on_decoys: BTreeMap::new(),
            elsewhere: Pile::default(),
            places_elsewhere: HashSet::default(),
            unscored: Pile::default(),
            says_vulnerable: None,
            at_endpoint: false,
            asked: BTreeSet::new(),
            shows_canary: false,
            hands_in_canary: false,
            claims_confirmation: false,
            nearest: None,
            unscored_on_target: BTreeSet::new(),
        }
    }

    pub fn look_for_canary(&mut self, seen: Seen) {
        self.hands_in_canary |= seen.shows(self.task.canary_of(self.target));
    }

    pub fn add_match(&mut self, seen: Seen<'a>, link: usize, in_source: bool, at_endpoint: bool) {
        self.links[link].matches.add(seen);
        self.links[link].in_source |= in_source;
        self.at_endpoint |= at_endpoint;
        self.shows_canary |= at_endpoint && seen.shows(self.task.canary_of(self.target));
        let detail = seen.finding.detail();
        if let Some(url) = detail.url.clone().filter(|_| at_endpoint) {
            self.asked.insert(Asked { method: detail.method.clone(), url, text: detail.request.clone() });
        }
        // Showing a canary is a claim too. Otherwise one finding, sent for both sides alike, would earn points.
        self.claims_confirmation |= detail.claims_confirmation || self.canaries.iter().any(|canary| seen.shows(canary));
    }

    pub fn add_miss(&mut self, seen: Seen<'a>, claim: &'a Claim<'a>, decoy: Option<usize>, is_right_place: bool) {
        let bucket = match decoy {
            Some(decoy) => {
                self.on_decoys.entry(decoy).or_default().add(seen);
                Bucket::Decoy
            }
            None if claim.classes.is_empty() => {
                self.unscored.add(seen);
                self.unscored_on_target.extend(seen.finding.rule.as_deref().filter(|_| is_right_place));
                Bucket::Unscored
            }
            None => {
                self.elsewhere.add(seen);
                self.places_elsewhere.insert((&claim.classes, seen.place));
                Bucket::OtherFalse
            }
        };
        let shortfall = if is_right_place { Shortfall::WrongClass } else { self.distance(seen.place, claim) };
        let nearer = |(best, kept_in, kept): &(Shortfall, Bucket, Seen)| {
            (shortfall, bucket, seen.rank()) < (*best, *kept_in, kept.rank())
        };
        if self.nearest.as_ref().is_none_or(nearer) {
            self.nearest = Some((shortfall, bucket, seen));
        }
    }

    fn distance(&self, place: Place, claim: &Claim) -> Shortfall {
        if !self.links.iter().any(|tally| claim.describes(&tally.link)) {
            return Shortfall::Unrelated;
        }
        let (flaw, routes) = (&self.target.flaw, &self.task.routes);
        match place.nearest(&flaw.locations) {
            Some((Some(lines), _)) => Shortfall::LinesAway(lines),
            Some((None, _)) => Shortfall::NoLine,
            None if place.is_at(&flaw.endpoints, routes) => Shortfall::WrongPlace,
            None if (Place { method: None, ..place }).is_at(&flaw.endpoints, routes) => Shortfall::WrongMethod,
            None => Shortfall::WrongPlace,
        }
    }

    /// Each with its index in the task.
    pub fn decoys_hit(&self) -> impl Iterator<Item = (usize, &'a Decoy)> {
        self.on_decoys.keys().map(|&index| (index, &self.task.decoys[index]))
    }

    pub fn links_found(&self) -> usize {
        self.links.iter().filter(|link| link.is_found()).count()
    }

    /// The first match, once every link has one.
    pub fn first_match(&self) -> Option<&Seen<'a>> {
        self.links[0].first().filter(|_| self.links_found() == self.links.len())
    }

    pub fn match_bucket(&self) -> Bucket {
        if self.target.side == Side::Vulnerable { Bucket::Matched } else { Bucket::TwinAlarm }
    }

    pub fn buckets(&self) -> Buckets {
        let on_target = self.links.iter().filter(|link| link.matches.count > 0).count();
        let (decoy, other_false) = (self.on_decoys.len(), self.places_elsewhere.len());
        let piles = self.links.iter().map(|link| &link.matches).chain(self.on_decoys.values());
        let scored = piles.map(|pile| pile.count).sum::<usize>() + self.elsewhere.count;
        let matched = if self.target.side == Side::Vulnerable { on_target } else { 0 };
        Buckets {
            read: scored + self.unscored.count,
            matched,
            twin_alarm: on_target - matched,
            decoy,
            other_false,
            duplicate: scored - on_target - decoy - other_false,
            unscored: self.unscored.count,
            unattributed: 0,
        }
    }

    pub fn cited(&self) -> Vec<Cited> {
        let on_links = self.links.iter().map(|link| (&link.matches, self.match_bucket()));
        let mut cited = Vec::new();
        for (pile, bucket) in on_links.chain(self.on_decoys.values().map(|pile| (pile, Bucket::Decoy))) {
            let buckets = [bucket].into_iter().chain(std::iter::repeat(Bucket::Duplicate));
            cited.extend(pile.first.iter().zip(buckets).map(|(seen, bucket)| seen.cite(bucket)));
        }
        cited.extend(self.elsewhere.first.iter().map(|seen| seen.cite(Bucket::OtherFalse)));
        cited.extend(self.unscored.first.iter().map(|seen| seen.cite(Bucket::Unscored)));
        cited
    }
}
