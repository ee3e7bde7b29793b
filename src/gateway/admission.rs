//! Who may reach the apps: the address that is bound, and the names that a request may call it by.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use anyhow::Result;
use hyper::Request;
use hyper::header::HOST;
use hyper::http::uri::Authority;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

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

/// Makes room for a port and a log for each task, where the system allows.
pub fn raise_file_limit() {
    let most = getrlimit(Resource::Nofile).maximum.map(|most| most.min(1 << 16));
    let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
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
fn host_name(authority: &str) -> Option<String> {
    Some(authority.parse::<Authority>().ok()?.host().to_ascii_lowercase())
}

/// A page in the user's browser can point its own name at loopback, but it cannot change the name that it sends.
/// Nor can it put a whole URL in the request line. A request that does is judged by that URL, and `Host` is free for a
/// payload.
pub fn admits<B>(request: &Request<B>, further: &[String]) -> bool {
    if let Some(authority) = request.uri().authority().filter(|_| request.uri().scheme().is_some()) {
        return is_admitted(authority.as_str(), further);
    }
    let named = request.headers().get_all(HOST).iter().map(|host| host.to_str().unwrap_or_default());
    let mut named = named.chain(request.uri().authority().map(Authority::as_str)).peekable();
    named.peek().is_some() && named.all(|host| is_admitted(host, further))
}

/// Requests may also call the machine by the address that is bound.
pub fn name_of(address: IpAddr) -> Option<String> {
    (!address.is_unspecified()).then(|| SocketAddr::new(address, 1).to_string())
}

fn is_admitted(authority: &str, further: &[String]) -> bool {
    host_name(authority).is_some_and(|host| {
        let is_loopback = host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
        is_loopback || host == "localhost" || further.iter().any(|name| host_name(name).as_ref() == Some(&host))
    })
}
