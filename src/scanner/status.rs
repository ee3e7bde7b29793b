//! How one scan of one task ended, apart from what it found.

use serde::{Deserialize, Serialize};

use crate::score::Isolation;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Finished,
    Crashed,
    TimedOut,
    /// There was no report, or it could not be read.
    Unreadable,
    /// The report says that the scan failed, or a live scan reached no route.
    Incomplete,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Status {
    pub format: u32,
    pub ending: Ending,
    /// What went wrong, unless the scan finished.
    pub problem: Option<String>,
    pub last_output: String,
    pub isolation: Isolation,
    pub seconds: f64,
}

impl Status {
    pub fn builtin() -> Self {
        let (ending, isolation) = (Ending::Finished, Isolation::Builtin);
        Self {
            format: crate::stored::FORMAT,
            ending,
            problem: None,
            last_output: String::new(),
            isolation,
            seconds: 0.0,
        }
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
