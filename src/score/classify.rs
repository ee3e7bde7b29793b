//! Splits a finding by the classes of its CWEs.

use std::collections::{BTreeMap, BTreeSet};

use crate::corpus::Cwe;

/// The classes for which one part of a finding stands. It has several only when they share its CWEs.
pub type Classes<'a> = Vec<&'a str>;

/// One part for each class, so that a long list of CWEs costs precision. A class that a finding reaches only through
/// CWEs of another part joins that part: CWE-94 names two classes, and is still one claim.
pub fn parts<'a>(classes: &'a BTreeMap<String, BTreeSet<Cwe>>, cwes: &[Cwe]) -> Vec<Classes<'a>> {
    let own = |set: &BTreeSet<Cwe>| cwes.iter().copied().filter(|cwe| set.contains(cwe)).collect::<BTreeSet<_>>();
    let mut reached: Vec<_> = classes.iter().map(|(name, set)| (name.as_str(), own(set))).collect();
    reached.retain(|(_, own)| !own.is_empty());
    reached.sort_by_key(|(_, own)| std::cmp::Reverse(own.len()));
    let mut parts: Vec<(Classes, BTreeSet<Cwe>)> = Vec::new();
    for (name, own) in reached {
        match parts.iter_mut().find(|(_, covered)| own.is_subset(covered)) {
            Some((names, _)) => names.push(name),
            None => parts.push((vec![name], own)),
        }
    }
    parts.into_iter().map(|(names, _)| names).collect()
}
