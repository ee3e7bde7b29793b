//! One of several parts of a run. A pair is never split.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Deal;
use crate::error::advise;
use crate::text::count;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// From 1.
    pub number: usize,
    pub of: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .and_then(|(number, of)| Some(Self { number: number.parse().ok()?, of: of.parse().ok()? }));
        parts.filter(|shard| (1..=shard.of).contains(&shard.number)).ok_or("write it as I/N, with I from 1 to N")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl Deal {
    /// Ids, ports and digests stay those of the whole, so that the shards join again.
    pub fn keep(&mut self, shard: Shard) -> Result<()> {
        if shard.of > self.cases.len() {
            let cause = format!("{} cannot fill {} shards", count(self.cases.len(), "pair"), shard.of);
            return Err(advise(cause, "give --shard a smaller N"));
        }
        let own: BTreeSet<_> = self.cases.keys().skip(shard.number - 1).step_by(shard.of).cloned().collect();
        self.cases.retain(|name, _| own.contains(name));
        self.key.tasks.retain(|task| own.contains(&task.case));
        self.tasks.retain(|task| self.key.tasks.iter().any(|kept| kept.id == task.id));
        self.shard = Some(shard);
        Ok(())
    }
}
