//! Reads one hunk. Its header's counts are often wrong, so its lines decide where it ends.

use std::sync::LazyLock;

use regex::Regex;

static RANGES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^@@+ *-([0-9]+)(?:,([0-9]+))? +\+[0-9]+(?:,([0-9]+))?").expect("the pattern is valid")
});

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Context,
    Removed,
    Added,
}

pub struct Line {
    pub kind: Kind,
    /// With its line ending, if it has one.
    pub text: String,
}

pub struct Hunk {
    /// The line number that its header gives for the old file.
    pub start: Option<usize>,
    /// What follows the header, usually the first line of the function.
    pub heading: String,
    pub lines: Vec<Line>,
}

impl Hunk {
    /// `body` runs up to the next header or fence, so it may end in prose. Its lines have no `\n`.
    pub fn read(header: &str, body: &[&str], is_crlf: bool) -> Self {
        let body: Vec<_> =
            body.iter().map(|line| line.strip_suffix('\r').filter(|_| is_crlf).unwrap_or(line)).collect();
        let ranges = RANGES.captures(header);
        let number = |group| ranges.as_ref()?.get(group).map_or(Some(1), |digits| digits.as_str().parse().ok());
        let mut lines: Vec<Line> = Vec::new();
        for line in &body[..length(&body, number(2).zip(number(3)))] {
            match (split(line), lines.last_mut()) {
                (Some((kind, text)), _) => lines.push(Line { kind, text: format!("{text}\n") }),
                (None, Some(last)) => last.text.truncate(last.text.trim_end_matches('\n').len()),
                (None, None) => {}
            }
        }
        let after = header.trim_start_matches('@');
        let heading = after.split_once("@@").map_or(after, |(_, heading)| heading).trim().to_owned();
        Self { start: number(1), heading, lines }
    }

    /// The lines that it expects in the file.
    pub fn old(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.kind != Kind::Added)
    }

    pub fn has_only(&self, kind: Kind) -> bool {
        self.lines.iter().all(|line| line.kind == kind)
    }
}

/// `None` for `\ No newline at end of file`. A line with no sign is context that has lost its space.
fn split(line: &str) -> Option<(Kind, &str)> {
    match line.as_bytes().first() {
        Some(b'\\') => None,
        Some(b'-') => Some((Kind::Removed, &line[1..])),
        Some(b'+') => Some((Kind::Added, &line[1..])),
        _ => Some((Kind::Context, line.strip_prefix(' ').unwrap_or(line))),
    }
}

/// How many lines of `body` belong to the hunk. A change is never left out as prose, since half a fix would be judged.
fn length(body: &[&str], counts: Option<(usize, usize)>) -> usize {
    let has_sign = |line: &str| line.starts_with([' ', '+', '-', '\\']);
    let is_bullet = |line: &str| line.strip_prefix("- ").is_some_and(|text| !text.starts_with([' ', '\t']));
    let last_change = body.iter().rposition(|line| line.starts_with(['+', '-']) && !is_bullet(line));
    let changes_end = last_change.map_or(0, |last| last + 1);
    let is_end = |end: &usize| *end >= changes_end && body.get(*end).is_none_or(|next| !has_sign(next));
    if let Some(end) = counts.and_then(|counts| counted_length(body, counts)).filter(is_end) {
        return end;
    }
    let prose = body[changes_end..].iter().position(|line| !has_sign(line) && !line.trim().is_empty());
    let kept = &body[..prose.map_or(body.len(), |prose| changes_end + prose)];
    kept.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1)
}

fn counted_length(body: &[&str], counts: (usize, usize)) -> Option<usize> {
    let (mut old, mut new) = (0, 0);
    for (index, line) in body.iter().enumerate() {
        let Some((kind, _)) = split(line) else { continue };
        old += usize::from(kind != Kind::Added);
        new += usize::from(kind != Kind::Removed);
        if (old, new) == counts {
            return Some(index + 1 + usize::from(body.get(index + 1).is_some_and(|next| next.starts_with('\\'))));
        }
    }
    None
}
