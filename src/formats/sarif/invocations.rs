//! What a SARIF run says of how its tool fared: errors, and the files that it read.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::places::{Location, Paths};
use crate::domain::Failure;
use crate::formats::{loose, scan_errors};
use crate::text::normalised_name;

/// Parts of the ids of warnings that a file did not parse.
const NOT_PARSED: [&str; 6] =
    ["syntaxerror", "lexicalerror", "parseerror", "parsingerror", "partialparsing", "extractionerror"];

/// The end of the id of the note that CodeQL writes for each file in its database.
const EXTRACTED: &str = "/successfully-extracted-files";

/// Semgrep names the file only in the message.
static FILE_IN_MESSAGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[A-Za-z ]+ at line (.+?):[0-9]+:").expect("the pattern is valid"));

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Invocation {
    execution_successful: Option<bool>,
    #[serde(deserialize_with = "loose::or_default")]
    tool_execution_notifications: Vec<Notification>,
    #[serde(deserialize_with = "loose::or_default")]
    tool_configuration_notifications: Vec<Notification>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Notification {
    level: Option<String>,
    #[serde(deserialize_with = "loose::or_default")]
    descriptor: Descriptor,
    message: Message,
    #[serde(deserialize_with = "loose::or_default")]
    locations: Vec<Location>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Descriptor {
    #[serde(deserialize_with = "loose::text")]
    id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    text: String,
}

impl Notification {
    fn id(&self) -> &str {
        self.descriptor.id.as_deref().unwrap_or_default()
    }

    fn is_error(&self) -> bool {
        self.level.as_deref() == Some("error")
    }

    fn files(&self, paths: &Paths) -> Vec<String> {
        let addresses = self.locations.iter().map(|location| &location.physical_location.artifact_location);
        let mut files: Vec<_> = addresses.filter_map(|address| paths.resolve(address)).collect();
        if files.is_empty() {
            files.extend(FILE_IN_MESSAGE.captures(&self.message.text).map(|found| found[1].to_owned()));
        }
        files
    }

    fn failures(&self, paths: &Paths, has_results: bool) -> Vec<Failure> {
        let (files, reason, id) = (self.files(paths), &self.message.text, normalised_name(self.id()));
        match self.is_error() {
            // Beside results, an error in no file may be that of one rule.
            true if files.is_empty() && !has_results => vec![Failure::of_scan(reason)],
            true => files.iter().map(|file| Failure::on(file, reason)).collect(),
            false if NOT_PARSED.iter().any(|part| id.contains(part)) => {
                files.iter().filter_map(|file| scan_errors::unread(file, reason)).collect()
            }
            false => Vec::new(),
        }
    }
}

impl Invocation {
    fn notifications(&self) -> impl Iterator<Item = &Notification> {
        self.tool_execution_notifications.iter().chain(&self.tool_configuration_notifications)
    }

    pub fn failures(&self, paths: &Paths, has_results: bool) -> Vec<Failure> {
        if self.execution_successful == Some(false) {
            let error = self.notifications().find(|note| note.is_error());
            return vec![Failure::of_scan(error.map_or("`executionSuccessful` is false", |note| &note.message.text))];
        }
        self.notifications().flat_map(|note| note.failures(paths, has_results)).collect()
    }

    pub fn extracted_files(&self, paths: &Paths) -> Vec<String> {
        let notes = self.notifications().filter(|note| note.id().ends_with(EXTRACTED));
        notes.flat_map(|note| note.files(paths)).collect()
    }
}
