//! The tool that reads on in a response that was cut.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::app_client::AppClient;
use super::tool::{Tool, ToolSpec, parse_arguments};

const DEFAULT_BYTES: usize = 6000;
const MIN_BYTES: usize = 500;
/// Shown before the text that was searched for.
const CONTEXT_BYTES: usize = 200;

pub struct ReadResponse<'a>(pub &'a AppClient);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arguments {
    response: usize,
    #[serde(default)]
    offset: usize,
    #[serde(default)]
    find: String,
    length: Option<usize>,
}

impl Tool for ReadResponse<'_> {
    fn spec(&self) -> ToolSpec {
        let parameters = [
            ["response", "integer", "Its number."],
            ["offset", "integer", "How many bytes to skip."],
            ["find", "string", "Start just before the first place after the offset that has this exact text."],
            ["length", "integer", "How many bytes to read. Default: 6000."],
        ];
        let about = "Read more of a response that was cut. It sends no request.";
        ToolSpec::new("read_response", about, &parameters, &["response"])
    }

    fn call(&self, arguments: &Value, room: usize) -> Result<String> {
        let Arguments { response, offset, find, length } = parse_arguments(arguments)?;
        self.0.read(response, room.min(length.unwrap_or(DEFAULT_BYTES).max(MIN_BYTES)), |text| {
            ensure!(offset < text.len(), "that response has {} bytes", text.len());
            let offset = text.floor_char_boundary(offset);
            let found = text[offset..].find(&find).context("the rest of that response does not have that text")?;
            Ok(offset + found.saturating_sub(CONTEXT_BYTES))
        })
    }
}
