//! The patches in a result of `fix` tasks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::fix::{FixOutcome, Judgement};

/// How many patches had each outcome. They add up to the number of cases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fixes {
    pub fixed: usize,
    pub still_vulnerable: usize,
    pub broken: usize,
    pub not_applied: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FixRow {
    #[serde(flatten)]
    pub judgement: Judgement,
    /// The change as a diff, or the scanner's text if that does not apply. A long one is cut. In a real codebase it has
    /// only the files of the case, since the rest may show a real vulnerability in someone's product.
    pub patch: Option<String>,
}

impl FixRow {
    pub fn not_applied(why: impl Into<String>) -> Self {
        Self { judgement: Judgement { outcome: FixOutcome::NotApplied, why: why.into() }, patch: None }
    }
}

impl Fixes {
    /// `None` without any.
    pub fn of<'a>(rows: impl Iterator<Item = &'a FixRow>) -> Option<Self> {
        let outcomes: Vec<_> = rows.map(|row| row.judgement.outcome).collect();
        let with = |wanted| outcomes.iter().filter(|outcome| **outcome == wanted).count();
        (!outcomes.is_empty()).then(|| Self {
            fixed: with(FixOutcome::Fixed),
            still_vulnerable: with(FixOutcome::StillVulnerable),
            broken: with(FixOutcome::Broken),
            not_applied: with(FixOutcome::NotApplied),
        })
    }
}
