//! Fits a scanner's request to a freshly started app: its session and form tokens are stale, and the rest must stay.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use hyper::header::{HeaderName, HeaderValue};
use regex::bytes::Regex;

use crate::gateway::{Request, Session, hidden_fields, is_attackers_host, url_of};
use crate::text::normalised_name;

const MOST_FORM_PAGES: usize = 12;
/// Those of the old connection and login, and those that would hide the reply.
const STALE_HEADERS: [&str; 9] = [
    "accept-encoding",
    "authorization",
    "connection",
    "content-length",
    "cookie",
    "expect",
    "if-modified-since",
    "if-none-match",
    "transfer-encoding",
];

/// The hidden fields, JSON fields and cookies that one session has been given.
pub struct Given {
    fields: BTreeMap<String, String>,
    cookies: BTreeMap<String, String>,
}

/// The names of the fields and cookies that differ at each start. Any other may hold the payload.
#[derive(Default)]
pub struct Tokens {
    fields: BTreeSet<String>,
    cookies: BTreeSet<String>,
}

/// Where the forms of `requests` may stand: the page that each came from, its own address, those above it,
/// and the login.
pub fn form_pages<'a>(requests: impl Iterator<Item = &'a Request>, login: Option<&str>) -> Vec<String> {
    let mut pages = indexmap::IndexSet::new();
    for request in requests.filter(|request| request.method != "GET") {
        let referrer = request.header("referer").and_then(|address| url::Url::parse(address).ok());
        pages.extend(referrer.map(|url| url.path().to_owned()));
        let path = std::path::Path::new(request.target.split('?').next().unwrap_or_default());
        pages.extend(path.ancestors().map(|page| page.to_string_lossy().into_owned()));
    }
    pages.into_iter().take(MOST_FORM_PAGES).chain(login.map(str::to_owned)).collect()
}

fn text_fields(json: &str) -> Option<BTreeMap<String, String>> {
    let fields = serde_json::from_str::<BTreeMap<String, serde_json::Value>>(json).ok()?.into_iter();
    Some(fields.filter_map(|(name, value)| Some((name, value.as_str()?.to_owned()))).collect())
}

impl Given {
    pub fn to(session: &mut Session, pages: &[String]) -> Result<Self> {
        // The nearest page goes last, so that its values count.
        let pages = pages.iter().rev().filter_map(|page| session.send_one(Request::get(page)).ok());
        let fields =
            pages.flat_map(|page| text_fields(&page.body).unwrap_or_else(|| hidden_fields(&page.body))).collect();
        Ok(Self { fields, cookies: session.cookies(&url_of("/")?, &BTreeMap::new()) })
    }
}

impl Tokens {
    pub fn between(one: &Given, other: &Given) -> Self {
        let varying = |one: &BTreeMap<String, String>, other: &BTreeMap<String, String>| {
            one.iter().filter(|(name, value)| other.get(*name) != Some(value)).map(|(name, _)| name.clone()).collect()
        };
        Self { fields: varying(&one.fields, &other.fields), cookies: varying(&one.cookies, &other.cookies) }
    }

    /// The request with this start's tokens, and the cookies of its own that go along.
    pub fn refresh(&self, stale: &Request, given: &Given) -> Request {
        let cookies = stale.header("cookie").unwrap_or_default().split(';').filter_map(|pair| pair.split_once('='));
        let cookies = cookies.map(|(name, value)| (name.trim().to_owned(), value.to_owned()));
        let mut request = stale.clone();
        request.headers.retain(|(name, value)| {
            name.parse::<HeaderName>().is_ok_and(|name| !STALE_HEADERS.contains(&name.as_str()))
                && value.parse::<HeaderValue>().is_ok()
                && !names_gateway(name, value)
        });
        let media_type = stale.header("content-type").unwrap_or_default().to_ascii_lowercase();
        for (name, value) in given.fields.iter().filter(|(name, _)| self.fields.contains(*name)) {
            // An API takes its token in a header such as X-CSRF-Token.
            let headers =
                request.headers.iter_mut().filter(|(header, _)| header.to_ascii_lowercase().starts_with("x-"));
            headers
                .filter(|(header, _)| normalised_name(header).contains(&normalised_name(name)))
                .for_each(|(_, old)| old.clone_from(value));
            if media_type.contains("urlencoded") {
                request.body = with_pair(&request.body, name, value);
            } else if media_type.contains("multipart") {
                request.body = with_part(&request.body, name, value);
            }
        }
        Request { cookies: cookies.filter(|(name, _)| !self.cookies.contains(name)).collect(), ..request }
    }
}

/// The address under which the scanner knew the app. A `Host` or an `Origin` of the attacker's is a payload.
fn names_gateway(header: &str, value: &str) -> bool {
    let host = value.rsplit("//").next().unwrap_or_default().split(':').next().unwrap_or_default();
    ["host", "origin"].contains(&header.to_ascii_lowercase().as_str()) && !is_attackers_host(host, &[])
}

/// A token that the request lacked is not added. The other pairs keep their bytes, since how a payload is encoded may be its point.
fn with_pair(body: &[u8], name: &str, value: &str) -> Vec<u8> {
    let fresh = form_urlencoded::Serializer::new(String::new()).append_pair(name, value).finish();
    let is_stale = |pair: &[u8]| form_urlencoded::parse(pair).next().is_some_and(|(field, _)| field == name);
    let pairs = body.split(|byte| *byte == b'&').map(|pair| if is_stale(pair) { fresh.as_bytes() } else { pair });
    pairs.collect::<Vec<_>>().join(&b'&')
}

fn with_part(body: &[u8], name: &str, value: &str) -> Vec<u8> {
    let part = Regex::new(&format!(r#"(; name="{}"\r?\n\r?\n)(?-u:[^\r\n])*"#, regex::escape(name)));
    let fresh = format!("${{1}}{}", value.replace('$', "$$"));
    part.map_or_else(|_| body.to_vec(), |part| part.replace(body, fresh.as_bytes()).into_owned())
}
