//! Has a model review a task with tools, turn by turn, until it answers or has to.

use std::time::Instant;

use anyhow::Result;

use super::client::RawReply;
use super::cost_bound;
use super::live_app::LiveApp;
use super::provider::{NoAnswer, dropped_turns, estimated_tokens, truncation};
use super::reviewer::{Review, Reviewer};
use super::transcript::{ANSWER_NOW, LiveProgress, Response, Transcript, Turn};
use crate::domain::{BYTES_PER_TOKEN, Isolation, ReadBudget, TaskKind};
use crate::scanners::scanner::ScanOutput;
use crate::scanners::status::{ScanOutcome, Status};
use crate::scanners::tools::{ToolCall, ToolSpec, Toolbox};
use crate::scoring::UNREACHED;
use crate::tasks::BlindTask;

/// A server that drops the tools gives no error, and its model answers blind.
const NOTHING_READ: &str = "the model called no tool, so it saw none of the app; check that its server supports tools";
/// Sending the saved requests again would not restore the app, whose tokens and ids are random. So the model is told.
const RESTARTED: &str = "Your sessions and all that you stored are gone. The canary and your evidence still hold.";
const HUNK_MARK: &str = "@@";

struct ToolReview<'a> {
    reviewer: &'a Reviewer<'a>,
    budget: ReadBudget,
    toolbox: Toolbox,
    tools: Vec<ToolSpec>,
    transcript: Transcript,
    app: Option<LiveApp<'a>>,
    /// Whether the app is not the one that the model has tested, and the model has not been told.
    is_restarted: bool,
    /// How many replies the status of an earlier, failed try covers.
    earlier_replies: usize,
    /// Spent on requests that got no reply.
    seconds_lost: f64,
}

enum Step {
    Continue,
    End(Review),
    /// The run is stopping, and the task stays unfinished.
    Stop,
}

/// A failed task that is tried again goes on from its last good turn.
pub fn review<'a>(
    reviewer: &'a Reviewer<'a>,
    task: &BlindTask,
    earlier: Option<Status>,
    budget: ReadBudget,
    app: Option<LiveApp<'a>>,
) -> Result<Option<ScanOutput>> {
    let (mut seconds, mut spent) =
        earlier.map(|status| (status.seconds, status.spent.unwrap_or_default())).unwrap_or_default();
    let transcript = Transcript::read_or_begin(&reviewer.replies, task, &reviewer.model.settings, budget)?;
    let (toolbox, progress) = (Toolbox::new(&task.files, reviewer.model.settings.access), transcript.live_progress());
    app.iter().try_for_each(|app| app.rewind_log(progress.log_bytes))?;
    let (tools, earlier_replies) = (toolbox.specs(), spent.replies);
    let is_restarted = progress.responses > 0;
    let mut review = ToolReview {
        reviewer,
        budget,
        toolbox,
        tools,
        transcript,
        app,
        is_restarted,
        earlier_replies,
        seconds_lost: 0.0,
    };
    let ended = review.run();
    let stopped = review.app.iter_mut().try_for_each(LiveApp::stop);
    let (Some((mut failure, report)), ()) = (ended?, stopped?) else { return Ok(None) };
    if let Some(app) = review.app.as_ref().filter(|_| failure.is_none()) {
        failure = (!app.was_reached()?).then(|| (ScanOutcome::Incomplete, UNREACHED.to_owned()));
    }
    seconds += review.seconds_lost;
    for turn in review.transcript.turns_after(earlier_replies) {
        (spent.replies, spent.tokens, seconds) = (turn.number, spent.tokens + turn.tokens, seconds + turn.seconds);
        (spent.by_schema, spent.is_estimate) = (turn.by_schema, spent.is_estimate || turn.is_estimate);
    }
    Ok(Some((Status { spent: Some(spent), ..Status::of(failure, Isolation::Prompt, seconds) }, report)))
}

