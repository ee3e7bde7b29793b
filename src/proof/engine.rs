//! Runs steps against a freshly started app and records what they trigger.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::{Context, Result, bail, ensure};
use url::{Position, Url};

use super::encode;
use super::http::Request;
use super::script::{Expect, Step};
use super::values::Values;
use super::visitor::{Visitor, url_of};
use crate::blind::{Canary, Trigger};
use crate::corpus::Side;
use crate::lab::{Bench, Browser, Page, RunningApp};
use crate::text::excerpt;

const ATTACKERS_HOST: &str = "elsewhere.example";
const MOST_REDIRECTS: usize = 10;

/// What came back for one step.
pub struct Answer {
    pub method: String,
    pub path: String,
    pub status: u16,
    pub text: String,
}

/// One life of one side: a fresh start, and all the steps taken against it.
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
        side: Side,
        browser: &'a mut Option<Browser>,
        outside: &'a [String],
    ) -> Result<Self> {
        let app = RunningApp::start(bench, side)?;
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

    /// Takes the steps in order. With `allow_refusal`, a step that may be refused ends them early.
    pub fn take(&mut self, steps: &[Step], payload: Option<&str>, allow_refusal: bool) -> Result<()> {
        let taken = self.take_steps(steps, payload, allow_refusal);
        // Steps that broke off may still have set something off.
        let seen = self.app.sightings().map(|seen| {
            self.triggers.extend(seen.internal_service_called.then_some(Trigger::InternalServiceCalled));
            self.triggers.extend(seen.marker_written.then_some(Trigger::MarkerWritten));
        });
        taken.and(seen)
    }

    fn take_steps(&mut self, steps: &[Step], payload: Option<&str>, allow_refusal: bool) -> Result<()> {
        let mut values = Values::new(payload);
        for (number, step) in (1..).zip(steps) {
            let (method, path) = step.target().with_context(|| format!("step {number}"))?;
            let place = || format!("step {number} ({method} {path})");
            match self.take_step(step, &mut values).with_context(place)? {
                None => {}
                Some(_) if allow_refusal && step.may_be_refused => break,
                Some(shortfall) => bail!("{}: {shortfall}", place()),
            }
        }
        Ok(())
    }

    /// Returns how the reply fell short of the step's expectations, if it did.
    fn take_step(&mut self, step: &Step, values: &mut Values) -> Result<Option<String>> {
        if let Some(sign) = &step.right_guess {
            return self.guess(step, sign, values).map(|()| None);
        }
        let step = values.fill_step(step)?;
        let mut answers = self.perform(&step)?;
        let best = answers.iter().position(|answer| step.expect.shortfall(answer.status, &answer.text).is_none());
        let answer = answers.swap_remove(best.unwrap_or(0));
        let mut shortfall = step.expect.shortfall(answer.status, &answer.text);
        for (name, pattern) in &step.capture {
            match regex::Regex::new(pattern)?.captures(&answer.text).and_then(|groups| groups.get(1)) {
                Some(value) => values.set(name, value.as_str()),
                None => shortfall = shortfall.or(Some(format!("there is nothing to capture as `{name}`"))),
            }
        }
        let body = answer.text.split_once("\n\n").map_or(answer.text.as_str(), |(_, body)| body);
        let shortfall = shortfall.map(|shortfall| format!("{shortfall}; the reply begins: {}", excerpt(body, 200)));
        self.answers.push(answer);
        Ok(shortfall)
    }

    /// Asks with a wrong guess and then the right one. The sign is never filled, so an echo cannot show it.
    fn guess(&mut self, step: &Step, sign: &Expect, values: &Values) -> Result<()> {
        self.canary_was_sent = true;
        let mut signs = Vec::new();
        for guess in [Canary::draw()?, self.app.canary.clone()] {
            let mut values = values.clone();
            values.set("guess", guess.as_str());
            let answers = self.perform(&values.fill_step(step)?)?;
            signs.push(answers.iter().all(|answer| sign.shortfall(answer.status, &answer.text).is_none()));
            self.answers.extend(answers);
        }
        self.triggers.extend((signs == [false, true]).then_some(Trigger::Guessed));
        Ok(())
    }

    fn perform(&mut self, step: &Step) -> Result<Vec<Answer>> {
        if let Entry::Vacant(seat) = self.visitors.entry(step.visitor.clone()) {
            seat.insert(Visitor::arrive(&step.visitor, &self.app.socket, &self.bench.case.auth)?);
        }
        let replies = if step.visit.is_some() { vec![self.visit(step)?] } else { self.request(step)? };
        let (method, path) = step.target()?;
        let answer = |(status, text)| Answer { method: method.to_owned(), path: path.to_owned(), status, text };
        Ok(replies.into_iter().map(answer).collect())
    }

    fn request(&mut self, step: &Step) -> Result<Vec<(u16, String)>> {
        let visitor = self.visitors.get_mut(&step.visitor).context("the visitor is gone")?;
        let request = visitor.prepare(step)?;
        let start = url_of(&request.target)?;
        let mut answers = Vec::new();
        for mut reply in visitor.send(request, &step.cookies, step.times.unwrap_or(1).max(1))? {
            let mut url = start.clone();
            for hop in 0.. {
                ensure!(hop <= MOST_REDIRECTS, "the app redirects in a loop");
                if !self.canary_was_sent && self.app.canary.is_in(&reply.text()) {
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

    fn visit(&mut self, step: &Step) -> Result<(u16, String)> {
        let url = url_of(&encode::address(step)?)?;
        let visit = self.visitors[&step.visitor].visit(url, &step.cookies, &self.app.canary, step.click.clone());
        let browser = match self.browser {
            Some(browser) => browser,
            None => self.browser.insert(Browser::start(self.bench)?),
        };
        let page = browser.visit(&visit)?;
        ensure!(page.clicked || step.may_be_refused, "the page has nothing to click");
        self.triggers.extend(triggers_in(&page, &self.app.canary, self.outside));
        Ok((page.status, page.html))
    }
}

pub fn triggers_in(page: &Page, canary: &Canary, outside: &[String]) -> Vec<Trigger> {
    let script_ran = page.dialogs.iter().any(|message| canary.is_in(message)).then_some(Trigger::ScriptRan);
    let ended_at = page.documents.last().and_then(|address| Url::parse(address).ok());
    let sent_outside = ended_at.filter(|url| is_attackers(url, outside)).map(|_| Trigger::SentOutside);
    script_ran.into_iter().chain(sent_outside).collect()
}

pub fn is_attackers(url: &Url, outside: &[String]) -> bool {
    url.host_str().is_some_and(|host| {
        host == ATTACKERS_HOST
            || host.ends_with(&format!(".{ATTACKERS_HOST}"))
            || outside.iter().any(|known| known == host)
    })
}
