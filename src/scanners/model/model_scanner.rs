//! Has a model review one task. A reply is saved before it is read, and one that is saved is never paid for again.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::client::{ModelClient, RawReply, RequestOutcome};
use super::provider::{Model, NoAnswer, estimated_tokens, truncation};
use crate::domain::{Access, Isolation, Tokens};
use crate::error::OrAdvise;
use crate::formats::ParseOptions;
use crate::scanners::prompt::Prompt;
use crate::scanners::scanner::{Identity, ScanContext, ScanFn, ScanOutput, Scanner, ScannerOptions};
use crate::scanners::status::{ModelUsage, ScanFailure, ScanOutcome, Status, check_report};
use crate::scanners::token_budget::TokenBudget;
use crate::stored;
use crate::tasks::BlindTask;
use crate::text::{count, excerpt};

/// A model is limited by its provider, not by local cores. This many suits a new account's rate limits.
const DEFAULT_JOBS: usize = 4;
/// A verdict with a finding or two. Reasoning comes on top, and cannot be foreseen.
const TYPICAL_REPLY_TOKENS: u64 = 300;
const DEFAULT_TIMEOUT: u64 = 600;
/// Above this limit on output, a reply may take an hour.
const LONG_OUTPUT: u32 = 20_000;

#[derive(Serialize, Deserialize)]
struct SavedReply {
    format: u32,
    seconds: f64,
    by_schema: bool,
    /// As the provider sent it.
    body: String,
}

pub struct ModelScanner(Model);

impl ModelScanner {
    pub fn find(name: &str, options: &ScannerOptions) -> Result<Option<Box<dyn Scanner>>> {
        let model = Model::named(name, &options.model)?.filter(|_| !Path::new(name).is_file());
        Ok(model.map(|model| Box::new(Self(model)) as _))
    }
}

impl Scanner for ModelScanner {
    fn title(&self) -> String {
        self.0.title()
    }

    fn access(&self) -> Access {
        Access::Source
    }

    fn identity(&self) -> Result<Identity> {
        let (digest, prompt) = (Some(self.0.digest()), Some(self.0.settings.prompt.mark().digest));
        Ok(Identity { name: self.name(), version: None, digest, prompt, parse_options: ParseOptions::of_reviews() })
    }

    fn start<'a>(&'a self, context: ScanContext<'a>) -> Result<ScanFn<'a>> {
        let is_long = self.0.settings.max_output_tokens.is_some_and(|limit| limit > LONG_OUTPUT);
        let timeout = context.timeout.unwrap_or(DEFAULT_TIMEOUT * if is_long { 6 } else { 1 });
        let client = ModelClient::new(&self.0, Duration::from_secs(timeout), context.retries)?;
        let reviewer = Reviewer { model: &self.0, client, timeout, budget: context.tokens, replies: context.replies };
        Ok(Box::new(move |request| reviewer.review(request.blind, request.earlier)))
    }

    fn has_network(&self) -> bool {
        self.0.has_tools()
    }

    fn prompt(&self) -> Option<&Prompt> {
        Some(&self.0.settings.prompt)
    }

    fn model_options(&self) -> Option<Map<String, Value>> {
        Some(self.0.options())
    }

    fn estimate(&self, task: &BlindTask) -> Option<Tokens> {
        let input_tokens = estimated_tokens(&self.0.settings.prompt.for_files(&task.files));
        Some(Tokens { input_tokens, output_tokens: TYPICAL_REPLY_TOKENS })
    }

    fn default_jobs(&self) -> Option<usize> {
        Some(DEFAULT_JOBS)
    }
}

struct Reviewer<'a> {
    model: &'a Model,
    client: ModelClient<'a>,
    timeout: u64,
    budget: &'a TokenBudget,
    replies: PathBuf,
}

