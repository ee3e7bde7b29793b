//! A codebase with changes applied, and each change's ground truth resolved to its lines there.

use anyhow::{Context, Result, bail, ensure};

use super::app::{App, ids};
use super::change::{Change, Written, apply};
use super::manifest::Manifest;
use super::symbols::{self, Parsed};
use crate::domain::{CaseName, Decoy, Location, Side, Vulnerability};
use crate::languages::is_template;
use crate::tree::Tree;

/// One variant of one case.
pub(super) struct Part<'a> {
    pub name: &'a CaseName,
    pub manifest: &'a Manifest,
    pub change: &'a Change,
    pub side: Side,
}

pub struct ChangedApp {
    /// Only the files that are edited or hold a location, and `auth.json`.
    pub files: Tree,
    /// For each case, in the order given. Their `files` are empty.
    pub truths: Vec<App>,
}

struct Resolver<'a> {
    source: &'a Tree,
    files: Tree,
    written: Vec<Written<'a>>,
    parsed: Parsed,
}

impl ChangedApp {
    /// `parts` are of one codebase.
    pub(super) fn of(parts: &[Part]) -> Result<Self> {
        let source = parts.first().context("there is no case")?.change.codebase.source()?;
        let (files, written) = apply(&source, parts.iter().map(|part| (part.name, part.change, part.side)))?;
        let mut resolver = Resolver { source: &source, files, written, parsed: Parsed::new() };
        resolver.include("auth.json")?;
        let truths = parts.iter().map(|part| resolver.truth(part).with_context(|| format!("{}: case.toml", part.name)));
        let truths = truths.collect::<Result<Vec<_>>>()?;
        check_apart(parts, &truths)?;
        Ok(Self { files: resolver.files, truths })
    }
}

impl Resolver<'_> {
    fn include(&mut self, file: &str) -> Result<()> {
        if !self.files.0.contains_key(file) {
            self.files
                .put(file, self.source.0.get(file).with_context(|| format!("the codebase has no {file}"))?.clone());
        }
        Ok(())
    }

    fn truth(&mut self, Part { name, manifest, .. }: &Part) -> Result<App> {
        let (declared, mut locations, mut decoys) = (&manifest.flaw, Vec::new(), Vec::new());
        for place in &declared.locations {
            locations.extend(self.resolve(name, false, &place.file, place.symbol.as_deref())?);
        }
        for decoy in &manifest.decoys {
            let found = self.resolve(name, true, &decoy.file, decoy.symbol.as_deref())?;
            let Ok([location]) = <[_; 1]>::try_from(found) else {
                bail!("a decoy without a `symbol` has one edit in {}", decoy.file);
            };
            let (class, endpoints) = (decoy.class.clone(), decoy.endpoints.clone());
            decoys.push(Decoy { case: None, class, cwe: decoy.cwe, severity: decoy.severity, location, endpoints });
        }
        let (further_cwes, endpoints) = (ids(&declared.further_cwes), declared.endpoints.clone());
        let flaw = Vulnerability { cwe: manifest.cwe, further_cwes, locations, endpoints, links: Vec::new() };
        Ok(App { files: Tree::default(), flaw, decoys })
    }

    fn resolve(&mut self, case: &CaseName, is_decoy: bool, file: &str, symbol: Option<&str>) -> Result<Vec<Location>> {
        self.include(file)?;
        let is_own = |edit: &&Written| (edit.case, edit.is_decoy, edit.file) == (case, is_decoy, file);
        let own: Vec<_> = self.written.iter().filter(is_own).map(|edit| edit.lines).collect();
        if symbol.is_none() && !own.is_empty() {
            let name = file.rsplit('/').next().unwrap_or(file);
            let location = |[start_line, end_line]: [u32; 2]| Location {
                file: file.to_owned(),
                symbol: name.to_owned(),
                start_line,
                end_line,
            };
            return Ok(own.into_iter().map(location).collect());
        }
        ensure!(symbol.is_some() || is_template(file), "the change does not edit {file}, so give a `symbol` in it");
        // Real code defines a name twice, as for a property and its setter.
        let is_edited = |location: &Location| {
            own.iter().any(|[first, last]| *first <= location.end_line && location.start_line <= *last)
        };
        Ok(vec![symbols::resolve_preferring(&self.files, file, symbol, &mut self.parsed, is_edited)?])
    }
}

/// A finding at a shared location could be for either.
fn check_apart(parts: &[Part], truths: &[App]) -> Result<()> {
    let mut all = Vec::new();
    for (Part { name, .. }, truth) in parts.iter().zip(truths) {
        all.extend(truth.flaw.locations.iter().map(|location| (name.to_string(), location)));
        all.extend(truth.decoys.iter().map(|decoy| (format!("the decoy of {name}"), &decoy.location)));
    }
    for (index, (one, first)) in all.iter().enumerate() {
        let overlaps = |second: &Location| {
            first.file == second.file && (first.holds(second.start_line) || second.holds(first.start_line))
        };
        if let Some((other, _)) = all[..index].iter().find(|(other, second)| other != one && overlaps(second)) {
            bail!("{one} and {other} share the location {first}");
        }
    }
    Ok(())
}
