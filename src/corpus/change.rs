//! A case's change to a codebase, and what several changes make of the codebase together.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::codebase::Codebase;
use super::edits::{CHANGE_FILE, DECOY_FILE, Edit, Edits, lines_of};
use crate::domain::{CaseName, Side};
use crate::tree::Tree;

#[derive(Debug)]
pub struct Change {
    pub codebase: Arc<Codebase>,
    edits: Vec<Edit>,
    decoy_edits: Vec<Edit>,
}

/// The lines that one edit wrote.
pub(super) struct Written<'a> {
    pub case: &'a CaseName,
    pub is_decoy: bool,
    pub file: &'a str,
    /// Where an edit writes nothing, the line that follows it.
    pub lines: [u32; 2],
}

impl Change {
    pub(super) fn load(folder: &Tree, codebase: Arc<Codebase>) -> Result<Self> {
        let edits = Edits::read(folder, CHANGE_FILE)?;
        let decoy_edits = folder.0.contains_key(DECOY_FILE).then(|| Edits::read(folder, DECOY_FILE));
        let (decoy_edits, source) = (decoy_edits.transpose()?.unwrap_or_default(), codebase.source()?);
        for (file, edits) in [(CHANGE_FILE, &edits), (DECOY_FILE, &decoy_edits)] {
            for (number, edit) in (1..).zip(edits) {
                edit.check(&source).with_context(|| format!("{file}, edit {number}"))?;
            }
        }
        ensure!(edits.iter().any(Edit::has_variants), "{CHANGE_FILE}: no edit has an `@{{if vulnerable}}`");
        ensure!(!decoy_edits.iter().any(Edit::has_variants), "{DECOY_FILE}: a decoy is the same in both variants");
        Ok(Self { codebase, edits, decoy_edits })
    }

    pub(super) fn has_decoy(&self) -> bool {
        !self.decoy_edits.is_empty()
    }

    /// With only the decoy's edits, or only the others.
    pub(super) fn only(&self, decoy: bool) -> Self {
        let kept = |edits: &[Edit], is_kept: bool| if is_kept { edits.to_vec() } else { Vec::new() };
        let (edits, decoy_edits) = (kept(&self.edits, !decoy), kept(&self.decoy_edits, decoy));
        Self { codebase: self.codebase.clone(), edits, decoy_edits }
    }

    /// Only the text that the change adds, by file.
    pub fn new_text(&self, side: Side) -> Tree {
        let mut text = Tree::default();
        for edit in self.edits.iter().chain(&self.decoy_edits) {
            let lines = edit.lines_on(side).unwrap_or_default();
            text.0
                .entry(edit.file.clone())
                .or_default()
                .extend(lines.iter().flat_map(|line| line.bytes().chain(*b"\n")));
        }
        text
    }
}

/// The files that `changes` edit, and where each edit ended up. Insertions at one place keep the order of `changes`.
pub(super) fn apply<'a>(
    source: &Tree,
    changes: impl Iterator<Item = (&'a CaseName, &'a Change, Side)>,
) -> Result<(Tree, Vec<Written<'a>>)> {
    let mut by_file = BTreeMap::<&str, Vec<_>>::new();
    for (case, change, side) in changes {
        for (is_decoy, edits) in [(false, &change.edits), (true, &change.decoy_edits)] {
            edits.iter().for_each(|edit| by_file.entry(&edit.file).or_default().push((edit, case, is_decoy, side)));
        }
    }
    let (mut changed, mut written) = (Tree::default(), Vec::new());
    for (file, mut edits) in by_file {
        edits.sort_by_key(|(edit, ..)| (edit.range().start, edit.range().end));
        for [(first, one, ..), (second, other, ..)] in edits.array_windows() {
            if second.range().start < first.range().end || first.is_new_file() {
                bail!("{one} and {other} both edit line {} of {file}", second.range().start + 1);
            }
        }
        let old = source.0.get(file).map_or(Vec::new(), |bytes| lines_of(bytes));
        // Other line endings would mark the new lines.
        let ending = if old.first().is_some_and(|line| line.ends_with(b"\r\n")) { "\r\n" } else { "\n" };
        let (mut new, mut taken, mut count) = (Vec::new(), 0, 0);
        for (edit, case, is_decoy, side) in edits {
            let (range, lines) = (edit.range(), edit.lines_on(side)?);
            new.extend(old[taken..range.start].concat());
            if new.last().is_some_and(|byte| *byte != b'\n') {
                new.extend(ending.bytes());
            }
            new.extend(lines.iter().flat_map(|line| line.bytes().chain(ending.bytes())));
            let first = count + (range.start - taken) + 1;
            (taken, count) = (range.end, first - 1 + lines.len());
            written.push(Written { case, is_decoy, file, lines: [first, count.max(first)].map(|line| line as u32) });
        }
        new.extend(old[taken..].concat());
        changed.put(file, new);
    }
    Ok((changed, written))
}
