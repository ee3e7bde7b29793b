//! The list of tools, and the read budget that all their output is charged to.

use anyhow::{Context, Result};

use super::app_client::{AppClient, OpenSession};
use super::http_request::HttpRequest;
use super::list_files::ListFiles;
use super::read_file::ReadFile;
use super::read_response::ReadResponse;
use super::search_files::SearchFiles;
use super::task_files::TaskFiles;
use super::tool::{Tool, ToolCall, ToolResult, ToolSpec};
use crate::domain::Access;
use crate::tree::Tree;

/// What a call costs beside its output, for the id and the markup around it.
pub const CALL_BYTES: usize = 60;
const MAX_OUTPUT_BYTES: usize = 30_000;
/// With less room, a long line might not fit.
const MIN_OUTPUT_BYTES: usize = 700;

/// It holds only what the access allows.
pub struct Toolbox {
    files: Option<TaskFiles>,
    app: Option<AppClient>,
}

impl Toolbox {
    pub fn new(files: &Tree, access: Access) -> Self {
        Self {
            files: (access != Access::Live).then(|| TaskFiles::new(files)),
            app: (access != Access::Source).then(AppClient::default),
        }
    }

    pub fn connect(&mut self, open_session: OpenSession, earlier_responses: usize) {
        self.app = Some(AppClient::new(open_session, earlier_responses));
    }

    /// How many responses of the app the model has had.
    pub fn response_count(&self) -> usize {
        self.app.as_ref().map_or(0, AppClient::response_count)
    }

    /// A new tool is one implementation of `Tool` and one entry here.
    fn tools(&self) -> Vec<Box<dyn Tool + '_>> {
        let mut tools: Vec<Box<dyn Tool>> = Vec::new();
        if let Some(files) = &self.files {
            tools.push(Box::new(ListFiles(files)));
            tools.push(Box::new(ReadFile(files)));
            tools.push(Box::new(SearchFiles(files)));
        }
        if let Some(app) = &self.app {
            tools.push(Box::new(HttpRequest(app)));
            tools.push(Box::new(ReadResponse(app)));
        }
        tools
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
