//! Sends a scanner's requests to an app and its twin, each freshly started and logged in, and looks for a difference.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::crawl::normal_use;
use super::difference;
use super::difference::Replays;
use super::refresh::{Given, Tokens, form_pages};
use super::runner::{CaseRunner, RunningApp};
use crate::corpus::Case;
use crate::domain::{Side, Trigger};
use crate::gateway::{Request, Session, url_of};
use crate::sandbox::AppHost;
use crate::text::excerpt;

/// A payload that makes the app sleep shows as no reply.
const TIMEOUT: Duration = Duration::from_secs(5);
const MOST_REDIRECTS: usize = 5;
/// Many requests are first sent in one start. Only those that differ there get starts of their own.
const MOST_SUSPECTS: usize = 4;

/// What one request did in one start.
#[derive(Default)]
struct Behaviour {
    /// Of the reply, of each redirect and of each page looked at afterwards. It ends where no reply came.
    statuses: Vec<u16>,
    text: String,
    trigger: Option<Trigger>,
}

struct CaseReplay<'a> {
    runner: &'a CaseRunner<'a>,
    /// Pages that may show what a request has stored.
    afterwards: &'a [String],
    form_pages: Vec<String>,
    tokens: Tokens,
    needs_browser: bool,
    normal_use_differs: Option<bool>,
}

/// Says how the first of `requests` that tells the sides apart does so. An error is a fault of the sandbox.
pub fn replay(
    host: &Arc<AppHost>,
    case: &Case,
    needs_browser: bool,
    requests: &[Request],
    afterwards: &[String],
) -> Result<Option<String>> {
    let runner = &CaseRunner::new(host, case)?;
    let (form_pages, tokens) =
        (form_pages(requests, case.auth.login.as_ref().map(|login| login.path.as_str())), Tokens::default());
    let mut replay = CaseReplay { runner, afterwards, form_pages, tokens, needs_browser, normal_use_differs: None };
    for who in ["first", "second"].into_iter().take(case.auth.accounts.len()).chain(["stranger"]) {
        replay.learn_tokens(who)?;
        if let Some(how) = replay.first_difference(who, requests)? {
            return Ok(Some(how));
        }
    }
    Ok(None)
}

fn in_turns<T>(mut take: impl FnMut(Side) -> Result<T>) -> Result<Replays<T>> {
    let [a, b, c, d] = [take(Side::Vulnerable)?, take(Side::Patched)?, take(Side::Vulnerable)?, take(Side::Patched)?];
    Ok(Replays { vulnerable: [a, c], twin: [b, d] })
}

/// A difference that no harmless change of wording could make.
fn plain_difference(replays: &Replays<&Behaviour>) -> Option<String> {
    if let Some((Some(trigger), None)) = replays.map(|seen| seen.trigger).apart() {
        return Some(format!("triggers the app and not its twin: {}", trigger.describe()));
    }
    let spelled = |statuses: &[u16]| match statuses {
        [] => "no reply".to_owned(),
        _ => statuses.iter().map(u16::to_string).collect::<Vec<_>>().join(" then "),
    };
    let statuses = replays.map(|seen| spelled(&seen.statuses));
    statuses.apart().map(|(vulnerable, twin)| format!("gets {vulnerable}, and on the twin {twin}"))
}

fn text_difference(replays: &Replays<&Behaviour>) -> Option<String> {
    difference::in_text(&replays.map(|seen| seen.text.as_str()))
}

impl<'a> CaseReplay<'a> {
    fn start(&self, side: Side, who: &str) -> Result<(RunningApp<'a>, Session, Given)> {
        let app = self.runner.start(side)?;
        let mut session = app.session(who)?;
        let given = Given::to(&mut session, &self.form_pages)?;
        Ok((app, session, given))
    }

    fn learn_tokens(&mut self, who: &str) -> Result<()> {
        let given = || self.start(Side::Vulnerable, who).map(|(_, _, given)| given);
        self.tokens = Tokens::between(&given()?, &given()?);
        Ok(())
    }

