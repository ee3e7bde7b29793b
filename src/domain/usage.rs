//! What a model may read, and what its review cost, in all and for each vulnerability that it found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::terms::display_as_json;

/// How text is counted where no provider counts it. docs/measurements.md compares it with a real tokeniser.
pub const BYTES_PER_TOKEN: usize = 3;

/// How much tool output a model may take in for one task.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum ReadBudget {
    /// 25,000 tokens.
    Small,
    /// 100,000 tokens.
    #[default]
    Medium,
    /// 400,000 tokens.
    Large,
}

display_as_json!(ReadBudget);

impl ReadBudget {
    pub fn tokens(self) -> usize {
        match self {
            Self::Small => 25_000,
            Self::Medium => 100_000,
            Self::Large => 400_000,
        }
    }

    /// The budget is kept in bytes, so that it buys the same text from every provider.
    pub fn bytes(self) -> usize {
        self.tokens() * BYTES_PER_TOKEN
    }

    /// How many replies may call tools. Each is paid for with all before it, so only this bounds the cost.
    pub fn turns(self) -> usize {
        match self {
            Self::Small => 25,
            Self::Medium => 50,
            Self::Large => 100,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tokens {
    /// Includes cached tokens.
    pub input_tokens: u64,
    /// Includes reasoning tokens.
    pub output_tokens: u64,
    /// The input tokens that came from the provider's prompt cache. Absent for none.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cache_read_tokens: u64,
    /// The input tokens that were written to it. Absent for none.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cache_write_tokens: u64,
}

fn is_zero(tokens: &u64) -> bool {
    *tokens == 0
}

impl Tokens {
    pub fn new(input_tokens: u64, output_tokens: u64) -> Self {
        Self { input_tokens, output_tokens, ..Self::default() }
    }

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
            cache_read_tokens: self.cache_read_tokens.saturating_add(other.cache_read_tokens),
            cache_write_tokens: self.cache_write_tokens.saturating_add(other.cache_write_tokens),
        }
    }
}

/// The user's prices for a million tokens, in any currency.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Prices {
    pub input: f64,
    pub output: f64,
    /// For input that comes from the prompt cache. Absent when it is `input`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_read: Option<f64>,
    /// For input that is written to it. Absent when it is `input`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_write: Option<f64>,
}

impl Prices {
    pub fn of(self, tokens: Tokens) -> f64 {
        let beyond_input =
            |tokens: u64, price: Option<f64>| tokens as f64 * price.map_or(0.0, |price| price - self.input);
        let for_cache = beyond_input(tokens.cache_read_tokens, self.cache_read)
            + beyond_input(tokens.cache_write_tokens, self.cache_write);
        (tokens.input_tokens as f64 * self.input + for_cache + tokens.output_tokens as f64 * self.output) / 1e6
    }

    /// With all input at the highest of its prices.
    pub fn at_most(self, tokens: Tokens) -> f64 {
        let input = [self.cache_read, self.cache_write].into_iter().flatten().fold(self.input, f64::max);
        Self { input, cache_read: None, cache_write: None, ..self }.of(tokens)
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
