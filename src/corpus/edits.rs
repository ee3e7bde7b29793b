//! `change.toml` and `decoy.toml`: edits to a codebase, each as a place, a hash of what is there, and new text.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::codebase::check_path;
use crate::domain::Side;
use crate::stored;
use crate::tree::Tree;

pub const CHANGE_FILE: &str = "change.toml";
pub const DECOY_FILE: &str = "decoy.toml";

/// The edits of a case, or of its decoy.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "proofmark change")]
pub struct Edits {
    #[serde(rename = "format")]
    _format: u32,
    pub edits: Vec<Edit>,
}

/// With neither `lines` nor `after`, it makes a new file.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub file: String,
    /// The first and last line that it replaces.
    lines: Option<[usize; 2]>,
    /// The line that it follows, or 0.
    after: Option<usize>,
    /// Of those lines, as `codebase pin` writes it.
    sha256: Option<String>,
    /// The lines `@{if vulnerable}`, `@{else}` and `@{end}` enclose what differs between the variants.
    text: String,
}

impl Edits {
    pub(super) fn read(folder: &Tree, file: &str) -> Result<Vec<Edit>> {
        let Self { edits, .. } = stored::parse_numbered_toml(&folder.text(file)?).context(file.to_owned())?;
        Ok(edits)
    }
}

impl Edit {
    /// The lines that it replaces, counted from 0.
    pub(super) fn range(&self) -> Range<usize> {
        let after = self.after.unwrap_or(0);
        self.lines.map_or(after..after, |[first, last]| first.saturating_sub(1)..last)
    }

    pub(super) fn is_new_file(&self) -> bool {
        self.lines.is_none() && self.after.is_none()
    }

    /// Of the lines that it replaces or follows. A new file has none.
    pub(super) fn hash_in(&self, source: &Tree) -> Result<Option<String>> {
        let file = &self.file;
        check_path(file)?;
        ensure!(self.lines.is_none() || self.after.is_none(), "an edit has `lines` or `after`, and not both");
        if self.is_new_file() {
            ensure!(!source.0.contains_key(file), "{file} exists, so give `lines` or `after`");
            return Ok(None);
        }
        let lines = lines_of(source.0.get(file).with_context(|| format!("the codebase has no {file}"))?);
        let Range { start, end } = self.range();
        let is_in_order = self.lines.is_none_or(|[first, last]| (1..=last).contains(&first));
        let hashed = lines.get(if self.after.is_some() { start.saturating_sub(1) } else { start }..end);
        let hashed = hashed
            .filter(|_| is_in_order)
            .with_context(|| format!("{file} has no such lines among its {}", lines.len()))?;
        let mut hash = Sha256::new();
        // Without line endings, which a checkout may change.
        hashed.iter().for_each(|line| hash.update([line.trim_ascii_end(), b"\n"].concat()));
        Ok(Some(hex::encode(hash.finalize())))
    }

    pub(super) fn check(&self, source: &Tree) -> Result<()> {
        let found = self.hash_in(source)?;
        ensure!(
            self.sha256.is_none() || self.sha256 == found,
            "those lines of {} are not the ones that the edit was pinned to. Correct its place, and run `proofmark codebase pin`",
            self.file
        );
        Side::BOTH.into_iter().try_for_each(|side| self.lines_on(side).map(drop))
    }

    /// Its new lines in one variant, without their endings.
    pub fn lines_on(&self, side: Side) -> Result<Vec<&str>> {
        let (mut only_on, mut lines) = (None, Vec::new());
        for line in self.text.lines() {
            match (line.trim(), only_on) {
                ("@{if vulnerable}", None) => only_on = Some(Side::Vulnerable),
                ("@{else}", Some(Side::Vulnerable)) => only_on = Some(Side::Patched),
                ("@{end}", Some(_)) => only_on = None,
                (marker, _) if ["@{if ", "@{else}", "@{end}"].iter().any(|start| marker.contains(start)) => {
                    bail!(
                        "`{marker}` is out of place: write `@{{if vulnerable}}`, `@{{else}}` and `@{{end}}` on lines of their own"
                    )
                }
                _ => lines.extend(only_on.is_none_or(|only_on| only_on == side).then_some(line)),
            }
        }
        ensure!(only_on.is_none(), "an `@{{if vulnerable}}` has no `@{{end}}`");
        Ok(lines)
    }

    pub(super) fn has_variants(&self) -> bool {
        self.lines_on(Side::Vulnerable).ok() != self.lines_on(Side::Patched).ok()
    }
}

/// With their endings.
pub(super) fn lines_of(file: &[u8]) -> Vec<&[u8]> {
    file.split_inclusive(|byte| *byte == b'\n').collect()
}
