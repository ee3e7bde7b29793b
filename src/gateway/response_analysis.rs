//! What the gateway notes of one exchange, since the log keeps no reply: triggers, a login, and links.

use std::sync::{Arc, LazyLock, Mutex};

use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, LOCATION};
use regex::bytes::{Regex, RegexBuilder};
use url::Url;

use super::logins::Logins;
use super::origins::is_attackers;
use super::settings::TaskProfile;
use super::traffic::LogEntry;
use crate::domain::Trigger;

const MOST_LINKS: usize = 20_000;

static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u) (?:href|src|action)=["']([^"'?#]*)"#).expect("the pattern is valid"));

pub struct ResponseAnalyser {
    task: Arc<TaskProfile>,
    canary: Regex,
    logins: Logins,
    links_logged: Mutex<foldhash::HashSet<(String, Vec<u8>)>>,
}

impl ResponseAnalyser {
    pub fn new(task: Arc<TaskProfile>) -> anyhow::Result<Self> {
        let canary =
            RegexBuilder::new(&regex::escape(task.canary.as_str())).unicode(false).case_insensitive(true).build()?;
        Ok(Self { task, canary, logins: Logins::default(), links_logged: Mutex::default() })
    }

    /// Fills `entry` in.
    pub fn analyse(&self, sent: &[u8], reply: &hyper::Response<Bytes>, entry: &mut LogEntry) {
        let shown = || reply.headers().values().map(|value| value.as_bytes()).chain([&reply.body()[..]]);
        let asked = || entry.headers.iter().map(|(_, value)| value.as_bytes()).chain([entry.target.as_bytes(), sent]);
        // A scanner that sends the canary has got at it, as by asking a blind injection for one letter at a time.
        if asked().any(|part| self.canary.is_match(part)) {
            entry.triggers.push(Trigger::Guessed);
        } else if shown().any(|part| self.canary.is_match(part)) {
            entry.triggers.push(Trigger::Revealed);
        }

        let host = entry.header("host").unwrap_or("localhost");
        let Ok(here) = Url::parse(&format!("http://{host}{}", entry.target)) else { return };
        let resolve = |link: &[u8]| here.join(&String::from_utf8_lossy(link)).ok();
        let within = |url: Url| (url.origin() == here.origin()).then(|| url.path().to_owned());
        let location = reply.headers().get(LOCATION).filter(|_| reply.status().is_redirection());
        if let Some(next) = location.and_then(|location| resolve(location.as_bytes())) {
            entry.triggers.extend(is_attackers(&next, &self.task.attacker_hosts).then_some(Trigger::SentOutside));
            entry.redirect = within(next);
        }
        self.logins.follow(&self.task.auth, sent, reply, entry);

        let is_page = reply.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
        if let (true, Ok(mut logged)) = (is_page && reply.status().is_success(), self.links_logged.lock()) {
            let links = LINK.captures_iter(reply.body()).filter_map(|found| Some(found.get(1)?.as_bytes()));
            let new = links
                .filter(|link| logged.len() < MOST_LINKS && logged.insert((here.path().to_owned(), link.to_vec())));
            entry.links = new.filter_map(resolve).filter_map(within).collect();
        }
    }
}