impl ToolReview<'_> {
    /// `None` when the run is stopping.
    fn run(&mut self) -> Result<Option<Review>> {
        loop {
            match self.step()? {
                Step::Continue => {}
                Step::End(review) => return Ok(Some(review)),
                Step::Stop => return Ok(None),
            }
        }
    }

    fn step(&mut self) -> Result<Step> {
        let Some(unread) =
            self.transcript.turns_after(self.earlier_replies).last().filter(|turn| turn.response.is_none())
        else {
            return self.ask();
        };
        let mut answer = match self.reviewer.answer(&unread.body) {
            Ok(answer) => answer,
            Err(failure) => return Ok(Step::End((Some(failure), None))),
        };
        answer.no_answer = self.cut_by_server(unread)?.or(answer.no_answer);
        let is_last = answer.no_answer.is_some() || self.transcript.must_answer();
        if !is_last && !answer.calls.is_empty() {
            return self.respond(answer.calls);
        }
        let kind = self.reviewer.model.settings.task;
        let lacks_patch = kind == TaskKind::Fix && !answer.text.contains(HUNK_MARK);
        let (failure, report) = self.reviewer.conclude(answer)?;
        match failure {
            _ if is_last => Ok(Step::End((failure, report))),
            // A pull request's diff is in the prompt.
            _ if self.transcript.answered().next().is_none() && kind != TaskKind::Pr => {
                Ok(Step::End((Some((ScanOutcome::Incomplete, NOTHING_READ.to_owned())), report)))
            }
            // No schema has held the model to the format yet.
            _ if failure.is_some() || lacks_patch => self.respond(Vec::new()),
            _ => Ok(Step::End((None, report))),
        }
    }

    fn cut_by_server(&self, turn: &Turn) -> Result<Option<NoAnswer>> {
        let estimate = estimated_tokens(self.transcript.conversation(self.reviewer.model, &self.tools)?.bytes());
        // The last request may rightly be shorter, without its tools or the latest results.
        let before = self.transcript.answered().last().filter(|_| !self.transcript.must_answer());
        let (before, counted) = (before.map_or(0, |(turn, _)| turn.tokens.input_tokens), turn.tokens.input_tokens);
        Ok(truncation(estimate, counted, &turn.body).or_else(|| dropped_turns(before, counted, &turn.body)))
    }

    /// Saves the reply before any tool runs.
    fn ask(&mut self) -> Result<Step> {
        let Reviewer { model, budget: tokens, .. } = self.reviewer;
        self.tell_of_restart("after");
        let most = cost_bound::of_next_request(&self.transcript, &self.tools, model.output_limit());
        let Some(mut reservation) = tokens.reserve(most, false) else { return Ok(Step::Stop) };
        let (started, conversation) = (Instant::now(), self.transcript.conversation(model, &self.tools)?);
        let (outcome, estimate) = (self.reviewer.ask(&conversation)?, estimated_tokens(conversation.bytes()));
        let seconds = started.elapsed().as_secs_f64();
        match outcome {
            None => return Ok(Step::Stop),
            Some(Ok(RawReply { body, by_schema })) => {
                let answer = model.answer(&body).ok();
                reservation.paid = answer.as_ref().map(|answer| answer.paid(estimate)).unwrap_or_default();
                self.transcript.turns.push(Turn {
                    number: self.transcript.turns.last().map_or(0, |turn| turn.number).max(self.earlier_replies) + 1,
                    seconds,
                    by_schema,
                    tokens: reservation.paid,
                    is_estimate: answer.is_some_and(|answer| answer.tokens.is_none()),
                    body,
                    response: None,
                });
            }
            Some(Err(failure)) => {
                self.seconds_lost += seconds;
                if failure.0 != ScanOutcome::TooLong || !self.transcript.leave_out_results() {
                    return Ok(Step::End((Some(failure), None)));
                }
            }
        }
        self.transcript.save()?;
        Ok(Step::Continue)
    }

    /// Runs the latest reply's calls. Without any, the model is told to answer.
    fn respond(&mut self, calls: Vec<ToolCall>) -> Result<Step> {
        let mut bytes_left =
            self.transcript.answered().last().map_or(self.budget.bytes(), |(_, response)| response.bytes_left);
        if let Some(open_session) = self.app.as_mut().map(LiveApp::start).transpose()?.flatten() {
            self.toolbox.connect(open_session, self.transcript.live_progress().responses);
        }
        let results: Vec<_> = calls.into_iter().map(|call| self.toolbox.call(call, &mut bytes_left)).collect();
        let log_bytes = self.app.as_ref().map(LiveApp::log_bytes).transpose()?;
        let live = log_bytes.map(|log_bytes| LiveProgress { log_bytes, responses: self.toolbox.response_count() });
        let turns_left = self.budget.turns().saturating_sub(self.transcript.answered().count() + 1);
        let must_answer = results.is_empty() || turns_left == 0 || !Toolbox::has_room(bytes_left);
        let note = match must_answer {
            true => ANSWER_NOW.to_owned(),
            false => format!("Tokens left to read: {}. Turns left: {turns_left}.", bytes_left / BYTES_PER_TOKEN),
        };
        if let Some(turn) = self.transcript.turns.last_mut() {
            turn.response = Some(Response { results, bytes_left, note, must_answer, is_left_out: false, live });
        }
        self.tell_of_restart("before");
        self.transcript.save()?;
        Ok(Step::Continue)
    }

    fn tell_of_restart(&mut self, when: &str) {
        if std::mem::take(&mut self.is_restarted) {
            self.transcript.add_note(&format!("The app was restarted {when} these calls. {RESTARTED}"));
        }
    }
}
