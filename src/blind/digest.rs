//! The digests that say whether two keys or results are of the same cases.

use anyhow::Result;
use serde::Serialize;

use crate::corpus::{App, Case, Tree, locations_in};
use crate::domain::{ClassSets, Location, Side, Suite};

/// `cases` are those taken from one suite.
pub fn suite(cases: &[&Case], version: String, classes: &ClassSets) -> Result<Suite> {
    let apps_digest = of_each_side(cases, |case, app| {
        let lab = &case.manifest.lab;
        Ok((app.files.digest(), lab, lab.victim.as_ref().map(|victim| (&victim.username, &victim.password))))
    })?;
    let digest = of_each_side(cases, |case, app| {
        let manifest = &case.manifest;
        Ok((&apps_digest, manifest.severity, &app.flaw, &app.decoys, &manifest.routes, class_sets(case, classes)))
    })?;
    let name = cases[0].name.suite().to_owned();
    Ok(Suite { name, version, digest, apps_digest: Some(apps_digest), published_digest: None })
}

/// The digest that the first release stored for these cases. It did not cover `[lab]`, and its ground truth had no
/// further CWEs and took each template whole.
pub fn as_first_released(cases: &[&Case], classes: &ClassSets) -> Result<String> {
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

fn class_sets<'a>(case: &'a Case, classes: &'a ClassSets) -> impl Serialize + 'a {
    case.classes().map(|class| (class, &classes[class])).collect::<Vec<_>>()
}

fn of_each_side<'a, T: Serialize>(cases: &[&'a Case], part: impl Fn(&'a Case, &'a App) -> Result<T>) -> Result<String> {
    let mut parts = Tree::default();
    for case in cases {
        for side in Side::BOTH {
            parts.put(&format!("{}/{side}", case.name), serde_json::to_vec(&part(case, case.app(side))?)?);
        }
    }
    Ok(parts.digest())
}
