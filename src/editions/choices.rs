//! The choices of one case's edition. Each is a hash of the seed and its purpose, so both sides choose alike.

use sha2::{Digest, Sha256};

use crate::domain::CaseName;

pub struct Choices {
    seed: u64,
    case: CaseName,
}

impl Choices {
    pub fn new(seed: u64, case: &CaseName) -> Self {
        Self { seed, case: case.clone() }
    }

    pub fn number_for(&self, purpose: &str, subject: &str) -> u64 {
        self.hash(self.seed, purpose, subject)
    }

    pub fn one_in(&self, odds: u64, purpose: &str, subject: &str) -> bool {
        self.number_for(purpose, subject).is_multiple_of(odds)
    }

    /// One choice for the whole app.
    pub fn pick<T: Copy, const N: usize>(&self, options: [T; N], purpose: &str) -> T {
        options[(self.number_for(purpose, "") % N as u64) as usize]
    }

    /// The options, best first. Consecutive seeds rotate through one shuffle, so they seldom agree.
    pub fn rank<T: AsRef<str>>(&self, mut options: Vec<T>, subject: &str) -> Vec<T> {
        let count = options.len().max(1) as u64;
        options.sort_by_cached_key(|option| self.hash(self.seed / count, subject, option.as_ref()));
        options.rotate_left((self.seed % count) as usize);
        options
    }

    fn hash(&self, number: u64, purpose: &str, subject: &str) -> u64 {
        let hash = Sha256::digest(format!("{number}\0edition\0{}\0{purpose}\0{subject}", self.case));
        hash[..8].iter().fold(0, |number, byte| number << 8 | u64::from(*byte))
    }
}
