//! Splits code and prose into words, so that `sqlInjection`, `SQL_INJECTED` and `sql-injections` read alike.

use rust_stemmers::{Algorithm, Stemmer};

/// In lower case, split at anything but letters, between letters and digits, and at each hump of camel case.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let letters: Vec<_> = run.chars().collect();
        let mut start = 0;
        for end in 1..=letters.len() {
            let is_boundary = letters.get(end).is_none_or(|this| {
                let (last, next) = (letters[end - 1], letters.get(end + 1));
                last.is_numeric() != this.is_numeric()
                    || (this.is_uppercase() && (last.is_lowercase() || next.is_some_and(|next| next.is_lowercase())))
            });
            if is_boundary {
                words.push(letters[start..end].iter().collect::<String>().to_lowercase());
                start = end;
            }
        }
    }
    words
}

pub fn stems(words: &[String]) -> Vec<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    words.iter().map(|word| stemmer.stem(word).into_owned()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn identifiers_split_into_their_words() {
        assert_eq!(super::words("parseXMLBody2 no_SQL-here"), ["parse", "xml", "body", "2", "no", "sql", "here"]);
    }
}
