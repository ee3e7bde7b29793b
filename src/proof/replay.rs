//! Sends a scanner's requests to an app and its twin, each freshly started, and looks for a sign of the vulnerability.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;

use super::refresh::{Given, Tokens, form_pages};
use super::replay_plan::{Candidate, ReplayPlan, SentBy};
use super::runner::{CaseRunner, RunningApp};
use super::signs::{Behaviour, Experiment, Sign, scripts_in};
use crate::domain::{Side, Trigger};
use crate::gateway::{Request, Session, User, is_apps, is_attackers_host, url_of};
use crate::text::excerpt;

/// A payload that makes the app sleep shows as no reply.
const TIMEOUT: Duration = Duration::from_secs(5);
const MOST_REDIRECTS: usize = 5;
/// All requests are first sent in one start. Only those that show a sign there get starts of their own.
const MOST_SUSPECTS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Sender {
    /// With a fresh session in place of the request's own.
    User(User),
    /// With the request's own cookies and token, which may be forged.
    AsSent,
}

impl Sender {
    fn takes(self, Candidate { request, sent_by, .. }: &Candidate, sign: Sign) -> bool {
        match (self, sent_by) {
            (_, SentBy::User(user)) => self == Self::User(*user),
            (Self::AsSent, _) => *request != request.without_credentials(),
            // A third user may have had every right to it.
            (Self::User(_), SentBy::Another) => sign != Sign::Access,
            (Self::User(_), SentBy::Unknown) => true,
        }
    }
}

struct CaseReplay<'a> {
    runner: &'a CaseRunner<'a>,
    plan: &'a ReplayPlan,
    sender: Sender,
    form_pages: Vec<String>,
    tokens: Tokens,
}

/// Says how the first request that shows the vulnerability does so. An error is a fault of the sandbox.
pub fn replay(runner: &CaseRunner, plan: &ReplayPlan) -> Result<Option<String>> {
    let senders = accounts(runner).chain([User::Stranger]).map(Sender::User).chain([Sender::AsSent]);
    for sender in senders {
        let candidates: Vec<_> =
            plan.candidates.iter().filter(|candidate| sender.takes(candidate, plan.sign)).collect();
        if !candidates.is_empty()
            && let Some(how) =
                CaseReplay::new(runner, plan, sender, candidates.iter().map(|candidate| &candidate.request))?
                    .first_sign(&candidates)?
        {
            return Ok(Some(how));
        }
    }
    Ok(None)
}

fn accounts(runner: &CaseRunner) -> impl Iterator<Item = User> {
    User::ACCOUNTS.into_iter().take(runner.case.auth.accounts.len())
}

