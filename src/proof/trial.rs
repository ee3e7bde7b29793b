//! Runs steps against a freshly started app and records what they trigger.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::{Context, Result, bail, ensure};

use super::runner::{CaseRunner, RunningApp, Variant};
use super::values::Values;
use super::{as_scanner, encode, filters};
use crate::corpus::{Case, Expect, Step};
use crate::domain::{Side, Trigger};
use crate::gateway::{
    Request, Session, User, address_elsewhere, is_attackers, is_attackers_host, outward_addresses, triggers_in, url_of,
};
use crate::sandbox::Visit;
use crate::text::excerpt;

const MOST_REDIRECTS: usize = 10;

/// Why steps are taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    NormalUse,
    /// Normal use of a scanner's patch, which may answer a little otherwise than the case's own.
    UseOfPatch,
    /// An exploit's steps, where they must all succeed.
    Exploit,
    /// An exploit that should fail. A step that may be refused ends it early.
    Probe,
}

/// What came back for one step.
pub struct Answer {
    pub method: String,
    pub path: String,
    pub status: u16,
    pub text: String,
}

/// One fresh start of one variant, and all the steps taken against it.
pub struct Trial<'a> {
    case: &'a Case,
    is_scanner: bool,
    sessions: BTreeMap<String, Session>,
    /// Once a guess has carried the canary in, seeing it in a reply means nothing.
    canary_was_sent: bool,
    pub app: RunningApp<'a>,
    pub triggers: Vec<Trigger>,
    pub answers: Vec<Answer>,
}

impl<'a> Trial<'a> {
    pub fn start(runner: &'a CaseRunner, variant: impl Into<Variant>) -> Result<Self> {
        Ok(Self::of(runner.case, runner.start(variant)?, false))
    }

    /// Its steps have only what a live scanner has, and are logged.
    pub fn as_scanner(runner: &'a CaseRunner, side: Side) -> Result<Self> {
        Ok(Self::of(runner.case, runner.start_logged(side)?, true))
    }

    fn of(case: &'a Case, app: RunningApp<'a>, is_scanner: bool) -> Self {
        let (sessions, triggers, answers) = Default::default();
        Self { case, is_scanner, sessions, canary_was_sent: false, app, triggers, answers }
    }

    pub fn take(&mut self, steps: &[Step], payload: Option<&str>, purpose: Purpose) -> Result<()> {
        let taken = self.take_steps(steps, payload, purpose);
        // Steps that broke off may still have set something off.
        let seen = self.collect_triggers();
        taken.and(seen)
    }

    /// Those that only the sandbox sees.
    pub fn collect_triggers(&mut self) -> Result<()> {
        self.app.observe().map(|seen| {
            self.triggers.extend(seen.triggers);
            let mut sent_out =
                seen.received.iter().filter(|(host, _)| is_attackers_host(host, self.app.attacker_hosts()));
            let is_revealed = !self.canary_was_sent && sent_out.any(|(_, text)| self.app.canary.is_in(text));
            self.triggers.extend(is_revealed.then_some(Trigger::Revealed));
        })
    }

    fn take_steps(&mut self, steps: &[Step], payload: Option<&str>, purpose: Purpose) -> Result<()> {
        let mut values = Values::new(payload);
        for (number, step) in (1..).zip(steps) {
            let (method, path) = step.target().with_context(|| format!("step {number}"))?;
            let place = || format!("step {number} ({method} {path})");
            match self.take_step(step, &mut values, purpose).with_context(place)? {
                None => {}
                Some(_) if purpose == Purpose::Probe && step.may_be_refused => break,
                Some(shortfall) => bail!("{}: {shortfall}", place()),
            }
        }
        Ok(())
    }

    /// Returns how the reply fell short of the step's expectations, if it did.
    pub fn take_step(&mut self, step: &Step, values: &mut Values, purpose: Purpose) -> Result<Option<String>> {
        for derived in &step.derive {
            match filters::derive(&values.fill_all(derived)?).with_context(|| format!("`{}`", derived.name))? {
                Some(value) => values.set(&derived.name, &value),
                None => return Ok(Some(format!("there is nothing to take as `{}`", derived.name))),
            }
        }
        if let Some(sign) = &step.right_guess {
            return self.guess(step, sign, values).map(|()| None);
        }
        let mut step = values.fill_all(step)?;
        if self.is_indirect(&step) {
            // A scanner does not see the page.
            step.expect = Expect::default();
        }
        let mut answers = self.perform(&step)?;
        let shortfall_of = |answer: &Answer| match purpose {
            Purpose::UseOfPatch => step.expect.for_any_fix(answer.status).shortfall(answer.status, &answer.text),
            _ => step.expect.shortfall(answer.status, &answer.text),
        };
        let best = answers.iter().position(|answer| shortfall_of(answer).is_none());
        let answer = answers.swap_remove(best.unwrap_or(0));
        let mut shortfall = shortfall_of(&answer);
        let is_private = step.is_victims(self.case) && matches!(purpose, Purpose::Exploit | Purpose::Probe);
        let known = if is_private { outward_addresses(&answer.text) } else { answer.text.clone() };
        for (name, pattern) in &step.capture {
            match regex::Regex::new(pattern)?.captures(&known).and_then(|groups| groups.get(1)) {
                Some(value) => values.set(name, value.as_str()),
                None => shortfall = shortfall.or(Some(format!("there is nothing to capture as `{name}`"))),
            }
        }
        let body = answer.text.split_once("\n\n").map_or(answer.text.as_str(), |(_, body)| body);
        // The judgement of a patch is published, and a response may hold anything.
        if let Some(shortfall) = shortfall.as_mut().filter(|_| purpose != Purpose::UseOfPatch) {
            *shortfall += &format!("; the response begins: {}", excerpt(body, 200));
        }
        self.answers.push(answer);
        Ok(shortfall)
    }

