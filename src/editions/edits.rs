//! Changes to a text, which may be nested.

use std::cmp::Reverse;
use std::ops::Range;

#[derive(Clone)]
pub enum Part {
    New(String),
    /// A smaller piece of the original, with the edits inside it applied.
    Moved(Range<usize>),
}

#[derive(Clone)]
pub struct Edit {
    pub range: Range<usize>,
    pub parts: Vec<Part>,
}

impl Edit {
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, parts: vec![Part::New(text.into())] }
    }
}

/// Of two edits of the same range, the first counts.
pub fn apply(source: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| (edit.range.start, Reverse(edit.range.end)));
    apply_within(source, &edits, 0..source.len())
}

/// Applies the edits to one piece of the text. They must be sorted.
pub fn apply_within(source: &str, edits: &[Edit], piece: Range<usize>) -> String {
    let mut text = String::with_capacity(piece.len());
    write(source, edits, piece, &mut text);
    text
}

fn write(source: &str, edits: &[Edit], within: Range<usize>, text: &mut String) {
    let (first, mut done) = (edits.partition_point(|edit| edit.range.start < within.start), within.start);
    for edit in edits[first..].iter().take_while(|edit| edit.range.start < within.end) {
        if edit.range.start < done || edit.range.end > within.end {
            continue;
        }
        text.push_str(&source[done..edit.range.start]);
        for part in &edit.parts {
            match part {
                Part::New(new) => text.push_str(new),
                Part::Moved(piece) => write(source, edits, piece.clone(), text),
            }
        }
        done = edit.range.end;
    }
    text.push_str(&source[done..within.end]);
}
