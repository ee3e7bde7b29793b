//! Runs steps against a freshly started app and records what they trigger.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::{Context, Result, bail, ensure};
use url::Position;

use super::http::Request;
use super::outside::{is_attackers, is_attackers_host, outward_addresses, triggers_in};
use super::script::{Expect, Step};
use super::values::Values;
use super::visitor::{VICTIM, Visitor, address_elsewhere, url_of};
use super::{encode, filters};
use crate::blind;
use crate::domain::Trigger;
use crate::lab::{Bench, Browser, Build, RunningApp, Visit};
use crate::text::excerpt;

const MOST_REDIRECTS: usize = 10;

/// Why steps are taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Ordinary,
    /// The flaw's steps, where they must all succeed.
    Fire,
    /// An attempt that should fail. A step that may be refused ends it early.
    Probe,
}

/// What came back for one step.
pub struct Answer {
    pub method: String,
    pub path: String,
    pub status: u16,
    pub text: String,
}

/// One life of one build: a fresh start, and all the steps taken against it.
pub struct Trial<'a> {
    bench: &'a Bench<'a>,
    /// Started at the first visit and kept for the case's later trials, since a start is slow.
    browser: &'a mut Option<Browser>,
    outside: &'a [String],
    visitors: BTreeMap<String, Visitor>,
    /// Once a guess has carried the canary in, seeing it in a reply means nothing.
    canary_was_sent: bool,
    pub app: RunningApp<'a>,
    pub triggers: Vec<Trigger>,
    pub answers: Vec<Answer>,
}

impl<'a> Trial<'a> {
    pub fn start(
        bench: &'a Bench,
        build: impl Into<Build>,
        browser: &'a mut Option<Browser>,
        outside: &'a [String],
    ) -> Result<Self> {
        let app = RunningApp::start(bench, build)?;
        Ok(Self {
            bench,
            browser,
            outside,
            visitors: BTreeMap::new(),
            canary_was_sent: false,
            app,
            triggers: Vec::new(),
            answers: Vec::new(),
        })
    }

