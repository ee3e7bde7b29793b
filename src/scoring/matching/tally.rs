//! Counts one target's findings by bucket. Nothing here depends on the order in which they come.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::classify::Claim;
use super::place::Place;
use crate::domain::{
    Bucket, Buckets, Canary, CitedFinding, Cwe, Decoy, Finding, Link, ReportedRequest, Side, Target, Task,
};

/// How many findings a result lists for each link, each decoy and each other bucket of a task.
const MAX_LISTED: usize = 20;

/// A finding, with its location inside its task.
#[derive(Clone, Copy)]
pub struct PlacedFinding<'a> {
    pub place: Place<'a>,
    pub finding: &'a Finding,
}

impl PlacedFinding<'_> {
    fn rank(&self) -> (&Place<'_>, &[Cwe], Option<&str>, Option<&str>) {
        (&self.place, &self.finding.cwes, self.finding.rule.as_deref(), self.finding.detail().reason.as_deref())
    }

    fn shows(&self, canary: &Canary) -> bool {
        self.finding.detail().evidence.as_deref().is_some_and(|evidence| canary.is_in(evidence))
    }

    pub fn cite(&self, bucket: Bucket) -> CitedFinding {
        self.place.cite(self.finding, bucket)
    }
}

/// Counts findings and keeps the first few by location.
#[derive(Default)]
struct FindingGroup<'a> {
    count: usize,
    first: Vec<PlacedFinding<'a>>,
}

impl<'a> FindingGroup<'a> {
    fn add(&mut self, placed: PlacedFinding<'a>) {
        self.count += 1;
        if self.first.get(MAX_LISTED - 1).is_some_and(|last| last.rank() <= placed.rank()) {
            return;
        }
        if let Err(index) = self.first.binary_search_by(|kept| kept.rank().cmp(&placed.rank())) {
            self.first.insert(index, placed);
            self.first.truncate(MAX_LISTED);
        }
    }
}

/// Why a finding does not match the target, from the nearest miss to the farthest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MissReason {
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
    matches: FindingGroup<'a>,
    /// The first finding that reaches the link by a data-flow step or related location. It counts at its main one.
    by_other_place: Option<PlacedFinding<'a>>,
    pub in_source: bool,
}

impl<'a> LinkTally<'a> {
    pub fn is_found(&self) -> bool {
        self.first().is_some()
    }

    fn first(&self) -> Option<&PlacedFinding<'a>> {
        self.matches.first.first().or(self.by_other_place.as_ref())
    }

    pub fn add_by_other_place(&mut self, placed: PlacedFinding<'a>) {
        self.in_source = true;
        if self.by_other_place.is_none_or(|kept| placed.rank() < kept.rank()) {
            self.by_other_place = Some(placed);
        }
    }
}

