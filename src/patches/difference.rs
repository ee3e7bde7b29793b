//! Writes the patch between two sets of files, as git would.

use std::collections::BTreeSet;

use diffy::Line;

use super::paths::quoted;
use crate::tree::Tree;

/// Finding the shortest patch can take the square of this. A longer file is replaced whole.
const MOST_COMPARED_LINES: usize = 50_000;

pub(super) fn as_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}

/// A file that is not text on either side is left out.
pub fn difference(old: &Tree, new: &Tree) -> String {
    let mut patch = String::new();
    for path in old.0.keys().chain(new.0.keys()).collect::<BTreeSet<_>>() {
        let sides = [old, new].map(|files| files.0.get(path));
        if sides[0] == sides[1] {
            continue;
        }
        let [Some(before), Some(after)] = sides.map(|bytes| bytes.map_or(Some(""), |bytes| as_text(bytes))) else {
            continue;
        };
        let [mut from, mut to] = ["a", "b"].map(|side| quoted(&format!("{side}/{path}")));
        patch += &format!("diff --git {from} {to}\n");
        if sides[0].is_none() {
            patch += "new file mode 100644\n";
            from = "/dev/null".to_owned();
        } else if sides[1].is_none() {
            patch += "deleted file mode 100644\n";
            to = "/dev/null".to_owned();
        }
        if before != after {
            patch += &format!("--- {from}\n+++ {to}\n{}", hunks(before, after));
        }
    }
    patch
}

fn hunks(before: &str, after: &str) -> String {
    let [old, new] = [before, after].map(|text| text.lines().count());
    let mut written = String::new();
    if old.max(new) > MOST_COMPARED_LINES {
        written += &format!("@@ -{},{old} +{},{new} @@\n", old.min(1), new.min(1));
        written.extend(before.split_inclusive('\n').map(|text| line('-', text)));
        written.extend(after.split_inclusive('\n').map(|text| line('+', text)));
        return written;
    }
    for hunk in diffy::create_patch(before, after).hunks() {
        written += &format!("@@ -{} +{} @@\n", hunk.old_range(), hunk.new_range());
        written.extend(hunk.lines().iter().map(|each| match each {
            Line::Context(text) => line(' ', text),
            Line::Delete(text) => line('-', text),
            Line::Insert(text) => line('+', text),
        }));
    }
    written
}

fn line(sign: char, text: &str) -> String {
    format!("{sign}{text}{}", if text.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" })
}
