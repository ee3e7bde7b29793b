//! Builds the patched twin by applying `fix.patch`, and maps line numbers from one side to the other.

use std::ops::Range;

use anyhow::{Context, Result, bail};
use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

use crate::tree::Tree;

/// An empty patch gives an equal tree: `verify` is what rejects it, by running it.
pub fn apply(app: &Tree, patch: &str) -> Result<Tree> {
    let mut twin = app.clone();
    if patch.trim().is_empty() {
        return Ok(twin);
    }
    for change in PatchSet::parse(patch, ParseOptions::unidiff()) {
        let change = change?;
        let FileOperation::Modify { original: path, .. } = change.operation().strip_prefix(1) else {
            bail!("a fix may only edit files, since a file that exists on only one side would reveal the side");
        };
        let hunks = change.patch().as_text().context("a fix may only edit text")?;
        let patched =
            diffy::apply(&twin.text(&path)?, hunks).with_context(|| format!("it does not apply to {path}"))?;
        twin.put(&path, patched);
    }
    Ok(twin)
}

/// The patch that turns `app` into `twin`.
pub fn difference(app: &Tree, twin: &Tree) -> Result<String> {
    let mut patch = String::new();
    for path in app.0.keys().filter(|path| app.0.get(*path) != twin.0.get(*path)) {
        let mut options = diffy::DiffOptions::new();
        options.set_original_filename(format!("a/{path}")).set_modified_filename(format!("b/{path}"));
        patch += &options.create_patch(&app.text(path)?, &twin.text(path)?).to_string();
    }
    Ok(patch)
}

/// The lines that the fix replaces in one file, each with its replacement on the patched twin.
pub struct Changes(Vec<[Range<u32>; 2]>);

impl Changes {
    pub fn between(vulnerable: &str, patched: &str) -> Self {
        let patch = diffy::DiffOptions::new().set_context_len(0).create_patch(vulnerable, patched);
        // An empty range is written as the line before it.
        let lines = |range: diffy::HunkRange| {
            let start = (range.start() + usize::from(range.is_empty())) as u32;
            start..start + range.len() as u32
        };
        Self(patch.hunks().iter().map(|hunk| [hunk.old_range(), hunk.new_range()].map(lines)).collect())
    }

    /// From the first changed line to the last. Where the fix only adds lines, it is those on either side.
    pub fn span(&self) -> Option<[u32; 2]> {
        let ([first, _], [last, _]) = (self.0.first()?, self.0.last()?);
        Some([first.start - u32::from(first.is_empty()), last.end - u32::from(!last.is_empty())])
    }

    /// Each run of new lines. Where lines are only deleted, it is those on either side.
    pub fn written(&self) -> impl Iterator<Item = [u32; 2]> {
        self.0.iter().map(|[_, new]| if new.is_empty() { [new.start - 1, new.start] } else { [new.start, new.end - 1] })
    }

    /// Maps a range of lines on the vulnerable side to the patched twin.
    pub fn follow(&self, [first, last]: [u32; 2]) -> [u32; 2] {
        let moved = |line: u32, within: fn(&Range<u32>) -> u32| match self.0.iter().rfind(|[old, _]| old.start <= line)
        {
            Some([old, new]) if old.contains(&line) => within(new),
            Some([old, new]) => line - old.end + new.end,
            None => line,
        };
        [moved(first, |new| new.start), moved(last, |new| new.end - 1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_follow_the_fix() {
        let changes = Changes::between("a\nb\nc\nd\ne\n", "new\na\nb\nC1\nC2\nd\ne\n");
        let followed = [[1, 2], [3, 3], [2, 4], [5, 5]].map(|lines| changes.follow(lines));
        assert_eq!(followed, [[2, 3], [4, 5], [3, 6], [7, 7]]);
        assert_eq!(Changes::between("a\nb\nc\n", "a\nB\nc\n").span(), Some([2, 2]));
        assert_eq!(Changes::between("a\nb\nc\n", "a\nb\nnew\nc\n").span(), Some([2, 3]));
        assert_eq!(Changes::between("a\nb\nc\n", "a\nc\n").follow([3, 3]), [2, 2]);
        assert_eq!(Changes::between("a\n", "a\n").span(), None);
    }
}
