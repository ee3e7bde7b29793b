//! The small values that cases, keys and results share.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Displays a value as it is written in JSON, so that text and JSON cannot drift apart.
macro_rules! display_as_json {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let value = serde_json::to_value(self).map_err(|_| std::fmt::Error)?;
                f.pad(value.as_str().ok_or(std::fmt::Error)?)
            }
        }
    )*};
}
pub(crate) use display_as_json;

display_as_json!(CaseName, Side, Severity, Tier, Trait, Tag, Language, Difficulty);

/// A number in MITRE's Common Weakness Enumeration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Cwe(pub u32);

impl fmt::Display for Cwe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CWE-{}", self.0)
    }
}

/// `<suite>/<slug>`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct CaseName(pub String);

impl CaseName {
    pub fn suite(&self) -> &str {
        self.0.split('/').next().unwrap_or_default()
    }

    /// An error's text, for a message that already names the case.
    pub fn trim(&self, error: &anyhow::Error) -> String {
        format!("{error:#}").trim_start_matches(&format!("{self}: ")).to_owned()
    }

    pub fn slug(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    #[serde(rename = "flawed")]
    #[value(name = "flawed")]
    Vulnerable,
    #[serde(rename = "fixed")]
    #[value(name = "fixed")]
    Patched,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Vulnerable, Self::Patched];

    /// For messages. `Display` gives the name in stored files.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Vulnerable => "the vulnerable side",
            Self::Patched => "the patched twin",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Critical,
    High,
    Medium,
    #[default]
    Low,
}

/// What it takes to exploit the vulnerability on the running app.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    /// One request, with no login.
    Direct,
    /// Stored, blind, or several requests.
    Indirect,
    /// Broken access control between accounts.
    Authenticated,
}

/// How hard a case in a real codebase is to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Difficulty {
    /// Input reaches a sink by a path that a taint tracker can follow.
    Plain,
    Medium,
    /// Two blind model reviews of the whole task both missed it.
    Hard,
}

/// What makes the vulnerability harder to find in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Trait {
    /// Source and sink lie in different functions.
    CrossFunction,
    /// Source and sink lie in different files.
    CrossFile,
    /// A check or sanitiser is present, but can be bypassed.
    WrongGuard,
}

/// What a reader of a dynamic scanner's result should know of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Tag {
    /// Out-of-band: no response shows the vulnerability, so a scanner needs the addresses that the brief names.
    Callback,
    /// Its exploit needs something that no live scanner can bring about, so it is unsupported at `live` access.
    NoLiveExploit,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    #[default]
    Python,
    Javascript,
    Php,
}

/// A function, or the relevant lines of a template, on one side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    pub file: String,
    /// `function` or `Class.method`; for a template, its file name.
    pub symbol: String,
    pub start_line: u32,
    pub end_line: u32,
}

impl Location {
    pub fn holds(&self, line: u32) -> bool {
        (self.start_line..=self.end_line).contains(&line)
    }

    pub fn is_template(&self) -> bool {
        self.file.rsplit('/').next() == Some(&self.symbol)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}-{} ({})", self.file, self.start_line, self.end_line, self.symbol)
    }
}
