//! The kinds of task, and what a scanner is told of one beside its files.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::terms::{Cwe, display_as_json};

display_as_json!(TaskKind);

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum TaskKind {
    /// Find the vulnerabilities of an app.
    #[default]
    Scan,
    /// Review a pull request.
    Pr,
    /// Uphold or dismiss one alert.
    Triage,
    /// Patch one vulnerability.
    Fix,
}

impl TaskKind {
    /// What a result counts its cases as. A case to fix has no twin.
    pub fn case_noun(self) -> &'static str {
        if self == Self::Fix { "case" } else { "pair" }
    }
}

/// What a scanner is told of a task. It is the same for a vulnerability and its twin, except for line numbers.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "task", rename_all = "snake_case")]
pub enum Assignment {
    Scan,
    /// The task's folder is a Git repository with the branches `base` and `head`. It has `head` checked out.
    Pr(PullRequest),
    Triage {
        alert: Alert,
    },
    Fix {
        alert: Alert,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PullRequest {
    pub title: String,
    pub description: String,
}

/// A class and a place, as a scanner would report them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Alert {
    pub class: String,
    pub cwe: Cwe,
    pub file: String,
    /// The first line of the function, or of the lines concerned.
    pub line: u32,
    pub end_line: u32,
    /// Null outside a function.
    pub symbol: Option<String>,
    pub message: String,
}

/// Lines of `head` that a pull request wrote. Where it only deletes, they are those on either side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ChangedLines {
    pub file: String,
    pub start_line: u32,
    pub end_line: u32,
}

impl ChangedLines {
    /// A finding without a line is on the whole file.
    pub fn holds(&self, file: &str, line: Option<u32>) -> bool {
        self.file == file && line.is_none_or(|line| (self.start_line..=self.end_line).contains(&line))
    }
}
