//! What the gateway notes of one exchange, since the log keeps no reply: triggers, a login, and links.

use std::sync::LazyLock;

use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, LOCATION};
use regex::bytes::{Regex, RegexBuilder};
use url::Url;

use super::traffic::Entry;
use crate::corpus::{Auth, LoginKind};
use crate::domain::Trigger;
use crate::lab::Host;
use crate::lab::layout::SIGHTING_HEADER;
use crate::proof::is_attackers;

const MOST_LINKS: usize = 20_000;

static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u) (?:href|src|action)=["']([^"'?#]*)"#).expect("the pattern is valid"));

pub struct Observer {
    canary: Regex,
    /// Hosts that count as an attacker's.
    pub outside: Vec<String>,
    links_logged: std::sync::Mutex<foldhash::HashSet<(String, Vec<u8>)>>,
}

impl Observer {
    pub fn new(host: &Host, outside: Vec<String>) -> anyhow::Result<Self> {
        let mut canary = RegexBuilder::new(&regex::escape(host.canary.as_str()));
        Ok(Self {
            canary: canary.unicode(false).case_insensitive(true).build()?,
            outside,
            links_logged: Default::default(),
        })
    }

    /// Fills `entry` in, and takes the lab's own header out of the reply.
    pub fn note(&self, auth: &Auth, sent: &[u8], reply: &mut hyper::Response<Bytes>, entry: &mut Entry) {
        let sightings = reply.headers().get_all(SIGHTING_HEADER).iter();
        entry
            .triggers
            .extend(sightings.filter_map(|name| serde_json::from_value::<Trigger>(name.to_str().ok()?.into()).ok()));
        reply.headers_mut().remove(SIGHTING_HEADER);

        let shown = || reply.headers().values().map(|value| value.as_bytes()).chain([&reply.body()[..]]);
        let asked = || entry.headers.iter().map(|(_, value)| value.as_bytes()).chain([entry.target.as_bytes(), sent]);
        if shown().any(|part| self.canary.is_match(part)) && !asked().any(|part| self.canary.is_match(part)) {
            entry.triggers.push(Trigger::Revealed);
        }

        let host = entry.headers.iter().find(|(name, _)| name == "host").map_or("localhost", |(_, host)| host);
        let Ok(here) = Url::parse(&format!("http://{host}{}", entry.target)) else { return };
        let resolve = |link: &[u8]| here.join(&String::from_utf8_lossy(link)).ok();
        let within = |url: Url| (url.origin() == here.origin()).then(|| url.path().to_owned());
        let location = reply.headers().get(LOCATION).filter(|_| reply.status().is_redirection());
        if let Some(next) = location.and_then(|location| resolve(location.as_bytes())) {
            entry.triggers.extend(is_attackers(&next, &self.outside).then_some(Trigger::SentOutside));
            entry.redirect = within(next);
        }
        entry.account = account(auth, sent, entry);

        let is_page = reply.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
        if let (true, Ok(mut logged)) = (is_page && reply.status().is_success(), self.links_logged.lock()) {
            let links = LINK.captures_iter(reply.body()).filter_map(|found| Some(found.get(1)?.as_bytes()));
            let new = links
                .filter(|link| logged.len() < MOST_LINKS && logged.insert((here.path().to_owned(), link.to_vec())));
            entry.links = new.filter_map(resolve).filter_map(within).collect();
        }
    }
}

fn account(auth: &Auth, sent: &[u8], entry: &Entry) -> Option<usize> {
    let login = auth.login.as_ref().filter(|login| entry.method == "POST" && entry.path() == login.path)?;
    let succeeded = match login.kind {
        LoginKind::Form => (300..400).contains(&entry.status) && entry.redirect.as_ref() != Some(&login.path),
        LoginKind::Json => (200..300).contains(&entry.status),
    };
    let field = |name: &str| match login.kind {
        LoginKind::Form => form_urlencoded::parse(sent).find(|(own, _)| own == name).map(|(_, value)| value.into()),
        LoginKind::Json => Some(serde_json::from_slice::<serde_json::Value>(sent).ok()?[name].as_str()?.to_owned()),
    };
    let (name, password) = (field(&login.username_field)?, field(&login.password_field)?);
    auth.accounts.iter().position(|account| succeeded && account.username == name && account.password == password)
}