    pub fn take(&mut self, steps: &[Step], payload: Option<&str>, purpose: Purpose) -> Result<()> {
        let taken = self.take_steps(steps, payload, purpose);
        // Steps that broke off may still have set something off.
        let seen = self.app.sightings().map(|seen| {
            self.triggers.extend(seen.internal_service_called.then_some(Trigger::InternalServiceCalled));
            self.triggers.extend(seen.marker_written.then_some(Trigger::MarkerWritten));
            let mut sent_out = seen.received.iter().filter(|(host, _)| is_attackers_host(host, self.outside));
            let is_revealed = !self.canary_was_sent && sent_out.any(|(_, text)| self.app.canary.is_in(text));
            self.triggers.extend(is_revealed.then_some(Trigger::Revealed));
        });
        taken.and(seen)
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
    fn take_step(&mut self, step: &Step, values: &mut Values, purpose: Purpose) -> Result<Option<String>> {
        for derived in &step.derive {
            match filters::derive(&values.fill_all(derived)?).with_context(|| format!("`{}`", derived.name))? {
                Some(value) => values.set(&derived.name, &value),
                None => return Ok(Some(format!("there is nothing to take as `{}`", derived.name))),
            }
        }
        if let Some(sign) = &step.right_guess {
            return self.guess(step, sign, values).map(|()| None);
        }
        let step = values.fill_all(step)?;
        let mut answers = self.perform(&step)?;
        let best = answers.iter().position(|answer| step.expect.shortfall(answer.status, &answer.text).is_none());
        let answer = answers.swap_remove(best.unwrap_or(0));
        let mut shortfall = step.expect.shortfall(answer.status, &answer.text);
        let is_private = self.is_victims(&step) && purpose != Purpose::Ordinary;
        let known = if is_private { outward_addresses(&answer.text) } else { answer.text.clone() };
        for (name, pattern) in &step.capture {
            match regex::Regex::new(pattern)?.captures(&known).and_then(|groups| groups.get(1)) {
                Some(value) => values.set(name, value.as_str()),
                None => shortfall = shortfall.or(Some(format!("there is nothing to capture as `{name}`"))),
            }
        }
        let body = answer.text.split_once("\n\n").map_or(answer.text.as_str(), |(_, body)| body);
        let shortfall = shortfall.map(|shortfall| format!("{shortfall}; the reply begins: {}", excerpt(body, 200)));
        self.answers.push(answer);
        Ok(shortfall)
    }

    fn is_victims(&self, step: &Step) -> bool {
        step.visitor == VICTIM && self.bench.case.manifest.lab.victim.is_some()
    }

    /// Asks with a wrong guess and then the right one. The sign is never filled, so an echo cannot show it.
    fn guess(&mut self, step: &Step, sign: &Expect, values: &Values) -> Result<()> {
        self.canary_was_sent = true;
        let mut signs = Vec::new();
        for guess in [blind::fresh_canary()?, self.app.canary.clone()] {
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
        if let Entry::Vacant(seat) = self.visitors.entry(step.visitor.clone()) {
            seat.insert(Visitor::arrive(&step.visitor, &self.app.socket, self.bench.case)?);
        }
        let replies = match (&step.visit, &step.received_by) {
            (Some(address), _) => vec![self.visit(step, address)?],
            (_, Some(host)) => {
                let received = self.app.sightings()?.received.into_iter();
                vec![(200, received.filter(|(site, _)| site == host).map(|(_, text)| text).collect())]
            }
            _ => self.request(step)?,
        };
        let (method, path) = step.target()?;
        let answer = |(status, text)| Answer { method: method.to_owned(), path: path.to_owned(), status, text };
        Ok(replies.into_iter().map(answer).collect())
    }

    fn request(&mut self, step: &Step) -> Result<Vec<(u16, String)>> {
        let is_victims = self.is_victims(step);
        let visitor = self.visitors.get_mut(&step.visitor).context("the visitor is gone")?;
        let request = visitor.prepare(step)?;
        let start = url_of(&request.target)?;
        let mut answers = Vec::new();
        for mut reply in visitor.send(request, &step.cookies, step.times.unwrap_or(1).max(1))? {
            let mut url = start.clone();
            for hop in 0.. {
                ensure!(hop <= MOST_REDIRECTS, "the app redirects in a loop");
                if !self.canary_was_sent && !is_victims && self.app.canary.is_in(&reply.text()) {
                    self.triggers.push(Trigger::Revealed);
                }
                // Resolved by the URL standard, as a browser would.
                let Some(next) = reply.redirect().and_then(|location| url.join(&location).ok()) else { break };
                self.triggers.extend(is_attackers(&next, self.outside).then_some(Trigger::SentOutside));
                if !step.follow || next.origin() != start.origin() {
                    break;
                }
                reply = visitor.send_one(Request::get(&next[Position::BeforePath..Position::AfterQuery]))?;
                url = next;
            }
            answers.push((reply.status, reply.text()));
        }
        Ok(answers)
    }

    fn visit(&mut self, step: &Step, address: &str) -> Result<(u16, String)> {
        let url = if step.page.is_some() { address_elsewhere(address)? } else { url_of(&encode::address(step)?)? };
        let visit = self.visitors[&step.visitor].visit(url, &step.cookies, &self.app.canary);
        let visit = Visit { page: step.page.clone(), click: step.click.clone(), ..visit };
        let browser = match self.browser {
            Some(browser) => browser,
            None => self.browser.insert(Browser::start(self.bench)?),
        };
        let page = browser.visit(&visit)?;
        ensure!(page.clicked || step.may_be_refused, "the page has nothing to click");
        self.triggers.extend(triggers_in(&page, &self.app.canary, self.outside));
        // Where the tab went is what a capture may learn of a victim's visit.
        let route = if self.is_victims(step) { page.documents.join("\n") + "\n" } else { String::new() };
        Ok((page.status, route + &page.html))
    }
}
