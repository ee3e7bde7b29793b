//! What one request has triggered, and whose canary that concerns.

use std::collections::BTreeMap;

use super::settings::TaskProfile;
use crate::domain::{CaseName, Trigger};

#[derive(Default)]
pub struct Triggers {
    /// Those that belong to the whole task.
    pub of_task: Vec<Trigger>,
    /// How each target's own canary was seen.
    pub of_targets: BTreeMap<CaseName, Trigger>,
}

impl Triggers {
    /// `trigger`, for each canary that is in `text`.
    pub fn in_text(task: &TaskProfile, text: &str, trigger: Trigger) -> Self {
        let shown = task.target_canaries.iter().filter(|(_, canary)| canary.is_in(text));
        Self {
            of_task: Vec::from_iter(task.canary.is_in(text).then_some(trigger)),
            of_targets: shown.map(|(case, _)| (case.clone(), trigger)).collect(),
        }
    }

    pub fn add(&mut self, more: Self) {
        self.of_task.extend(more.of_task);
        self.of_targets.extend(more.of_targets);
    }
}

impl FromIterator<Self> for Triggers {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        parts.into_iter().for_each(|part| all.add(part));
        all
    }
}
