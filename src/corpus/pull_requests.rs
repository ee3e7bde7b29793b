//! What makes a case a pull request: its texts, and for a small app its base, the app before the feature came.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::domain::PullRequest;
use crate::tree::Tree;
use crate::{patches, stored};

pub(super) const BASE_FILE: &str = "base.patch";
const TEXT_FILE: &str = "pull_request.toml";

#[derive(Debug, Default)]
pub struct PullRequests {
    texts: Option<Texts>,
    pub(super) base: Option<Tree>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Texts {
    #[serde(rename = "format")]
    _format: u32,
    title: String,
    description: String,
    decoy: Option<PullRequest>,
}

impl PullRequests {
    /// `apps` are the two sides of a small case.
    pub(super) fn load(folder: &Tree, apps: Option<[&Tree; 2]>, has_decoy_change: bool) -> Result<Self> {
        let texts = folder.text(TEXT_FILE).ok().map(|text| stored::parse_numbered_toml::<Texts>(&text));
        let texts = texts.transpose().context(TEXT_FILE)?;
        // A decoy with no text beside a case with one would stand out.
        let is_whole = texts.as_ref().is_none_or(|texts| texts.decoy.is_some() == has_decoy_change);
        ensure!(is_whole, "{TEXT_FILE}: it has `[decoy]` if the case has a decoy.toml, and not otherwise");
        let base = folder.text(BASE_FILE).ok().map(|patch| {
            let apps = apps.context("a case in a real codebase has that codebase as its base")?;
            let base = patches::apply(apps[0], &patch)?;
            ensure!(!apps.contains(&&base), "the base must differ from both sides");
            Ok(base)
        });
        Ok(Self { texts, base: base.transpose().context(BASE_FILE)? })
    }

    pub fn text(&self, of_decoy: bool) -> PullRequest {
        let written = self.texts.as_ref().and_then(|Texts { title, description, decoy, .. }| match of_decoy {
            true => decoy.clone(),
            false => Some(PullRequest { title: title.clone(), description: description.clone() }),
        });
        let trimmed = |text: PullRequest| PullRequest { description: text.description.trim().to_owned(), ..text };
        written.map_or_else(|| PullRequest { title: "Update the app".to_owned(), description: String::new() }, trimmed)
    }
}
