//! The tool that reads lines of a file.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::task_files::{TaskFiles, plain_path};
use super::tool::{Tool, ToolSpec, page, parse_arguments, part_of_line};
use crate::text::count;

const DEFAULT_LINES: usize = 200;
const MAX_LINE_BYTES: usize = 500;

pub struct ReadFile<'a>(pub &'a TaskFiles);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arguments {
    path: String,
    #[serde(default)]
    start_line: usize,
    end_line: Option<usize>,
    #[serde(default)]
    start_column: usize,
}

impl Tool for ReadFile<'_> {
    fn spec(&self) -> ToolSpec {
        let parameters = [
            ["path", "string", "The file."],
            ["start_line", "integer", "The first line. Default: 1."],
            ["end_line", "integer", "The last line. Default: 200 lines are read."],
            ["start_column", "integer", "Where to start in each line, to read on in a line that was cut. Default: 1."],
        ];
        ToolSpec::new("read_file", "Read lines of a file, with their numbers.", &parameters, &["path"])
    }

    fn call(&self, arguments: &Value, room: usize) -> Result<String> {
        let Arguments { path, start_line, end_line, start_column } = parse_arguments(arguments)?;
        let (found, text) = self.0.at(&path)?[0];
        ensure!(found == plain_path(&path), "that is a folder; use list_files");
        let text = text.context("that file is not text")?;
        let (first, length) = (start_line.max(1), text.lines().count());
        ensure!(first <= length, "that file has {}", count(length, "line"));
        ensure!(end_line.is_none_or(|last| last >= first), "end_line is before start_line");
        let lines = (1..).zip(text.lines()).take(end_line.unwrap_or(length)).skip(first - 1).map(|(number, line)| {
            format!("{number}| {}", part_of_line(line, start_column.saturating_sub(1), MAX_LINE_BYTES))
        });
        let most = if end_line.is_some() { usize::MAX } else { DEFAULT_LINES };
        Ok(page(lines, room, most, |shown| format!("give start_line {}; the last is {length}", first + shown)))
    }
}
