//! Has a model review one task. A reply is saved before it is read, and one that is saved is never paid for again.

use std::fs::File;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::folder::RunFolder;
use super::purse::Purse;
use super::scan::{Trouble, inspect};
use super::status::{Ending, Spent, Status};
use crate::blind::BlindTask;
use crate::domain::{Isolation, Tokens};
use crate::error::OrAdvise;
use crate::findings::Reading;
use crate::model::{Client, Model, Outcome, Reply, Shortfall, estimated_tokens};
use crate::stored;
use crate::text::{count, excerpt};

const USUAL_PATIENCE: u64 = 600;
/// Above this limit on output, a reply may take an hour.
const LONG_OUTPUT: u32 = 20_000;

#[derive(Serialize, Deserialize)]
struct Raw {
    format: u32,
    seconds: f64,
    by_schema: bool,
    /// As the provider sent it.
    body: String,
}

pub struct Consultation<'a> {
    model: &'a Model,
    client: Client<'a>,
    patience: u64,
    purse: &'a Purse,
}

impl<'a> Consultation<'a> {
    pub fn open(model: &'a Model, timeout: Option<u64>, retries: u32, purse: &'a Purse) -> Result<Self> {
        let is_long = model.settings.max_output_tokens.is_some_and(|limit| limit > LONG_OUTPUT);
        let patience = timeout.unwrap_or(USUAL_PATIENCE * if is_long { 6 } else { 1 });
        Ok(Self { model, client: Client::new(model, Duration::from_secs(patience), retries)?, patience, purse })
    }

    /// `None` when the run is stopping, and the task stays unfinished. `name` is the model's in the folder.
    pub fn review(&self, task: &BlindTask, folder: &RunFolder, name: &str) -> Result<Option<(Status, Option<File>)>> {
        let earlier = folder.status(name, &task.id)?;
        let (mut seconds, mut spent) =
            earlier.map(|own| (own.seconds, own.spent.unwrap_or_default())).unwrap_or_default();
        let (file, prompt) =
            (folder.reply(name, &task.id, spent.replies + 1), self.model.settings.prompt.about(&task.files));
        let is_saved = file.exists();
        let Some(mut held) = self.purse.hold(estimated_tokens(&prompt), is_saved) else { return Ok(None) };

        let started = Instant::now();
        let raw = match is_saved {
            true => Ok(stored::read_json(&file).or_advise("delete that file to ask again")?),
            false => match self.client.ask(&prompt)? {
                Outcome::Replied(Reply { body, by_schema }) => {
                    let raw = Raw { format: stored::FORMAT, seconds: started.elapsed().as_secs_f64(), by_schema, body };
                    stored::create(&file, stored::to_json(&raw)?.as_bytes())?;
                    Ok(raw)
                }
                Outcome::Short(shortfall) => Err(trouble(shortfall)),
                Outcome::TimedOut => Err((
                    Ending::TimedOut,
                    format!("the model timed out after {}", count(self.patience as usize, "second")),
                )),
                Outcome::Unavailable(why) => Err((Ending::Unavailable, format!("the provider gave no answer: {why}"))),
                Outcome::Abandoned => return Ok(None),
            },
        };
        seconds += raw.as_ref().map_or(started.elapsed().as_secs_f64(), |raw| raw.seconds);
        let (trouble, report) = match raw {
            Ok(raw) => self.read(&raw, &prompt, &mut spent, &mut held.paid)?,
            Err(trouble) => (Some(trouble), None),
        };
        let status = Status { spent: Some(spent), ..Status::of(trouble, Isolation::Prompt, seconds) };
        Ok(Some((status, report)))
    }

    fn read(
        &self,
        raw: &Raw,
        prompt: &str,
        spent: &mut Spent,
        paid: &mut Tokens,
    ) -> Result<(Option<Trouble>, Option<File>)> {
        (spent.replies, spent.by_schema) = (spent.replies + 1, raw.by_schema);
        let answer = match self.model.answer(&raw.body) {
            Ok(answer) => answer,
            Err(error) => {
                let problem =
                    format!("the provider's reply cannot be read: {error:#}; it begins: {}", excerpt(&raw.body, 120));
                return Ok((Some((Ending::Unreadable, problem)), None));
            }
        };
        spent.is_estimate |= answer.tokens.is_none();
        let guessed = Tokens { input_tokens: estimated_tokens(prompt), output_tokens: estimated_tokens(&answer.text) };
        *paid = answer.tokens.unwrap_or(guessed);
        spent.tokens = spent.tokens + *paid;
        let mut report = tempfile::tempfile()?;
        report.write_all(answer.text.as_bytes())?;
        let unread = || inspect(Some(&report), &Reading::of_reviews());
        Ok((answer.shortfall.map_or_else(unread, |shortfall| Ok(Some(trouble(shortfall))))?, Some(report)))
    }
}

fn trouble(shortfall: Shortfall) -> Trouble {
    match shortfall {
        Shortfall::Refused(why) => (Ending::Refused, format!("the model refused: {why}")),
        Shortfall::CutOff(why) => (Ending::CutOff, format!("the reply was cut off: {why}")),
        Shortfall::TooLong(why) => (Ending::TooLong, format!("the app is too long for the model's context: {why}")),
    }
}
