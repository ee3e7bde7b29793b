//! One side of a case: its files, and the ground truth resolved to their lines.

use anyhow::{Context, Result, ensure};

use super::classes::CweEntry;
use super::manifest::{Manifest, Place};
use super::{symbols, twin};
use crate::domain::{Cwe, Decoy, Link, Location, Vulnerability};
use crate::languages::is_template;
use crate::tree::Tree;

#[derive(Debug)]
pub struct App {
    /// In a codebase, only those that the case edits or names.
    pub files: Tree,
    pub flaw: Vulnerability,
    pub decoys: Vec<Decoy>,
}

/// Resolves a declared location to lines on both sides.
struct Resolver<'a> {
    sides: [&'a Tree; 2],
    parsed: symbols::Parsed,
}

impl Resolver<'_> {
    fn on_both(&mut self, file: &str, symbol: Option<&str>, lines: Option<[u32; 2]>) -> Result<[Location; 2]> {
        let vulnerable = symbols::resolve(self.sides[0], file, symbol, &mut self.parsed).context("case.toml")?;
        let patched = symbols::resolve(self.sides[1], file, symbol, &mut self.parsed).context("after fix.patch")?;
        if !is_template(file) {
            ensure!(
                lines.is_none(),
                "case.toml: {file} is not a template, so give a `symbol` in it instead of `lines`"
            );
            return Ok([vulnerable, patched]);
        }
        let changes = twin::Changes::between(&self.sides[0].text(file)?, &self.sides[1].text(file)?);
        let Some([first, last]) = lines.or(changes.span()) else { return Ok([vulnerable, patched]) };
        let is_inside = first <= last && vulnerable.holds(first) && vulnerable.holds(last);
        ensure!(is_inside || lines.is_none(), "case.toml: {file} has no lines {first} to {last}");
        let narrowed = |whole: Location, [first, last]: [u32; 2]| {
            let start_line = first.clamp(1, whole.end_line);
            Location { start_line, end_line: last.clamp(start_line, whole.end_line), ..whole }
        };
        Ok([narrowed(vulnerable, [first, last]), narrowed(patched, changes.follow([first, last]))])
    }

    fn all(&mut self, places: &[Place]) -> Result<[Vec<Location>; 2]> {
        let each = places
            .iter()
            .map(|place| self.on_both(&place.file, place.symbol.as_deref(), place.lines).map(<(_, _)>::from));
        Ok(each.collect::<Result<(Vec<_>, Vec<_>)>>()?.into())
    }
}

impl App {
    /// The vulnerable side and its patched twin.
    pub(super) fn both(files: Tree, twin: Tree, manifest: &Manifest) -> Result<[Self; 2]> {
        let (mut resolver, declared) =
            (Resolver { sides: [&files, &twin], parsed: Default::default() }, &manifest.flaw);
        let mut vulnerabilities = resolver.all(&declared.locations)?.map(|locations| Vulnerability {
            cwe: manifest.cwe,
            further_cwes: ids(&declared.further_cwes),
            locations,
            endpoints: declared.endpoints.clone(),
            links: Vec::new(),
        });
        for link in &declared.links {
            for (vulnerability, locations) in vulnerabilities.iter_mut().zip(resolver.all(&link.locations)?) {
                add_new(&mut vulnerability.locations, &locations);
                add_new(&mut vulnerability.endpoints, &link.endpoints);
                let (class, further_cwes, endpoints) =
                    (link.class.clone(), ids(&link.further_cwes), link.endpoints.clone());
                vulnerability.links.push(Link { class, cwe: link.cwe, further_cwes, locations, endpoints });
            }
        }
        let decoys = manifest.decoys.iter().map(|decoy| {
            let on_both = resolver.on_both(&decoy.file, decoy.symbol.as_deref(), decoy.lines)?.map(|location| Decoy {
                case: None,
                class: decoy.class.clone(),
                cwe: decoy.cwe,
                severity: decoy.severity,
                location,
                endpoints: decoy.endpoints.clone(),
            });
            Ok(<(_, _)>::from(on_both))
        });
        let ((decoys, twin_decoys), [vulnerable, patched]) =
            (decoys.collect::<Result<(Vec<_>, Vec<_>)>>()?, vulnerabilities);
        Ok([Self { files, flaw: vulnerable, decoys }, Self { files: twin, flaw: patched, decoys: twin_decoys }])
    }

    pub fn source_of(&self, location: &Location) -> Result<Vec<String>> {
        let text = self.files.text(&location.file)?;
        let lines = (1..).zip(text.lines()).filter(|(number, _)| location.holds(*number));
        Ok(lines.map(|(_, line)| line.to_owned()).collect())
    }
}

pub(super) fn ids(members: &[CweEntry]) -> Vec<Cwe> {
    members.iter().map(|member| member.id).collect()
}

fn add_new<T: Clone + PartialEq>(known: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !known.contains(item) {
            known.push(item.clone());
        }
    }
}
