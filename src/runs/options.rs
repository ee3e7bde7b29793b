//! A run's options, other than its scanners and cases.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::folder::repeat_folder;
use crate::domain::{PlaceRule, Prices};
use crate::gateway::TrafficLimits;

#[derive(Default)]
pub struct RunOptions {
    /// Replaces each recipe's time limit.
    pub timeout: Option<u64>,
    pub retry_failed: bool,
    pub place: PlaceRule,
    /// A private corpus, to keep from the scanner.
    pub corpus: Option<PathBuf>,
    pub limits: TrafficLimits,
    pub jobs: Option<NonZeroUsize>,
    /// How many repeats follow the first.
    pub extra_repeats: usize,
    pub retries: u32,
    pub max_tokens_total: Option<u64>,
    pub prices: Option<Prices>,
}

impl RunOptions {
    /// The run's folder, and one inside it for each extra repeat.
    pub(super) fn folders(&self, path: &Path) -> Vec<PathBuf> {
        (1..=self.extra_repeats + 1).map(|number| repeat_folder(path, number)).collect()
    }
}
