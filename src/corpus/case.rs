//! One case, loaded: both sides, and its truth resolved to lines on each.

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Auth, CaseName, Classes, Cwe, Endpoint, Location, Manifest, Severity, Side, Tree, symbols, twin};
use crate::stored;

/// Where the flaw lies; on the fixed side, where the fixed code stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Flaw {
    pub cwe: Cwe,
    pub locations: Vec<Location>,
    #[serde(default)]
    pub endpoints: Vec<Endpoint>,
}

/// Code that looks dangerous and is safe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Decoy {
    pub class: String,
    pub cwe: Cwe,
    pub severity: Severity,
    #[serde(flatten)]
    pub location: Location,
    #[serde(default)]
    pub endpoints: Vec<Endpoint>,
}

#[derive(Debug)]
pub struct App {
    pub files: Tree,
    pub flaw: Flaw,
    pub decoys: Vec<Decoy>,
}

#[derive(Debug)]
pub struct Case {
    pub name: CaseName,
    pub manifest: Manifest,
    pub auth: Auth,
    pub fix: String,
    /// The text of `proof.toml`, which only `proof` reads.
    pub proof: String,
    flawed: App,
    fixed: App,
}

impl Case {
    pub(super) fn load(name: CaseName, folder: &Tree, classes: &Classes) -> Result<Self> {
        let manifest: Manifest = stored::parse_numbered_toml(&folder.text("case.toml")?).context("case.toml")?;
        check_labels(&manifest, classes).context("case.toml")?;
        let auth = stored::parse_numbered_json(&folder.text("app/auth.json")?).context("app/auth.json")?;
        let fix = folder.text("fix.patch")?;
        let files = folder.under("app");
        let twin = twin::apply(&files, &fix).context("fix.patch")?;
        let parsed = &mut symbols::Parsed::new();
        let flawed = App::resolve(files, &manifest, parsed).context("case.toml")?;
        let fixed = App::resolve(twin, &manifest, parsed).context("after fix.patch")?;
        Ok(Self { name, manifest, auth, fix, proof: folder.text("proof.toml")?, flawed, fixed })
    }

    /// The classes of its decoys and its flaw.
    pub fn classes(&self) -> impl Iterator<Item = &String> {
        self.manifest.decoys.iter().map(|decoy| &decoy.class).chain([&self.manifest.class])
    }

    pub fn app(&self, side: Side) -> &App {
        match side {
            Side::Flawed => &self.flawed,
            Side::Fixed => &self.fixed,
        }
    }
}

impl App {
    fn resolve(files: Tree, manifest: &Manifest, parsed: &mut symbols::Parsed) -> Result<Self> {
        let places = manifest.flaw.locations.iter();
        let locations = places.map(|place| symbols::resolve(&files, &place.file, place.symbol.as_deref(), parsed));
        let locations = locations.collect::<Result<_>>()?;
        let flaw = Flaw { cwe: manifest.cwe, locations, endpoints: manifest.flaw.endpoints.clone() };
        let decoys = manifest.decoys.iter().map(|decoy| {
            Ok(Decoy {
                class: decoy.class.clone(),
                cwe: decoy.cwe,
                severity: decoy.severity,
                location: symbols::resolve(&files, &decoy.file, decoy.symbol.as_deref(), parsed)?,
                endpoints: decoy.endpoints.clone(),
            })
        });
        let decoys = decoys.collect::<Result<_>>()?;
        Ok(Self { files, flaw, decoys })
    }

    pub fn source_of(&self, location: &Location) -> Result<Vec<String>> {
        let text = self.files.text(&location.file)?;
        let lines = (1..).zip(text.lines()).filter(|(number, _)| location.holds(*number));
        Ok(lines.map(|(_, line)| line.to_owned()).collect())
    }
}

fn check_labels(manifest: &Manifest, classes: &Classes) -> Result<()> {
    let decoys = manifest.decoys.iter().map(|decoy| (&decoy.class, decoy.cwe, &decoy.endpoints));
    for (name, cwe, endpoints) in decoys.chain([(&manifest.class, manifest.cwe, &manifest.flaw.endpoints)]) {
        let class = classes.classes.get(name).with_context(|| format!("classes.toml has no class `{name}`"))?;
        ensure!(class.cwe_set().contains(&cwe), "{cwe} is not in the CWE set of `{name}`");
        if let Some(stray) = endpoints.iter().find(|endpoint| !manifest.routes.contains(endpoint)) {
            bail!("the endpoint `{stray}` is not among `routes`");
        }
    }
    ensure!(!manifest.flaw.locations.is_empty(), "the flaw has no location");
    ensure!(!manifest.flaw.endpoints.is_empty(), "the flaw has no endpoint");
    Ok(())
}
