//! What a reviewer made of each pull request or alert. Each is a task of its own, and gets one answer.

use serde::Serialize;

use crate::domain::{CaseRow, SideRow, Verdict};

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    /// It found the vulnerability, objected to harmless code, or upheld the alert.
    Flagged,
    Passed,
    Failed,
    Unsupported,
}

impl Answer {
    pub fn on_vulnerable(side: &SideRow) -> Self {
        Self::of(side, side.verdict != Verdict::Missed)
    }

    /// `side` is a twin, or a task on a decoy.
    pub fn on_harmless(side: &SideRow) -> Self {
        Self::of(side, !side.is_clean())
    }

    fn of(side: &SideRow, is_flagged: bool) -> Self {
        match is_flagged {
            _ if side.unsupported => Self::Unsupported,
            _ if side.failed.is_some() => Self::Failed,
            true => Self::Flagged,
            false => Self::Passed,
        }
    }
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct AnswerCounts {
    pub tasks: usize,
    pub flagged: usize,
    pub passed: usize,
    pub failed: usize,
    pub unsupported: usize,
}

impl AnswerCounts {
    fn of(answers: impl Iterator<Item = Answer>) -> Self {
        let answers: Vec<_> = answers.collect();
        let with = |wanted| answers.iter().filter(|answer| **answer == wanted).count();
        Self {
            tasks: answers.len(),
            flagged: with(Answer::Flagged),
            passed: with(Answer::Passed),
            failed: with(Answer::Failed),
            unsupported: with(Answer::Unsupported),
        }
    }
}

#[derive(Serialize)]
pub struct Answers {
    pub vulnerable: AnswerCounts,
    pub twins: AnswerCounts,
    pub decoys: AnswerCounts,
}

impl Answers {
    pub fn of(rows: &[&CaseRow]) -> Self {
        Self {
            vulnerable: AnswerCounts::of(rows.iter().map(|row| Answer::on_vulnerable(&row.flawed))),
            twins: AnswerCounts::of(rows.iter().flat_map(|row| &row.twin).map(Answer::on_harmless)),
            decoys: AnswerCounts::of(rows.iter().flat_map(|row| &row.decoy_tasks).map(Answer::on_harmless)),
        }
    }
}
