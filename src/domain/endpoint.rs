//! A method and a path pattern, and which requests match it.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

/// In `path`, `{name}` stands for any one segment and `{name*}` for one or more.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Endpoint {
    pub method: String,
    pub path: String,
}

impl Endpoint {
    /// Whether a request matches. The query is ignored, and a request without a method matches any.
    pub fn fits(&self, method: Option<&str>, path: &str) -> bool {
        let path = path.split(['?', '#']).next().unwrap_or_default();
        method.is_none_or(|method| method.eq_ignore_ascii_case(&self.method))
            && segments_fit(&segments(&self.path), &segments(path))
    }

    /// How many segments have no placeholder. Of two routes that match a request, the more literal one serves it.
    pub fn literal_segments(&self) -> usize {
        segments(&self.path).iter().filter(|segment| !segment.contains('{')).count()
    }

    /// Reads a list written as `["GET /notes/{id}"]`.
    pub fn from_lines<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Self>, D::Error> {
        let lines = Vec::<String>::deserialize(input)?;
        lines.iter().map(|line| line.parse().map_err(serde::de::Error::custom)).collect()
    }
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}

fn segments_fit(pattern: &[&str], path: &[&str]) -> bool {
    match (pattern, path) {
        ([], []) => true,
        ([], _) | (_, []) => false,
        ([first, rest @ ..], _) if first.ends_with("*}") => {
            (1..=path.len()).any(|taken| segments_fit(rest, &path[taken..]))
        }
        ([first, rest @ ..], [segment, others @ ..]) => segment_fits(first, segment) && segments_fit(rest, others),
    }
}

/// A placeholder may share its segment with text, as in `{id}.csv`.
fn segment_fits(pattern: &str, segment: &str) -> bool {
    match (pattern.split_once('{'), pattern.rsplit_once('}')) {
        (Some((before, _)), Some((_, after))) => {
            segment.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).is_some_and(|rest| !rest.is_empty())
        }
        _ => pattern == segment,
    }
}

impl FromStr for Endpoint {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        match line.split_once(' ') {
            Some((method, path)) if path.starts_with('/') && method.bytes().all(|b| b.is_ascii_uppercase()) => {
                Ok(Self { method: method.to_owned(), path: path.to_owned() })
            }
            _ => Err(format!("`{line}` is not a method and a path, such as `GET /notes/{{id}}`")),
        }
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_fit_by_segment() {
        for (pattern, method, path, fits) in [
            ("GET /notes/{id}", Some("get"), "/notes/7?x=/a/b", true),
            ("GET /notes/{id}", None, "/notes/<int:note_id>/", true),
            ("GET /notes/{id}", Some("POST"), "/notes/7", false),
            ("GET /notes/{id}", None, "/notes", false),
            ("GET /notes/{id}", None, "/notes/7/edit", false),
            ("GET /notes/{id}.csv", None, "/notes/7.csv", true),
            ("GET /notes/{id}.csv", None, "/notes/7", false),
            ("GET /files/{path*}", None, "/files/a/../b", true),
            ("GET /files/{path*}/raw", None, "/files/a/b/raw", true),
            ("GET /files/{path*}", None, "/files", false),
            ("GET /", None, "/?q=1", true),
        ] {
            assert_eq!(pattern.parse::<Endpoint>().unwrap().fits(method, path), fits, "{pattern} against {path}");
        }
    }
}
