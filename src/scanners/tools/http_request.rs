//! The tool that sends a request to the task's running app. No argument names a host, a port or a task.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::header::HeaderName;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::app_client::AppClient;
use super::tool::{Tool, ToolSpec, parse_arguments};
use crate::corpus::{Step, Upload};
use crate::gateway::Session;
use crate::proof;
use crate::text::excerpt;

/// A page of a real app would otherwise use up a small budget in three calls.
const FIRST_PAGE_BYTES: usize = 6000;
const MAX_COPIES: u8 = 20;
const MAX_REDIRECTS: usize = 5;
/// With these, a body could pass for a second request.
const FRAMING_HEADERS: [&str; 2] = ["content-length", "transfer-encoding"];

pub struct HttpRequest<'a>(pub &'a AppClient);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Arguments {
    method: Option<String>,
    path: String,
    session: String,
    query: Map<String, Value>,
    headers: Map<String, Value>,
    cookies: Map<String, Value>,
    form: Map<String, Value>,
    form_from: Option<String>,
    files: BTreeMap<String, Upload>,
    json: Option<Value>,
    body: Option<String>,
    body_base64: Option<String>,
    follow: bool,
    copies: Option<u8>,
}

impl Tool for HttpRequest<'_> {
    fn spec(&self) -> ToolSpec {
        let session = "A name under which cookies are kept between calls. `first` and `second` are logged in with the \
                       accounts of auth.json, and send any bearer token. Any other name starts logged out.";
        let files = "Uploads by field name, which make the form multipart. Each is an object with `name`, `type`, and \
                     one of `text`, `base64` and `zip` (an object of entry names and their texts).";
        let parameters = [
            ["method", "string", "Default: GET."],
            ["path", "string", "A path of the app, with any query. Dot segments and percent signs go out as written."],
            ["session", "string", session],
            ["query", "object", "Names and values to encode and add to the query."],
            ["headers", "object", "Names and values. `Host` changes only what the app is told."],
            ["cookies", "object", "Names and values to send in place of the session's cookies of those names."],
            ["form", "object", "Names and values to send as a form."],
            ["form_from", "string", "A page to get first. Its hidden fields, such as a CSRF token, join the form."],
            ["files", "object", files],
            ["json", "object", "A body to send as JSON."],
            ["body", "string", "A body to send as it is. Give its type in `headers`."],
            ["body_base64", "string", "The same, in Base64."],
            ["follow", "boolean", "Follow redirects within the app. One to elsewhere is only shown."],
            ["copies", "integer", "Send so many at once, up to 20, to test for a race."],
        ];
        let about = "Send an HTTP request to the app, and get the status, the headers and the start of the body.";
        ToolSpec::new("http_request", about, &parameters, &["path"])
    }

    fn call(&self, arguments: &Value, room: usize) -> Result<String> {
        let arguments: Arguments = parse_arguments(arguments)?;
        let (step, binary_body) = (arguments.step()?, arguments.binary_body()?);
        let responses = self.0.in_session(&arguments.session, |session| send(&step, binary_body, session))?;
        let share = room.min(FIRST_PAGE_BYTES) / responses.len() - 1;
        let shown = responses.into_iter().map(|(summary, text)| self.0.show(&summary, text, share));
        Ok(shown.collect::<Vec<_>>().join("\n"))
    }
}

/// Gives a summary and the text of each response. There is at least one.
fn send(step: &Step, binary_body: Option<Vec<u8>>, session: &mut Session) -> Result<Vec<(String, String)>> {
    let mut request = proof::request_of(step, session)?;
    request.body = binary_body.unwrap_or(request.body);
    let started = Instant::now();
    let mut replies = session.send(request.clone(), step.times.unwrap_or(1))?;
    if let Some(first) = replies.pop_if(|_| step.follow) {
        let hops = session.follow(request, first).take(1 + MAX_REDIRECTS);
        replies = hops.map(|hop| Ok(hop?.0)).collect::<Result<_>>()?;
    }
    let time = started.elapsed().as_millis();
    Ok(replies.iter().map(|reply| (format!("status {}, {time} ms", reply.status), reply.text())).collect())
}

impl Arguments {
    /// Refuses a bad call before anything is sent, a login included.
    fn step(&self) -> Result<Step> {
        let method = self.method.as_deref().unwrap_or("GET").to_ascii_uppercase();
        let is_word = !method.is_empty() && method.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'-');
        ensure!(is_word, "refused: `method` is one word, such as POST");
        ensure!(method != "CONNECT", "refused: CONNECT asks for another host");
        [&self.path].into_iter().chain(&self.form_from).try_for_each(|path| check_path(path))?;
        let (headers, cookies) = (texts(&self.headers), texts(&self.cookies));
        for name in headers.keys() {
            let name: HeaderName =
                name.parse().ok().with_context(|| format!("refused: `{}` is no header name", excerpt(name, 60)))?;
            ensure!(!FRAMING_HEADERS.contains(&name.as_str()), "refused: the tool sets `{name}` itself");
        }
        let mut sent = headers.iter().chain(&cookies).flat_map(|(name, value)| name.chars().chain(value.chars()));
        let has_control = sent.any(|c| c.is_ascii_control() && c != '\t');
        ensure!(!has_control, "refused: a header or cookie cannot hold a line break or other control character");
        let copies = self.copies.unwrap_or(1);
        ensure!((1..=MAX_COPIES).contains(&copies), "`copies` is from 1 to {MAX_COPIES}");
        ensure!(copies == 1 || !self.follow, "give `copies` or `follow`, and not both");
        let has_form = !self.form.is_empty() || !self.files.is_empty() || self.form_from.is_some();
        let bodies = [has_form, self.json.is_some(), self.body.is_some(), self.body_base64.is_some()];
        let bodies = bodies.into_iter().filter(|is_given| *is_given).count();
        ensure!(bodies <= 1, "a request has one body: a form, `json`, `body` or `body_base64`");
        Ok(Step {
            request: Some(format!("{method} {}", self.path)),
            query: texts(&self.query),
            headers,
            cookies,
            form: texts(&self.form),
            form_from: self.form_from.clone(),
            files: self.files.clone(),
            json: self.json.clone(),
            body: self.body.clone(),
            follow: self.follow,
            times: self.copies,
            ..Step::default()
        })
    }

    fn binary_body(&self) -> Result<Option<Vec<u8>>> {
        self.body_base64.as_ref().map(|text| BASE64_STANDARD.decode(text)).transpose().context("`body_base64`")
    }
}

/// A browser reads `/\host` as `//host`.
fn check_path(path: &str) -> Result<()> {
    let is_own = path.strip_prefix('/').is_some_and(|rest| !rest.starts_with(['/', '\\']));
    ensure!(is_own, "refused: give a path of this app, which starts with one slash and names no host or port");
    let has_control = path.contains(|c: char| c.is_ascii_control());
    ensure!(!has_control, "refused: a path cannot hold a line break or other control character; percent-encode it");
    Ok(())
}

/// Models write numbers and booleans bare.
fn texts(fields: &Map<String, Value>) -> BTreeMap<String, String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    fields.iter().map(|(name, value)| (name.clone(), text(value))).collect()
}
