//! The exploit request of a finding.

/// A request that a report gives in parts, as HTTP text. With no headers or body, its URL says it all.
pub fn http_text<'a>(
    method: Option<&str>,
    url: Option<&str>,
    headers: impl IntoIterator<Item = (&'a str, &'a str)>,
    body: Option<&str>,
) -> Option<String> {
    let headers: String = headers.into_iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let (method, url) = (method?, url.filter(|_| body.is_some() || !headers.is_empty())?);
    Some(format!("{method} {url} HTTP/1.1\r\n{headers}\r\n{}", body.unwrap_or_default()))
}