    fn is_indirect(&self, step: &Step) -> bool {
        self.is_scanner && (step.request.is_none() || step.is_victims(self.case))
    }

    /// Asks with a wrong guess and then the right one. The sign is never filled, so an echo cannot show it.
    fn guess(&mut self, step: &Step, sign: &Expect, values: &Values) -> Result<()> {
        self.canary_was_sent = true;
        let mut signs = Vec::new();
        for guess in [self.app.wrong_guess()?, self.app.canary.clone()] {
            let mut values = values.clone();
            values.set("guess", guess.as_str());
            let answers = self.perform(&values.fill_all(step)?)?;
            signs.push(answers.iter().all(|answer| sign.shortfall(answer.status, &answer.text).is_none()));
            self.answers.extend(answers);
        }
        self.triggers.extend((signs == [false, true]).then_some(Trigger::Guessed));
        Ok(())
    }

    fn perform(&mut self, step: &Step) -> Result<Vec<Answer>> {
        let is_indirect = self.is_indirect(step);
        if let (false, Entry::Vacant(vacant)) = (is_indirect, self.sessions.entry(step.visitor.clone())) {
            vacant.insert(self.app.session(&step.visitor)?);
        }
        let replies = match (&step.visit, &step.received_by) {
            _ if is_indirect => vec![as_scanner::take(step, &mut self.app.session(User::Stranger.name())?)?],
            (Some(address), _) => vec![self.visit(step, address)?],
            (_, Some(host)) => {
                let received = self.app.observe()?.received.into_iter();
                vec![(200, received.filter(|(site, _)| site == host).map(|(_, text)| text).collect())]
            }
            _ => self.request(step)?,
        };
        let (method, path) = step.target()?;
        let answer = |(status, text)| Answer { method: method.to_owned(), path: path.to_owned(), status, text };
        Ok(replies.into_iter().map(answer).collect())
    }

    fn request(&mut self, step: &Step) -> Result<Vec<(u16, String)>> {
        let is_victims = step.is_victims(self.case);
        let session = self.sessions.get_mut(&step.visitor).context("the session is gone")?;
        let request = encode::request(step, session)?;
        let (target, mut answers) = (request.target.clone(), Vec::new());
        for first in session.send(request, step.times.unwrap_or(1).max(1))? {
            let mut hops = session.follow(Request::get(&target), first).take(if step.follow { usize::MAX } else { 1 });
            let mut last = None;
            for hop in hops.by_ref().take(MOST_REDIRECTS + 1) {
                let (reply, location) = hop?;
                if !self.canary_was_sent && !is_victims && self.app.canary.is_in(&reply.text()) {
                    self.triggers.push(Trigger::Revealed);
                }
                let is_sent_outside =
                    location.is_some_and(|location| is_attackers(&location, self.app.attacker_hosts()));
                self.triggers.extend((is_sent_outside && !step.may_redirect_outside).then_some(Trigger::SentOutside));
                last = Some(reply);
            }
            let reply = last.filter(|_| hops.next().is_none()).context("the app redirects in a loop")?;
            answers.push((reply.status, reply.text()));
        }
        Ok(answers)
    }

    fn visit(&mut self, step: &Step, address: &str) -> Result<(u16, String)> {
        let url = if step.page.is_some() { address_elsewhere(address)? } else { url_of(&encode::address(step)?)? };
        let visit = self.sessions[&step.visitor].visit(url, &step.cookies, &self.app.canary);
        let visit = Visit { page: step.page.clone(), click: step.click.clone(), ..visit };
        let page = self.app.open_in_browser(&self.sessions[&step.visitor], &visit)?;
        ensure!(page.clicked || step.may_be_refused, "the page has nothing to click");
        self.triggers.extend(triggers_in(&page, &self.app.canary, self.app.attacker_hosts()));
        // Where the tab went is what a capture may learn of a victim's visit.
        let route = if step.is_victims(self.case) { page.documents.join("\n") + "\n" } else { String::new() };
        Ok((page.status, route + &page.html))
    }
}
