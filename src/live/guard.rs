//! Who may reach the apps: the address that is bound, and the names that a request may call it by.

use std::net::{IpAddr, Ipv4Addr, TcpListener};

use anyhow::Result;
use hyper::http::uri::Authority;

use crate::error::advise;
use crate::progress;

const CONSENT: &str = "I_UNDERSTAND_THIS_IS_VULNERABLE";

/// Loopback, unless `BIND_HOST` names another address and the user has agreed to the risk.
pub fn bind_host() -> Result<IpAddr> {
    let named = std::env::var("BIND_HOST").unwrap_or_default();
    let address = match named.trim() {
        "" | "localhost" => Ipv4Addr::LOCALHOST.into(),
        named => named.trim_matches(['[', ']']).parse::<IpAddr>().map_err(|_| {
            advise(format!("BIND_HOST is `{named}`, which is no IP address"), "unset it, or give one such as 127.0.0.1")
        })?,
    };
    if !address.is_loopback() {
        if std::env::var(CONSENT).as_deref() != Ok("1") {
            return Err(advise(
                format!("BIND_HOST={named} would open vulnerable apps to other machines"),
                format!("unset BIND_HOST, or on a network that you trust also set {CONSENT}=1"),
            ));
        }
        progress::warn(&format!("BIND_HOST={named} opens vulnerable apps to other machines"));
    }
    Ok(address)
}

pub fn listen(address: IpAddr, port: u16) -> Result<TcpListener> {
    TcpListener::bind((address, port)).map_err(|error| match error.kind() {
        std::io::ErrorKind::AddrInUse => advise(
            format!("the port {port} is busy"),
            "move the ports with --base-port, or stop what uses it; `proofmark status` shows whether that is proofmark",
        ),
        _ => advise(format!("cannot listen on {address} port {port}: {error}"), "check BIND_HOST and --base-port"),
    })
}

/// A host as it stands in a URL, in lower case and without a port.
pub fn host_name(authority: &str) -> Option<String> {
    Some(authority.parse::<Authority>().ok()?.host().to_ascii_lowercase())
}

/// A page in the user's browser can point its own name at loopback, but it cannot change the name that it sends.
pub fn is_admitted(authority: &str, further: &[String]) -> bool {
    host_name(authority).is_some_and(|host| {
        let is_loopback = host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
        is_loopback || host == "localhost" || further.iter().any(|name| host_name(name).as_ref() == Some(&host))
    })
}
