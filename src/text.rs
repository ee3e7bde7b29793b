//! Makes untrusted text safe to display.

use regex::bytes::{Regex, RegexBuilder};

/// Escapes control characters, so that a report cannot control the terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (c.is_control() && !matches!(c, '\n' | '\t')) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The start of `text` on one line.
pub fn excerpt(text: &str, length: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(length) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line,
    }
}

/// Blank text is none.
pub fn filled(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(str::to_owned)
}

/// "1 task", "2 tasks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Whether `name` is safe to use in a path.
pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

/// Only the letters and digits, in lower case, so that `CWE ID`, `cwe_id` and `cweId` are one name.
pub fn normalised_name(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// Values that must reach no file and no message. Redact a text before cutting it, since a part is not recognised.
#[derive(Default)]
pub struct Secrets {
    patterns: Vec<Regex>,
    longest: usize,
}

impl Secrets {
    /// A shorter value is a placeholder such as `local`, and redacting it would damage ordinary words.
    const MIN_LENGTH: usize = 6;
    /// Escaping makes at most this many bytes of one, as in `\\u002f`.
    const MAX_GROWTH: usize = 7;

    pub fn new(values: impl IntoIterator<Item = String>) -> Self {
        let values = values.into_iter().map(|value| value.trim().to_owned());
        let values: Vec<_> = values.filter(|value| value.len() >= Self::MIN_LENGTH).collect();
        let pattern = |value: &String| {
            let pattern: String = value.chars().map(spellings).collect();
            RegexBuilder::new(&pattern).size_limit(usize::MAX).build().expect("every character is escaped")
        };
        Self {
            patterns: values.iter().map(pattern).collect(),
            longest: values.iter().map(String::len).max().unwrap_or(0),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// The most bytes that a secret can take in a text.
    pub fn longest_spelling(&self) -> usize {
        self.longest * Self::MAX_GROWTH
    }

    pub fn redact(&self, text: &str) -> String {
        self.redact_from(text.as_bytes(), 0)
    }

    /// The text from `start` on. Every secret is found before any is replaced, since one may overlap another.
    pub fn redact_from(&self, text: &[u8], mut start: usize) -> String {
        let mut found: Vec<_> = self.patterns.iter().flat_map(|pattern| pattern.find_iter(text)).collect();
        found.sort_by_key(|secret| (secret.start(), std::cmp::Reverse(secret.end())));
        let mut clean = String::new();
        for secret in found {
            if secret.end() > start {
                clean += &String::from_utf8_lossy(&text[start..secret.start().max(start)]);
                clean += "[secret]";
                start = secret.end();
            }
        }
        clean + &String::from_utf8_lossy(&text[start..])
    }
}

/// A pattern for `c` as it is, in a URL, in JSON, and in JSON within JSON. Reading those would bring a secret back.
fn spellings(c: char) -> String {
    let plain = regex::escape(&c.to_string());
    if c.is_ascii_alphanumeric() {
        return plain;
    }
    let percent: String = c.to_string().bytes().map(|byte| format!("%{byte:02x}")).collect();
    let unicode: String = c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\{{1,2}}u{unit:04x}")).collect();
    let short = match c {
        '"' | '/' | '\\' => format!(r"\\{{1,3}}{plain}|"),
        '\n' | '\r' | '\t' => format!(r"\\?\{}|", c.escape_default()),
        _ => String::new(),
    };
    format!("(?:(?i:{unicode}|{percent})|{short}{plain})")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_redacted_however_it_is_escaped() {
        let secret = "k/e\"y\\+\né-1";
        let (secrets, json) = (Secrets::new([format!("{secret}\n")]), |text: &str| serde_json::json!(text).to_string());
        assert_eq!(secrets.redact(&json(secret)), json("[secret]"));
        assert_eq!(secrets.redact(&json(&json(secret))), json(&json("[secret]")));
        for spelling in [secret, r#"k\/e\"y\\\u002B\n\u00e9-1"#, "k%2Fe%22y%5C%2B%0A%C3%A9-1"] {
            assert_eq!(secrets.redact(&format!("é {spelling}.")), "é [secret].");
        }
    }

    #[test]
    fn secrets_that_overlap_leave_no_part() {
        let secrets = Secrets::new(["abcdef", "abcdef-ghi", "ghi-jkl", "local"].map(str::to_owned));
        assert_eq!(secrets.redact("abcdef-ghi, abcdef-ghi-jkl, local"), "[secret], [secret][secret], local");
    }
}
