//! Recognises the cases of a suite digest, whichever release made it.

use std::sync::Arc;

use anyhow::Result;

use crate::corpus::{Case, locations_in};
use crate::domain::{ClassSets, Location, Suite};
use crate::tasks::{Selection, class_sets, of_each_side};

/// Whether `stored` names these apps, whatever has been corrected in their ground truth since.
pub fn has_apps_of(selection: &Selection, stored: &Suite) -> bool {
    if stored.apps_digest.is_some() {
        return selection.suites.iter().any(|suite| suite.apps_digest == stored.apps_digest);
    }
    let cases = selection.cases.values().map(Arc::as_ref).filter(|case| case.name.suite() == stored.name);
    first_release_digest(&cases.collect::<Vec<_>>(), &selection.classes).is_ok_and(|digest| digest == stored.digest)
}

/// Whether the first release stored `suites` for just these cases.
pub fn was_released_as(selection: &Selection, suites: &[Suite]) -> bool {
    suites.len() == selection.suites.len()
        && suites.iter().all(|suite| suite.apps_digest.is_none() && has_apps_of(selection, suite))
}

/// The digest that the first release stored for these cases. It did not cover `[lab]`, and its ground truth had no
/// further CWEs and took each template whole.
fn first_release_digest(cases: &[&Case], classes: &ClassSets) -> Result<String> {
    of_each_side(cases, |case, app| {
        let (mut flaw, mut decoys) = (app.flaw.clone(), app.decoys.clone());
        flaw.further_cwes.clear();
        flaw.links.iter_mut().for_each(|link| link.further_cwes.clear());
        let of_links = flaw.links.iter_mut().flat_map(|link| &mut link.locations);
        let all = flaw.locations.iter_mut().chain(of_links).chain(decoys.iter_mut().map(|decoy| &mut decoy.location));
        for location in all.filter(|location| Location::is_template(location)) {
            *location = locations_in(&app.files, &location.file)?.swap_remove(0);
        }
        let manifest = &case.manifest;
        Ok((app.files.digest(), manifest.severity, flaw, decoys, &manifest.routes, class_sets(case, classes)))
    })
}
