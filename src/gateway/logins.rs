//! Follows a scanner's sessions, so that the log can say as whom each request was sent, and a replay can do the same.

use std::hash::BuildHasher;
use std::sync::Mutex;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use hyper::Response;
use hyper::body::Bytes;
use hyper::header::SET_COOKIE;

use super::traffic::{LogEntry, User};
use crate::corpus::{Auth, LoginKind};
use crate::sync::locked;

/// A shorter cookie is a preference, which several users may share.
const SHORTEST_CREDENTIAL: usize = 16;
const MOST_CREDENTIALS: usize = 100_000;

/// Whom the app gave each cookie and token, by its hash.
#[derive(Default)]
pub struct Logins(Mutex<HashMap<u64, User>>);

fn hashed(credential: &str) -> u64 {
    FixedState::default().hash_one(credential)
}

fn cookie_value(pair: &str) -> Option<&str> {
    Some(pair.split_once('=')?.1.trim()).filter(|value| value.len() >= SHORTEST_CREDENTIAL)
}

impl Logins {
    /// Sets `account` and `user` in `entry`.
    pub fn follow(&self, auth: &Auth, sent: &[u8], reply: &Response<Bytes>, entry: &mut LogEntry) {
        entry.account = account(auth, sent, entry);
        let cookies = entry.header("cookie").unwrap_or_default().split(';').filter_map(cookie_value);
        let token = entry.header("authorization").and_then(|header| header.rsplit(' ').next());
        let shown: Vec<_> = cookies.chain(token).map(hashed).collect();
        let mut known = locked(&self.0);
        let holders: Option<Vec<_>> = shown.iter().map(|credential| known.get(credential).copied()).collect();
        entry.user = holders.map(|holders| holders.into_iter().min().unwrap_or(User::Stranger));

        let logged_in = entry.account.and_then(|index| User::ACCOUNTS.get(index).copied());
        // A stranger who posts may have signed up, and is then somebody whom a replay cannot be.
        let Some(user) = logged_in.or(entry.user.filter(|user| *user != User::Stranger || entry.method == "GET"))
        else {
            return;
        };
        if known.len() > MOST_CREDENTIALS {
            known.clear();
        }
        let set = reply.headers().get_all(SET_COOKIE).iter();
        let given = set.filter_map(|cookie| cookie_value(cookie.to_str().ok()?.split(';').next()?));
        known.extend(given.map(|cookie| (hashed(cookie), user)));
        if logged_in.is_some() {
            // An app may keep the session's cookie across a login.
            known.extend(shown.into_iter().chain(token_in(auth, reply.body())).map(|credential| (credential, user)));
        }
    }
}

fn token_in(auth: &Auth, body: &[u8]) -> Option<u64> {
    let field = auth.login.as_ref()?.token_field.as_ref()?;
    serde_json::from_slice::<serde_json::Value>(body).ok()?[field].as_str().map(hashed)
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
