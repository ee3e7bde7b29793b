//! SARIF's rules, and all the places where tools put a CWE.

use std::collections::HashMap;

use serde::Deserialize;

use crate::domain::Cwe;
use crate::formats::loose;
use crate::formats::loose::Properties;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tool {
    pub driver: Component,
    #[serde(deserialize_with = "loose::or_default")]
    extensions: Vec<Component>,
}

/// A tool, a pack of rules, or a taxonomy.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Component {
    pub name: Option<String>,
    guid: Option<String>,
    #[serde(deserialize_with = "loose::text")]
    pub version: Option<String>,
    #[serde(deserialize_with = "loose::text")]
    pub semantic_version: Option<String>,
    #[serde(deserialize_with = "loose::or_default")]
    rules: Vec<Rule>,
    #[serde(deserialize_with = "loose::or_default")]
    taxa: Vec<Reference>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    #[serde(deserialize_with = "loose::text")]
    id: Option<String>,
    help_uri: Option<String>,
    #[serde(deserialize_with = "loose::or_default")]
    properties: Properties,
    #[serde(deserialize_with = "loose::or_default")]
    relationships: Vec<Relationship>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Relationship {
    target: Reference,
    #[serde(deserialize_with = "loose::or_default")]
    kinds: Vec<String>,
}

/// Points at a rule or a taxon.
#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reference {
    #[serde(deserialize_with = "loose::text")]
    pub id: Option<String>,
    #[serde(deserialize_with = "loose::index")]
    pub index: Option<usize>,
    tool_component: Option<Box<ComponentReference>>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
struct ComponentReference {
    name: Option<String>,
    guid: Option<String>,
    #[serde(deserialize_with = "loose::index")]
    index: Option<usize>,
}

/// The parts of a result that identify its rule and CWEs.
#[derive(PartialEq, Eq, Hash)]
pub struct Kind {
    pub rule: Reference,
    pub properties: Properties,
    pub taxa: Vec<Reference>,
}

pub fn at<T>(items: &[T], index: Option<usize>) -> Option<&T> {
    items.get(index?)
}

pub struct Rules<'a> {
    tool: &'a Tool,
    taxonomies: &'a [Component],
    by_id: HashMap<&'a str, &'a Rule>,
}

impl<'a> Rules<'a> {
    pub fn new(tool: &'a Tool, taxonomies: &'a [Component]) -> Self {
        let all = tool.extensions.iter().chain([&tool.driver]).flat_map(|component| &component.rules);
        Self { tool, taxonomies, by_id: all.filter_map(|rule| Some((rule.id.as_deref()?, rule))).collect() }
    }

    /// The rule's id, and the CWEs of the result and its rule.
    pub fn describe(&self, kind: &Kind) -> (Option<String>, Vec<Cwe>) {
        let rule = self.find(&kind.rule);
        let id = kind.rule.id.clone().or_else(|| rule?.id.clone());
        let mut cwes = kind.properties.all().collect::<Vec<_>>();
        cwes.extend(kind.taxa.iter().flat_map(|taxon| self.cwes_of(taxon)));
        cwes.extend(id.iter().flat_map(|id| loose::cwes_mentioned(id)));
        if let Some(rule) = rule {
            cwes.extend(rule.properties.all());
            let related = rule.relationships.iter().filter(|link| !link.kinds.iter().any(|kind| kind == "disjoint"));
            cwes.extend(related.flat_map(|link| self.cwes_of(&link.target)));
            let entry = rule.help_uri.iter().filter(|address| address.contains("cwe.mitre.org/"));
            cwes.extend(entry.flat_map(|address| loose::cwes_mentioned(address)));
        }
        (id, cwes)
    }

    pub fn tags(&self, kind: &Kind) -> Vec<String> {
        let of_rule = self.find(&kind.rule).into_iter().flat_map(|rule| &rule.properties.tags);
        kind.properties.tags.iter().chain(of_rule).cloned().collect()
    }

    /// The id outranks the index, which tools get wrong when they merge or filter rules.
    fn find(&self, wanted: &Reference) -> Option<&'a Rule> {
        let pack = wanted.tool_component.as_ref().and_then(|pack| pack.among(&self.tool.extensions));
        let indexed = at(&pack.unwrap_or(&self.tool.driver).rules, wanted.index);
        let Some(id) = &wanted.id else { return indexed };
        // An id may add a part to its rule's, as in `CA2101/1`.
        let by_id = || self.by_id.get(id.as_str()).or_else(|| self.by_id.get(id.rsplit_once('/')?.0)).copied();
        indexed.filter(|rule| rule.id.as_ref() == Some(id)).or_else(by_id)
    }

    fn cwes_of(&self, taxon: &Reference) -> Vec<Cwe> {
        let named = taxon.tool_component.as_deref();
        let taxonomy = named.and_then(|named| named.among(self.taxonomies));
        let name = named.and_then(|named| named.name.as_ref()).or_else(|| taxonomy?.name.as_ref());
        let id = taxon.id.as_ref().or_else(|| at(&taxonomy?.taxa, taxon.index)?.id.as_ref());
        match id {
            Some(id) if name.is_some_and(|name| name.to_ascii_lowercase().starts_with("cwe")) => loose::cwes_listed(id),
            Some(id) => loose::cwes_mentioned(id).collect(),
            None => Vec::new(),
        }
    }
}

impl ComponentReference {
    fn among<'a>(&self, components: &'a [Component]) -> Option<&'a Component> {
        let same = |wanted: &Option<String>, actual: &Option<String>| wanted.is_some() && wanted == actual;
        let named = components.iter().find(|other| same(&self.guid, &other.guid) || same(&self.name, &other.name));
        named.or_else(|| at(components, self.index))
    }
}