pub struct Tally<'a> {
    pub task: &'a Task,
    pub target: &'a Target,
    /// The canaries of both sides of the case, and of their tasks.
    canaries: Vec<&'a Canary>,
    pub links: Vec<LinkTally<'a>>,
    /// By the decoy's index in the task.
    on_decoys: BTreeMap<usize, FindingGroup<'a>>,
    elsewhere: FindingGroup<'a>,
    places_elsewhere: HashSet<(&'a Vec<&'a str>, Place<'a>)>,
    unscored: FindingGroup<'a>,
    /// Its share of the findings in a real codebase that are on no target or decoy.
    pub unlisted: Buckets,
    pub says_vulnerable: Option<bool>,
    pub at_endpoint: bool,
    /// The requests of the matches at an endpoint.
    pub requests: BTreeSet<ReportedRequest>,
    /// Whether one of those has the target's canary.
    pub shows_canary: bool,
    /// Whether any finding has it.
    pub reports_canary: bool,
    pub claims_confirmation: bool,
    pub nearest: Option<(MissReason, Bucket, PlacedFinding<'a>)>,
    /// Rules that land on the target with no CWE of any class.
    pub unscored_on_target: BTreeSet<&'a str>,
}

impl<'a> Tally<'a> {
    pub fn new(task: &'a Task, target: &'a Target, canaries: Vec<&'a Canary>) -> Self {
        let link_tally =
            |link| LinkTally { link, matches: FindingGroup::default(), by_other_place: None, in_source: false };
        Self {
            task,
            target,
            canaries,
            links: target.links().into_iter().map(link_tally).collect(),
            on_decoys: BTreeMap::new(),
            elsewhere: FindingGroup::default(),
            places_elsewhere: HashSet::default(),
            unscored: FindingGroup::default(),
            unlisted: Buckets::default(),
            says_vulnerable: None,
            at_endpoint: false,
            requests: BTreeSet::new(),
            shows_canary: false,
            reports_canary: false,
            claims_confirmation: false,
            nearest: None,
            unscored_on_target: BTreeSet::new(),
        }
    }

    pub fn look_for_canary(&mut self, placed: PlacedFinding) {
        self.reports_canary |= placed.shows(self.task.canary_of(self.target));
    }

    pub fn add_match(&mut self, placed: PlacedFinding<'a>, link: usize, in_source: bool, at_endpoint: bool) {
        self.links[link].matches.add(placed);
        self.links[link].in_source |= in_source;
        self.at_endpoint |= at_endpoint;
        self.shows_canary |= at_endpoint && placed.shows(self.task.canary_of(self.target));
        let detail = placed.finding.detail();
        if let Some(url) = detail.url.clone().filter(|_| at_endpoint) {
            self.requests.insert(ReportedRequest { method: detail.method.clone(), url, text: detail.request.clone() });
        }
        // A finding that contains either task's canary counts as claiming a working exploit.
        // Otherwise one finding, sent for both sides alike, would earn points.
        self.claims_confirmation |=
            detail.claims_confirmation || self.canaries.iter().any(|canary| placed.shows(canary));
    }

    pub fn add_miss(
        &mut self,
        placed: PlacedFinding<'a>,
        claim: &'a Claim<'a>,
        decoy: Option<usize>,
        is_right_place: bool,
    ) {
        let bucket = match decoy {
            Some(decoy) => {
                self.on_decoys.entry(decoy).or_default().add(placed);
                Bucket::Decoy
            }
            None if claim.classes.is_empty() => {
                self.unscored.add(placed);
                self.unscored_on_target.extend(placed.finding.rule.as_deref().filter(|_| is_right_place));
                Bucket::Unscored
            }
            None => {
                self.elsewhere.add(placed);
                self.places_elsewhere.insert((&claim.classes, placed.place));
                Bucket::OtherFalse
            }
        };
        let miss_reason = if is_right_place { MissReason::WrongClass } else { self.distance(placed.place, claim) };
        let nearer = |(best, kept_in, kept): &(MissReason, Bucket, PlacedFinding)| {
            (miss_reason, bucket, placed.rank()) < (*best, *kept_in, kept.rank())
        };
        if self.nearest.as_ref().is_none_or(nearer) {
            self.nearest = Some((miss_reason, bucket, placed));
        }
    }

    fn distance(&self, place: Place, claim: &Claim) -> MissReason {
        if !self.links.iter().any(|tally| claim.describes(&tally.link)) {
            return MissReason::Unrelated;
        }
        let (vulnerability, task) = (&self.target.flaw, self.task);
        match place.nearest(&vulnerability.locations) {
            Some((Some(lines), _)) => MissReason::LinesAway(lines),
            Some((None, _)) => MissReason::NoLine,
            None if place.is_at(&vulnerability.endpoints, task) => MissReason::WrongPlace,
            None if (Place { method: None, ..place }).is_at(&vulnerability.endpoints, task) => MissReason::WrongMethod,
            None => MissReason::WrongPlace,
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
    pub fn first_match(&self) -> Option<&PlacedFinding<'a>> {
        self.links[0].first().filter(|_| self.links_found() == self.links.len())
    }

    /// A task on a decoy is harmless, whichever side's app it lies in.
    pub fn is_vulnerable(&self) -> bool {
        self.target.side == Side::Vulnerable && !self.task.is_on_decoy
    }

    pub fn match_bucket(&self) -> Bucket {
        if self.target.side == Side::Vulnerable { Bucket::Matched } else { Bucket::TwinAlarm }
    }

    pub fn buckets(&self) -> Buckets {
        let on_target = self.links.iter().filter(|link| link.matches.count > 0).count();
        let (decoy, other_false) = (self.on_decoys.len(), self.places_elsewhere.len());
        let groups = self.links.iter().map(|link| &link.matches).chain(self.on_decoys.values());
        let scored = groups.map(|group| group.count).sum::<usize>() + self.elsewhere.count;
        let matched = if self.target.side == Side::Vulnerable { on_target } else { 0 };
        let listed = Buckets {
            read: scored + self.unscored.count,
            matched,
            twin_alarm: on_target - matched,
            decoy,
            other_false,
            duplicate: scored - on_target - decoy - other_false,
            unscored: self.unscored.count,
            ..Buckets::default()
        };
        listed + &self.unlisted
    }

    pub fn cited(&self) -> Vec<CitedFinding> {
        let on_links = self.links.iter().map(|link| (&link.matches, self.match_bucket()));
        let mut cited = Vec::new();
        for (group, bucket) in on_links.chain(self.on_decoys.values().map(|group| (group, Bucket::Decoy))) {
            let buckets = [bucket].into_iter().chain(std::iter::repeat(Bucket::Duplicate));
            cited.extend(group.first.iter().zip(buckets).map(|(placed, bucket)| placed.cite(bucket)));
        }
        cited.extend(self.elsewhere.first.iter().map(|placed| placed.cite(Bucket::OtherFalse)));
        cited.extend(self.unscored.first.iter().map(|placed| placed.cite(Bucket::Unscored)));
        cited
    }
}
