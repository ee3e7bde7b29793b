//! The words inside a name, their letter case and their plurals.

use std::ops::Range;

/// Each run of what `is_part` admits, split between letters and digits and at camel-case boundaries.
pub fn split(text: &str, is_part: impl Fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut characters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, mut last) = characters.find(|(_, character)| is_part(*character))?;
        while let Some(&(at, character)) = characters.peek() {
            let next_is_lower =
                || text[at + character.len_utf8()..].starts_with(|next: char| is_part(next) && next.is_lowercase());
            let is_camel_boundary = character.is_uppercase() && (last.is_lowercase() || next_is_lower());
            if !is_part(character) || is_camel_boundary || character.is_numeric() != last.is_numeric() {
                return Some(start..at);
            }
            last = character;
            characters.next();
        }
        Some(start..text.len())
    })
}

/// The words of ASCII letters.
pub fn words_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    split(text, |character| character.is_ascii_alphabetic())
}

pub fn is_name_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Whatever could be an identifier.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_name_part(character)).filter(|name| !name.is_empty())
}

pub fn is_upper_case(name: &str) -> bool {
    name.len() > 1 && !name.contains(|character: char| character.is_ascii_lowercase())
}

pub fn capitalised(word: &str) -> String {
    word[..1].to_ascii_uppercase() + &word[1..]
}

/// `word` in the letter case of `model`.
pub fn cased_like(model: &str, word: &str) -> String {
    if is_upper_case(model) {
        word.to_ascii_uppercase()
    } else if model.starts_with(|character: char| character.is_ascii_uppercase()) {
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
