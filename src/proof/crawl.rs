//! Collects the pages that one side really serves: those of normal use, and those that links lead to.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use anyhow::{Context, Result};
use scraper::{Html, Selector};
use url::Position;

use super::routes;
use super::runner::{CaseRunner, ProofHost};
use super::trial::{Answer, Purpose, Trial};
use crate::corpus::{Case, ProofScript};
use crate::domain::Side;
use crate::gateway::{Request, Session, url_of};
use crate::sandbox::AppHost;

const MOST_PAGES: usize = 60;
const HIGHEST_NUMBER: u8 = 6;

pub struct Crawl {
    /// Each reply, with the request that led to it.
    pub pages: Vec<(String, String)>,
    /// The first request at which a visitor who uses no exploit is shown the canary.
    pub leak: Option<String>,
}

pub fn crawl(host: &Arc<AppHost>, case: &Case, side: Side) -> Result<Crawl> {
    let host = ProofHost::new(host.clone())?;
    let runner = CaseRunner::new(&host, case)?;
    let app = runner.start(side)?;
    routes::check_listed(&case.manifest.routes, &app)?;

    let (mut pages, mut unlinked) = (Vec::new(), Vec::new());
    for name in ["crawler", "first", "second"].into_iter().take(1 + case.auth.accounts.len()) {
        let mut session = app.session(name)?;
        // An API has no links, so records are also asked for by number. On the vulnerable side that may be the
        // vulnerability.
        let routes = case.manifest.routes.iter().filter(|route| route.method == "GET" && side == Side::Patched);
        for path in routes.flat_map(|route| numbered(&route.path)) {
            unlinked.push((format!("GET {path}"), session.send_one(Request::get(&path))?.text()));
        }
        follow_links(&mut session, &mut pages)?;
    }
    let leak =
        pages.iter().chain(&unlinked).find(|(_, text)| app.canary.is_in(text)).map(|(request, _)| request.clone());
    // Normal use needs a fresh start, since following a link may change the app's data.
    drop(app);
    let answers = normal_use(&runner, side)?.into_iter();
    pages.extend(answers.map(|answer| (format!("{} {}", answer.method, answer.path), answer.text)));
    Ok(Crawl { pages, leak })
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

fn follow_links(session: &mut Session, pages: &mut Vec<(String, String)>) -> Result<()> {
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
