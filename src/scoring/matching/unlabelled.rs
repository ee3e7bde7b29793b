//! Counts the findings in a real codebase that match no target or decoy. One may be a real vulnerability in someone's
//! product, so only numbers leave here.

use foldhash::HashSet;

use super::classify::Claim;
use super::place::Place;
use crate::domain::Buckets;

#[derive(Default)]
pub struct Unlabelled<'a> {
    scored: usize,
    unscored: usize,
    distinct: HashSet<(&'a Vec<&'a str>, Place<'a>)>,
}

impl<'a> Unlabelled<'a> {
    pub fn add(&mut self, place: Place<'a>, claim: &'a Claim<'a>) {
        if claim.classes.is_empty() {
            self.unscored += 1;
        } else {
            self.scored += 1;
            self.distinct.insert((&claim.classes, place));
        }
    }

    /// For a finding beside what a pull request or an alert asks about.
    pub fn add_unscored(&mut self) {
        self.unscored += 1;
    }

    /// The part of the target at `index`, of `targets`. The parts are even, so that no row tells where a finding lies.
    pub fn share(&self, index: usize, targets: usize) -> Buckets {
        let part = |all: usize| all / targets + usize::from(index < all % targets);
        let distinct = self.distinct.len();
        let (unlabelled, duplicate, unscored) = (part(distinct), part(self.scored - distinct), part(self.unscored));
        Buckets {
            read: unlabelled + duplicate + unscored,
            duplicate,
            unscored,
            unlabelled,
            unlabelled_false: part(distinct.saturating_sub(Buckets::FREE_UNLABELLED)),
            ..Buckets::default()
        }
    }
}
