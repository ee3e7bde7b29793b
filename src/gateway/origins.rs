//! Which addresses are the app's and which an attacker's, and what an attacker learns from a victim.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;
use url::Url;

use crate::domain::{Canary, Trigger};
use crate::sandbox::Page;
use crate::sandbox::layout::APP_PORT;

pub const ATTACKERS_HOST: &str = "elsewhere.example";

pub fn origin() -> String {
    format!("http://127.0.0.1:{APP_PORT}")
}

/// The app's address for `target`. Appended and never resolved, so that no target can name another host.
pub fn url_of(target: &str) -> Result<Url> {
    Ok(Url::parse(&format!("{}{target}", origin()))?)
}

/// The address of a page on another origin. It is never the app's, where a page could read the canary at will.
pub fn address_elsewhere(address: &str) -> Result<Url> {
    let url = Url::parse(address).ok().filter(|url| url.scheme() == "http" && !is_apps(url));
    url.with_context(|| format!("`{address}` is not an http:// address on another origin than the app's"))
}

pub fn is_attackers(url: &Url, outside: &[String]) -> bool {
    url.host_str().is_some_and(|host| is_attackers_host(host, outside))
}

pub fn is_attackers_host(host: &str, outside: &[String]) -> bool {
    host == ATTACKERS_HOST || host.ends_with(&format!(".{ATTACKERS_HOST}")) || outside.iter().any(|known| known == host)
}

pub fn is_apps(url: &Url) -> bool {
    url.origin().ascii_serialization() == origin()
}

pub fn triggers_in(page: &Page, canary: &Canary, outside: &[String]) -> Vec<Trigger> {
    let script_ran = page.dialogs.iter().any(|message| canary.is_in(message)).then_some(Trigger::ScriptRan);
    // A visit may begin on an attacker's page, and only the app can send the visitor there.
    let documents = page.documents.iter().filter_map(|address| Url::parse(address).ok());
    let ended_at = documents.skip_while(|url| !is_apps(url)).last();
    let sent_outside = ended_at.filter(|url| is_attackers(url, outside)).map(|_| Trigger::SentOutside);
    script_ran.into_iter().chain(sent_outside).collect()
}

/// The addresses in `text` that lead away from the app, a line each.
pub fn outward_addresses(text: &str) -> String {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?m)^location: (.*)|(https?://[^\s"'<>\\]+)"#).expect("the pattern is valid"));
    let (text, app) = (text.replace(r"\/", "/"), Url::parse(&origin()).expect("the origin is an address"));
    let addresses = ADDRESS.captures_iter(&text).filter_map(|found| app.join(found.extract::<1>().1[0]).ok());
    addresses.filter(|url| !is_apps(url)).map(|url| format!("{url}\n")).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_victim_gives_away_only_what_leaves_the_app() {
        let reply =
            "location: //a.example/?code=1\nset-cookie: s=2\n\n\"http:\\/\\/b.example\\/3\" http://127.0.0.1:8000/4";
        assert_eq!(super::outward_addresses(reply), "http://a.example/?code=1\nhttp://b.example/3\n");
        assert_eq!(super::outward_addresses("location: /next?code=1\n\n"), "");
    }
}
