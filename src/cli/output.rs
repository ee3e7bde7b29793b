//! What a command prints, and its exit code.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use crate::{stored, text};

/// A command's output, as JSON and as text.
pub struct Output {
    pub json: String,
    pub text: String,
    pub exit_code: u8,
}

pub const CHECK_FAILED: u8 = 1;
pub const BAD_INPUT: u8 = 2;

impl Output {
    pub fn new(value: &impl Serialize, text: String) -> Result<Self> {
        Ok(Self { json: stored::to_json(value)?, text, exit_code: 0 })
    }

    /// The JSON is a list only when there are several.
    pub fn one_or_several<T: Serialize>(items: &[T], text: impl Fn(&T) -> String) -> Result<Self> {
        let text = items.iter().map(text).collect::<Vec<_>>().join("\n");
        match items {
            [only] => Self::new(only, text),
            several => Self::new(&several, text),
        }
    }

    pub fn exit_unless(self, passed: bool, exit_code: u8) -> Self {
        if passed { self } else { Self { exit_code, ..self } }
    }
}

pub fn print(output: &Output, as_json: bool) -> Result<u8> {
    let shown = if as_json { &output.json } else { &text::printable(&output.text) };
    match std::io::stdout().write_all(shown.as_bytes()) {
        // A reader such as `head` may stop early.
        Err(failure) if failure.kind() != std::io::ErrorKind::BrokenPipe => Err(failure.into()),
        _ => Ok(output.exit_code),
    }
}
