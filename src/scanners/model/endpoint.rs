//! A provider's URL and credentials, from the environment variables that its official SDK reads.

use anyhow::Result;
use url::{Host, Url};

use super::provider::Provider;
use crate::error::advise;
use crate::text::Secrets;

pub struct ApiEndpoint {
    pub url: Url,
    pub headers: Vec<(&'static str, String)>,
    pub secrets: Secrets,
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

impl ApiEndpoint {
    /// A self-hosted server may need no API key.
    pub fn of(provider: &Provider) -> Result<Self> {
        let Provider { base_variable, default_base, .. } = provider;
        let base = variable(base_variable);
        let url = Url::parse(base.as_deref().unwrap_or(default_base)).ok();
        let mut url = url.filter(|url| ["http", "https"].contains(&url.scheme())).ok_or_else(|| {
            advise(format!("{base_variable} is no http or https address"), format!("write it like {default_base}"))
        })?;
        url.set_path(&format!("{}{}", url.path().trim_end_matches('/'), provider.path));

        let (mut headers, mut secrets) = ((provider.extra_headers)(), Vec::new());
        for (name, header, prefix) in provider.keys {
            let Some(key) = variable(name) else { continue };
            if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
                return Err(advise(format!("{name} holds characters that no key has"), "copy the key again"));
            }
            headers.push((header, format!("{prefix}{key}")));
            secrets.push(key);
        }
        if secrets.is_empty() && base.is_none() {
            let name = provider.keys[0].0;
            return Err(advise(
                format!("{name} is not set"),
                format!("set it, or set {base_variable} for a self-hosted server"),
            ));
        }
        secrets.extend(url.password().map(str::to_owned));
        Ok(Self { url, headers, secrets: Secrets::new(secrets) })
    }

    /// The address without what may be a credential.
    pub fn display_url(&self) -> String {
        format!("{}{}", self.url.origin().ascii_serialization(), self.url.path())
    }

    pub fn is_loopback(&self) -> bool {
        match self.url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            other => other == Some(Host::Domain("localhost")),
        }
    }
}
