//! Keeps the tasks' cookies apart. Clients share cookies among the ports of a host, so each name gets its task's id.

use std::collections::BTreeSet;

const JOINT: &str = "__";

/// A `Set-Cookie` header as the client gets it.
pub fn outward(header: &str, task: &str) -> String {
    header.split_once('=').map_or(header.to_owned(), |(name, rest)| format!("{name}{JOINT}{task}={rest}"))
}

/// Most clients do not send a `Secure` cookie over plain HTTP, and a browser takes `SameSite=None` only with it.
pub fn for_plain_http(header: &str) -> String {
    let needs_https = |part: &str| ["secure", "samesite=none"].contains(&part.trim().to_ascii_lowercase().as_str());
    header.split(';').filter(|part| !needs_https(part)).collect::<Vec<_>>().join(";")
}

/// Undoes `outward`.
pub fn as_app_set(header: &str, task: &str) -> String {
    header.replacen(&format!("{JOINT}{task}="), "=", 1)
}

/// A `Cookie` header as the app gets it. A cookie under the app's own name is the scanner's choice, so it wins.
pub fn inward(header: &str, task: &str, all_tasks: &BTreeSet<String>) -> String {
    let (mut plain, mut renamed) = (Vec::new(), Vec::new());
    // Only the space after a semicolon is kept apart, so that a payload with a semicolon arrives as it was sent.
    for pair in header.split("; ") {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        match name.rsplit_once(JOINT) {
            Some((name, id)) if id == task => renamed.push((name, format!("{name}={value}"))),
            Some((_, id)) if all_tasks.contains(id) => {}
            _ => plain.push((name, pair.to_owned())),
        }
    }
    renamed.retain(|(name, _)| plain.iter().all(|(other, _)| other != name));
    plain.into_iter().chain(renamed).map(|(_, pair)| pair).collect::<Vec<_>>().join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_app_gets_its_own_cookies_and_the_scanners() {
        let tasks = BTreeSet::from(["a1".to_owned(), "b2".to_owned()]);
        assert_eq!(outward("session=x=; Path=/", "a1"), "session__a1=x=; Path=/");
        assert_eq!(for_plain_http("a=secure; Secure; HttpOnly; SameSite=None"), "a=secure; HttpOnly");
        assert_eq!(inward("session__b2=y; session__a1=x=; __Host-z=1", "a1", &tasks), "__Host-z=1; session=x=");
        assert_eq!(inward("town__a1=old; town=x';--", "a1", &tasks), "town=x';--");
    }
}
