//! Whether two sides answer differently, once all that varies between two replays on one side is set aside.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::excerpt;

/// A token, a time or an id is one word whatever signs it happens to hold, so that its parts cannot be counted.
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\w.+/=:%-]+|\S").expect("the pattern is valid"));
/// Headers that follow from the body, the clock or the session.
static DERIVED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(content-length|date|etag|expires|last-modified|set-cookie): .*$").expect("the pattern is valid")
});

/// Two replays on the vulnerable side and two on the twin. They are taken in turns, so that a time that both of one
/// side show is shown by the other side too.
pub struct Replays<T> {
    pub vulnerable: [T; 2],
    pub twin: [T; 2],
}

impl<T> Replays<T> {
    pub fn map<'a, U>(&'a self, part: impl Fn(&'a T) -> U) -> Replays<U> {
        Replays { vulnerable: self.vulnerable.each_ref().map(&part), twin: self.twin.each_ref().map(&part) }
    }

    /// What each side gave both times, when the two differ.
    pub fn apart(&self) -> Option<(&T, &T)>
    where
        T: PartialEq,
    {
        let Self { vulnerable: [vulnerable, vulnerable_again], twin: [twin, twin_again] } = self;
        (vulnerable == vulnerable_again && twin == twin_again && vulnerable != twin).then_some((vulnerable, twin))
    }
}

/// How the texts of the two sides differ, if they do.
pub fn in_text(texts: &Replays<&str>) -> Option<String> {
    let texts = texts.map(|text| DERIVED.replace_all(text, ""));
    let words = texts.map(|text| WORD.find_iter(text).map(|word| word.as_str()).collect::<Vec<_>>());
    let mut counts = BTreeMap::<&str, [usize; 4]>::new();
    for (replay, words) in words.vulnerable.iter().chain(&words.twin).enumerate() {
        words.iter().for_each(|word| counts.entry(word).or_default()[replay] += 1);
    }
    let is_lopsided = |[a, b, c, d]: [usize; 4]| a == b && c == d && a != c;
    let lopsided = counts.iter().filter(|(_, counts)| is_lopsided(**counts)).max_by_key(|(word, _)| word.len());
    if let Some((word, [vulnerable, _, twin, _])) = lopsided {
        return Some(format!("replies with `{}` {vulnerable} times, and the twin {twin} times", excerpt(word, 40)));
    }
    let is_steady = |word: &&&str| counts[**word].iter().all(|count| *count == counts[**word][0]);
    let orders = words.map(|words| words.iter().filter(is_steady).collect::<Vec<_>>());
    orders.apart().map(|_| "replies in another order than the twin".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In the order of the replays: vulnerable, twin, vulnerable, twin.
    fn compare([a, b, c, d]: [&str; 4]) -> Option<String> {
        in_text(&Replays { vulnerable: [a, c], twin: [b, d] })
    }

    #[test]
    fn tokens_times_and_ids_are_no_difference() {
        assert_eq!(compare(["<i>a-b.c-d</i>", "<i>xyz</i>", "<i>e-f.g-h</i>", "<i>uvw</i>"]), None);
        for tick in 0..=4 {
            let at = |replay| if replay < tick { "at 12:00:59 <b>" } else { "at 12:01:00 <b>" };
            assert_eq!(compare([0, 1, 2, 3].map(at)), None, "the clock ticks before replay {tick}");
        }
        assert_eq!(compare(["etag: a\n\nx", "etag: b\n\nx", "etag: a\n\nx", "etag: b\n\nx"]), None);
    }

    #[test]
    fn a_steady_difference_shows_through_them() {
        let found = compare(["t1 <script>", "t2 &lt;script&gt;", "t3 <script>", "t4 &lt;script&gt;"]);
        assert_eq!(found.unwrap(), "replies with `lt` 0 times, and the twin 1 times");
        assert!(compare(["t1 a b", "t2 b a", "t3 a b", "t4 b a"]).unwrap().contains("another order"));
        assert_eq!(compare(["a b", "b a", "b a", "b a"]), None);
    }
}
