//! Collects the pages that one side really serves: those of ordinary use, and those that links lead to.

use std::collections::{BTreeSet, VecDeque};

use anyhow::{Context, Result};
use scraper::{Html, Selector};
use url::Position;

use super::engine::Trial;
use super::http::Request;
use super::rules::same_routes;
use super::script::Script;
use super::visitor::{Visitor, url_of};
use crate::corpus::{Case, Side};
use crate::lab::{Lab, RunningApp};
use crate::stored;

const MOST_PAGES: usize = 60;

/// Each reply, with the request that led to it.
pub fn served_pages(lab: &Lab, case: &Case, side: Side) -> Result<Vec<(String, String)>> {
    let mut script: Script = stored::parse_numbered_toml(&case.proof).context("proof.toml")?;
    // A crawler gets the page as it is served, so no browser is needed.
    for step in &mut script.ordinary {
        if let Some(path) = step.visit.take() {
            (step.request, step.click, step.expect) = (Some(format!("GET {path}")), None, Default::default());
        }
    }
    let (bench, mut browser) = (lab.bench(case)?, None);
    let app = RunningApp::start(&bench, side)?;
    same_routes(&case.manifest.routes, &app.routes)?;

    let mut pages = Vec::new();
    for name in ["crawler"].into_iter().chain(case.auth.login.as_ref().map(|_| "first")) {
        crawl(&mut Visitor::arrive(name, &app.socket, &case.auth)?, &mut pages)?;
    }
    // Ordinary use needs a fresh start, since following a link may change the app's data.
    drop(app);
    let mut trial = Trial::start(&bench, side, &mut browser, &script.outside)?;
    trial.take(&script.ordinary, None, false).context("ordinary use fails")?;
    pages.extend(trial.answers.into_iter().map(|answer| (format!("{} {}", answer.method, answer.path), answer.text)));
    Ok(pages)
}

fn crawl(visitor: &mut Visitor, pages: &mut Vec<(String, String)>) -> Result<()> {
    let links = Selector::parse("[href], [src], form[action]").expect("the selector is valid");
    let mut queue = VecDeque::from(["/", "/health", "/robots.txt"].map(str::to_owned));
    let mut asked = BTreeSet::new();
    while let Some(target) = queue.pop_front().filter(|_| asked.len() < MOST_PAGES) {
        if !asked.insert(target.clone()) {
            continue;
        }
        let (here, reply) = (url_of(&target)?, visitor.send_one(Request::get(&target))?);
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
