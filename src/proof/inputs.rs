//! The values in a request that a scanner chooses, and copies of the request with other values.

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use crate::domain::Endpoint;
use crate::gateway::Request;

/// Headers that any client sends, by how their names begin. Others may hold a payload.
const USUAL_HEADERS: [&str; 13] = [
    "accept",
    "authorization",
    "cache-control",
    "connection",
    "content-",
    "cookie",
    "host",
    "if-",
    "origin",
    "referer",
    "sec-",
    "upgrade-",
    "user-agent",
];

/// Gets each value, decoded, and returns a replacement or `None`.
type Change<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

/// Decoded. `endpoints` say which parts of the path are values.
pub fn of(request: &Request, endpoints: &[Endpoint]) -> Vec<String> {
    let mut values = Vec::new();
    changed(request, endpoints, &mut |value| {
        values.push(value.to_owned());
        None
    });
    values
}

/// What is not replaced keeps its bytes, since how a payload is encoded may be its point.
pub fn changed(request: &Request, endpoints: &[Endpoint], change: Change) -> Request {
    let (path, query) =
        request.target.split_once('?').map_or((&*request.target, None), |(path, query)| (path, Some(query)));
    let is_literal = |segment| endpoints.iter().any(|endpoint| endpoint.path.split('/').any(|known| known == segment));
    let segments = path.split('/').map(|segment| match is_literal(segment) {
        true => segment.to_owned(),
        false => in_encoded(segment, segment, change),
    });
    let path = segments.collect::<Vec<_>>().join("/");
    let target = query.map_or(path.clone(), |query| format!("{path}?{}", in_form(query, change)));

    let mut headers = request.headers.clone();
    for (name, value) in &mut headers {
        if name.eq_ignore_ascii_case("cookie") {
            *value = in_cookies(value, change);
        } else if !USUAL_HEADERS.iter().any(|usual| name.to_ascii_lowercase().starts_with(usual)) {
            *value = change(value).unwrap_or(value.clone());
        }
    }
    let media_type = request.header("content-type").unwrap_or_default();
    let body = str::from_utf8(&request.body).ok().and_then(|body| in_body(body, media_type, change));
    Request { target, headers, body: body.map_or(request.body.clone(), String::into_bytes), ..request.clone() }
}

fn in_encoded(sent: &str, with_spaces: &str, change: Change) -> String {
    let replaced = change(&percent_decode_str(with_spaces).decode_utf8_lossy());
    replaced.map_or(sent.to_owned(), |value| utf8_percent_encode(&value, NON_ALPHANUMERIC).to_string())
}

/// A name is a value too when it is no plain word, as `price[$gt]` is not.
fn is_plain(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
}

fn in_form(form: &str, change: Change) -> String {
    let pairs = form.split('&').map(|pair| {
        let mut encoded = |part: &str| in_encoded(part, &part.replace('+', " "), change);
        match pair.split_once('=') {
            Some((name, value)) if is_plain(name) => format!("{name}={}", encoded(value)),
            Some((name, value)) => format!("{}={}", encoded(name), encoded(value)),
            None => encoded(pair),
        }
    });
    pairs.collect::<Vec<_>>().join("&")
}

fn in_cookies(header: &str, change: Change) -> String {
    let pairs = header.split("; ").map(|pair| {
        let replaced = pair.split_once('=').and_then(|(name, value)| Some(format!("{name}={}", change(value)?)));
        replaced.unwrap_or(pair.to_owned())
    });
    pairs.collect::<Vec<_>>().join("; ")
}

fn in_body(body: &str, media_type: &str, change: Change) -> Option<String> {
    if body.is_empty() {
        return None;
    }
    if media_type.contains("urlencoded") {
        return Some(in_form(body, change));
    }
    if let Some((_, boundary)) = media_type.split_once("boundary=") {
        let divider = format!("\r\n--{}", boundary.trim_matches('"'));
        let parts = body.split(&divider).map(|part| {
            let replaced =
                part.split_once("\r\n\r\n").and_then(|(head, text)| Some(format!("{head}\r\n\r\n{}", change(text)?)));
            replaced.unwrap_or(part.to_owned())
        });
        return Some(parts.collect::<Vec<_>>().join(&divider));
    }
    match serde_json::from_str::<Value>(body) {
        Ok(sent) => {
            Some(in_json(sent.clone(), change)).filter(|replaced| *replaced != sent).map(|json| json.to_string())
        }
        Err(_) => change(body),
    }
}

fn in_json(value: Value, change: Change) -> Value {
    match value {
        Value::String(text) => change(&text).unwrap_or(text).into(),
        Value::Number(number) => match change(&number.to_string()) {
            Some(text) => text.parse().map_or(text.into(), Value::Number),
            None => number.into(),
        },
        Value::Array(items) => items.into_iter().map(|item| in_json(item, change)).collect(),
        Value::Object(fields) => {
            let field = |(name, field): (String, Value)| {
                (if is_plain(&name) { name } else { change(&name).unwrap_or(name) }, in_json(field, change))
            };
            Value::Object(fields.into_iter().map(field).collect())
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn posted(media_type: &str, body: &str) -> Request {
        let headers =
            [("Content-Type", media_type), ("User-Agent", "a (b)"), ("X-Town", "h'"), ("Cookie", "c=k'; d=e")];
        let headers = headers.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        Request { headers, body: body.into(), ..Request::get("/notes/7'?q=a+%27&n%5B'%5D=%31") }
    }

    #[test]
    fn every_value_is_found_and_only_the_changed_ones_are_written_again() {
        let endpoints = ["GET /notes/{id}".parse().unwrap()];
        let part = "--b\r\nContent-Disposition: form-data; name=\"f\"\r\n\r\nx'\r\n--b--\r\n";
        for (media_type, body) in [
            ("application/x-www-form-urlencoded", "f=x'"),
            ("application/json", r#"{"f":["x'"]}"#),
            ("multipart/form-data; boundary=b", part),
            ("text/plain", "x'"),
        ] {
            let request = posted(media_type, body);
            assert_eq!(of(&request, &endpoints), ["7'", "a '", "n[']", "1", "h'", "k'", "e", "x'"]);
            assert_eq!(changed(&request, &endpoints, &mut |_| None), request);
            let other = changed(&request, &endpoints, &mut |value| value.contains('\'').then(|| "z".to_owned()));
            assert_eq!((&*other.target, other.header("cookie")), ("/notes/z?q=z&z=%31", Some("c=z; d=e")));
            assert_eq!(other.body, body.replace("x'", "z").into_bytes());
        }
    }
}
