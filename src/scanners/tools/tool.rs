//! The one trait that every tool implements, and what passes between a model and a tool.

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::stored;

/// Kept free at the end of a page, to say how to go on.
const LAST_LINE_BYTES: usize = 100;

pub trait Tool {
    fn spec(&self) -> ToolSpec;

    /// Output beyond `room` bytes is cut off. An error goes to the model, which may try again.
    fn call(&self, arguments: &Value, room: usize) -> Result<String>;
}

/// What a model is told of a tool.
#[derive(Serialize)]
pub struct ToolSpec {
    pub name: &'static str,
    pub description: &'static str,
    /// A JSON schema.
    pub parameters: Value,
}

impl ToolSpec {
    /// Each parameter is a name, a JSON type and a description.
    pub fn new(name: &'static str, description: &'static str, parameters: &[[&str; 3]], required: &[&str]) -> Self {
        let each = parameters.iter().map(|[name, kind, about]| (*name, json!({ "type": kind, "description": about })));
        let parameters = json!({ "type": "object", "properties": Value::from_iter(each), "required": required });
        Self { name, description, parameters }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ToolCall {
    /// The provider's, which ties the result to the call.
    pub id: String,
    pub name: String,
    pub arguments: Value,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ToolResult {
    #[serde(flatten)]
    pub call: ToolCall,
    pub output: String,
    pub is_error: bool,
}

/// Models write `null` for an argument that they mean to leave out.
pub fn parse_arguments<T: DeserializeOwned>(arguments: &Value) -> Result<T> {
    let mut given = arguments.as_object().context("the arguments are not a JSON object")?.clone();
    given.retain(|_, value| !value.is_null());
    stored::parse_json(&Value::Object(given).to_string())
}

/// As many whole lines as fit in `room`. If any are left, `go_on` is given the number shown, and says how to get more.
pub fn page(lines: impl Iterator<Item = String>, room: usize, most: usize, go_on: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for (shown, line) in lines.enumerate() {
        if shown == most || text.len() + line.len() + LAST_LINE_BYTES > room {
            return format!("{text}(There is more: {}.)", go_on(shown));
        }
        text += &line;
        text.push('\n');
    }
    text
}

/// At most `length` bytes of `line` from the byte `start` on, so that a minified file cannot use up the budget.
pub fn part_of_line(line: &str, start: usize, length: usize) -> String {
    let start = line.floor_char_boundary(start);
    let end = line.floor_char_boundary(start.saturating_add(length));
    if end - start == line.len() {
        return line.to_owned();
    }
    format!("{} (columns {} to {end} of {})", &line[start..end], start + 1, line.len())
}
