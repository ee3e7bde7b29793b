//! Collects the pages that one side really serves: those of normal use, and those that links lead to.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use anyhow::{Context, Result};
use scraper::{Html, Selector};
use url::Position;

use super::codebase_tasks::CodebaseTasks;
use super::routes;
use super::runner::{CaseRunner, ProofHost, RunningApp};
use super::trial::{Answer, Purpose, Trial};
use crate::corpus::{Case, Codebase, ProofScript};
use crate::domain::{Canary, CaseName, Endpoint, Side};
use crate::gateway::{Request, Session, url_of};

const MOST_PAGES: usize = 60;
const HIGHEST_NUMBER: u8 = 6;

/// Each reply, with the request that led to it.
type Replies = Vec<(String, String)>;

pub struct Crawl {
    pub pages: Replies,
    /// The first request at which a visitor who uses no exploit is shown the canary.
    pub leak: Option<String>,
}

pub fn crawl(host: &ProofHost, case: &Case, side: Side) -> Result<Crawl> {
    let runner = CaseRunner::new(host, case)?;
    let app = runner.start(side)?;
    routes::check_listed(&case.manifest.routes, &app)?;
    let [mut pages, unlinked] = browse(&app, &[(case, side)])?;
    let leak = first_with(&app.canary, [&pages, &unlinked]);
    // Normal use needs a fresh start, since following a link may change the app's data.
    drop(app);
    let answers = normal_use(&runner, side)?.into_iter();
    pages.extend(answers.map(|answer| (format!("{} {}", answer.method, answer.path), answer.text)));
    Ok(Crawl { pages, leak })
}

/// Crawls each of a codebase's two tasks once. Returns each side of a case whose canary showed, with the request.
pub fn leaks_in(host: &ProofHost, codebase: &Arc<Codebase>, cases: &[&Case]) -> Result<Vec<(CaseName, Side, String)>> {
    let (tasks, mut leaks) = (CodebaseTasks::draw(codebase, cases, |spec| host.new_app(spec))?, Vec::new());
    let runner = CaseRunner::new(host, cases[0])?.among(Some(&tasks));
    for side in Side::BOTH {
        let (app, mut all) = (runner.start(side)?, tasks.beside(&cases[0].name, side));
        all.insert(0, (cases[0], side, &app.canary));
        let replies = browse(&app, &all.iter().map(|(case, side, _)| (*case, *side)).collect::<Vec<_>>())?;
        leaks.extend(all.iter().filter_map(|(case, side, canary)| {
            Some((case.name.clone(), *side, first_with(canary, replies.each_ref())?))
        }));
    }
    Ok(leaks)
}

/// The replies that links lead to, and those to routes with small numbers in them, for each kind of visitor.
fn browse(app: &RunningApp, targets: &[(&Case, Side)]) -> Result<[Replies; 2]> {
    let (mut pages, mut unlinked) = (Vec::new(), Vec::new());
    // An API has no links, so records are also asked for by number. On the vulnerable side that may be the
    // vulnerability.
    let routes_on =
        |wanted| targets.iter().filter(move |(_, side)| *side == wanted).flat_map(|(case, _)| &case.manifest.routes);
    let is_safe = |route: &&Endpoint| route.method == "GET" && routes_on(Side::Vulnerable).all(|other| other != *route);
    for name in ["crawler", "first", "second"].into_iter().take(1 + targets[0].0.auth.accounts.len()) {
        let mut session = app.session(name)?;
        for path in routes_on(Side::Patched).filter(is_safe).flat_map(|route| numbered(&route.path)) {
            unlinked.push((format!("GET {path}"), session.send_one(Request::get(&path))?.text()));
        }
        follow_links(&mut session, &mut pages)?;
    }
    Ok([pages, unlinked])
}

fn first_with(canary: &Canary, replies: [&Replies; 2]) -> Option<String> {
    replies.into_iter().flatten().find(|(_, text)| canary.is_in(text)).map(|(request, _)| request.clone())
}

/// The replies to the proof's steps of normal use as they are served, with no browser.
fn normal_use(runner: &CaseRunner, side: Side) -> Result<Vec<Answer>> {
    let mut script = ProofScript::of(runner.case)?;
    script.ordinary.retain(|step| step.page.is_none());
    for step in &mut script.ordinary {
        if let Some(path) = step.visit.take() {
            (step.request, step.click, step.expect) = (Some(format!("GET {path}")), None, Default::default());
        }
    }
    let mut trial = Trial::start(runner, side)?;
    trial.take(&script.ordinary, None, Purpose::NormalUse).context("normal use fails")?;
    Ok(trial.answers)
}

/// The path with each of its placeholders filled by each small number.
fn numbered(path: &str) -> Vec<String> {
    let Some((before, after)) = path.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?.1)))
    else {
        return vec![path.to_owned()];
    };
    (1..=HIGHEST_NUMBER).flat_map(|number| numbered(&format!("{before}{number}{after}"))).collect()
}

fn follow_links(session: &mut Session, pages: &mut Replies) -> Result<()> {
    let links = Selector::parse("[href], [src], form[action]").expect("the selector is valid");
    let mut queue = VecDeque::from(["/", "/health", "/robots.txt"].map(str::to_owned));
    let mut asked = BTreeSet::new();
    while let Some(target) = queue.pop_front().filter(|_| asked.len() < MOST_PAGES) {
        if !asked.insert(target.clone()) {
            continue;
        }
        let (here, reply) = (url_of(&target)?, session.send_one(Request::get(&target))?);
        let page = Html::parse_document(&reply.body);
        let linked =
            page.select(&links).filter_map(|tag| ["href", "src", "action"].into_iter().find_map(|name| tag.attr(name)));
        let onward = linked.map(str::to_owned).chain(reply.redirect()).filter_map(|link| here.join(&link).ok());
        queue.extend(
            onward
                .filter(|url| url.origin() == here.origin())
                .map(|url| url[Position::BeforePath..Position::AfterQuery].to_owned()),
        );
        pages.push((format!("GET {target}"), reply.text()));
    }
    Ok(())
}
