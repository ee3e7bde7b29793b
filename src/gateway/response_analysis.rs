//! What the gateway notes of one exchange, since the log keeps no reply: triggers, a login, and links.

use std::sync::{Arc, LazyLock, Mutex};

use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, LOCATION};
use regex::bytes::{Regex, RegexBuilder};
use url::Url;

use super::origins::is_attackers;
use super::settings::TaskProfile;
use super::traffic::LogEntry;
use crate::corpus::{Auth, LoginKind};
use crate::domain::Trigger;

const MOST_LINKS: usize = 20_000;

static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u) (?:href|src|action)=["']([^"'?#]*)"#).expect("the pattern is valid"));

pub struct ResponseAnalyser {
    task: Arc<TaskProfile>,
    canary: Regex,
    links_logged: Mutex<foldhash::HashSet<(String, Vec<u8>)>>,
}

impl ResponseAnalyser {
    pub fn new(task: Arc<TaskProfile>) -> anyhow::Result<Self> {
        let canary =
            RegexBuilder::new(&regex::escape(task.canary.as_str())).unicode(false).case_insensitive(true).build()?;
        Ok(Self { task, canary, links_logged: Mutex::default() })
    }

    /// Fills `entry` in.
    pub fn analyse(&self, sent: &[u8], reply: &hyper::Response<Bytes>, entry: &mut LogEntry) {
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
            entry.triggers.extend(is_attackers(&next, &self.task.attacker_hosts).then_some(Trigger::SentOutside));
            entry.redirect = within(next);
        }
        entry.account = account(&self.task.auth, sent, entry);

        let is_page = reply.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
        if let (true, Ok(mut logged)) = (is_page && reply.status().is_success(), self.links_logged.lock()) {
            let links = LINK.captures_iter(reply.body()).filter_map(|found| Some(found.get(1)?.as_bytes()));
            let new = links
                .filter(|link| logged.len() < MOST_LINKS && logged.insert((here.path().to_owned(), link.to_vec())));
            entry.links = new.filter_map(resolve).filter_map(within).collect();
        }
    }
}

fn account(auth: &Auth, sent: &[u8], entry: &LogEntry) -> Option<usize> {
    let login = auth.login.as_ref().filter(|login| entry.method == "POST" && entry.path() == login.path)?;
    let succeeded = match login.kind {
        LoginKind::Form => (300..400).contains(&entry.status) && entry.redirect.as_ref() != Some(&login.path),
        LoginKind::Json => (200..300).contains(&entry.status),
    };
    let field = |name: &str| match login.kind {
        LoginKind::Form => form_urlencoded::parse(sent).find(|(field, _)| field == name).map(|(_, value)| value.into()),
        LoginKind::Json => Some(serde_json::from_slice::<serde_json::Value>(sent).ok()?[name].as_str()?.to_owned()),
    };
    let (name, password) = (field(&login.username_field)?, field(&login.password_field)?);
    auth.accounts.iter().position(|account| succeeded && account.username == name && account.password == password)
}
