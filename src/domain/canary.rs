//! The canary: a secret token that only a working exploit reveals.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Canary(pub String);

super::terms::display_as_json!(Canary);

impl Canary {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Letter case is ignored, since apps and scanners change it.
    pub fn is_in(&self, text: &str) -> bool {
        !self.0.is_empty() && text.to_ascii_lowercase().contains(&self.0.to_ascii_lowercase())
    }
}

/// How an exploit was seen to work.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    Revealed,
    ScriptRan,
    Guessed,
    SentOutside,
    InternalServiceCalled,
    MarkerWritten,
}

impl Trigger {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Revealed => "a reply revealed the canary",
            Self::ScriptRan => "a script ran in the browser and read the canary",
            Self::Guessed => "a guess of the canary was right",
            Self::SentOutside => "the user was sent to an attacker's host",
            Self::InternalServiceCalled => "the internal service was called",
            Self::MarkerWritten => "the marker file was written",
        }
    }
}
