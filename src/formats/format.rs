//! What a report format provides.

use anyhow::Result;

use super::shape::Shape;
use super::source::Source;
use crate::domain::Report;

pub struct Format {
    pub name: &'static str,
    pub covers: &'static str,
    pub(super) fits: fn(&Shape) -> bool,
    pub(super) read: fn(&Source) -> Result<Report>,
}

/// A reader's error for a file that is not in its format after all. The text says what the file lacks.
#[derive(Debug)]
pub struct NotThisFormat(pub &'static str);

impl std::fmt::Display for NotThisFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for NotThisFormat {}
