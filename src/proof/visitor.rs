//! One visitor of an app: their cookies, their login and the forms that they are shown.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cookie_store::CookieStore;
use scraper::{Html, Selector};
use url::Url;

use super::encode;
use super::http::{self, Reply, Request};
use super::outside::is_apps;
use super::script::Step;
use super::values::origin;
use crate::corpus::{Account, Auth, Case, LoginKind};
use crate::domain::Canary;
use crate::lab::{Cookie, Visit};

/// The name of the visitor who has the account of `lab.victim`.
pub const VICTIM: &str = "victim";

pub struct Visitor {
    socket: PathBuf,
    jar: CookieStore,
    token: Option<String>,
}

/// The app's address for `target`. Appended and never resolved, so that no target can name another host.
pub fn url_of(target: &str) -> Result<Url> {
    Ok(Url::parse(&format!("{}{target}", origin()))?)
}

/// The address of a page on another origin. It is never the app's, where a page could read the canary at will.
pub fn address_elsewhere(address: &str) -> Result<Url> {
    let url = Url::parse(address).ok().filter(|url| url.scheme() == "http" && !is_apps(url));
    url.with_context(|| format!("`{address}` is not an http:// address on another origin than the app's"))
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

impl Visitor {
    /// `first`, `second` and the victim arrive logged in.
    pub fn arrive(name: &str, socket: &Path, case: &Case) -> Result<Self> {
        let mut visitor = Self { socket: socket.to_owned(), jar: CookieStore::default(), token: None };
        let (auth, victim) = (&case.auth, case.manifest.lab.victim.as_ref());
        if let Some(index) = ["first", "second"].iter().position(|known| *known == name) {
            let logged_in = visitor.log_in(auth, auth.accounts.get(index));
            logged_in.with_context(|| format!("the {name} account of auth.json cannot log in"))?;
        } else if name == VICTIM && victim.is_some() {
            visitor.log_in(auth, victim).context("`lab.victim` cannot log in")?;
        }
        Ok(visitor)
    }

    fn log_in(&mut self, auth: &Auth, account: Option<&Account>) -> Result<()> {
        let login = auth.login.as_ref().context("it declares no login")?;
        let account = account.context("it is not there")?;
        let fields = BTreeMap::from([
            (login.username_field.clone(), account.username.clone()),
            (login.password_field.clone(), account.password.clone()),
        ]);
        let step = Step { request: Some(format!("POST {}", login.path)), ..Step::default() };
        let (step, success) = match login.kind {
            LoginKind::Form => (Step { form: fields, form_from: Some(login.path.clone()), ..step }, 300..400),
            LoginKind::Json => (Step { json: Some(serde_json::to_value(fields)?), ..step }, 200..300),
        };
        let request = self.prepare(&step)?;
        let reply = self.send_one(request)?;
        ensure!(success.contains(&reply.status), "the status is {}", reply.status);
        if let Some(field) = &login.token_field {
            let answer: serde_json::Value = serde_json::from_str(&reply.body)?;
            self.token =
                Some(answer[field].as_str().with_context(|| format!("the reply has no `{field}`"))?.to_owned());
        }
        Ok(())
    }

    /// The request for a step, after fetching the page that its form comes from.
    pub fn prepare(&mut self, step: &Step) -> Result<Request> {
        let mut hidden = BTreeMap::new();
        if let Some(path) = &step.form_from {
            let page = self.send_one(Request::get(path))?;
            ensure!(page.status == 200, "the form's page {path} has the status {}", page.status);
            hidden = hidden_fields(&page.body);
        }
        encode::request(step, hidden)
    }

    pub fn cookies(&self, url: &Url, extra: &BTreeMap<String, String>) -> BTreeMap<String, String> {
        let own = self.jar.get_request_values(url).map(|(name, value)| (name.to_owned(), value.to_owned()));
        own.chain(extra.clone()).collect()
    }

    /// This visitor's view of a page in the browser. Only a script in the app's own origin can read the canary.
    pub fn visit(&self, url: Url, extra: &BTreeMap<String, String>, canary: &Canary) -> Visit {
        let own = self.jar.iter_unexpired().map(|cookie| Cookie {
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
        Visit { url: url.into(), page: None, cookies: own.chain(added).collect(), click: None }
    }

    pub fn send(
        &mut self,
        mut request: Request,
        extra_cookies: &BTreeMap<String, String>,
        copies: u8,
    ) -> Result<Vec<Reply>> {
        let url = url_of(&request.target)?;
        let cookies: Vec<_> =
            self.cookies(&url, extra_cookies).iter().map(|(name, value)| format!("{name}={value}")).collect();
        let defaults = [
            ("host", Some(url.authority().to_owned())),
            ("cookie", (!cookies.is_empty()).then(|| cookies.join("; "))),
            ("authorization", self.token.as_ref().map(|token| format!("Bearer {token}"))),
        ];
        request.headers.splice(0..0, defaults.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))));
        let replies = http::send(&self.socket, &request, copies)?;
        for cookie in replies.iter().flat_map(|reply| reply.headers.get_all("set-cookie")) {
            // A cookie that a browser would refuse is dropped here too.
            let _ = self.jar.parse(&String::from_utf8_lossy(cookie.as_bytes()), &url);
        }
        Ok(replies)
    }

    pub fn send_one(&mut self, request: Request) -> Result<Reply> {
        self.send(request, &BTreeMap::new(), 1)?.pop().context("there was no reply")
    }
}
