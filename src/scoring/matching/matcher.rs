//! Matches each finding of one task against the task's targets and decoys.

use std::cmp::Reverse;

use super::classify::Claim;
use super::place::{Fit, Place};
use super::tally::{PlacedFinding, Tally};
use super::unlabelled::Unlabelled;
use crate::domain::{Endpoint, Location, PlaceRule, Task};

pub struct Matcher<'a> {
    task: &'a Task,
    rule: PlaceRule,
    /// One for each target, in the task's order.
    pub tallies: Vec<Tally<'a>>,
    unlabelled: Unlabelled<'a>,
}

/// A link that a finding matches. The finding is counted for the greatest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    fit: Fit,
    at_endpoint: bool,
    /// Breaks a tie in favour of a match by class over one by a further CWE.
    by_class: bool,
    target: usize,
    link: usize,
}

impl<'a> Matcher<'a> {
    pub fn new(task: &'a Task, rule: PlaceRule, tallies: Vec<Tally<'a>>) -> Self {
        Self { task, rule, tallies, unlabelled: Unlabelled::default() }
    }

    pub fn into_tallies(mut self) -> Vec<Tally<'a>> {
        for (index, tally) in self.tallies.iter_mut().enumerate() {
            tally.unlisted = self.unlabelled.share(index, self.task.targets.len());
        }
        self.tallies
    }

    fn fit(&self, place: Place, locations: &[Location], endpoints: &[Endpoint]) -> Option<Fit> {
        let in_source = locations.iter().filter_map(|location| place.fit(location, self.rule)).max();
        let is_at_endpoint = || place.is_at(endpoints, self.task) && !self.is_in_other_code(place, locations);
        in_source.or_else(|| is_at_endpoint().then_some(Fit::Endpoint))
    }

    /// A real app's route runs much code that is not ours. A finding there is about something else, maybe a real fault.
    fn is_in_other_code(&self, place: Place, locations: &[Location]) -> bool {
        place.file.filter(|_| self.task.codebase.is_some()).is_some_and(|file| {
            // Only a scan's key lists every file.
            let is_known = self.task.has_one_question() || self.task.files.iter().any(|known| known == file);
            is_known && locations.iter().all(|location| location.file != file)
        })
    }

    fn is_in_changed_code(&self, place: Place) -> bool {
        place.file.is_some_and(|file| self.task.changed.iter().any(|lines| lines.holds(file, place.line)))
    }

    /// `file_in` gives the path within the task of one of the finding's other locations.
    pub fn add(&mut self, placed: PlacedFinding<'a>, claim: &'a Claim<'a>, file_in: impl Fn(&str) -> Option<String>) {
        let place = placed.place.without_overruled_symbol(self.task);
        let (mut best, mut right_place) = (None, None);
        for (target, tally) in self.tallies.iter().enumerate().filter(|_| !self.task.is_on_decoy) {
            for (index, link) in tally.links.iter().map(|tally| &tally.link).enumerate() {
                let Some(fit) = self.fit(place, &link.locations, &link.endpoints) else { continue };
                right_place = right_place.max(Some((fit, target)));
                if claim.describes(link) {
                    let at_endpoint = place.is_at(&link.endpoints, self.task);
                    let by_class = claim.is_of(&link.class);
                    best = best.max(Some(Candidate { fit, at_endpoint, by_class, target, link: index }));
                }
            }
        }
        let decoys = self.task.decoys.iter().enumerate().filter(|(_, decoy)| claim.is_of(&decoy.class));
        let decoy = decoys
            .filter_map(|(index, decoy)| {
                Some((self.fit(place, std::slice::from_ref(&decoy.location), &decoy.endpoints)?, Reverse(index)))
            })
            .max();
        self.tallies.iter_mut().for_each(|tally| tally.look_for_canary(placed));

        match (best, decoy) {
            (Some(best), decoy) if decoy.is_none_or(|(fit, _)| fit <= best.fit) => {
                let tally = &mut self.tallies[best.target];
                tally.add_match(placed, best.link, best.fit != Fit::Endpoint, best.at_endpoint);
                add_further_links(tally, placed, self.rule, file_in);
            }
            // A decoy counts for the same case in both halves, so that it is hit once.
            (_, Some((_, Reverse(index)))) => {
                let case = self.task.decoys[index].case.as_ref();
                let own = self.task.targets.iter().position(|target| Some(&target.case) == case);
                let target = own.unwrap_or(index % self.tallies.len());
                self.tallies[target].add_miss(placed, claim, Some(index), false);
            }
            (_, None) if self.task.alert.is_some() => self.unlabelled.add_unscored(),
            // That code is ours, in a real codebase too.
            (_, None) if self.is_in_changed_code(place) => {
                self.tallies[0].add_miss(placed, claim, None, right_place.is_some())
            }
            (_, None) if !self.task.changed.is_empty() && right_place.is_none() => self.unlabelled.add_unscored(),
            (_, None) if self.task.codebase.is_some() => self.unlabelled.add(placed.place, claim),
            (_, None) => {
                let target = right_place.map_or_else(|| self.nearest_target(place), |(_, target)| target);
                self.tallies[target].add_miss(placed, claim, None, right_place.is_some());
            }
        }
    }

    /// Statistics are by case, so a finding that matches nothing goes in the row of the nearest target in its file.
    /// The others are spread over the rows by their file or path.
    fn nearest_target(&self, place: Place) -> usize {
        if self.tallies.len() == 1 {
            return 0;
        }
        let distances = self.tallies.iter().map(|tally| place.nearest(&tally.target.flaw.locations));
        let nearest = distances.enumerate().filter_map(|(index, nearest)| Some((nearest?.0, index))).min();
        let spread = || place.file.or(place.path).unwrap_or_default().bytes().map(usize::from).sum::<usize>();
        nearest.map_or_else(|| spread() % self.tallies.len(), |(_, index)| index)
    }
}

/// A finding that matches a chain also finds each link that one of its data-flow steps or related locations lies in.
fn add_further_links<'a>(
    tally: &mut Tally<'a>,
    placed: PlacedFinding<'a>,
    rule: PlaceRule,
    file_in: impl Fn(&str) -> Option<String>,
) {
    if tally.links.len() == 1 {
        return;
    }
    for other in &placed.finding.detail().other_places {
        let file = file_in(&other.file);
        let place = Place { file: file.as_deref(), line: other.line.map(u32::from), ..Place::default() };
        if (place.file, place.line) == (placed.place.file, placed.place.line) {
            continue;
        }
        for link in &mut tally.links {
            if link.link.locations.iter().any(|location| place.fit(location, rule).is_some()) {
                link.add_by_other_place(placed);
            }
        }
    }
}
