//! What scanning real codebases took, by their size.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::usage::{Prices, Tokens};

const LINES: f64 = 100_000.0;

/// Each figure but `lines` is for 100,000 lines. Failed tasks and retries count too, since they were paid for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PerLines {
    /// Of all tasks that were scanned, so each codebase counts twice.
    pub lines: usize,
    /// From the sum over scans, however many ran at once.
    pub seconds: f64,
    /// Null unless a model was asked.
    pub tokens: Option<f64>,
    /// Null without prices.
    pub cost: Option<f64>,
}

impl PerLines {
    /// From the totals. `None` without any line.
    pub fn new(lines: usize, seconds: f64, tokens: Option<Tokens>, prices: Option<Prices>) -> Option<Self> {
        let share = |total: f64| total * LINES / lines as f64;
        (lines > 0).then(|| Self {
            lines,
            seconds: (share(seconds) * 1000.0).round() / 1000.0,
            tokens: tokens.map(|tokens| share(tokens.total() as f64)),
            cost: tokens.zip(prices).map(|(tokens, prices)| share(prices.of(tokens))),
        })
    }
}
