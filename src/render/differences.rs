//! Which differences a page shows. Their number grows with the square of the number of runs.

use std::collections::BTreeSet;

use crate::scoring::comparison::{Comparison, Difference};

/// The most runs that a reader can take in pair by pair, or side by side.
pub const FEW_RUNS: usize = 12;

/// All of them for a few runs. For more, those of the first run of each access against the others of that access, and
/// against the first of every other.
pub fn shown(all: &Comparison) -> Vec<&Difference> {
    let ranked: Vec<_> = all.runs.iter().filter(|run| run.rank.is_some()).collect();
    let first: BTreeSet<_> = ranked.chunk_by(|a, b| a.access == b.access).map(|runs| &runs[0].name).collect();
    let is_shown = |difference: &&Difference| {
        ranked.len() <= FEW_RUNS
            || (first.contains(&difference.a) && (difference.same_access || first.contains(&difference.b)))
    };
    all.differences.iter().filter(is_shown).collect()
}
