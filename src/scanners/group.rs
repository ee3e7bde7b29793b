//! Finds scanners by name, and joins several in one result.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::baseline::Baseline;
use super::model::ModelScanner;
use super::recipe::{Recipe, RecipeScanner};
use super::scanner::{Scanner, ScannerOptions};
use crate::domain::{Access, Language, TaskKind};
use crate::error::{advise, unknown};

/// `None` when the name is not of this kind.
type Finder = fn(&str, &ScannerOptions) -> Result<Option<Box<dyn Scanner>>>;

/// A new kind of scanner is one implementation of `Scanner` and one entry here. The first that recognises a name wins.
const KINDS: [Finder; 3] = [ModelScanner::find, Baseline::find, RecipeScanner::find];

/// What one result scores: a scanner, or several whose findings are joined.
pub struct ScannerGroup(pub Vec<Box<dyn Scanner>>);

fn find(name: &str, options: &ScannerOptions) -> Result<Box<dyn Scanner>> {
    if let Some(found) = KINDS.iter().find_map(|find| find(name, options).transpose()) {
        return found;
    }
    let recipes = Recipe::shipped()?.into_iter().map(|recipe| recipe.name);
    let names: Vec<_> = recipes.chain(Baseline::ALL.map(|baseline| baseline.title())).collect();
    let next = format!("name a recipe file, anthropic:MODEL, openai:MODEL, or one of: {}", names.join(", "));
    Err(unknown("scanner", name, &names, &next))
}

impl ScannerGroup {
    /// Reads `A` or `A+B`.
    pub fn named(name: &str, options: &ScannerOptions) -> Result<Self> {
        let names = if Path::new(name).is_file() { vec![name] } else { name.split('+').collect() };
        let scanners = names.into_iter().map(|name| find(name, options)).collect::<Result<Vec<_>>>()?;
        ensure_unique_names(scanners.iter().map(|scanner| scanner.name()))?;
        if scanners.len() > 1 && options.task == TaskKind::Fix {
            return Err(advise(
                format!("the patches of {name} cannot be joined"),
                "name the scanners apart, without `+`",
            ));
        }
        if let Some(live) = scanners.iter().find(|scanner| scanner.is_live() && options.task != TaskKind::Scan) {
            let cause = format!("{} needs a running app, and `{}` tasks have none", live.title(), options.task);
            return Err(advise(cause, "leave out --task, or run a scanner with `source` access"));
        }
        Ok(Self(scanners))
    }

    pub fn name(&self) -> String {
        self.0.iter().map(|scanner| scanner.title()).collect::<Vec<_>>().join("+")
    }

    /// The name, made safe for a path.
    pub fn folder_name(&self) -> String {
        self.0.iter().map(|scanner| scanner.name()).collect::<Vec<_>>().join("+")
    }

    pub fn is_live(&self) -> bool {
        self.0.iter().any(|scanner| scanner.is_live())
    }

    /// `None` when one of its scanners supports every language.
    pub fn languages(&self) -> Option<BTreeSet<Language>> {
        let each = self.0.iter().map(|scanner| scanner.languages());
        Some(each.collect::<Option<Vec<_>>>()?.into_iter().flatten().copied().collect())
    }

    pub fn access(&self) -> Access {
        self.0.iter().map(|scanner| scanner.access()).reduce(Access::with).unwrap_or(Access::Source)
    }
}

/// Scanners keep their reports under their names, so two of one name would overwrite each other.
pub fn ensure_unique_names(names: impl IntoIterator<Item = String>) -> Result<()> {
    let mut seen = BTreeSet::new();
    match names.into_iter().find(|name| !seen.insert(name.clone())) {
        Some(name) => {
            Err(advise(format!("two scanners are named {name}"), "name each once, or give one recipe another `name`"))
        }
        None => Ok(()),
    }
}
