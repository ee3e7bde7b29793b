//! Reduces code and prose to word stems, so that `sqlInjection`, `SQL_INJECTED` and `sql-injections` read alike.

use rust_stemmers::{Algorithm, Stemmer};

use crate::words::split;

/// Words and numbers, in lower case.
pub fn words(text: &str) -> Vec<String> {
    split(text, char::is_alphanumeric).map(|word| text[word].to_lowercase()).collect()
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
