//! Runs scanners over tasks and writes the run folder. It records what happened; `scoring` judges it.

mod app;
mod baseline;
mod consult;
pub mod disputes;
mod estimate;
mod external;
mod finished;
mod folder;
#[cfg(test)]
mod guide;
mod launch;
mod merge;
mod migration;
pub mod other_benchmarks;
mod purse;
mod recipe;
mod rescore;
mod rules;
mod run;
mod scan;
mod sources;
mod status;
mod work;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use estimate::{Estimate, estimate};
pub use external::Handed;
pub use finished::Finished;
pub use folder::{RunFolder, is_finished, record_in};
pub use merge::merge;
pub use recipe::Recipe;
pub use rules::rules_named;
pub use run::{Options, run};
pub use sources::{Source, Sources};

use crate::domain::{Access, Language};
use crate::error::{advise, unknown};
use crate::findings::Reading;
use crate::model::{Model, Prompt, Settings};
use baseline::Baseline;
use folder::Identity;

enum Scanner {
    Recipe(Box<Recipe>),
    Baseline(Baseline),
    Model(Box<Model>),
}

/// What one result is about: a scanner, or several whose findings are joined.
pub struct Entrant(Vec<Scanner>);

impl Scanner {
    fn named(name: &str, settings: &Settings) -> Result<Self> {
        if let Some(model) = Model::named(name, settings)?.filter(|_| !Path::new(name).is_file()) {
            return Ok(Self::Model(model.into()));
        }
        let baselines = Baseline::ALL.map(Self::Baseline);
        let mut known: Vec<_> =
            Recipe::shipped()?.into_iter().map(|recipe| Self::Recipe(recipe.into())).chain(baselines).collect();
        if let Some(position) = known.iter().position(|scanner| scanner.name() == name) {
            return Ok(known.swap_remove(position));
        }
        if name.contains('/') || name.ends_with(".toml") || Path::new(name).is_file() {
            return Ok(Self::Recipe(Recipe::read(Path::new(name))?.into()));
        }
        let names: Vec<_> = known.iter().map(|scanner| scanner.name()).collect();
        Err(unknown(
            "scanner",
            name,
            &names,
            &format!("name a recipe file, anthropic:MODEL, openai:MODEL, or one of: {}", names.join(", ")),
        ))
    }

    fn title(&self) -> String {
        match self {
            Self::Recipe(recipe) => recipe.name.clone(),
            Self::Baseline(baseline) => baseline.name().to_owned(),
            Self::Model(model) => model.title(),
        }
    }

    /// Its folder in a run. A model's title may hold any sign.
    fn name(&self) -> String {
        self.title().replace(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c), "-")
    }

    fn recipe(&self) -> Option<&Recipe> {
        if let Self::Recipe(recipe) = self { Some(recipe) } else { None }
    }

    fn model(&self) -> Option<&Model> {
        if let Self::Model(model) = self { Some(model) } else { None }
    }

    fn access(&self) -> Access {
        match self {
            Self::Recipe(recipe) => recipe.access,
            Self::Baseline(baseline) => baseline.access(),
            Self::Model(_) => Access::Source,
        }
    }

    fn has_network(&self) -> bool {
        self.recipe().is_some_and(|recipe| recipe.network) || self.model().is_some_and(Model::has_tools)
    }

    fn takes_prompt(&self) -> bool {
        self.model().is_some() || self.recipe().is_some_and(Recipe::takes_prompt)
    }

    fn identity(&self, prompt: &Prompt) -> Result<Identity> {
        let (digest, reading) = match self {
            Self::Recipe(recipe) => (Some(recipe.digest()?), recipe.reading()),
            Self::Baseline(_) => (None, Reading::default()),
            Self::Model(model) => (Some(model.digest()), Reading::of_reviews()),
        };
        let version = self.recipe().and_then(|recipe| recipe.version.clone());
        Ok(Identity {
            name: self.name(),
            version,
            digest,
            prompt: self.takes_prompt().then(|| prompt.mark().digest),
            reading,
        })
    }
}

impl Entrant {
    /// Reads `A` or `A+B`.
    pub fn named(name: &str, settings: &Settings) -> Result<Self> {
        let names = if Path::new(name).is_file() { vec![name] } else { name.split('+').collect() };
        let scanners = names.into_iter().map(|name| Scanner::named(name, settings)).collect::<Result<Vec<_>>>()?;
        distinct(scanners.iter().map(Scanner::name))?;
        Ok(Self(scanners))
    }

    /// Hands each recipe the inputs that it asks for. Returns the names that were taken.
    pub fn supply(&mut self, given: &BTreeMap<String, PathBuf>) -> Result<Vec<String>> {
        let mut taken = Vec::new();
        for recipe in self.recipes() {
            recipe.supply(given)?;
            taken.extend(recipe.inputs.keys().cloned());
        }
        Ok(taken)
    }

    pub fn recipes(&mut self) -> impl Iterator<Item = &mut Recipe> {
        self.0
            .iter_mut()
            .filter_map(|scanner| if let Scanner::Recipe(recipe) = scanner { Some(&mut **recipe) } else { None })
    }

    pub fn name(&self) -> String {
        self.0.iter().map(Scanner::title).collect::<Vec<_>>().join("+")
    }

    /// The name as it can stand in a path.
    pub fn folder_name(&self) -> String {
        self.0.iter().map(Scanner::name).collect::<Vec<_>>().join("+")
    }

    pub fn has_model(&self) -> bool {
        self.0.iter().any(|scanner| scanner.model().is_some())
    }

    pub fn takes_prompt(&self) -> bool {
        self.0.iter().any(Scanner::takes_prompt)
    }

    pub fn is_live(&self) -> bool {
        self.0.iter().filter_map(Scanner::recipe).any(|recipe| recipe.access != Access::Source)
    }

    /// `None` when one of its scanners takes any.
    fn languages(&self) -> Option<BTreeSet<Language>> {
        let each = self.0.iter().map(|scanner| scanner.recipe()?.languages.clone());
        Some(each.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn access(&self) -> Access {
        self.0.iter().map(Scanner::access).reduce(Access::with).unwrap_or(Access::Source)
    }
}

/// Scanners keep their reports under their names, so two of one name would overwrite each other.
pub fn distinct(names: impl IntoIterator<Item = String>) -> Result<()> {
    let mut seen = BTreeSet::new();
    match names.into_iter().find(|name| !seen.insert(name.clone())) {
        Some(name) => {
            Err(advise(format!("two scanners are named {name}"), "name each once, or give one recipe another `name`"))
        }
        None => Ok(()),
    }
}
