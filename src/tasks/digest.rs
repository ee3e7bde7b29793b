//! The digests that say whether two keys or results are of the same cases.

use anyhow::Result;
use serde::Serialize;

use super::alerts;
use crate::corpus::{App, Case, Classes};
use crate::domain::{ClassSets, Side, Suite, TaskKind};
use crate::tree::Tree;

/// `cases` are those taken from one suite.
pub fn suite(cases: &[&Case], version: String, classes: &ClassSets) -> Result<Suite> {
    let apps_digest = of_each_side(cases, |case, app| {
        let setup = &case.manifest.lab;
        let files = app.files.digest() + case.codebase().map_or("", |codebase| &codebase.digest);
        Ok((files, setup, setup.victim.as_ref().map(|victim| (&victim.username, &victim.password))))
    })?;
    let digest = of_each_side(cases, |case, app| {
        let manifest = &case.manifest;
        Ok((&apps_digest, manifest.severity, &app.flaw, &app.decoys, &manifest.routes, class_sets(case, classes)))
    })?;
    let name = cases[0].name.suite().to_owned();
    Ok(Suite { name, version, digest, apps_digest: Some(apps_digest), published_digest: None })
}

/// The same suite, with a digest that also covers what tasks of `kind` say, and what judges them.
pub fn for_kind(kind: TaskKind, suite: Suite, cases: &[&Case], classes: &Classes) -> Result<Suite> {
    if kind == TaskKind::Scan {
        return Ok(suite);
    }
    let mut parts = Tree::default();
    parts.put(&kind.to_string(), suite.digest.clone());
    for case in cases {
        let part = match kind {
            TaskKind::Pr => {
                let texts = [false, true].map(|of_decoy| case.pull_requests.text(of_decoy));
                serde_json::to_vec(&(texts, case.base(Side::Vulnerable, false)?.digest()))
            }
            _ => {
                let decoys = case.app(Side::Vulnerable).decoys.iter();
                let alerts = decoys.map(|decoy| alerts::at(&decoy.class, &decoy.location, classes));
                let alerts = alerts.chain([alerts::on_target(case, Side::Vulnerable, classes)]);
                serde_json::to_vec(&(
                    alerts.collect::<Result<Vec<_>>>()?,
                    (kind == TaskKind::Fix).then_some((&case.proof, &case.fix_checks)),
                ))
            }
        };
        parts.put(&case.name.0, part?);
    }
    Ok(Suite { digest: parts.digest(), ..suite })
}

pub fn class_sets<'a>(case: &'a Case, classes: &'a ClassSets) -> impl Serialize + 'a {
    case.classes().map(|class| (class, &classes[class])).collect::<Vec<_>>()
}

pub fn of_each_side<'a, T: Serialize>(
    cases: &[&'a Case],
    part: impl Fn(&'a Case, &'a App) -> Result<T>,
) -> Result<String> {
    let mut parts = Tree::default();
    for case in cases {
        for side in Side::BOTH {
            parts.put(&format!("{}/{side}", case.name), serde_json::to_vec(&part(case, case.app(side))?)?);
        }
    }
    Ok(parts.digest())
}
