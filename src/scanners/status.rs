//! How one scan of one task ended, apart from what it found.

use std::fs::File;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::domain::{Isolation, Tokens};
use crate::formats::ParseOptions;
use crate::stored;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScanOutcome {
    Finished,
    Crashed,
    TimedOut,
    /// It passed a limit of its recipe other than the time.
    OverLimit,
    /// There was no report, or it could not be read.
    Unreadable,
    /// The report says that the scan failed, or a live scan reached no route.
    Incomplete,
    /// The model would not review the app.
    Refused,
    CutOff,
    /// The app does not fit the model's context.
    TooLong,
    /// The provider kept failing.
    Unavailable,
    /// The app is in a language that the recipe does not name, so it was not scanned.
    Unsupported,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Status {
    pub format: u32,
    pub ending: ScanOutcome,
    /// What went wrong, unless the scan finished.
    pub problem: Option<String>,
    pub last_output: String,
    pub isolation: Isolation,
    pub seconds: f64,
    /// Only for a model. It includes earlier tries.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spent: Option<ModelUsage>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ModelUsage {
    pub replies: usize,
    #[serde(flatten)]
    pub tokens: Tokens,
    /// Whether the server counted no tokens.
    pub is_estimate: bool,
    /// Whether the last reply was constrained by the JSON schema.
    pub by_schema: bool,
}

impl Status {
    pub fn of(failure: Option<ScanFailure>, isolation: Isolation, seconds: f64) -> Self {
        let (ending, problem) =
            failure.map_or((ScanOutcome::Finished, None), |(ending, problem)| (ending, Some(problem)));
        Self { format: stored::FORMAT, ending, problem, last_output: String::new(), isolation, seconds, spent: None }
    }

    pub fn unsupported() -> Self {
        Self { ending: ScanOutcome::Unsupported, ..Self::of(None, Isolation::Builtin, 0.0) }
    }

    /// The reason that a result gives for a failed task.
    pub fn failure(&self) -> Option<String> {
        let problem = self.problem.as_ref()?;
        Some(if self.last_output.is_empty() {
            problem.clone()
        } else {
            format!("{problem}\nlast output:\n{}", self.last_output)
        })
    }
}

/// How a scan failed, and why.
pub type ScanFailure = (ScanOutcome, String);

/// What is wrong with a report, if anything is. For a real codebase, scoring judges the errors in single files.
pub fn check_report(
    report: Option<&File>,
    parse_options: &ParseOptions,
    is_codebase: bool,
) -> Result<Option<ScanFailure>> {
    let Some(report) = report else {
        return Ok(Some((ScanOutcome::Unreadable, "the scanner wrote no report".to_owned())));
    };
    Ok(match parse_options.read_file(report.try_clone()?) {
        Err(error) => Some((ScanOutcome::Unreadable, format!("the report cannot be read: {error:#}"))),
        Ok(report) => report
            .failures
            .iter()
            .find(|failure| !is_codebase || failure.file.is_none())
            .map(|failure| (ScanOutcome::Incomplete, failure.to_string())),
    })
}