    fn first_difference(&mut self, who: &str, requests: &[Request]) -> Result<Option<String>> {
        let told = |request: &Request, how| format!("{} {} {how}", request.method, excerpt(&request.target, 80));
        if let [only] = requests {
            return Ok(self.difference(who, only)?.map(|how| told(only, how)));
        }
        let all = in_turns(|side| self.observe(side, who, requests))?;
        let mut suspects = Vec::new();
        for (index, request) in requests.iter().enumerate() {
            let replays = all.map(|seen| &seen[index]);
            let plain = plain_difference(&replays);
            suspects.extend((plain.is_some() || text_difference(&replays).is_some()).then_some((plain, request)));
        }
        suspects.sort_by_key(|(plain, _)| plain.is_none());
        for (_, request) in suspects.iter().take(MOST_SUSPECTS) {
            if let Some(how) = self.difference(who, request)? {
                return Ok(Some(told(request, how)));
            }
        }
        // An exploit of several steps shows only after the earlier ones.
        let first = suspects.into_iter().next();
        Ok(first.and_then(|(plain, request)| Some(told(request, format!("{}, after earlier requests", plain?)))))
    }

    fn difference(&mut self, who: &str, request: &Request) -> Result<Option<String>> {
        let all = in_turns(|side| self.observe(side, who, std::slice::from_ref(request)))?;
        let replays = all.map(|seen| &seen[0]);
        if let Some(how) = plain_difference(&replays) {
            return Ok(Some(how));
        }
        let Some(how) = text_difference(&replays) else { return Ok(None) };
        if !self.normal_use_differs()? {
            // Four replays of a short random value can look steady by chance.
            let again = in_turns(|side| self.observe(side, who, std::slice::from_ref(request)))?;
            return Ok(text_difference(&again.map(|seen| &seen[0])).filter(|repeated| *repeated == how));
        }
        // The fix changes the page for everyone, so other words show nothing. A script that runs still does.
        if !(self.needs_browser && request.method == "GET") {
            return Ok(None);
        }
        let only_here =
            self.opens_dialog(Side::Vulnerable, who, request)? && !self.opens_dialog(Side::Patched, who, request)?;
        Ok(only_here.then(|| "runs a script in the browser, and on the twin does not".to_owned()))
    }

    fn normal_use_differs(&mut self) -> Result<bool> {
        if self.normal_use_differs.is_none() {
            let texts =
                |side| Ok(normal_use(self.runner, side)?.into_iter().map(|answer| answer.text + "\n").collect());
            let texts: Replays<String> = in_turns(texts)?;
            self.normal_use_differs = Some(difference::in_text(&texts.map(String::as_str)).is_some());
        }
        Ok(self.normal_use_differs == Some(true))
    }

    fn opens_dialog(&self, side: Side, who: &str, request: &Request) -> Result<bool> {
        let (app, session, _) = self.start(side, who)?;
        let visit = session.visit(url_of(&request.target)?, &BTreeMap::new(), &app.canary);
        Ok(!app.open_in_browser(&visit)?.dialogs.is_empty())
    }

    /// One start, and another after each request that gets no reply.
    fn observe(&self, side: Side, who: &str, requests: &[Request]) -> Result<Vec<Behaviour>> {
        let mut seen = Vec::new();
        while seen.len() < requests.len() {
            let (app, mut session, given) = self.start(side, who)?;
            let is_stuck = requests[seen.len()..].iter().any(|request| {
                let mut behaviour = Behaviour::default();
                let answered = self.send(request, &app, &mut session, &given, &mut behaviour).is_ok();
                seen.push(behaviour);
                !answered
            });
            drop(app);
            if is_stuck {
                self.runner.discard(side)?;
            }
        }
        Ok(seen)
    }

    fn send(
        &self,
        stale: &Request,
        app: &RunningApp,
        session: &mut Session,
        given: &Given,
        behaviour: &mut Behaviour,
    ) -> Result<()> {
        let request = Request { timeout: Some(TIMEOUT), ..self.tokens.refresh(stale, given) };
        let page = |page: &String| Request {
            cookies: request.cookies.clone(),
            timeout: request.timeout,
            ..Request::get(page)
        };
        let afterwards = self.afterwards.iter().filter(|_| request.method != "GET").map(page);
        for request in [request.clone()].into_iter().chain(afterwards) {
            let first = session.send_one(request.clone())?;
            for hop in session.follow(request, first).take(MOST_REDIRECTS + 1) {
                let (reply, _) = hop?;
                behaviour.statuses.push(reply.status);
                behaviour.text += &(reply.text() + "\n");
            }
        }
        let (is_revealed, inside) = (app.canary.is_in(&behaviour.text), app.observe()?.triggers);
        behaviour.trigger = is_revealed.then_some(Trigger::Revealed).or(inside.first().copied());
        Ok(())
    }
}
