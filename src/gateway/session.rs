//! One user's session with an app: their cookies, their login and the forms that they are shown.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use cookie_store::CookieStore;
use scraper::{Html, Selector};
use url::{Position, Url};

use super::client::{Client, Reply, Request};
use super::origins::{is_apps, url_of};
use super::settings::TaskProfile;
use crate::corpus::{Account, Auth, LoginKind, VICTIM};
use crate::domain::Canary;
use crate::sandbox::{Cookie, Visit};

pub struct Session {
    client: Client,
    jar: CookieStore,
    token: Option<String>,
}

/// Of two fields with one name, the first counts.
pub fn hidden_fields(page: &str) -> BTreeMap<String, String> {
    let inputs = Selector::parse("input[type=hidden][name]").expect("the selector is valid");
    let mut hidden = BTreeMap::new();
    for input in Html::parse_document(page).select(&inputs) {
        let attribute = |name| input.attr(name).unwrap_or_default().to_owned();
        hidden.entry(attribute("name")).or_insert_with(|| attribute("value"));
    }
    hidden
}

impl Session {
    /// `first`, `second` and the victim arrive logged in.
    pub fn open(name: &str, client: Client, task: &TaskProfile) -> Result<Self> {
        let mut session = Self { client, jar: CookieStore::default(), token: None };
        let (auth, victim) = (&task.auth, task.victim.as_ref());
        if let Some(index) = ["first", "second"].iter().position(|known| *known == name) {
            let logged_in = session.log_in(auth, auth.accounts.get(index));
            logged_in.with_context(|| format!("the {name} account of auth.json cannot log in"))?;
        } else if name == VICTIM && victim.is_some() {
            session.log_in(auth, victim).context("`lab.victim` cannot log in")?;
        }
        Ok(session)
    }

    fn log_in(&mut self, auth: &Auth, account: Option<&Account>) -> Result<()> {
        let login = auth.login.as_ref().context("it declares no login")?;
        let account = account.context("it is not there")?;
        let fields = BTreeMap::from([
            (login.username_field.clone(), account.username.clone()),
            (login.password_field.clone(), account.password.clone()),
        ]);
        let (media_type, body, success) = match login.kind {
            LoginKind::Form => {
                let all: BTreeMap<_, _> = self.form_fields(&login.path)?.into_iter().chain(fields).collect();
                let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(all).finish();
                ("application/x-www-form-urlencoded", body, 300..400)
            }
            LoginKind::Json => ("application/json", serde_json::to_string(&fields)?, 200..300),
        };
        let headers = vec![("content-type".to_owned(), media_type.to_owned())];
        let reply = self.send_one(Request {
            method: "POST".to_owned(),
            headers,
            body: body.into(),
            ..Request::get(&login.path)
        })?;
        ensure!(success.contains(&reply.status), "the status is {}", reply.status);
        if let Some(field) = &login.token_field {
            let answer: serde_json::Value = serde_json::from_str(&reply.body)?;
            self.token =
                Some(answer[field].as_str().with_context(|| format!("the reply has no `{field}`"))?.to_owned());
        }
        Ok(())
    }

    /// The hidden fields of a page, such as its CSRF token.
    pub fn form_fields(&mut self, path: &str) -> Result<BTreeMap<String, String>> {
        let page = self.send_one(Request::get(path))?;
        ensure!(page.status == 200, "the form's page {path} has the status {}", page.status);
        Ok(hidden_fields(&page.body))
    }

    pub fn cookies(&self, url: &Url, extra: &BTreeMap<String, String>) -> BTreeMap<String, String> {
        let stored = self.jar.get_request_values(url).map(|(name, value)| (name.to_owned(), value.to_owned()));
        stored.chain(extra.clone()).collect()
    }

    /// This user's view of a page in the browser. Only a script in the app's own origin can read the canary.
    pub fn visit(&self, url: Url, extra: &BTreeMap<String, String>, canary: &Canary) -> Visit {
        let stored = self.jar.iter_unexpired().map(|cookie| Cookie {
            name: cookie.name().to_owned(),
            value: cookie.value().to_owned(),
            path: cookie.path.to_string(),
            secure: cookie.secure() == Some(true),
            http_only: cookie.http_only() == Some(true),
            same_site: cookie.same_site().map_or("Lax".to_owned(), |rule| rule.to_string()),
        });
        // Cookies know no ports, so a page on another port of the app's host would read this one too.
        let is_neighbour = !is_apps(&url) && url.host_str() == Some("127.0.0.1");
        let marked = (!is_neighbour).then(|| ("visit".to_owned(), canary.to_string()));
        let added = extra.clone().into_iter().chain(marked).map(|(name, value)| Cookie {
            name,
            value,
            path: "/".to_owned(),
            secure: true,
            http_only: false,
            same_site: "None".to_owned(),
        });
        Visit { url: url.into(), page: None, cookies: stored.chain(added).collect(), click: None }
    }

    pub fn authorization(&self) -> Option<String> {
        self.token.as_ref().map(|token| format!("Bearer {token}"))
    }

    pub fn send(&mut self, mut request: Request, copies: u8) -> Result<Vec<Reply>> {
        let url = url_of(&request.target)?;
        let cookies: Vec<_> =
            self.cookies(&url, &request.cookies).iter().map(|(name, value)| format!("{name}={value}")).collect();
        let defaults = [
            ("host", Some(url.authority().to_owned())),
            ("cookie", (!cookies.is_empty()).then(|| cookies.join("; "))),
            ("authorization", self.authorization()),
        ];
        request.headers.splice(0..0, defaults.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))));
        let replies = self.client.send(&request, copies)?;
        for cookie in replies.iter().flat_map(|reply| reply.headers.get_all("set-cookie")) {
            // A cookie that a browser would refuse is dropped here too.
            let _ = self.jar.parse(&String::from_utf8_lossy(cookie.as_bytes()), &url);
        }
        Ok(replies)
    }

    pub fn send_one(&mut self, request: Request) -> Result<Reply> {
        self.send(request, 1)?.pop().context("there was no reply")
    }

    /// Yields `reply` and then, as they are asked for, the replies that its redirects lead to within the app. Each
    /// comes with the address that it redirects to. `request` got `reply`, and gives the cookies and time limit of the
    /// others.
    pub fn follow(&mut self, request: Request, reply: Reply) -> impl Iterator<Item = Result<(Reply, Option<Url>)>> {
        let (mut first, mut onward) = (Some(reply), Some(request.target.clone()));
        std::iter::from_fn(move || {
            let target = onward.take()?;
            let mut hop = || {
                let next =
                    Request { cookies: request.cookies.clone(), timeout: request.timeout, ..Request::get(&target) };
                let (here, reply) = (url_of(&target)?, first.take().map_or_else(|| self.send_one(next), Ok)?);
                // Resolved by the URL standard, as a browser would.
                let location = reply.redirect().and_then(|location| here.join(&location).ok());
                let within = location.as_ref().filter(|location| is_apps(location));
                onward = within.map(|location| location[Position::BeforePath..Position::AfterQuery].to_owned());
                Ok((reply, location))
            };
            Some(hop())
        })
    }
}
