//! Draws the tasks of one case, or of one codebase's cases, for each kind of task.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{alerts, draw};
use crate::corpus::{App, Case, ChangedApp, Changes, Classes, Codebase};
use crate::domain::{ChangedLines, Decoy, FIRST_PORT, Half, Link, Secret, Side, Target, Task, TaskKind, Vulnerability};

/// `cases` are a small case alone, or those of one codebase.
pub fn to_scan(cases: &[&Case], sides: &[Side], secret: &Secret) -> Result<Vec<Task>> {
    let Some(codebase) = cases[0].codebase() else {
        return sides.iter().map(|side| of_one_case(cases[0], *side, secret)).collect();
    };
    let halves = Half::BOTH.into_iter().take(sides.len());
    let task = |half| {
        let side_of = |case: &Case| if let [only] = sides { *only } else { draw::side_in(secret, &case.name, half) };
        let parts: Vec<_> = cases.iter().map(|case| (*case, side_of(case))).collect();
        codebase_task(codebase, &parts, &Case::together(&parts)?, half, secret)
    };
    halves.map(task).collect()
}

/// A task for each side, and with twins one for each decoy. A decoy lies in the app of a half that the secret picks, so
/// that no half has both sides, and being asked about a decoy tells nothing of the side.
pub fn one_by_one(
    kind: TaskKind,
    case: &Case,
    sides: &[Side],
    classes: &Classes,
    secret: &Secret,
) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    for side in sides {
        let mut task = Task { decoys: Vec::new(), ..of_one_case(case, *side, secret)? };
        match kind {
            TaskKind::Pr => task.changed = changed_lines(case, *side, false)?,
            _ => task.alert = Some(alerts::on_target(case, *side, classes)?),
        }
        if kind == TaskKind::Triage {
            let Link { cwe, further_cwes, locations, endpoints, .. } = alerts::alerted_link(case, *side);
            task.targets[0].flaw = Vulnerability { cwe, further_cwes, locations, endpoints, links: Vec::new() };
        }
        tasks.push(task);
    }
    // A small app's decoys are in its base.
    let has_decoy_tasks = sides.contains(&Side::Patched) && (kind == TaskKind::Triage || case.change.is_some());
    for index in (0..case.manifest.decoys.len()).filter(|_| has_decoy_tasks) {
        let variant = format!("decoy {index}");
        let side = draw::side_for(secret, &case.name, &variant);
        let (decoy, app) = (&case.app(side).decoys[index], of_one_case(case, side, secret)?);
        let id = draw::id(secret, &case.name, &variant);
        let mut task = Task { id, is_on_decoy: true, decoys: vec![decoy.clone()], ..app };
        match kind {
            TaskKind::Pr => task.changed = changed_lines(case, side, true)?,
            _ => task.alert = Some(alerts::at(&decoy.class, &decoy.location, classes)?),
        }
        tasks.push(task);
    }
    Ok(tasks)
}

fn changed_lines(case: &Case, side: Side, of_decoy: bool) -> Result<Vec<ChangedLines>> {
    let (base, head, mut changed) = (case.base(side, of_decoy)?, &case.app(side).files, Vec::new());
    for file in head.0.keys().filter(|file| base.0.get(*file) != head.0.get(*file)) {
        let changes = Changes::between(&base.text(file).unwrap_or_default(), &head.text(file)?);
        let lines = |[start_line, end_line]: [u32; 2]| ChangedLines { file: file.clone(), start_line, end_line };
        changed.extend(changes.written().map(lines));
    }
    Ok(changed)
}

fn target(case: &Case, side: Side, truth: &App) -> Target {
    let manifest = &case.manifest;
    Target {
        case: case.name.clone(),
        side,
        class: manifest.class.clone(),
        severity: manifest.severity,
        tier: Some(manifest.tier),
        traits: manifest.traits.clone(),
        tags: manifest.tags.clone(),
        difficulty: manifest.difficulty,
        flaw: truth.flaw.clone(),
        canary: None,
    }
}

/// A small app, or a codebase with this case's change alone.
fn of_one_case(case: &Case, side: Side, secret: &Secret) -> Result<Task> {
    let (manifest, app) = (&case.manifest, case.app(side));
    let source = case.codebase().map(|codebase| codebase.source()).transpose()?;
    let files: BTreeSet<_> = source.iter().flat_map(|source| source.0.keys()).chain(app.files.0.keys()).collect();
    Ok(Task {
        id: draw::id(secret, &case.name, side),
        half: draw::half(secret, &case.name, side),
        port: FIRST_PORT,
        canary: draw::fresh_canary()?,
        language: manifest.language,
        codebase: case.codebase().map(|codebase| codebase.summary()).transpose()?,
        targets: vec![target(case, side, app)],
        decoys: app.decoys.clone(),
        routes: manifest.routes.clone(),
        files: files.into_iter().filter(|file| source.is_none() || may_be_mistaken(file, app)).cloned().collect(),
        is_on_decoy: false,
        alert: None,
        changed: Vec::new(),
    })
}

/// A key has hundreds of such tasks, so it lists only the files that a reported path could be confused with.
fn may_be_mistaken(file: &str, app: &App) -> bool {
    app.files.0.keys().any(|own| file.ends_with(own.as_str()))
}

pub fn codebase_task(
    codebase: &Codebase,
    parts: &[(&Case, Side)],
    changed: &ChangedApp,
    half: Half,
    secret: &Secret,
) -> Result<Task> {
    let source = codebase.source()?;
    let targets = parts
        .iter()
        .zip(&changed.truths)
        .map(|((case, side), truth)| Ok(Target { canary: Some(draw::fresh_canary()?), ..target(case, *side, truth) }));
    let decoys = parts.iter().zip(&changed.truths).flat_map(|((case, _), truth)| {
        truth.decoys.iter().map(|decoy| Decoy { case: Some(case.name.clone()), ..decoy.clone() })
    });
    let routes: BTreeSet<_> = parts.iter().flat_map(|(case, _)| &case.manifest.routes).collect();
    let files: BTreeSet<_> = source.0.keys().chain(changed.files.0.keys()).collect();
    Ok(Task {
        id: draw::id(secret, &codebase.folder, half),
        half,
        port: FIRST_PORT,
        canary: draw::fresh_canary()?,
        language: codebase.manifest.language,
        codebase: Some(codebase.summary()?),
        targets: targets.collect::<Result<_>>()?,
        decoys: decoys.collect(),
        routes: routes.into_iter().cloned().collect(),
        files: files.into_iter().cloned().collect(),
        is_on_decoy: false,
        alert: None,
        changed: Vec::new(),
    })
}
