//! The tool that searches files with a regular expression.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use globset::Glob;
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;
use serde_json::Value;

use super::task_files::{TaskFile, TaskFiles};
use super::tool::{Tool, ToolSpec, page, parse_arguments, part_of_line};
use crate::text::count;

const MAX_PATTERN_BYTES: usize = 1000;
const MAX_GLOB_BYTES: usize = 200;
/// A search takes at most the compiled pattern's size times the text's length, and never backtracks.
const MAX_COMPILED_BYTES: usize = 128 << 10;
/// Only a pattern that defeats the regex engine's automaton comes near this.
const TIMEOUT: Duration = Duration::from_secs(20);
const MAX_MATCHES: usize = 50;
const MAX_LINE_BYTES: usize = 200;

pub struct SearchFiles<'a>(pub &'a TaskFiles);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arguments {
    pattern: String,
    #[serde(default)]
    path: String,
    #[serde(default)]
    glob: String,
    #[serde(default)]
    files_only: bool,
    #[serde(default)]
    offset: usize,
}

struct Match<'a> {
    path: &'a str,
    number: usize,
    line: &'a str,
    /// The byte of the line where it starts.
    start: usize,
}

impl Tool for SearchFiles<'_> {
    fn spec(&self) -> ToolSpec {
        let parameters = [
            ["pattern", "string", "A regular expression, without look-around. Start it with (?i) to ignore case."],
            ["path", "string", "The file or folder to search. Default: the whole app."],
            ["glob", "string", "Only files whose path or name matches this, such as *.py or *.{js,html}."],
            ["files_only", "boolean", "Give each file's number of matching lines, and not the lines."],
            ["offset", "integer", "How many results to skip."],
        ];
        ToolSpec::new("search_files", "Find the lines that match a pattern, 50 at a time.", &parameters, &["pattern"])
    }

    fn call(&self, arguments: &Value, room: usize) -> Result<String> {
        let Arguments { pattern, path, glob, files_only, offset } = parse_arguments(arguments)?;
        ensure!(pattern.len() <= MAX_PATTERN_BYTES, "the pattern is longer than {MAX_PATTERN_BYTES} bytes");
        // With Unicode classes, a few `\w` would pass the size limit.
        let pattern = RegexBuilder::new(&pattern).unicode(false).size_limit(MAX_COMPILED_BYTES).build()?;
        let matches = matches(&pattern, &matching_glob(self.0.at(&path)?, &glob)?, TIMEOUT)?;
        let by_file: Vec<_> = matches.chunk_by(|one, next| one.path == next.path).collect();
        let heading = format!("{} in {}\n", count(matches.len(), "matching line"), count(by_file.len(), "file"));
        let (room, go_on) = (room.saturating_sub(heading.len()), |shown| format!("give offset {}", offset + shown));
        let results = if files_only {
            let lines = by_file.iter().skip(offset).map(|found| format!("{}: {}", found[0].path, found.len()));
            page(lines, room, MAX_MATCHES, go_on)
        } else {
            page(matches.iter().skip(offset).map(Match::shown), room, MAX_MATCHES, go_on)
        };
        Ok(heading + &results)
    }
}

impl Match<'_> {
    fn shown(&self) -> String {
        let text = match self.line.trim() {
            short if short.len() <= MAX_LINE_BYTES => short.to_owned(),
            _ => part_of_line(self.line, self.start.saturating_sub(MAX_LINE_BYTES / 4), MAX_LINE_BYTES),
        };
        format!("{}:{}: {text}", self.path, self.number)
    }
}

fn matching_glob<'a>(mut files: Vec<TaskFile<'a>>, glob: &str) -> Result<Vec<TaskFile<'a>>> {
    if !glob.is_empty() {
        ensure!(glob.len() <= MAX_GLOB_BYTES, "the glob is longer than {MAX_GLOB_BYTES} bytes");
        let glob = globset::GlobSet::builder().add(Glob::new(glob)?).build()?;
        files
            .retain(|(path, _)| glob.is_match(path) || path.rsplit('/').next().is_some_and(|name| glob.is_match(name)));
        ensure!(!files.is_empty(), "no file there matches the glob");
    }
    Ok(files)
}

fn matches<'a>(pattern: &Regex, files: &[TaskFile<'a>], timeout: Duration) -> Result<Vec<Match<'a>>> {
    let (started, mut matches) = (Instant::now(), Vec::new());
    for &(path, text) in files {
        for (number, line) in (1..).zip(text.unwrap_or_default().lines()) {
            ensure!(started.elapsed() < timeout, "the search took too long; give a simpler pattern or fewer files");
            matches.extend(pattern.find(line.as_bytes()).map(|found| Match {
                path,
                number,
                line,
                start: found.start(),
            }));
        }
    }
    Ok(matches)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_is_out_of_time_is_an_error_and_not_a_short_list() {
        let search = |timeout| matches(&Regex::new("a").unwrap(), &[("file", Some("a\nb\na"))], timeout);
        assert_eq!(search(Duration::MAX).unwrap().len(), 2);
        assert!(search(Duration::ZERO).is_err());
    }
}
