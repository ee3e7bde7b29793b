//! Decides which names are safe to rename, because the syntax trees show every reference to them.
//! The others are exposed, and change only through the words in `edition.toml`.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::code::Code;
use super::lexicon::is_reserved;
use crate::domain::Language;
use crate::languages;
use crate::languages::{Kind, NameFlag, NameUse, Reach, Renaming};
use crate::words::{is_upper_case, names_in, words_in};

/// Globals that Django looks for by name.
const CONVENTIONS: [&str; 4] = ["urlpatterns", "register", "app_name", "Command"];
/// They pass their keyword arguments on to the app's functions.
const FORWARDERS: [&str; 6] = ["", "cls", "partial", "__init__", "as_view", "replace"];

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?-u){text}")).expect("the pattern is valid")
}

static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["'][\w.:]*\w["']"#));
static DOTTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w+(?:[.:]\w+)+"));
static CALLED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\| ?|\{%-? | is | is not )\w+|\w+\("));
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[:<]\w+>|\{\w+[:}]"));
static FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w+ ?[=:]"));

/// The names in strings, templates, data and the proof, by how they appear there.
struct TextReferences<'a> {
    any: HashSet<&'a str>,
    quoted: HashSet<&'a str>,
    /// After a dot or a colon, with the name before it.
    dotted: HashSet<(&'a str, &'a str)>,
    called: HashSet<&'a str>,
    placeholders: HashSet<&'a str>,
    fields: HashSet<&'a str>,
}

impl<'a> TextReferences<'a> {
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
    flags: HashSet<(NameFlag, &'a str)>,
    parameters: HashSet<(&'a str, &'a str)>,
    keywords: HashSet<&'a str>,
    modules: HashSet<&'a str>,
    outside: TextReferences<'a>,
    /// Whether the framework binds request fields to parameters by name.
    binds_fields: bool,
    /// The function or object that the sandbox starts. The manifest is updated when it is renamed.
    entry: &'a str,
    /// Whether every string that names a Flask view can be updated when the view is renamed.
    can_rename_views: bool,
}

impl<'a> Exposure<'a> {
    /// `outside` is all text of the case that is not code.
    pub fn new(
        code: &'a [Code<'a>],
        outside: &'a str,
        language: Language,
        entry: &'a str,
        can_rename_views: bool,
    ) -> Self {
        let (mut defined, mut used, mut flags) = (BTreeMap::new(), HashSet::new(), HashSet::new());
        for file in code {
            let is_settings = file.source.contains("ROOT_URLCONF");
            for (name, mention) in file.names() {
                match mention.defines {
                    Some(kind) => drop(
                        defined
                            .entry((name, mention.reach))
                            .and_modify(|first| *first = kind.min(*first))
                            .or_insert(kind),
                    ),
                    None => drop(used.insert((name, mention.reach))),
                }
                used.extend(mention.is_shorthand.then_some((name, Reach::Label)));
                flags.extend((is_settings && is_upper_case(name)).then_some((NameFlag::FixedGlobal, name)));
            }
            flags.extend(file.name_index.flags.iter().map(|(flag, name)| (*flag, name.as_str())));
        }
        let pairs = |pairs: &'a Vec<(String, String)>| pairs.iter().map(|(a, b)| (a.as_str(), b.as_str()));
        let app_callees: HashSet<_> = defined.keys().map(|(name, _)| *name).chain(FORWARDERS).collect();
        let keywords = code.iter().flat_map(|file| pairs(&file.name_index.keywords));
        Self {
            keywords: keywords.filter(|(callee, _)| app_callees.contains(callee)).map(|(_, name)| name).collect(),
            parameters: code.iter().flat_map(|file| pairs(&file.name_index.parameters)).collect(),
            modules: code.iter().flat_map(|file| names_in(file.file)).collect(),
            binds_fields: code
                .iter()
                .any(|file| file.source.contains("from fastapi") || file.source.contains("graphql")),
            outside: TextReferences::read(outside),
            defined,
            renaming: &languages::support(language).renaming,
            used,
            flags,
            entry,
            can_rename_views,
        }
    }

    /// Whether the app has a global of this name.
    pub fn has_global(&self, name: &str) -> bool {
        self.defined.contains_key(&(name, Reach::Global))
            || self.has(NameFlag::FixedGlobal, name)
            || self.modules.contains(name)
    }

    pub fn can_rename(&self, name: &str, reach: Reach) -> bool {
        let Some(&kind) = self.defined.get(&(name, reach)) else {
            // A promoted parameter is defined as a member alone.
            return reach == Reach::Parameter
                && self.has(NameFlag::Promoted, name)
                && self.can_rename(name, Reach::Member);
        };
        let is_exposed = match reach {
            _ if name.starts_with("__") || words_in(name).next().is_none() => true,
            Reach::Local => self.is_registered(name, kind),
            Reach::Global => self.is_exposed_global(name, kind),
            Reach::Parameter | Reach::Member if self.has(NameFlag::Promoted, name) => {
                self.is_exposed_parameter(name) || self.is_exposed_member(name, Kind::Variable)
            }
            Reach::Parameter => self.is_exposed_parameter(name),
            Reach::Member => self.is_exposed_member(name, kind),
            Reach::Label | Reach::Free | Reach::Foreign => true,
        };
        !is_exposed
    }

    fn has(&self, flag: NameFlag, name: &str) -> bool {
        self.flags.contains(&(flag, name))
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

    fn may_be_called_by_framework(&self, function: &str) -> bool {
        [NameFlag::Decorated, NameFlag::Passed, NameFlag::InheritingMember].iter().any(|flag| self.has(*flag, function))
    }

    /// Flask calls a view and Jinja a filter by the name of its function, and an ORM names a table after its class.
    fn is_registered(&self, name: &str, kind: Kind) -> bool {
        let is_named = self.outside.quoted.contains(name) || self.outside.called.contains(name);
        if kind == Kind::Class {
            return is_named || (self.has(NameFlag::MayNameATable, name) && self.names_a_table(name));
        }
        let mut kinds = self.defined.range((name, Reach::Local)..=(name, Reach::Foreign)).map(|(_, kind)| *kind);
        if self.can_rename_views && kinds.all(|kind| kind == Kind::Handler) {
            return false;
        }
        let is_function =
            self.has(NameFlag::Decorated, name) || (kind >= Kind::Function && self.has(NameFlag::Passed, name));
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
            self.used.contains(&(name, Reach::Global)) || self.has(NameFlag::Decorated, name) || name == self.entry;
        let by_language = (self.renaming.is_global_exposed)(&self.use_of(name, kind));
        let is_in_a_path = |(module, member): &(&str, &str)| *member == name && self.modules.contains(module);
        by_language
            || (!is_used && !self.has(NameFlag::Subclass, name))
            || CONVENTIONS.contains(&name)
            || self.has(NameFlag::FixedGlobal, name)
            || self.has(NameFlag::InsideAModule, name)
            || (self.has(NameFlag::ModulePassed, "") && self.has(NameFlag::MemberOfAnything, name))
            || self.used.contains(&(name, Reach::Free))
            || self.outside.dotted.iter().any(is_in_a_path)
            || self.is_registered(name, kind)
    }

    fn is_exposed_parameter(&self, name: &str) -> bool {
        let TextReferences { any, quoted, placeholders, fields, .. } = &self.outside;
        let is_extracted = ["extract", "compact"].iter().any(|call| self.used.contains(&(call, Reach::Global)));
        let is_bound =
            placeholders.contains(name) || (self.binds_fields && (quoted.contains(name) || fields.contains(name)));
        let is_given_by_name = |(function, parameter): &(&str, &str)| {
            *parameter == name
                && ((is_bound && self.may_be_called_by_framework(function))
                    || (quoted.contains(name) && self.has(NameFlag::Subclass, function))
                    || (any.contains(name) && self.has(NameFlag::Splatted, function)))
        };
        self.keywords.contains(name)
            || (is_extracted && self.has(NameFlag::Extractable, name) && quoted.contains(name))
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
            || self.has(NameFlag::InheritingMember, name)
            || (is_reserved(name)
                && (self.has(NameFlag::MemberOfAnything, name) || self.has(NameFlag::InsideAModule, name)))
    }
}
