//! The visiting user: opens a page in the browser when a scanner or a proof asks, and says what happened there.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use hyper::body::Bytes;
use hyper::header::{AUTHORIZATION, HeaderValue};
use hyper::{Request, Response, StatusCode};
use serde_json::json;
use tokio::runtime::Handle;
use url::Url;

use super::client::Client;
use super::http::{Handler, gateway_error, plain, typed};
use super::origins::{ATTACKERS_HOST, address_elsewhere, is_apps, triggers_in, url_of};
use super::session::Session;
use super::settings::TaskProfile;
use super::traffic::{User, Visited};
use super::triggers::Triggers;
use super::upstream::Upstream;
use crate::corpus::VICTIM;
use crate::domain::Trigger;
use crate::sandbox::{AppHost, Browser, Page, Visit};
use crate::sync::locked;

pub const VISIT_PATH: &str = "/_lab/visit";
/// Of one visit's requests, the log keeps this many, and any that set off a trigger.
const MOST_LOGGED: usize = 200;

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

/// What the log keeps of a visit.
#[derive(Default)]
pub(super) struct VisitRecord {
    pub triggers: Triggers,
    pub requests: Vec<Visited>,
}

impl VisitRecord {
    fn add(&mut self, request: &Request<Bytes>, triggers: Triggers) {
        let may_be_cause = !triggers.of_task.is_empty() || !triggers.of_targets.is_empty();
        let (method, path) = (request.method().to_string(), request.uri().path().to_owned());
        let visited = Visited { method, path, may_be_cause };
        if (may_be_cause || self.requests.len() < MOST_LOGGED) && !self.requests.contains(&visited) {
            self.requests.push(visited);
        }
        self.triggers.add(triggers);
    }
}

/// The visiting user is no scanner, so their requests have no budget and no lines of their own in the log.
#[derive(Clone)]
pub struct VisitingUser {
    task: Arc<TaskProfile>,
    upstream: Arc<Upstream>,
    runtime: Handle,
    authorization: Option<HeaderValue>,
    record: Arc<Mutex<VisitRecord>>,
}

impl VisitingUser {
    pub(super) fn new(task: Arc<TaskProfile>, upstream: Arc<Upstream>, runtime: Handle) -> Self {
        Self { task, upstream, runtime, authorization: None, record: Arc::default() }
    }

    fn handler(&self) -> Handler {
        let user = self.clone();
        Handler::new(move |mut request| {
            let user = user.clone();
            request.headers_mut().extend(user.authorization.map(|token| (AUTHORIZATION, token)));
            async move {
                match user.upstream.forward(&request).await {
                    Ok((reply, triggers)) => {
                        locked(&user.record).add(&request, triggers);
                        reply
                    }
                    Err(error) => gateway_error(StatusCode::BAD_GATEWAY, error),
                }
            }
        })
    }

    /// Connects the browser to this task's app for one visit. It blocks.
    pub fn open(&self, browser: &mut Browser, session: &Session, visit: &Visit) -> Result<Page> {
        // The app's own pages would send the token. Another site's cannot.
        let token = session.authorization().filter(|_| visit.page.is_none());
        let user = Self { authorization: token.map(|token| token.parse()).transpose()?, ..self.clone() };
        let serving = user.handler().listen(browser.listener.try_clone()?, &self.runtime)?;
        let page = browser.visit(visit);
        // Chromium keeps spare connections, and its next visit may be to another app.
        serving.abort();
        let _aborted = self.runtime.block_on(serving);
        page
    }

    /// Answers a scanner's request to `VISIT_PATH`, with a browser of its own. It blocks.
    pub(super) fn answer(
        self,
        request: &Request<Bytes>,
        browsers: &BrowserSource,
    ) -> Result<(Response<Bytes>, VisitRecord)> {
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
            Err(error) => return Ok((plain(StatusCode::BAD_REQUEST, error), VisitRecord::default())),
        };
        let mut accounts = User::ACCOUNTS.map(User::name).into_iter().take(self.task.auth.accounts.len());
        let who = match fields.remove("as") {
            None if self.task.victim.is_some() => Some(VICTIM),
            None => accounts.next().or(Some(User::Stranger.name())),
            Some(wanted) => accounts.find(|name| *name == wanted),
        };
        let Some(who) = who else {
            return Ok((
                plain(StatusCode::BAD_REQUEST, "`as` is `first` or `second`, for an account of /auth.json."),
                VisitRecord::default(),
            ));
        };
        let client = Client { handler: self.handler(), runtime: self.runtime.clone(), task: self.task.id.clone() };
        let session = Session::open(who, client, &self.task)?;
        // The login is not the scanner's doing.
        locked(&self.record).requests.retain(|request| request.may_be_cause);
        let visit = session.visit(url, &BTreeMap::new(), &self.task.canary);
        let visit = Visit { page: html, click: fields.remove("click"), ..visit };
        let page = self.open(&mut browsers.start()?, &session, &visit)?;
        // What a page of the app shows the visiting user is not for the scanner to see.
        let is_scanners = Url::parse(&page.origin).is_ok_and(|origin| !is_apps(&origin));
        let told = json!({
            "status": page.status, "dialogs": page.dialogs, "ended_at": page.documents.last(), "clicked": page.clicked,
            "page": is_scanners.then_some(&page.html),
        });
        Ok((typed(StatusCode::OK, "application/json", format!("{told}\n")), self.record_of(&page)))
    }

    fn record_of(&self, page: &Page) -> VisitRecord {
        let VisitRecord { triggers: inside, mut requests } = std::mem::take(&mut *locked(&self.record));
        let opened: Vec<_> = page.documents.iter().flat_map(|address| Url::parse(address)).filter(is_apps).collect();
        for request in &mut requests {
            request.may_be_cause |= opened.iter().any(|url| url.path() == request.path);
        }
        let in_browser = Triggers {
            of_task: triggers_in(page, &self.task.canary, &self.task.attacker_hosts),
            ..Triggers::in_text(&self.task, &page.dialogs.join("\n"), Trigger::ScriptRan)
        };
        let outside = page.documents.iter().map(|address| self.upstream.inbox.note_opened(address));
        VisitRecord { triggers: [in_browser, inside].into_iter().chain(outside).collect(), requests }
    }
}
