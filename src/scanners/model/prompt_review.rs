//! Has a model review a task in one prompt. A reply is saved before it is read, and is never paid for again.

use std::time::Instant;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::client::RawReply;
use super::conversation::Conversation;
use super::provider::{estimated_tokens, truncation};
use super::reviewer::Reviewer;
use crate::domain::Isolation;
use crate::error::OrAdvise;
use crate::scanners::scanner::ScanOutput;
use crate::scanners::status::Status;
use crate::stored;
use crate::tasks::BlindTask;

#[derive(Serialize, Deserialize)]
struct SavedReply {
    format: u32,
    seconds: f64,
    by_schema: bool,
    /// As the provider sent it.
    body: String,
}

/// `None` when the run is stopping, and the task stays unfinished.
pub fn review(reviewer: &Reviewer, task: &BlindTask, earlier: Option<Status>) -> Result<Option<ScanOutput>> {
    let (mut seconds, mut spent) =
        earlier.map(|status| (status.seconds, status.spent.unwrap_or_default())).unwrap_or_default();
    let file = reviewer.replies.join(format!("{}-{}.json", task.id, spent.replies + 1));
    let (prompt, is_saved) = (reviewer.model.settings.prompt.for_files(task), file.exists());
    let estimate = estimated_tokens(prompt.len());
    let Some(mut reservation) = reviewer.budget.reserve(estimate, is_saved) else { return Ok(None) };

    let started = Instant::now();
    let reply = match is_saved {
        true => Ok(stored::read_json(&file).or_advise("delete that file to ask again")?),
        false => match reviewer.ask(&Conversation::of_one_prompt(&prompt))? {
            Some(Ok(RawReply { body, by_schema })) => {
                let seconds = started.elapsed().as_secs_f64();
                let reply = SavedReply { format: stored::FORMAT, seconds, by_schema, body };
                stored::create(&file, stored::to_json(&reply)?.as_bytes())?;
                Ok(reply)
            }
            Some(Err(failure)) => Err(failure),
            None => return Ok(None),
        },
    };
    seconds += reply.as_ref().map_or(started.elapsed().as_secs_f64(), |reply| reply.seconds);
    let answer = reply.and_then(|reply| {
        (spent.replies, spent.by_schema) = (spent.replies + 1, reply.by_schema);
        let mut answer = reviewer.answer(&reply.body)?;
        reservation.paid = answer.paid(estimate);
        (spent.tokens, spent.is_estimate) =
            (spent.tokens + reservation.paid, spent.is_estimate || answer.tokens.is_none());
        answer.no_answer = truncation(estimate, reservation.paid.input_tokens, &reply.body).or(answer.no_answer);
        Ok(answer)
    });
    let (failure, report) = match answer {
        Ok(answer) => reviewer.conclude(answer)?,
        Err(failure) => (Some(failure), None),
    };
    Ok(Some((Status { spent: Some(spent), ..Status::of(failure, Isolation::Prompt, seconds) }, report)))
}
