//! What the two ways of reviewing a task share: asking the model, and reading a reply as a review.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use super::client::{ModelClient, RawReply, RequestOutcome};
use super::conversation::Conversation;
use super::provider::{Model, ModelAnswer, NoAnswer};
use crate::domain::TaskKind;
use crate::formats::ParseOptions;
use crate::scanners::status::{ScanFailure, ScanOutcome, check_report};
use crate::scanners::token_budget::TokenBudget;
use crate::text::{count, excerpt};

pub struct Reviewer<'a> {
    pub model: &'a Model,
    pub client: ModelClient<'a>,
    pub timeout: u64,
    pub budget: &'a TokenBudget,
    pub replies: PathBuf,
}

/// Why a review failed, if it did, and the model's text, if there was any.
pub type Review = (Option<ScanFailure>, Option<File>);

impl Reviewer<'_> {
    /// `None` when the run is stopping.
    pub fn ask(&self, conversation: &Conversation) -> Result<Option<Result<RawReply, ScanFailure>>> {
        Ok(Some(match self.client.ask(conversation)? {
            RequestOutcome::Replied(reply) => Ok(reply),
            RequestOutcome::NoAnswer(no_answer) => Err(failure(no_answer)),
            RequestOutcome::TimedOut => Err((
                ScanOutcome::TimedOut,
                format!("the model timed out after {}", count(self.timeout as usize, "second")),
            )),
            RequestOutcome::Unavailable(why) => {
                Err((ScanOutcome::Unavailable, format!("the provider gave no answer: {why}")))
            }
            RequestOutcome::Abandoned => return Ok(None),
        }))
    }

    pub fn answer(&self, body: &str) -> Result<ModelAnswer, ScanFailure> {
        self.model.answer(body).map_err(|error| {
            let problem = format!("the provider's reply cannot be read: {error:#}; it begins: {}", excerpt(body, 120));
            (ScanOutcome::Unreadable, problem)
        })
    }

    /// Takes `answer` as the model's last word.
    pub fn conclude(&self, answer: ModelAnswer) -> Result<Review> {
        let mut report = tempfile::tempfile()?;
        // A stream may have brought a secret in pieces.
        report.write_all(self.client.redacted(&answer.text).as_bytes())?;
        let still_calling = || NoAnswer::CutOff("the model called a tool when it had to answer".to_owned());
        let failure = match answer.no_answer.or_else(|| (!answer.calls.is_empty()).then(still_calling)) {
            Some(no_answer) => Some(failure(no_answer)),
            // A patch is judged later, and one that does not apply is an answer too.
            None if self.model.settings.task == TaskKind::Fix => None,
            None => check_report(Some(&report), &ParseOptions::of_reviews(), false)?,
        };
        Ok((failure, Some(report)))
    }
}

fn failure(no_answer: NoAnswer) -> ScanFailure {
    match no_answer {
        NoAnswer::Refused(why) => (ScanOutcome::Refused, format!("the model refused: {why}")),
        NoAnswer::CutOff(why) => (ScanOutcome::CutOff, format!("the reply was cut off: {why}")),
        NoAnswer::TooLong(why) => (ScanOutcome::TooLong, format!("the app is too long for the model's context: {why}")),
    }
}
