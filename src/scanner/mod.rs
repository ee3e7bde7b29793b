//! Runs scanners over tasks and writes the run folder. It records what happened; `score` judges it.

mod app;
mod baseline;
mod external;
mod folder;
#[cfg(test)]
mod guide;
mod launch;
mod recipe;
mod rescore;
mod rules;
mod run;
mod scan;
mod status;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use external::Handed;
pub use folder::{is_finished, record_in};
pub use recipe::Recipe;
pub use rules::rules_named;
pub use run::{Options, run};

use crate::error::{advise, unknown};
use crate::score::Access;
use baseline::Baseline;
use folder::Identity;

enum Scanner {
    Recipe(Box<Recipe>),
    Baseline(Baseline),
}

/// What one result is about: a scanner, or several whose findings are joined.
pub struct Entrant(Vec<Scanner>);

impl Scanner {
    fn named(name: &str) -> Result<Self> {
        let baselines = Baseline::ALL.map(Self::Baseline);
        let mut known: Vec<_> =
            Recipe::shipped()?.into_iter().map(|recipe| Self::Recipe(recipe.into())).chain(baselines).collect();
        if let Some(position) = known.iter().position(|scanner| scanner.name() == name) {
            return Ok(known.swap_remove(position));
        }
        if name.contains('/') || name.ends_with(".toml") || Path::new(name).is_file() {
            return Ok(Self::Recipe(Recipe::read(Path::new(name))?.into()));
        }
        let names: Vec<_> = known.iter().map(|scanner| scanner.name().to_owned()).collect();
        Err(unknown("scanner", name, &names, &format!("name a recipe file, or one of: {}", names.join(", "))))
    }

    fn name(&self) -> &str {
        match self {
            Self::Recipe(recipe) => &recipe.name,
            Self::Baseline(baseline) => baseline.name(),
        }
    }

    fn recipe(&self) -> Option<&Recipe> {
        match self {
            Self::Recipe(recipe) => Some(recipe),
            Self::Baseline(_) => None,
        }
    }

    fn access(&self) -> Access {
        match self {
            Self::Recipe(recipe) => recipe.access,
            Self::Baseline(baseline) => baseline.access(),
        }
    }

    fn has_network(&self) -> bool {
        self.recipe().is_some_and(|recipe| recipe.network)
    }

    fn identity(&self) -> Result<Identity> {
        let recipe = self.recipe();
        Ok(Identity {
            name: self.name().to_owned(),
            version: recipe.and_then(|recipe| recipe.version.clone()),
            digest: recipe.map(Recipe::digest).transpose()?,
            reading: recipe.map(Recipe::reading).unwrap_or_default(),
        })
    }
}

impl Entrant {
    /// Reads `A` or `A+B`.
    pub fn named(name: &str) -> Result<Self> {
        let names = if Path::new(name).is_file() { vec![name] } else { name.split('+').collect() };
        let scanners = names.into_iter().map(Scanner::named).collect::<Result<Vec<_>>>()?;
        distinct(scanners.iter().map(Scanner::name))?;
        Ok(Self(scanners))
    }

    /// Hands each recipe the inputs that it asks for. Returns the names that were taken.
    pub fn supply(&mut self, given: &BTreeMap<String, PathBuf>) -> Result<Vec<String>> {
        let mut taken = Vec::new();
        for scanner in &mut self.0 {
            if let Scanner::Recipe(recipe) = scanner {
                recipe.supply(given)?;
                taken.extend(recipe.inputs.keys().cloned());
            }
        }
        Ok(taken)
    }

    pub fn name(&self) -> String {
        self.0.iter().map(Scanner::name).collect::<Vec<_>>().join("+")
    }

    pub fn is_live(&self) -> bool {
        self.0.iter().filter_map(Scanner::recipe).any(|recipe| recipe.access != Access::Source)
    }

    fn access(&self) -> Access {
        self.0.iter().map(Scanner::access).reduce(Access::with).unwrap_or(Access::Source)
    }
}

/// Scanners keep their reports under their names, so two of one name would overwrite each other.
pub fn distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut seen = std::collections::BTreeSet::new();
    match names.into_iter().find(|name| !seen.insert(*name)) {
        Some(name) => {
            Err(advise(format!("two scanners are named {name}"), "name each once, or give one recipe another `name`"))
        }
        None => Ok(()),
    }
}
