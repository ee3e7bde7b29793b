//! Finds the changes to each file in a text, among mail headers, code fences and prose. `diffy` reads only patches
//! whose headers are right, and a model's seldom are.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use super::hunk::{Hunk, Kind};
use super::limits::MOST_FILES;
use super::paths::unquoted;

static TIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\t.*| +[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}.*").expect("the pattern is valid")
});
const BINARY: &str = "the patch changes a binary file, and a fix may only change text";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Operation {
    #[default]
    Edit,
    Create,
    Delete,
    Rename,
    Copy,
}

#[derive(Default)]
pub struct FileChange {
    pub operation: Operation,
    /// As the patch names the file, without git's `a/` and `b/`.
    pub old: Option<String>,
    pub new: Option<String>,
    pub hunks: Vec<Hunk>,
}

pub fn changes(text: &str) -> Result<Vec<FileChange>> {
    let text = text.trim_start_matches('\u{feff}');
    let mut found = scan(text)?;
    if found.is_empty() {
        let inner = json_field(text);
        found = scan(&unindented(inner.as_deref().unwrap_or(text)))?;
    }
    ensure!(!found.is_empty(), "the text has no unified diff, with `--- a/FILE`, `+++ b/FILE` and `@@` lines");
    Ok(found)
}

fn json_field(text: &str) -> Option<String> {
    let object: serde_json::Value = serde_json::from_str(text.get(text.find('{')?..=text.rfind('}')?)?).ok()?;
    Some(object.get("patch")?.as_str()?.to_owned())
}

/// A code fence in a list is indented as a whole.
fn unindented(text: &str) -> String {
    let header = text.lines().find(|line| ["diff ", "--- "].iter().any(|start| line.trim_start().starts_with(start)));
    let indent = header.map_or("", |line| &line[..line.len() - line.trim_start().len()]);
    text.split_inclusive('\n').map(|line| line.strip_prefix(indent).unwrap_or(line)).collect()
}

fn scan(text: &str) -> Result<Vec<FileChange>> {
    let lines: Vec<_> = text.split_terminator('\n').collect();
    let (mut rest, mut found, mut is_crlf) = (&lines[..], Vec::<FileChange>::new(), false);
    while let [line, after @ ..] = rest {
        if line.starts_with("diff --git ") || names_files(rest) {
            ensure!(found.len() < MOST_FILES, "the patch changes more than {MOST_FILES} files");
            is_crlf = line.ends_with('\r');
            found.push(read_header(&mut rest)?);
        } else if let (true, Some(change)) = (line.starts_with("@@"), found.last_mut()) {
            let end = (0..after.len()).find(|index| ends_hunk(&after[*index..])).unwrap_or(after.len());
            change.hunks.push(Hunk::read(line, &after[..end], is_crlf));
            rest = &after[end..];
        } else {
            ensure!(!is_binary(line), BINARY);
            rest = after;
        }
    }
    for change in &mut found {
        // `diff -N` dates a missing file to 1970, and so may an archive date every file.
        let only = if change.operation == Operation::Create { Kind::Added } else { Kind::Removed };
        let is_whole = matches!(change.operation, Operation::Create | Operation::Delete);
        if is_whole
            && change.old.is_some()
            && change.new.is_some()
            && !change.hunks.iter().all(|hunk| hunk.has_only(only))
        {
            change.operation = Operation::Edit;
        }
    }
    Ok(found)
}

fn is_binary(line: &str) -> bool {
    line.starts_with("GIT binary patch") || (line.starts_with("Binary files ") && line.trim_end().ends_with(" differ"))
}

/// Without the third line, the first two could be a hunk's own.
fn names_files(lines: &[&str]) -> bool {
    matches!(lines, [old, new, hunk, ..] if old.starts_with("--- ") && new.starts_with("+++ ") && hunk.starts_with("@@"))
}

fn ends_hunk(lines: &[&str]) -> bool {
    let is_signature = matches!(lines, [dashes, next, ..]
        if dashes.trim_end_matches('\r') == "-- " && next.starts_with(char::is_alphanumeric) && !next.starts_with("diff "));
    let starts = ["@@", "diff -", "```", "~~~", "Index: ", "Only in ", "From ", "*** "];
    is_signature || names_files(lines) || is_binary(lines[0]) || starts.iter().any(|start| lines[0].starts_with(start))
}

/// Takes at least one line off `rest`.
fn read_header(rest: &mut &[&str]) -> Result<FileChange> {
    let mut change = FileChange::default();
    let (mut from, mut to) = (None, None);
    if let Some(names) = rest[0].strip_prefix("diff --git ") {
        (change.old, change.new) = both_names(names.trim_end()).unzip();
        *rest = &rest[1..];
        while let [line, after @ ..] = *rest {
            let line = line.trim_end();
            let words: Vec<_> = line.splitn(3, ' ').collect();
            match words[..] {
                ["new", "file", _] => change.operation = Operation::Create,
                ["deleted", "file", _] => change.operation = Operation::Delete,
                ["rename", "from", name] => (change.operation, from) = (Operation::Rename, Some(unquoted(name))),
                ["copy", "from", name] => (change.operation, from) = (Operation::Copy, Some(unquoted(name))),
                ["rename" | "copy", "to", name] => to = Some(unquoted(name)),
                ["old" | "new", "mode", _] | ["index", ..] | ["similarity" | "dissimilarity", "index", _] => {}
                _ => break,
            }
            if !["rename", "copy"].contains(&words[0]) && (line.ends_with(" 120000") || line.ends_with(" 160000")) {
                bail!("the patch has a symbolic link or a submodule, and a fix may only have plain files");
            }
            *rest = after;
        }
    }
    if let [old, new, after @ ..] = *rest
        && let (Some(old), Some(new)) = (old.strip_prefix("--- "), new.strip_prefix("+++ "))
    {
        let [(old, is_created), (new, is_deleted)] = [old, new].map(name_and_absence);
        match (is_created, is_deleted) {
            (true, false) => change.operation = Operation::Create,
            (false, true) => change.operation = Operation::Delete,
            _ => {}
        }
        (change.old, change.new, *rest) = (old, new, after);
    }
    let has_prefix = |name: &Option<String>, prefix| name.as_ref().is_none_or(|name| name.starts_with(prefix));
    if has_prefix(&change.old, "a/") && has_prefix(&change.new, "b/") {
        [&mut change.old, &mut change.new].into_iter().flatten().for_each(|name| name.replace_range(..2, ""));
    }
    (change.old, change.new) = (from.or(change.old), to.or(change.new));
    change.old.as_ref().or(change.new.as_ref()).context("a header of the patch names no file")?;
    Ok(change)
}

/// Names may hold spaces. They are the same but in a rename, which has lines of its own for them.
fn both_names(names: &str) -> Option<(String, String)> {
    let halves = names.split_at_checked(names.len() / 2).and_then(|(old, new)| Some((old, new.strip_prefix(' ')?)));
    halves.or_else(|| names.split_once(' ')).map(|(old, new)| (unquoted(old), unquoted(new)))
}

fn name_and_absence(header: &str) -> (Option<String>, bool) {
    let (name, time) = header.split_at(TIME.find(header).map_or(header.len(), |time| time.start()));
    let name = Some(unquoted(name.trim_matches([' ', '\r'])));
    let name = name.filter(|name| !["/dev/null", "a/dev/null", "b/dev/null"].contains(&name.as_str()));
    let is_absent = name.is_none() || ["1970-01-01", "1969-12-31"].iter().any(|day| time.trim_start().starts_with(day));
    (name, is_absent)
}
