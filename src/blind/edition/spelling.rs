//! The words inside a name, their letter case and their plurals.

use std::ops::Range;

/// Each run of ASCII letters, split at the humps of camel case.
pub fn words_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_alphabetic)?;
        let is_hump = |at: usize| {
            bytes[at].is_ascii_uppercase()
                && (bytes[at - 1].is_ascii_lowercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
        };
        end = (start + 1..bytes.len())
            .find(|at| !bytes[*at].is_ascii_alphabetic() || is_hump(*at))
            .unwrap_or(bytes.len());
        Some(start..end)
    })
}

pub fn is_name_part(sign: char) -> bool {
    sign.is_ascii_alphanumeric() || sign == '_'
}

/// Whatever could be an identifier.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|sign| !is_name_part(sign)).filter(|name| !name.is_empty())
}

pub fn is_shouted(name: &str) -> bool {
    name.len() > 1 && !name.contains(|sign: char| sign.is_ascii_lowercase())
}

pub fn capitalised(word: &str) -> String {
    word[..1].to_ascii_uppercase() + &word[1..]
}

/// `word` in the letter case of `model`.
pub fn cased_like(model: &str, word: &str) -> String {
    if is_shouted(model) {
        word.to_ascii_uppercase()
    } else if model.starts_with(|sign: char| sign.is_ascii_uppercase()) {
        capitalised(word)
    } else {
        word.to_owned()
    }
}

pub fn plural(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "z", "ch", "sh"].iter().any(|ending| word.ends_with(ending)) => format!("{word}es"),
        _ => format!("{word}s"),
    }
}

pub fn takes_an(word: &str) -> bool {
    let sounds_like_a_consonant = ["uni", "use", "usa", "uti", "eu", "one"].iter().any(|start| word.starts_with(start));
    word.starts_with("hour") || (word.starts_with(['a', 'e', 'i', 'o', 'u']) && !sounds_like_a_consonant)
}
