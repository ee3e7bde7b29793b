//! Splits a finding by the classes of its CWEs.

use std::collections::BTreeSet;

use crate::domain::{ClassSets, Cwe, Link};

/// Burp and CodeQL tag one weakness with up to this many classes.
const MAX_CLASSES: usize = 3;

/// What counts as one finding.
pub struct Claim<'a> {
    /// Empty when it has no CWE of any class.
    pub classes: Vec<&'a str>,
    cwes: BTreeSet<Cwe>,
}

impl Claim<'_> {
    pub fn is_of(&self, class: &str) -> bool {
        self.classes.contains(&class)
    }

    pub fn describes(&self, link: &Link) -> bool {
        self.is_of(&link.class) || link.further_cwes.iter().any(|cwe| self.cwes.contains(cwe))
    }
}

/// One claim, or for a long list of CWEs one for each class, so that such a list costs precision. A class that a
/// finding reaches only through another's CWEs is no further class: CWE-94 names two, and is still one claim.
pub fn claims<'a>(classes: &'a ClassSets, cwes: &[Cwe]) -> Vec<Claim<'a>> {
    let among = |set: &BTreeSet<Cwe>| cwes.iter().copied().filter(|cwe| set.contains(cwe)).collect::<BTreeSet<_>>();
    let mut reached: Vec<_> = classes.iter().map(|(name, set)| (name.as_str(), among(set))).collect();
    reached.retain(|(_, cwes)| !cwes.is_empty());
    reached.sort_by_key(|(_, cwes)| std::cmp::Reverse(cwes.len()));
    let mut claims: Vec<Claim> = Vec::new();
    for (name, cwes) in reached {
        match claims.iter_mut().find(|claim| cwes.is_subset(&claim.cwes)) {
            Some(claim) => claim.classes.push(name),
            None => claims.push(Claim { classes: vec![name], cwes }),
        }
    }
    if claims.len() > MAX_CLASSES {
        return claims;
    }
    let mut classes: Vec<_> = claims.into_iter().flat_map(|claim| claim.classes).collect();
    classes.sort_unstable();
    vec![Claim { classes, cwes: cwes.iter().copied().collect() }]
}