impl Reviewer<'_> {
    /// `None` when the run is stopping, and the task stays unfinished.
    fn review(&self, task: &BlindTask, earlier: Option<Status>) -> Result<Option<ScanOutput>> {
        let (mut seconds, mut spent) =
            earlier.map(|status| (status.seconds, status.spent.unwrap_or_default())).unwrap_or_default();
        let (file, prompt) = (
            self.replies.join(format!("{}-{}.json", task.id, spent.replies + 1)),
            self.model.settings.prompt.for_files(&task.files),
        );
        let is_saved = file.exists();
        let Some(mut reservation) = self.budget.reserve(estimated_tokens(&prompt), is_saved) else { return Ok(None) };

        let started = Instant::now();
        let reply = match is_saved {
            true => Ok(stored::read_json(&file).or_advise("delete that file to ask again")?),
            false => match self.client.ask(&prompt)? {
                RequestOutcome::Replied(RawReply { body, by_schema }) => {
                    let reply = SavedReply {
                        format: stored::FORMAT,
                        seconds: started.elapsed().as_secs_f64(),
                        by_schema,
                        body,
                    };
                    stored::create(&file, stored::to_json(&reply)?.as_bytes())?;
                    Ok(reply)
                }
                RequestOutcome::NoAnswer(no_answer) => Err(failure(no_answer)),
                RequestOutcome::TimedOut => Err((
                    ScanOutcome::TimedOut,
                    format!("the model timed out after {}", count(self.timeout as usize, "second")),
                )),
                RequestOutcome::Unavailable(why) => {
                    Err((ScanOutcome::Unavailable, format!("the provider gave no answer: {why}")))
                }
                RequestOutcome::Abandoned => return Ok(None),
            },
        };
        seconds += reply.as_ref().map_or(started.elapsed().as_secs_f64(), |reply| reply.seconds);
        let (failure, report) = match reply {
            Ok(reply) => self.read(&reply, &prompt, &mut spent, &mut reservation.paid)?,
            Err(failure) => (Some(failure), None),
        };
        let status = Status { spent: Some(spent), ..Status::of(failure, Isolation::Prompt, seconds) };
        Ok(Some((status, report)))
    }

    fn read(
        &self,
        reply: &SavedReply,
        prompt: &str,
        spent: &mut ModelUsage,
        paid: &mut Tokens,
    ) -> Result<(Option<ScanFailure>, Option<File>)> {
        (spent.replies, spent.by_schema) = (spent.replies + 1, reply.by_schema);
        let answer = match self.model.answer(&reply.body) {
            Ok(answer) => answer,
            Err(error) => {
                let problem =
                    format!("the provider's reply cannot be read: {error:#}; it begins: {}", excerpt(&reply.body, 120));
                return Ok((Some((ScanOutcome::Unreadable, problem)), None));
            }
        };
        spent.is_estimate |= answer.tokens.is_none();
        let estimated =
            Tokens { input_tokens: estimated_tokens(prompt), output_tokens: estimated_tokens(&answer.text) };
        *paid = answer.tokens.unwrap_or(estimated);
        spent.tokens = spent.tokens + *paid;
        let mut report = tempfile::tempfile()?;
        // A stream may have brought a secret in pieces.
        report.write_all(self.client.redacted(&answer.text).as_bytes())?;
        let check_format = || check_report(Some(&report), &ParseOptions::of_reviews());
        let no_answer = truncation(prompt, paid.input_tokens, &reply.body).or(answer.no_answer);
        Ok((no_answer.map_or_else(check_format, |no_answer| Ok(Some(failure(no_answer))))?, Some(report)))
    }
}

fn failure(no_answer: NoAnswer) -> ScanFailure {
    match no_answer {
        NoAnswer::Refused(why) => (ScanOutcome::Refused, format!("the model refused: {why}")),
        NoAnswer::CutOff(why) => (ScanOutcome::CutOff, format!("the reply was cut off: {why}")),
        NoAnswer::TooLong(why) => (ScanOutcome::TooLong, format!("the app is too long for the model's context: {why}")),
    }
}