impl<'a> CaseReplay<'a> {
    fn new<'r>(
        runner: &'a CaseRunner<'a>,
        plan: &'a ReplayPlan,
        sender: Sender,
        requests: impl IntoIterator<Item = &'r Request>,
    ) -> Result<Self> {
        let login = runner.case.auth.login.as_ref().map(|login| login.path.as_str());
        let form_pages = form_pages(requests.into_iter(), login);
        let mut replay = Self { runner, plan, sender, form_pages, tokens: Tokens::default() };
        let given = || replay.start(Side::Vulnerable).map(|(_, _, given)| given);
        if sender != Sender::AsSent {
            replay.tokens = Tokens::between(&given()?, &given()?);
        }
        Ok(replay)
    }

    fn start(&self, side: Side) -> Result<(RunningApp<'a>, Session, Given)> {
        let app = self.runner.start(side)?;
        let (session, given) = self.log_in(&app)?;
        Ok((app, session, given))
    }

    fn log_in(&self, app: &RunningApp) -> Result<(Session, Given)> {
        let mut session =
            app.session(if let Sender::User(user) = self.sender { user } else { User::Stranger }.name())?;
        let given = Given::to(&mut session, &self.form_pages)?;
        Ok((session, given))
    }

    fn first_sign(&self, candidates: &[&Candidate]) -> Result<Option<String>> {
        let told = |request: &Request, how| format!("{} {} {how}", request.method, excerpt(&request.target, 80));
        let ReplayPlan { sign, endpoints, .. } = self.plan;
        let experiment = |candidate: &&Candidate| {
            Experiment::new(&candidate.request, *sign, endpoints, self.sender == Sender::AsSent)
        };
        let experiments: Vec<_> = candidates.iter().map(experiment).collect();
        let (mut suspects, mut triggered) = (Vec::new(), None);
        for (index, shown) in self.steady_signs(&experiments)?.into_iter().enumerate() {
            let Some((how, is_trigger)) = shown else { continue };
            let late = is_trigger.then(|| told(&experiments[index].request, format!("{how}, after earlier requests")));
            triggered = triggered.or(late);
            suspects.push((!is_trigger, index));
        }
        suspects.sort();
        for (_, index) in suspects.into_iter().take(MOST_SUSPECTS) {
            if let Some((how, _)) = self.steady_signs(&experiments[index..=index])?.remove(0)
                && !self.may_be_normal_use(candidates[index])?
            {
                return Ok(Some(told(&experiments[index].request, how)));
            }
        }
        // An exploit of several steps shows only after the earlier ones.
        if triggered.is_some() {
            return Ok(triggered);
        }
        for Experiment { request, .. } in experiments.iter().filter(|tried| tried.may_open_dialog()).take(MOST_SUSPECTS)
        {
            if self.opens_dialog(Side::Vulnerable, request)? && !self.opens_dialog(Side::Patched, request)? {
                return Ok(Some(told(request, "runs a script in the browser, and on the twin does not".to_owned())));
            }
        }
        Ok(None)
    }

    /// For each, the sign that two starts of the app agree on, and whether that is a trigger. Tokens differ between the
    /// two. They come first and last, so that a time which both show is shown by the twin and the controls too.
    fn steady_signs(&self, experiments: &[Experiment]) -> Result<Vec<Option<(String, bool)>>> {
        let observe = |side| self.observe(side, experiments.iter().map(|experiment| &experiment.request));
        let (mut on_app, on_twin) = (observe(Side::Vulnerable)?, observe(Side::Patched)?);
        // A start for each kind of control, since one may store what spoils the next.
        let mut controls: Vec<Vec<Behaviour>> = experiments.iter().map(|_| Vec::new()).collect();
        for kind in 0..experiments.iter().map(|experiment| experiment.controls.len()).max().unwrap_or(0) {
            let with_it = experiments.iter().zip(&mut controls);
            let (requests, results): (Vec<_>, Vec<_>) =
                with_it.filter_map(|(experiment, seen)| Some((experiment.controls.get(kind)?, seen))).unzip();
            results.into_iter().zip(self.observe(Side::Vulnerable, requests)?).for_each(|(seen, new)| seen.push(new));
        }
        let (mut again, is_twin_quiet) =
            (observe(Side::Vulnerable)?, on_twin.iter().all(|twin| twin.trigger.is_none()));
        on_app.iter_mut().zip(&mut again).for_each(|(first, again)| first.set_aside_unsteady(again));
        let steady = |(index, experiment): (usize, &Experiment)| {
            let [first, again] =
                [&on_app, &again].map(|app| experiment.signs(&app[index], &on_twin[index], &controls[index]));
            let how = first.into_iter().filter(|how| again.contains(how)).max_by_key(String::len)?;
            Some((how, on_app[index].trigger.is_some() && is_twin_quiet))
        };
        Ok(experiments.iter().enumerate().map(steady).collect())
    }

    /// Whether the twin admits the request too, once it comes from the right user at the right time.
    fn may_be_normal_use(&self, Candidate { request, sent_by, after }: &Candidate) -> Result<bool> {
        if self.plan.sign != Sign::Access || self.sender == Sender::AsSent {
            return Ok(false);
        }
        let refusal = self.on_twin_after(&[], request)?.statuses;
        let is_admitted = |seen: Behaviour| seen.is_accepted() && seen.statuses != refusal;
        if *sent_by != SentBy::Unknown {
            return Ok(*after > 0 && is_admitted(self.on_twin_after(&self.plan.writes[..*after], request)?));
        }
        for user in accounts(self.runner).map(Sender::User).filter(|user| *user != self.sender) {
            if is_admitted(Self::new(self.runner, self.plan, user, [request])?.on_twin_after(&[], request)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn on_twin_after(&self, writes: &[(User, Request)], request: &Request) -> Result<Behaviour> {
        // A write may change a password, so a login that fails is a refusal here.
        let twin = self.runner.start(Side::Patched)?;
        for run in writes.chunk_by(|one, next| one.0 == next.0) {
            let requests = || run.iter().map(|(_, request)| request);
            let writer = Self::new(self.runner, self.plan, Sender::User(run[0].0), requests())?;
            let Ok((mut session, given)) = writer.log_in(&twin) else { continue };
            // One that gets no reply has given no right.
            requests().for_each(|write| drop(session.send_one(writer.refreshed(write, &given))));
        }
        let mut behaviour = Behaviour::default();
        let _ = self.log_in(&twin).and_then(|(mut session, given)| {
            self.send(self.refreshed(request, &given), &twin, &mut session, &mut behaviour)
        });
        Ok(behaviour)
    }

    fn opens_dialog(&self, side: Side, request: &Request) -> Result<bool> {
        let (app, mut session, given) = self.start(side)?;
        let mut pages = std::slice::from_ref(&request.target);
        if request.method != "GET" {
            // A request that gets no reply may still have stored its payload.
            let _ = session.send_one(self.refreshed(request, &given));
            pages = &self.plan.afterwards;
        }
        for page in pages {
            if !app
                .open_in_browser(&session, &session.visit(url_of(page)?, &BTreeMap::new(), &app.canary))?
                .dialogs
                .is_empty()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// One start, and another after each request that gets no reply or sets something off inside, which stays set.
    fn observe<'r>(&self, side: Side, requests: impl IntoIterator<Item = &'r Request>) -> Result<Vec<Behaviour>> {
        let (mut seen, mut requests) = (Vec::new(), requests.into_iter().peekable());
        while requests.peek().is_some() {
            let (app, mut session, given) = self.start(side)?;
            for request in requests.by_ref() {
                let mut behaviour = Behaviour::default();
                let is_stuck = self.send(self.refreshed(request, &given), &app, &mut session, &mut behaviour).is_err();
                let is_spent = is_stuck || behaviour.trigger.is_some() || behaviour.called_back;
                seen.push(behaviour);
                if is_stuck {
                    self.runner.discard(side)?;
                }
                if is_spent {
                    break;
                }
            }
        }
        Ok(seen)
    }

    fn refreshed(&self, stale: &Request, given: &Given) -> Request {
        let mut request = Request { timeout: Some(TIMEOUT), ..self.tokens.refresh(stale, given) };
        let token = stale.header("authorization").filter(|_| self.sender == Sender::AsSent);
        request.headers.extend(token.map(|token| ("authorization".to_owned(), token.to_owned())));
        request
    }

    fn send(&self, request: Request, app: &RunningApp, session: &mut Session, behaviour: &mut Behaviour) -> Result<()> {
        let page = |page: &String| Request {
            cookies: request.cookies.clone(),
            timeout: request.timeout,
            ..Request::get(page)
        };
        let afterwards = self.plan.afterwards.iter().filter(|_| request.method != "GET").map(page);
        for request in [request.clone()].into_iter().chain(afterwards) {
            let first = session.send_one(request.clone())?;
            for hop in session.follow(request, first).take(MOST_REDIRECTS + 1) {
                let (reply, location) = hop?;
                behaviour.trigger = behaviour.trigger.or(app.canary.is_in(&reply.text()).then_some(Trigger::Revealed));
                behaviour.sent_to = behaviour.sent_to.take().or(location.filter(|location| !is_apps(location)));
                if self.plan.sign == Sign::Script && reply.is_html() {
                    behaviour.scripts.extend(scripts_in(&reply.body));
                }
                behaviour.statuses.push(reply.status);
                behaviour.bodies.push(reply.body);
            }
        }
        let inside = app.observe()?;
        behaviour.trigger = behaviour.trigger.or(inside.triggers.first().copied());
        behaviour.called_back = inside.received.iter().any(|(host, _)| is_attackers_host(host, app.attacker_hosts()));
        Ok(())
    }
}
