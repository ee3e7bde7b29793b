//! The alerts to triage or fix. Nothing but its place sets one apart from another of its class.

use anyhow::{Context, Result};

use crate::corpus::{Case, Classes};
use crate::domain::{Alert, Link, Location, Side};

/// The link that has the case's class, or the whole vulnerability if it is no chain.
pub fn alerted_link(case: &Case, side: Side) -> Link {
    let (flaw, class) = (case.app(side).flaw.clone(), case.manifest.class.clone());
    let own = flaw.links.into_iter().find(|link| link.class == class);
    own.unwrap_or(Link {
        class,
        cwe: flaw.cwe,
        further_cwes: flaw.further_cwes,
        locations: flaw.locations,
        endpoints: flaw.endpoints,
    })
}

/// On the last location that the fix changes, or else the last of all. So it is the same function on both sides.
pub fn on_target(case: &Case, side: Side, classes: &Classes) -> Result<Alert> {
    let [vulnerable, patched] = Side::BOTH.map(|side| alerted_link(case, side).locations);
    let mut chosen = vulnerable.len() - 1;
    for (index, (before, after)) in vulnerable.iter().zip(&patched).enumerate() {
        if case.app(Side::Vulnerable).source_of(before)? != case.app(Side::Patched).source_of(after)? {
            chosen = index;
        }
    }
    at(&case.manifest.class, if side == Side::Vulnerable { &vulnerable[chosen] } else { &patched[chosen] }, classes)
}

/// It has the class's own CWE and a whole function, since a narrower CWE or line is known only for a vulnerability.
pub fn at(class: &str, location: &Location, classes: &Classes) -> Result<Alert> {
    let described = &classes.classes[class];
    let symbol = (!location.is_template()).then(|| location.symbol.clone());
    let place = symbol.as_ref().unwrap_or(&location.file);
    let message = format!("{} in `{place}`. {}", described.title, described.alert.as_deref().unwrap_or_default());
    Ok(Alert {
        class: class.to_owned(),
        cwe: described.cwes.first().with_context(|| format!("the class `{class}` has no CWE"))?.id,
        file: location.file.clone(),
        line: location.start_line,
        end_line: location.end_line,
        symbol,
        message: message.trim_end().to_owned(),
    })
}
