//! Turns what a report or the log says of a request into one that can be replayed. The host that it names is dropped.

use crate::domain::ReportedRequest;
use crate::gateway::{LogEntry, Request};
use crate::scoring::split_url;

/// The path and query of a URL, as written.
fn target(url: &str) -> Option<String> {
    let url = url.split('#').next().unwrap_or_default();
    let query = url.find('?').map_or("", |start| &url[start..]);
    Some(format!("{}{query}", split_url(url).1)).filter(|target| target.starts_with('/'))
}

/// Reports print requests with either line ending, and some with spaces in the target, so this is no strict parser.
fn from_text(text: &str) -> Option<Request> {
    let text = text.trim_start();
    let ends = ["\r\n\r\n", "\n\n"].into_iter().filter_map(|gap| text.split_once(gap));
    let (head, body) = ends.min_by_key(|(head, _)| head.len()).unwrap_or((text, ""));
    let mut lines = head.lines();
    let (method, rest) = lines.next()?.split_once(' ')?;
    let headers = lines.filter_map(|line| line.split_once(':'));
    let mut request = Request {
        method: method.to_ascii_uppercase(),
        target: target(rest.rsplit_once(" HTTP/").map_or(rest, |(url, _)| url).trim())?,
        headers: headers.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())).collect(),
        body: body.into(),
        ..Request::default()
    };
    // ZAP's and GitLab's reports may give a body and no type.
    if request.header("content-type").is_none() && !body.is_empty() {
        let kind = if body.starts_with(['{', '[']) { "json" } else { "x-www-form-urlencoded" };
        request.headers.push(("content-type".to_owned(), format!("application/{kind}")));
    }
    Some(request)
}

impl ReportedRequest {
    /// The finding's own request. An address is one when it holds a query, and so the payload.
    pub(super) fn whole(&self) -> Option<Request> {
        self.text
            .as_deref()
            .and_then(from_text)
            .or_else(|| self.address().filter(|request| request.target.contains('?')))
    }

    /// The address alone, when it can be fetched as it stands.
    fn address(&self) -> Option<Request> {
        let is_get = self.method.as_deref().is_none_or(|method| method.eq_ignore_ascii_case("GET"));
        is_get.then(|| Some(Request::get(&target(&self.url)?)))?
    }
}

impl LogEntry {
    pub(super) fn request(&self) -> Option<Request> {
        let (method, headers) = (self.method.clone(), self.headers.clone());
        Some(Request {
            method,
            target: target(&self.target)?,
            headers,
            body: self.decoded_body()?,
            ..Request::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printed_request_keeps_its_payload_and_loses_its_host() {
        let request =
            from_text("post http://elsewhere.example:1/a/../b?q=x y HTTP/1.1\nCookie: a=1\n\nn=1\n\n2").unwrap();
        assert_eq!((&*request.method, &*request.target, &*request.body), ("POST", "/a/../b?q=x y", &b"n=1\n\n2"[..]));
        assert_eq!(request.header("content-type"), Some("application/x-www-form-urlencoded"));
        assert_eq!(from_text("GET @elsewhere.example/ HTTP/1.1"), None);
        assert_eq!(from_text("nothing"), None);
    }
}
