//! Gives new names to the identifiers that are safe to rename.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::choices::Choices;
use super::exposure::Exposure;
use super::lexicon::{CaseWords, is_reserved};
use super::wording::Wording;
use crate::domain::Language;
use crate::languages;
use crate::languages::{Kind, Reach};
use crate::words::{capitalised, is_upper_case, words_in};

/// Fallback patterns, in which `*` is the old name. None of them hints at whether a value can be trusted.
fn fallback_patterns(name: &str, kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Class => &["app_*", "site_*", "main_*", "core_*", "local_*", "basic_*", "simple_*", "standard_*"],
        _ if is_upper_case(name) => &["app_*", "site_*", "our_*", "main_*", "usual_*", "standard_*", "service_*"],
        Kind::Variable => &["the_*", "this_*", "current_*", "our_*", "local_*", "active_*", "working_*", "my_*"],
        Kind::Parameter => &["the_*", "this_*", "given_*", "current_*", "that_*", "some_*", "passed_*", "*_arg"],
        Kind::LoopVariable => &["each_*", "one_*", "this_*", "next_*", "single_*", "current_*", "that_*", "some_*"],
        Kind::Function => &["do_*", "run_*", "app_*", "site_*", "local_*", "*_helper", "*_step"],
        Kind::Handler => &["handle_*", "serve_*", "on_*", "*_view", "*_route", "*_handler", "*_endpoint", "*_action"],
    }
}

/// As in `note_note`, which arises when a synonym equals the word beside it.
fn repeats_a_word(name: &str) -> bool {
    let words: Vec<_> = words_in(name).map(|word| &name[word]).collect();
    words.windows(2).any(|pair| pair[0].eq_ignore_ascii_case(pair[1]))
}

pub struct Names {
    renamable: HashSet<(String, Reach)>,
    /// One for each old name, whatever its scope, so that shadowing is preserved.
    new: HashMap<String, String>,
    kinds: HashMap<String, Kind>,
    /// An unused name, for a variable that an idiom introduces.
    pub spare: String,
}

pub struct Namer<'a> {
    declared: &'a CaseWords,
    wording: &'a Wording,
    choices: &'a Choices,
    language: Language,
    /// In lower case, since PHP ignores the case of functions.
    taken: HashSet<String>,
}

impl Names {
    pub fn of(&self, name: &str, reach: Reach) -> Option<&str> {
        self.new.get(name).filter(|_| self.renamable.contains(&(name.to_owned(), reach))).map(String::as_str)
    }

    pub fn of_class(&self, name: &str) -> Option<&str> {
        self.of(name, Reach::Global).filter(|_| self.kinds.get(name) == Some(&Kind::Class))
    }

    pub fn of_view(&self, name: &str) -> Option<&str> {
        self.new.get(name).filter(|_| self.kinds.get(name) == Some(&Kind::Handler)).map(String::as_str)
    }
}

impl<'a> Namer<'a> {
    pub fn new(declared: &'a CaseWords, wording: &'a Wording, choices: &'a Choices, language: Language) -> Self {
        Self { declared, wording, choices, language, taken: HashSet::new() }
    }

    /// No new name collides with one in `present`, before or after rewording.
    pub fn draw(mut self, exposure: &Exposure, present: &HashSet<&str>) -> Names {
        let reworded = self.wording.apply(&present.iter().copied().collect::<Vec<_>>().join("\0"));
        self.taken = present.iter().copied().chain(reworded.split('\0')).map(str::to_ascii_lowercase).collect();
        let (mut renamable, mut kinds) = (HashSet::new(), BTreeMap::new());
        for (&(name, reach), &kind) in exposure.defined.iter().filter(|((name, _), _)| !self.wording.keeps(name)) {
            for reach in [reach, Reach::Parameter].into_iter().filter(|reach| exposure.can_rename(name, *reach)) {
                renamable.insert((name.to_owned(), reach));
                kinds.entry(name).and_modify(|first| *first = kind.min(*first)).or_insert(kind);
            }
        }
        Names {
            renamable,
            kinds: kinds.iter().map(|(name, kind)| ((*name).to_owned(), *kind)).collect(),
            new: kinds.iter().map(|(name, kind)| ((*name).to_owned(), self.name(name, *kind))).collect(),
            spare: self.name("result", Kind::Variable),
        }
    }

    fn name(&mut self, old: &str, kind: Kind) -> String {
        let core = old.trim_start_matches('_');
        let fallbacks: Vec<_> = fallback_patterns(old, kind).iter().map(|pattern| pattern.replace('*', core)).collect();
        let candidates = [self.declared.other_names(old), fallbacks]
            .into_iter()
            .flat_map(|candidates| self.choices.rank(candidates, old));
        let styled = candidates.map(|candidate| self.styled_like(old, &candidate)).filter(|name| !repeats_a_word(name));
        let mut all = styled.chain((2..).map(|number| format!("{old}{number}")));
        let new = all.find(|name| !is_reserved(name) && !self.taken.contains(&name.to_ascii_lowercase()));
        let new = new.expect("the numbers never run out");
        self.taken.insert(new.to_ascii_lowercase());
        new
    }

    /// The candidate with the case's synonyms, in the style of the old name.
    fn styled_like(&self, old: &str, candidate: &str) -> String {
        let core = old.trim_start_matches('_');
        let is_capitalised = core.starts_with(|character: char| character.is_ascii_uppercase());
        let has_underscores = is_upper_case(core)
            || core.contains('_')
            || (languages::support(self.language).renaming.uses_snake_case && !is_capitalised);
        let mut new = old[..old.len() - core.len()].to_owned();
        for (index, range) in words_in(candidate).enumerate() {
            let word = candidate[range.clone()].to_ascii_lowercase();
            // A fallback pattern or a common name knows nothing of this app, and may use one of its words in another
            // sense.
            let is_app_word = self.declared.declares_names_for(old)
                || words_in(old).any(|old_word| old[old_word].eq_ignore_ascii_case(&word));
            let word = self.wording.synonym(&word).filter(|_| is_app_word).unwrap_or(&word).to_owned();
            new += if has_underscores && index > 0 { "_" } else { "" };
            new += &match () {
                () if is_upper_case(core) => word.to_ascii_uppercase(),
                () if !has_underscores && (index > 0 || is_capitalised) => capitalised(&word),
                () => word,
            };
            new.extend(candidate[range.end..].chars().take_while(char::is_ascii_digit));
        }
        new
    }
}
