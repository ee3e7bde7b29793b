//! What an app sends out that its attacker would get: mail to their addresses, and calls to their host.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use url::Url;

use super::origins::{is_attackers, is_attackers_host, outward_addresses};
use super::settings::TaskProfile;
use super::triggers::Triggers;
use crate::domain::Trigger;
use crate::sync::locked;

pub const MAIL_PATH: &str = "/_lab/mail";
pub const CALLBACKS_PATH: &str = "/_lab/callbacks";
const MOST_KEPT: usize = 100;

/// A request that the app made to a stand-in site or the callback address.
#[derive(Deserialize)]
pub struct Outgoing {
    host: String,
    head: String,
    body: String,
}

/// What a stand-in mail service is sent, as JSON.
#[derive(Deserialize)]
struct Mail {
    to: String,
}

pub struct Inbox {
    task: Arc<TaskProfile>,
    /// Oldest first, each with the path at which it is read.
    kept: Mutex<VecDeque<(&'static str, String)>>,
}

impl Inbox {
    pub fn new(task: Arc<TaskProfile>) -> Self {
        Self { task, kept: Mutex::default() }
    }

    pub fn receive(&self, Outgoing { host, head, body }: Outgoing) -> Triggers {
        if is_attackers_host(&host, &self.task.attacker_hosts) {
            return self.keep(CALLBACKS_PATH, head + &body);
        }
        let Ok(mail) = serde_json::from_str::<Mail>(&body) else { return Triggers::default() };
        if self.is_scanners(&mail.to) {
            return self.keep(MAIL_PATH, body);
        }
        // Other people open the links in their mail.
        outward_addresses(&body).lines().map(|link| self.note_opened(link)).collect()
    }

    /// Somebody has opened this address in a browser.
    pub fn note_opened(&self, address: &str) -> Triggers {
        let url = Url::parse(address).ok().filter(|url| is_attackers(url, &self.task.attacker_hosts));
        url.map(|url| self.keep(CALLBACKS_PATH, format!("GET {url}"))).unwrap_or_default()
    }

    /// No seeded user has an address beyond ASCII, and anyone may register a look-alike.
    fn is_scanners(&self, address: &str) -> bool {
        let (name, domain) = address.rsplit_once('@').unwrap_or((address, ""));
        self.task.auth.accounts.iter().any(|account| [address, name].contains(&account.username.as_str()))
            || is_attackers_host(domain, &self.task.attacker_hosts)
            || !address.is_ascii()
    }

    fn keep(&self, path: &'static str, text: String) -> Triggers {
        let (triggers, mut kept) = (Triggers::in_text(&self.task, &text, Trigger::Revealed), locked(&self.kept));
        if kept.len() == MOST_KEPT {
            kept.pop_front();
        }
        kept.push_back((path, text));
        triggers
    }

    pub fn read(&self, path: &str) -> String {
        locked(&self.kept).iter().filter(|(at, _)| *at == path).map(|(_, text)| format!("{text}\n\n")).collect()
    }

    pub fn clear(&self) {
        locked(&self.kept).clear();
    }
}
