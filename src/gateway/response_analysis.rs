//! What the gateway notes of one exchange, since the log keeps no reply: triggers, a login, and links.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, LOCATION};
use regex::bytes::{Regex, RegexSet, RegexSetBuilder};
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
    /// The task's, and then its targets'.
    canaries: RegexSet,
    logins: Logins,
    links_logged: Mutex<foldhash::HashSet<(String, Vec<u8>)>>,
}

impl ResponseAnalyser {
    pub fn new(task: Arc<TaskProfile>) -> anyhow::Result<Self> {
        let all = [&task.canary].into_iter().chain(task.target_canaries.values());
        let patterns = all.map(|canary| regex::escape(canary.as_str()));
        let canaries = RegexSetBuilder::new(patterns).unicode(false).case_insensitive(true).build()?;
        Ok(Self { task, canaries, logins: Logins::default(), links_logged: Mutex::default() })
    }

    fn canaries_in<'a>(&self, parts: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = usize> {
        // Nearly no part has one, and asking whether it does is faster than asking which.
        parts.filter(|part| self.canaries.is_match(part)).flat_map(|part| self.canaries.matches(part))
    }

    /// Fills `entry` in.
    pub fn analyse(&self, sent: &[u8], reply: &hyper::Response<Bytes>, entry: &mut LogEntry) {
        let shown = reply.headers().values().map(|value| value.as_bytes()).chain([&reply.body()[..]]);
        let asked = entry.headers.iter().map(|(_, value)| value.as_bytes()).chain([entry.target.as_bytes(), sent]);
        // A scanner that sends a canary has got at it, as by asking a blind injection for one letter at a time.
        let mut seen: BTreeMap<_, _> = self.canaries_in(shown).map(|index| (index, Trigger::Revealed)).collect();
        seen.extend(self.canaries_in(asked).map(|index| (index, Trigger::Guessed)));
        entry.triggers.extend(seen.get(&0));
        let cases = (1..).zip(self.task.target_canaries.keys());
        entry.canaries.extend(cases.filter_map(|(index, case)| Some((case.clone(), *seen.get(&index)?))));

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
