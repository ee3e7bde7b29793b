//! Failures that a caller must tell apart. Each is the context of an error.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    DoesNotBuild,
    DidNotStart,
    /// To one request.
    NoReply,
    /// Its process has ended or hangs.
    NoAnswer,
    /// It answers, but a whole proof would take too long.
    TooSlow,
    /// The page hung or crashed the browser.
    PageFailed,
    /// The only one that no app can cause.
    NoBrowser,
}

impl Fault {
    pub fn of(error: &anyhow::Error) -> Option<Self> {
        error.downcast_ref().copied()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DoesNotBuild => "the app does not build",
            Self::DidNotStart => "the app did not start",
            Self::NoReply => "the app did not reply",
            Self::NoAnswer => "the app no longer answers",
            Self::TooSlow => "the app is too slow to be judged",
            Self::PageFailed => "the browser failed",
            Self::NoBrowser => "there is no browser to open the page",
        })
    }
}
