//! The token that only triggering a flaw reveals.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Canary(pub String);

crate::corpus::display_as_json!(Canary);

impl Canary {
    /// From the system's randomness. The seed is published with a result, so it must not give this away.
    pub fn draw() -> Result<Self> {
        let mut bytes = [0; 12];
        getrandom::fill(&mut bytes).map_err(|error| anyhow::anyhow!("the system gives no randomness: {error}"))?;
        Ok(Self(format!("k{}", hex::encode(bytes))))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Letter case is ignored, since apps and scanners change it.
    pub fn is_in(&self, text: &str) -> bool {
        !self.0.is_empty() && text.to_ascii_lowercase().contains(&self.0.to_ascii_lowercase())
    }
}
