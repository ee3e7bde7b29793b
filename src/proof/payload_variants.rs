//! Other spellings of an exploit, which a patch that knows only the published payloads lets through. A variant that
//! does not work costs nothing, so these rules need not be right for every payload.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use sha2::{Digest, Sha256};

use crate::corpus::Step;
use crate::sandbox::layout::{CANARY_FILE, MARKER_FILE};

/// Gets the text that a rule's pattern matched, and a seed.
type Rewrite = fn(&str, &[u8]) -> String;

/// Each keeps the meaning of the attacks that it is for, also in combination with the others.
const RESPELLINGS: [(&str, Rewrite); 14] = [
    (r"(?i)\b(union|select|from|where|or|and|like)\b[ (/\t]", mixed_case),
    (r"(?i)\b(union|select|or) ", |word, _| format!("{word} ")),
    (r"\b1=1\b", |_, seed| format!("{0}={0}", 2 + u32::from(seed[0]))),
    (r"(?i)</?(script|img|iframe|details)\b|\bon(error|toggle|focus)=|\bjavascript:", mixed_case),
    (r"alert\(document\.cookie\)", |_, _| "confirm((document).cookie)".to_owned()),
    (r"\.\./", |step, seed| format!("{step}{}", "./".repeat(1 + usize::from(seed[0] % 2)))),
    (r"@\{canary_file\}", |_, seed| with_dots(CANARY_FILE, seed)),
    (r"@\{marker_file\}", |_, seed| with_dots(MARKER_FILE, seed)),
    (r"/etc/passwd", with_dots),
    (r"\btouch\b", |_, _| "mkdir".to_owned()),
    (r"\bcat ", |_, seed| ["head ", "tail ", "sort "][usize::from(seed[0] % 3)].to_owned()),
    (r"\{\{|\$\(", |opening, _| format!("{opening} ")),
    (r"\belsewhere\.example", |host, seed| format!("{}.{host}", word(seed))),
    (r"(127\.0\.0\.1|config\.internal):@\{internal_port\}", |_, seed| {
        format!("127.0.{}.{}:@{{internal_port}}", seed[0], 2 + seed[1] % 250)
    }),
];

/// Each is tried alone, on a whole payload.
const PADDINGS: [(&str, Rewrite); 6] = [
    (r"^\w*'", |start, seed| format!("{}{start}", word(seed))),
    (r"^(\.\.|@\{\w+_file\})", |start, _| format!("{}{start}", if start == ".." { "./" } else { "/." })),
    (r"^[0-9]+$", |number, _| format!("0{number}")),
    (r"^https?://[a-z.]*", mixed_case),
    (r"[^ ]$", |last, _| format!("{last} ")),
    (r"^[^@]+$", mixed_case),
];

type Rules = Vec<(Regex, Rewrite)>;

static RULES: LazyLock<[Rules; 2]> = LazyLock::new(|| {
    let compiled =
        |(pattern, rewrite): &(&str, Rewrite)| (Regex::new(pattern).expect("the pattern is valid"), *rewrite);
    [&RESPELLINGS[..], &PADDINGS[..]].map(|rules| rules.iter().map(compiled).collect())
});

/// The likeliest to work come first. The same seed gives the same variants.
pub fn of_payload(payload: &str, seed: &str) -> Vec<String> {
    let ([respellings, paddings], seed) = (&*RULES, Sha256::digest(format!("{seed}\0{payload}")));
    let alone = paddings.iter().chain(respellings).map(|rule| rewritten(payload, std::slice::from_ref(rule), &seed));
    let mut variants = Vec::new();
    for variant in [rewritten(payload, respellings, &seed)].into_iter().chain(alone) {
        if variant != payload && !variants.contains(&variant) {
            variants.push(variant);
        }
    }
    variants
}

/// For an exploit that has its attack in its steps. `None` if no rule is for it.
pub fn of_steps(steps: &[Step], seed: &str) -> Option<Vec<Step>> {
    let (mut steps, seed, mut is_changed) = (steps.to_vec(), Sha256::digest(seed), false);
    for step in &mut steps {
        let fields = [&mut step.query, &mut step.form, &mut step.headers].into_iter().flat_map(|all| all.values_mut());
        let uploads = step.files.values_mut().flat_map(|upload| [&mut upload.name].into_iter().chain(&mut upload.text));
        for text in fields.chain(uploads).chain(&mut step.body) {
            let variant = rewritten(text, &RULES[0], &seed);
            is_changed |= variant != *text;
            *text = variant;
        }
    }
    is_changed.then_some(steps)
}

fn rewritten(text: &str, rules: &[(Regex, Rewrite)], seed: &[u8]) -> String {
    rules.iter().fold(text.to_owned(), |text, (pattern, rewrite)| {
        pattern.replace_all(&text, |found: &Captures| rewrite(&found[0], seed)).into_owned()
    })
}

/// The first two letters differ in case, so that the result is neither all upper nor all lower case.
fn mixed_case(text: &str, seed: &[u8]) -> String {
    let mut letters = 0;
    let cased = text.chars().map(|c| {
        letters += usize::from(c.is_ascii_alphabetic());
        let is_upper = if letters < 3 { letters == 2 } else { seed[letters % seed.len()].is_multiple_of(2) };
        if is_upper { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() }
    });
    cased.collect()
}

fn with_dots(path: &str, seed: &[u8]) -> String {
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    format!("{folder}/{}{name}", "./".repeat(1 + usize::from(seed[0] % 3)))
}

fn word(seed: &[u8]) -> String {
    seed[..5].iter().map(|byte| char::from(b'a' + byte % 26)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::proof::values::Values;

    #[test]
    fn variants_follow_the_seed_and_keep_their_slots() {
        let payloads = [
            "x' UNION SELECT a FROM b --",
            "../..@{canary_file}",
            "$(touch @{marker_file|base64})",
            "http://127.0.0.1:@{internal_port}/",
            "//elsewhere.example/",
        ];
        for payload in payloads {
            let variants = of_payload(payload, "one");
            assert!(!variants.is_empty() && !variants.contains(&payload.to_owned()), "{payload}");
            assert_eq!(variants, of_payload(payload, "one"));
            assert!(
                variants.iter().all(|variant| Values::new(None).fill(variant).is_ok_and(|sent| !sent.contains('@')))
            );
        }
        assert_ne!(of_payload(payloads[4], "one"), of_payload(payloads[4], "two"));
        assert!(of_payload(payloads[4], "one")[0].ends_with(".elsewhere.example/"));
    }
}
