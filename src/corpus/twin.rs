//! Builds the twin by applying `fix.patch`.

use anyhow::{Context, Result, bail};
use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

use super::Tree;

/// An empty patch gives an equal tree: `verify` is what rejects it, by running it.
pub fn apply(app: &Tree, patch: &str) -> Result<Tree> {
    let mut twin = app.clone();
    if patch.trim().is_empty() {
        return Ok(twin);
    }
    for change in PatchSet::parse(patch, ParseOptions::unidiff()) {
        let change = change?;
        let FileOperation::Modify { original: path, .. } = change.operation().strip_prefix(1) else {
            bail!("a fix may only edit files, since a file name on one side alone would tell the sides apart");
        };
        let hunks = change.patch().as_text().context("a fix may only edit text")?;
        let fixed = diffy::apply(&twin.text(&path)?, hunks).with_context(|| format!("it does not fit {path}"))?;
        twin.put(&path, fixed);
    }
    Ok(twin)
}

/// The patch that makes `twin` of `app`.
pub fn difference(app: &Tree, twin: &Tree) -> Result<String> {
    let mut patch = String::new();
    for path in app.0.keys().filter(|path| app.0.get(*path) != twin.0.get(*path)) {
        let mut options = diffy::DiffOptions::new();
        options.set_original_filename(format!("a/{path}")).set_modified_filename(format!("b/{path}"));
        patch += &options.create_patch(&app.text(path)?, &twin.text(path)?).to_string();
    }
    Ok(patch)
}
