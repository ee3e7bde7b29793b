//! The list of model providers.

use anyhow::Result;

use super::provider::{Model, Provider};
use super::{anthropic, openai};
use crate::error::advise;
use crate::scanners::model_settings::ModelSettings;

/// A new provider is one file and one entry here.
static PROVIDERS: [Provider; 2] = [anthropic::PROVIDER, openai::PROVIDER];

impl Model {
    /// Reads `PROVIDER:MODEL`. `None` when the text names no provider.
    pub fn named(text: &str, settings: &ModelSettings) -> Result<Option<Self>> {
        let (provider, name) = text.split_once(':').unwrap_or((text, ""));
        let Some(provider) = PROVIDERS.iter().find(|known| known.name == provider) else { return Ok(None) };
        if name.trim().is_empty() {
            return Err(advise(format!("`{text}` names no model"), format!("write {}:MODEL", provider.name)));
        }
        Ok(Some(Self { provider, name: name.to_owned(), settings: settings.clone() }))
    }
}
