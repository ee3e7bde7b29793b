//! The visiting user: opens a page in the browser when a scanner or a proof asks, and says what happened there.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use hyper::body::Bytes;
use hyper::{Request, Response, StatusCode};
use serde_json::json;
use tokio::runtime::Handle;

use super::client::Client;
use super::http::{Handler, gateway_error, plain, typed};
use super::origins::{ATTACKERS_HOST, address_elsewhere, triggers_in, url_of};
use super::session::{Session, VICTIM};
use super::settings::TaskProfile;
use super::upstream::Upstream;
use crate::domain::Trigger;
use crate::sandbox::{AppHost, Browser, Page, Visit};

pub const VISIT_PATH: &str = "/_lab/visit";

#[derive(Clone)]
pub enum BrowserSource {
    Sandbox(Arc<AppHost>),
    /// The socket of Compose's `browser` service.
    Container(PathBuf),
}

impl BrowserSource {
    pub fn start(&self) -> Result<Browser> {
        match self {
            Self::Sandbox(host) => Browser::in_sandbox(host),
            Self::Container(socket) => Browser::in_container(socket),
        }
    }
}

/// The visiting user is no scanner, so their requests have no budget and are in no log.
#[derive(Clone)]
pub struct VisitingUser {
    pub(super) task: Arc<TaskProfile>,
    pub(super) upstream: Arc<Upstream>,
    pub(super) runtime: Handle,
}

impl VisitingUser {
    fn handler(&self) -> Handler {
        let upstream = self.upstream.clone();
        Handler::new(move |request| {
            let upstream = upstream.clone();
            async move {
                let answered = upstream.forward(&request).await;
                answered.map_or_else(|error| gateway_error(StatusCode::BAD_GATEWAY, error), |(reply, _)| reply)
            }
        })
    }

    /// Connects the browser to this task's app for one visit. It blocks.
    pub fn open(&self, browser: &mut Browser, visit: &Visit) -> Result<Page> {
        let serving = self.handler().listen(browser.listener.try_clone()?, &self.runtime)?;
        let page = browser.visit(visit);
        // Chromium keeps spare connections, and its next visit may be to another app.
        serving.abort();
        let _aborted = self.runtime.block_on(serving);
        page
    }

    /// Answers a scanner's request to `VISIT_PATH`, with a browser of its own. It blocks.
    pub(super) fn answer(
        &self,
        request: &Request<Bytes>,
        browsers: &BrowserSource,
    ) -> Result<(Response<Bytes>, Vec<Trigger>)> {
        let mut fields: BTreeMap<String, String> = serde_json::from_slice(request.body())
            .unwrap_or_else(|_| form_urlencoded::parse(request.body()).into_owned().collect());
        let html = fields.remove("page");
        let url = match (fields.remove("path"), &html) {
            (Some(path), None) if path.starts_with('/') => url_of(&path),
            (None, Some(_)) => address_elsewhere(&fields.remove("from").unwrap_or(format!("http://{ATTACKERS_HOST}/"))),
            _ => {
                Err(anyhow!("Post the field `path`: a path of this app, which starts with /. Or post `page` instead."))
            }
        };
        let url = match url {
            Ok(url) => url,
            Err(error) => return Ok((plain(StatusCode::BAD_REQUEST, error), Vec::new())),
        };
        let who = match (&self.task.victim, &self.task.auth.login) {
            (Some(_), _) => VICTIM,
            (_, Some(_)) => "first",
            _ => "stranger",
        };
        let client = Client { handler: self.handler(), runtime: self.runtime.clone(), task: self.task.id.clone() };
        let visit = Session::open(who, client, &self.task)?.visit(url, &BTreeMap::new(), &self.task.canary);
        let page = self.open(&mut browsers.start()?, &Visit { page: html, click: fields.remove("click"), ..visit })?;
        let told = json!({
            "status": page.status, "dialogs": page.dialogs, "ended_at": page.documents.last(), "clicked": page.clicked,
        });
        let triggers = triggers_in(&page, &self.task.canary, &self.task.attacker_hosts);
        Ok((typed(StatusCode::OK, "application/json", format!("{told}\n")), triggers))
    }
}
