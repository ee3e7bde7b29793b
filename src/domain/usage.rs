//! What a model's review cost, in all and for each vulnerability that it found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tokens {
    /// Includes cached tokens.
    pub input_tokens: u64,
    /// Includes reasoning tokens.
    pub output_tokens: u64,
}

impl Tokens {
    pub fn total(self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

impl std::ops::Add for Tokens {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
        }
    }
}

/// The user's prices for a million tokens, in any currency.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Prices {
    pub input: f64,
    pub output: f64,
}

impl Prices {
    pub fn of(self, tokens: Tokens) -> f64 {
        (tokens.input_tokens as f64 * self.input + tokens.output_tokens as f64 * self.output) / 1e6
    }
}

/// Failed tasks and retries count too, since they were paid for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub replies: usize,
    #[serde(flatten)]
    pub tokens: Tokens,
    /// The sum over requests, however many ran at once.
    pub seconds: f64,
    pub prices: Option<Prices>,
    pub cost: Option<f64>,
    /// The usage for each vulnerability found. Null when none was.
    pub per_flaw_found: Option<PerVulnerability>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PerVulnerability {
    pub tokens: f64,
    pub seconds: f64,
    pub cost: Option<f64>,
}

impl Usage {
    pub fn new(replies: usize, tokens: Tokens, seconds: f64, prices: Option<Prices>, found: usize) -> Self {
        let (cost, share) = (prices.map(|prices| prices.of(tokens)), |whole: f64| whole / found as f64);
        let each =
            PerVulnerability { tokens: share(tokens.total() as f64), seconds: share(seconds), cost: cost.map(share) };
        Self { replies, tokens, seconds, prices, cost, per_flaw_found: (found > 0).then_some(each) }
    }
}
