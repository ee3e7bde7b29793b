//! Decides which names the syntax trees can follow everywhere. The others are left to the case's words.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::code::Code;
use super::lexicon::is_reserved;
use crate::domain::Language;
use crate::languages;
use crate::languages::{Clue, Kind, NameUse, Reach, Renaming};
use crate::words::{is_upper_case, names_in, words_in};

/// Globals that Django looks for by name.
const CONVENTIONS: [&str; 4] = ["urlpatterns", "register", "app_name", "Command"];
/// They pass their keyword arguments on to the app's own functions.
const FORWARDERS: [&str; 6] = ["", "cls", "partial", "__init__", "as_view", "replace"];

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("the pattern is valid")
}

static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["'][\w.:]*\w["']"#));
static DOTTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w+(?:[.:]\w+)+"));
static CALLED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\| ?|\{%-? | is | is not )\w+|\w+\("));
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[:<]\w+>|\{\w+[:}]"));
static FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w+ ?[=:]"));

/// The names in strings, templates, data and the proof, by how they stand there.
struct Outside<'a> {
    any: HashSet<&'a str>,
    quoted: HashSet<&'a str>,
    /// After a dot or a colon, with the name before it.
    dotted: HashSet<(&'a str, &'a str)>,
    called: HashSet<&'a str>,
    placeholders: HashSet<&'a str>,
    fields: HashSet<&'a str>,
}

impl<'a> Outside<'a> {
    fn read(text: &'a str) -> Self {
        let last =
            |pattern: &Regex| pattern.find_iter(text).filter_map(|found| names_in(found.as_str()).last()).collect();
        let chains = DOTTED.find_iter(text).map(|found| found.as_str());
        Self {
            any: names_in(text).collect(),
            quoted: last(&QUOTED),
            dotted: chains.flat_map(|chain| names_in(chain).zip(names_in(chain).skip(1))).collect(),
            called: last(&CALLED),
            placeholders: last(&PLACEHOLDER),
            fields: last(&FIELD),
        }
    }
}

/// All that is known of an app's names.
pub struct Exposure<'a> {
    /// The first kind of each name that the app defines.
    pub defined: BTreeMap<(&'a str, Reach), Kind>,
    renaming: &'static Renaming,
    used: HashSet<(&'a str, Reach)>,
    clues: HashSet<(Clue, &'a str)>,
    parameters: HashSet<(&'a str, &'a str)>,
    keywords: HashSet<&'a str>,
    modules: HashSet<&'a str>,
    outside: Outside<'a>,
    /// The name of an argument is that of a field in the request.
    binds_fields: bool,
    /// The function or object that the lab starts, which follows its new name.
    entry: &'a str,
    /// Every string that names a Flask view can follow its new name.
    views_follow: bool,
}

impl<'a> Exposure<'a> {
    /// `outside` is all text of the case that is not code.
    pub fn new(code: &'a [Code<'a>], outside: &'a str, language: Language, entry: &'a str, views_follow: bool) -> Self {
        let (mut defined, mut used, mut clues) = (BTreeMap::new(), HashSet::new(), HashSet::new());
        for file in code {
            let is_settings = file.source.contains("ROOT_URLCONF");
            for (name, mention) in file.names() {
                match mention.defines {
                    Some(kind) => drop(
                        defined.entry((name, mention.reach)).and_modify(|own| *own = kind.min(*own)).or_insert(kind),
                    ),
                    None => drop(used.insert((name, mention.reach))),
                }
                used.extend(mention.is_shorthand.then_some((name, Reach::Label)));
                clues.extend((is_settings && is_upper_case(name)).then_some((Clue::FixedGlobal, name)));
            }
            clues.extend(file.survey.clues.iter().map(|(clue, name)| (*clue, name.as_str())));
        }
        let pairs = |pairs: &'a Vec<(String, String)>| pairs.iter().map(|(a, b)| (a.as_str(), b.as_str()));
        let own: HashSet<_> = defined.keys().map(|(name, _)| *name).chain(FORWARDERS).collect();
        let keywords = code.iter().flat_map(|file| pairs(&file.survey.keywords));
        Self {
            keywords: keywords.filter(|(callee, _)| own.contains(callee)).map(|(_, name)| name).collect(),
            parameters: code.iter().flat_map(|file| pairs(&file.survey.parameters)).collect(),
            modules: code.iter().flat_map(|file| names_in(file.file)).collect(),
            binds_fields: code
                .iter()
                .any(|file| file.source.contains("from fastapi") || file.source.contains("graphql")),
            outside: Outside::read(outside),
            defined,
            renaming: &languages::support(language).renaming,
            used,
            clues,
            entry,
            views_follow,
        }
    }

    /// Whether the app has a global of this name.
    pub fn has_global(&self, name: &str) -> bool {
        self.defined.contains_key(&(name, Reach::Global))
            || self.has(Clue::FixedGlobal, name)
            || self.modules.contains(name)
    }

    pub fn can_follow(&self, name: &str, reach: Reach) -> bool {
        let Some(&kind) = self.defined.get(&(name, reach)) else {
            // A promoted parameter is defined as a member alone.
            return reach == Reach::Parameter && self.has(Clue::Promoted, name) && self.can_follow(name, Reach::Member);
        };
        let is_exposed = match reach {
            _ if name.starts_with("__") || words_in(name).next().is_none() => true,
            Reach::Local => self.is_registered(name, kind),
            Reach::Global => self.is_exposed_global(name, kind),
            Reach::Parameter | Reach::Member if self.has(Clue::Promoted, name) => {
                self.is_exposed_parameter(name) || self.is_exposed_member(name, Kind::Variable)
            }
            Reach::Parameter => self.is_exposed_parameter(name),
            Reach::Member => self.is_exposed_member(name, kind),
            Reach::Label | Reach::Free | Reach::Foreign => true,
        };
        !is_exposed
    }

    fn has(&self, clue: Clue, name: &str) -> bool {
        self.clues.contains(&(clue, name))
    }

    fn use_of(&self, name: &str, kind: Kind) -> NameUse {
        NameUse {
            kind,
            names_a_file: self.modules.contains(name),
            is_label: self.used.contains(&(name, Reach::Label)),
            is_in_text: self.outside.any.contains(name),
            is_quoted: self.outside.quoted.contains(name),
            is_dotted: self.outside.dotted.iter().any(|(_, last)| *last == name),
        }
    }

    fn is_handed_over(&self, function: &str) -> bool {
        [Clue::Decorated, Clue::Passed, Clue::InheritingMember].iter().any(|clue| self.has(*clue, function))
    }

    /// Flask calls a view and Jinja a filter by the name of its function, and an ORM names a table after its class.
    fn is_registered(&self, name: &str, kind: Kind) -> bool {
        let is_named = self.outside.quoted.contains(name) || self.outside.called.contains(name);
        if kind == Kind::Class {
            return is_named || (self.has(Clue::MayNameATable, name) && self.names_a_table(name));
        }
        let mut kinds = self.defined.range((name, Reach::Local)..=(name, Reach::Foreign)).map(|(_, kind)| *kind);
        if self.views_follow && kinds.all(|kind| kind == Kind::Handler) {
            return false;
        }
        let is_function = self.has(Clue::Decorated, name) || (kind >= Kind::Function && self.has(Clue::Passed, name));
        is_function && is_named && !self.binds_fields
    }

    fn names_a_table(&self, class: &str) -> bool {
        let bare = |name: &str| name.replace('_', "").to_ascii_lowercase();
        let members = self.used.iter().filter(|(_, reach)| matches!(reach, Reach::Member | Reach::Label));
        let table = bare(class);
        members.map(|(name, _)| name).chain(&self.outside.any).any(|name| bare(name).contains(&table))
    }

    fn is_exposed_global(&self, name: &str, kind: Kind) -> bool {
        let is_used =
            self.used.contains(&(name, Reach::Global)) || self.has(Clue::Decorated, name) || name == self.entry;
        let by_language = (self.renaming.is_global_exposed)(&self.use_of(name, kind));
        let is_in_a_path = |(module, own): &(&str, &str)| *own == name && self.modules.contains(module);
        by_language
            || (!is_used && !self.has(Clue::Subclass, name))
            || CONVENTIONS.contains(&name)
            || self.has(Clue::FixedGlobal, name)
            || self.has(Clue::InsideAModule, name)
            || (self.has(Clue::ModulePassed, "") && self.has(Clue::MemberOfAnything, name))
            || self.used.contains(&(name, Reach::Free))
            || self.outside.dotted.iter().any(is_in_a_path)
            || self.is_registered(name, kind)
    }

    fn is_exposed_parameter(&self, name: &str) -> bool {
        let Outside { any, quoted, placeholders, fields, .. } = &self.outside;
        let is_extracted = ["extract", "compact"].iter().any(|call| self.used.contains(&(call, Reach::Global)));
        let is_bound =
            placeholders.contains(name) || (self.binds_fields && (quoted.contains(name) || fields.contains(name)));
        let is_given_by_name = |(function, own): &(&str, &str)| {
            *own == name
                && ((is_bound && self.is_handed_over(function))
                    || (quoted.contains(name) && self.has(Clue::Subclass, function))
                    || (any.contains(name) && self.has(Clue::Splatted, function)))
        };
        self.keywords.contains(name)
            || (is_extracted && self.has(Clue::Extractable, name) && quoted.contains(name))
            || self.parameters.iter().any(is_given_by_name)
    }

    fn is_exposed_member(&self, name: &str, kind: Kind) -> bool {
        let is_in_text = match kind {
            Kind::Function => (self.renaming.is_method_exposed)(&self.use_of(name, kind)),
            _ => self.outside.any.contains(name),
        };
        is_in_text
            || !self.used.contains(&(name, Reach::Member))
            || self.used.contains(&(name, Reach::Label))
            || self.has(Clue::InheritingMember, name)
            || (is_reserved(name) && (self.has(Clue::MemberOfAnything, name) || self.has(Clue::InsideAModule, name)))
    }
}
