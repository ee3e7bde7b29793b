//! The filters of `@{name|filter}`, and the values that a step derives.

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE, BASE64_URL_SAFE_NO_PAD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use md5::Md5;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::Regex;
use sha2::{Digest, Sha256};

use crate::corpus::Derived;

pub fn apply(value: String, filter: &str) -> Result<String> {
    Ok(match filter {
        "url" => utf8_percent_encode(&value, NON_ALPHANUMERIC).to_string(),
        "base64" => BASE64_STANDARD.encode(value),
        "base64url" => BASE64_URL_SAFE.encode(value),
        "jwt" => BASE64_URL_SAFE_NO_PAD.encode(value),
        "hex" => hex::encode(value),
        "md5" => hex::encode(Md5::digest(value)),
        "sha256" => hex::encode(Sha256::digest(value)),
        "unurl" => percent_decode_str(&value).decode_utf8()?.into_owned(),
        "unbase64" => {
            let standard = value.trim_end_matches('=').replace('-', "+").replace('_', "/");
            String::from_utf8(BASE64_STANDARD_NO_PAD.decode(standard)?)?
        }
        "unhtml" => scraper::Html::parse_fragment(&value.replace('<', "&lt;")).root_element().text().collect(),
        "unjson" => serde_json::from_str(&format!("\"{value}\""))?,
        other => bail!("there is no filter `{other}`; docs/proofs.md lists them"),
    })
}

/// `None` when `take` finds nothing. The texts of `derived` are filled already.
pub fn derive(derived: &Derived) -> Result<Option<String>> {
    let mut value = derived.from.clone();
    if let Some(pattern) = &derived.take {
        let Some(taken) = Regex::new(pattern)?.captures(&value).and_then(|groups| groups.get(1)) else {
            return Ok(None);
        };
        value = taken.as_str().to_owned();
    }
    if let Some((pattern, with)) = &derived.replace {
        value = Regex::new(pattern)?.replace(&value, with).into_owned();
    }
    if let Some(key) = &derived.sign_with {
        let signer = Hmac::<Sha256>::new_from_slice(key.as_bytes()).context("the key cannot sign")?;
        value =
            format!("{value}.{}", BASE64_URL_SAFE_NO_PAD.encode(signer.chain_update(&value).finalize().into_bytes()));
    }
    Ok(Some(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_decoder_undoes_its_encoding() {
        for (encoded, filter) in [
            ("%3C%C3%A9%3E%3F%0A", "unurl"),
            ("PMOpPj8K", "unbase64"),
            ("&lt;&#233;>?\n", "unhtml"),
            (r"\u003c\u00e9>?\n", "unjson"),
        ] {
            assert_eq!(apply(encoded.to_owned(), filter).unwrap(), "<é>?\n", "{filter}");
        }
    }

    #[test]
    fn a_signature_is_that_of_rfc_4231() {
        let derived = Derived {
            name: "token".to_owned(),
            from: "[what do we want for nothing?]".to_owned(),
            take: Some(r"\[(.*)\]".to_owned()),
            replace: Some(("we".to_owned(), "ya".to_owned())),
            sign_with: Some("Jefe".to_owned()),
        };
        let signed = derive(&derived).unwrap().unwrap();
        let signature = BASE64_URL_SAFE_NO_PAD.decode(signed.strip_prefix("what do ya want for nothing?.").unwrap());
        assert_eq!(hex::encode(signature.unwrap()), "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    }
}
