//! The tool that lists a folder.

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::task_files::{TaskFile, TaskFiles, plain_path};
use super::tool::{Tool, ToolSpec, page, parse_arguments};
use crate::text::count;

/// A folder with no more files than this is listed with those of its subfolders.
const FEW_FILES: usize = 50;
const MAX_ENTRIES: usize = 200;

pub struct ListFiles<'a>(pub &'a TaskFiles);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Arguments {
    path: String,
    offset: usize,
}

impl Tool for ListFiles<'_> {
    fn spec(&self) -> ToolSpec {
        let parameters = [
            ["path", "string", "The folder. Default: the app's top folder."],
            ["offset", "integer", "How many entries to skip."],
        ];
        ToolSpec::new(
            "list_files",
            "List a folder's files and subfolders, with their sizes in lines.",
            &parameters,
            &[],
        )
    }

    fn call(&self, arguments: &Value, room: usize) -> Result<String> {
        let Arguments { path, offset } = parse_arguments(arguments)?;
        let (files, folder) = (self.0.at(&path)?, plain_path(&path));
        let start = if folder.is_empty() { 0 } else { folder.len() + 1 };
        let subfolder = |path: &str| {
            let end = start + path.get(start..)?.find('/').filter(|_| files.len() > FEW_FILES)?;
            Some(path[..=end].to_owned())
        };
        let entries: Vec<_> =
            files.chunk_by(|one, next| subfolder(one.0).is_some_and(|folder| next.0.starts_with(&folder))).collect();
        ensure!(offset < entries.len(), "the list ends before that offset");
        let lines = entries[offset..].iter().map(|files| match (subfolder(files[0].0), files[0]) {
            (Some(folder), _) => format!("{folder} ({}, {})", count(files.len(), "file"), lines_in(files)),
            (None, (path, Some(_))) => format!("{path} ({})", lines_in(files)),
            (None, (path, None)) => format!("{path} (not text)"),
        });
        Ok(page(lines, room, MAX_ENTRIES, |shown| format!("give offset {}", offset + shown)))
    }
}

fn lines_in(files: &[TaskFile]) -> String {
    count(files.iter().filter_map(|(_, text)| *text).map(|text| text.lines().count()).sum(), "line")
}
