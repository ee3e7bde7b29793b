//! The list of tools, and the read budget that all their output is charged to.

use anyhow::{Context, Result};

use super::list_files::ListFiles;
use super::read_file::ReadFile;
use super::search_files::SearchFiles;
use super::task_files::TaskFiles;
use super::tool::{Tool, ToolCall, ToolResult, ToolSpec};
use crate::tree::Tree;

/// What a call costs beside its output, for the id and the markup around it.
pub const CALL_BYTES: usize = 60;
const MAX_OUTPUT_BYTES: usize = 30_000;
/// With less room, a long line might not fit.
const MIN_OUTPUT_BYTES: usize = 700;

pub struct Toolbox(TaskFiles);

impl Toolbox {
    pub fn new(files: &Tree) -> Self {
        Self(TaskFiles::new(files))
    }

    /// A new tool is one implementation of `Tool` and one entry here.
    fn tools(&self) -> [Box<dyn Tool + '_>; 3] {
        [Box::new(ListFiles(&self.0)), Box::new(ReadFile(&self.0)), Box::new(SearchFiles(&self.0))]
    }

    pub fn specs(&self) -> Vec<ToolSpec> {
        self.tools().iter().map(|tool| tool.spec()).collect()
    }

    /// Whether this much of a budget allows another call.
    pub fn has_room(bytes_left: usize) -> bool {
        bytes_left >= CALL_BYTES + MIN_OUTPUT_BYTES
    }

    /// Takes what the call costs from `bytes_left`. An error costs like any other output.
    pub fn call(&self, call: ToolCall, bytes_left: &mut usize) -> ToolResult {
        if !Self::has_room(*bytes_left) {
            return ToolResult { call, output: "No budget is left.".to_owned(), is_error: true };
        }
        let room = MAX_OUTPUT_BYTES.min(*bytes_left - CALL_BYTES);
        let outcome = self.run(&call, room);
        let is_error = outcome.is_err();
        let mut output = outcome.unwrap_or_else(|error| format!("Error: {error:#}"));
        output.truncate(output.floor_char_boundary(room));
        *bytes_left -= CALL_BYTES + output.len();
        ToolResult { call, output, is_error }
    }

    fn run(&self, call: &ToolCall, room: usize) -> Result<String> {
        let tool = self.tools().into_iter().find(|tool| tool.spec().name == call.name);
        tool.context("there is no such tool")?.call(&call.arguments, room)
    }
}
