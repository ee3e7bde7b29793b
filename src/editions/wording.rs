//! Replaces a case's words in any text. It ignores syntax, so code, templates, data and proofs all change alike.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::choices::Choices;
use super::edits;
use super::edits::Edit;
use super::lexicon::{CaseWords, is_reserved};
use super::templates::Ending;
use crate::words::{cased_like, is_name_part, plural, takes_an, words_in};

/// Text that the sandbox, browsers and runtimes need unchanged, and hashes, which contain words only by chance.
static KEPT: LazyLock<Regex> = LazyLock::new(|| {
    let tags = "address|article|aside|audio|base|body|button|canvas|caption|code|data|details|dialog|embed|figure|\
                footer|form|frame|head|header|input|label|legend|link|main|map|mark|menu|meta|meter|nav|object|option|\
                output|picture|progress|script|search|section|select|slot|small|source|span|strong|style|summary|table|\
                template|time|title|track|video|[abipqsu]";
    let inputs =
        r#"\btype="(?:password|email|hidden|text|search|number|date|time|file|url|submit)"|autocomplete="[\w-]+""#;
    let sandbox = r"/health\b|DATA_DIR|SECRET_KEY|@\{[\w|]+\}|config\.internal|/etc/passwd|\bexample\.(?:org|com|net)|\.example\b";
    let hashes = r"\$2[aby]\$\d\d\$[\w./]{53}|(?:scrypt|pbkdf2)[\w:]*\$[\w$+/=]+|[A-Za-z0-9]{32,}";
    Regex::new(&format!(r"(?-u)</?(?i:{tags})[\s>/\[(\\]|{inputs}|{sandbox}|{hashes}|\bnode:[\w/]+|\b__[a-z_]+__\b"))
        .expect("the pattern is valid")
});

pub struct Wording {
    synonyms: HashMap<String, String>,
    keep: Vec<String>,
    endings: Vec<Ending>,
}

impl Wording {
    /// A synonym is never a word of `texts`, so no two names can collide.
    pub fn draw<'a>(
        declared: &CaseWords,
        keep: Vec<String>,
        texts: impl Iterator<Item = &'a str>,
        choices: &Choices,
    ) -> Self {
        let present: HashSet<_> = texts.flat_map(|text| words_in(text).map(move |word| &text[word])).collect();
        let present: HashSet<_> = present.into_iter().map(str::to_ascii_lowercase).collect();
        let mut taken = HashSet::new();
        let (mut synonyms, mut plurals) = (HashMap::new(), HashMap::new());
        for (word, mut options) in declared.synonyms() {
            let has_plural = present.contains(&plural(word));
            let is_free = |option: &str, taken: &HashSet<String>| {
                let forms = [Some(option.to_owned()), has_plural.then(|| plural(option))];
                forms.iter().flatten().all(|form| !taken.contains(form) && !is_reserved(form))
            };
            options.retain(|option| is_free(option, &present));
            let Some(chosen) = choices.rank(options, word).into_iter().find(|option| is_free(option, &taken)) else {
                continue;
            };
            taken.extend([chosen.to_owned(), plural(chosen)]);
            synonyms.insert(word.to_owned(), chosen.to_owned());
            plurals.insert(plural(word), plural(chosen));
        }
        plurals.extend(synonyms);
        Self { synonyms: plurals, keep, endings: Vec::new() }
    }

    pub fn with_endings(self, endings: Vec<Ending>) -> Self {
        Self { endings, ..self }
    }

    pub fn synonym(&self, word: &str) -> Option<&str> {
        self.synonyms.get(&word.to_ascii_lowercase()).map(String::as_str)
    }

    pub fn keeps(&self, name: &str) -> bool {
        self.keep.iter().any(|kept| kept == name)
    }

    pub fn apply(&self, text: &str) -> String {
        edits::apply(text, self.edits(text))
    }

    pub fn edits(&self, text: &str) -> Vec<Edit> {
        let mut found: Vec<_> = words_in(text).filter_map(|word| self.declared_in(text, word)).collect();
        if !found.is_empty() {
            let kept = self.kept_in(text);
            found.retain(|(word, _)| !kept.iter().any(|span| span.start < word.end && word.start < span.end));
        }
        let edits = found.into_iter().flat_map(|(word, synonym)| {
            let article = article_before(text, word.start, synonym);
            article.into_iter().chain([Edit::replace(word.clone(), cased_like(&text[word], synonym))])
        });
        let endings = self.endings.iter().flat_map(|ending| {
            ending.places_in(text).map(|dot| Edit::replace(dot..dot + 1, format!("{}.", ending.added)))
        });
        let mut edits: Vec<_> = edits.chain(endings).collect();
        edits.sort_by_key(|edit| edit.range.start);
        edits
    }

    /// The first letters may be the end of an escape, as in `\nnotes` and `%2fnotes`.
    fn declared_in(&self, text: &str, word: Range<usize>) -> Option<(Range<usize>, &str)> {
        let escaped = match text.as_bytes()[..word.start] {
            [.., b'\\'] | [.., b'%', b'0'..=b'9' | b'A'..=b'F'] => 1,
            [.., b'%'] => 2,
            _ => 0,
        };
        let mut starts = [word.start, word.start + escaped].into_iter().filter(|start| *start < word.end);
        starts.find_map(|start| Some((start..word.end, self.synonym(&text[start..word.end])?)))
    }

    fn kept_in(&self, text: &str) -> Vec<Range<usize>> {
        let splits_a_name = |at: usize| text[..at].ends_with(is_name_part) && text[at..].starts_with(is_name_part);
        let declared_spans =
            self.keep.iter().flat_map(|kept| text.match_indices(kept)).map(|(at, kept)| at..at + kept.len());
        let follows_an_escape = |at: usize| matches!(text.as_bytes()[..at], [.., b'\\', _] | [.., b'%', _, _]);
        let declared_spans = declared_spans
            .filter(|span| (!splits_a_name(span.start) || follows_an_escape(span.start)) && !splits_a_name(span.end));
        let is_placeholder = |at: usize| {
            text[at..].starts_with('<') && ["/", "?P", "(?"].iter().any(|start| text[..at].ends_with(start))
        };
        let is_tag_or_other = |span: &Range<usize>| !is_placeholder(span.start) || text[span.start..].starts_with("</");
        declared_spans.chain(KEPT.find_iter(text).map(|found| found.range()).filter(is_tag_or_other)).collect()
    }
}

fn article_before(text: &str, word: usize, synonym: &str) -> Option<Edit> {
    let before = text[..word].strip_suffix(' ')?;
    let rest = before.trim_end_matches(is_name_part);
    let article = &before[rest.len()..];
    let is_article = matches!(article, "a" | "an" | "A" | "An") && !rest.ends_with(['<', '-', '.', '/']);
    let right = if takes_an(synonym) { "an" } else { "a" };
    is_article.then(|| Edit::replace(rest.len()..before.len(), cased_like(article, right)))
}
