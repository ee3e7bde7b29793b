//! `runtimes/`: the interpreters and packages that apps run on.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::Tree;
use crate::domain::Language;
use crate::stored;

pub struct Runtimes {
    /// Requirements for pip.
    pub python: Vec<String>,
    pub programs: Programs,
    /// `package.json` and its lock file.
    pub node_packages: Tree,
}

/// Each interpreter as conda-forge names it, with its version. Further packages follow after spaces.
#[derive(Deserialize)]
pub struct Programs {
    pub node: String,
    pub php: String,
}

#[derive(Deserialize)]
struct Wanted {
    #[serde(default, alias = "require")]
    dependencies: BTreeMap<String, String>,
}

impl Runtimes {
    pub(super) fn read(folder: &Tree) -> Result<Self> {
        Ok(Self {
            python: requirement_lines(&folder.text("python.txt")?),
            programs: stored::parse_numbered_toml(&folder.text("programs.toml")?).context("programs.toml")?,
            node_packages: folder.under("node"),
        })
    }

    /// Fails if the app declares a package that the lab would not give it.
    pub fn check_wanted_by(&self, app: &Tree, language: Language) -> Result<()> {
        let wanted = |tree: &Tree, file| -> Result<_> {
            Ok(serde_json::from_str::<Wanted>(&tree.text(file)?).context(file)?.dependencies)
        };
        let (file, stray) = match language {
            Language::Python => {
                let lines = requirement_lines(&app.text("requirements.txt")?);
                ("requirements.txt", lines.into_iter().find(|line| !self.python.contains(line)))
            }
            Language::Javascript => {
                let pinned = wanted(&self.node_packages, "package.json")?;
                let mut own = wanted(app, "package.json")?.into_iter();
                let stray = own.find(|(name, version)| pinned.get(name) != Some(version));
                ("package.json", stray.map(|(name, version)| format!("{name}@{version}")))
            }
            Language::Php => {
                let mut own = wanted(app, "composer.json")?.into_keys();
                ("composer.json", own.find(|name| name != "php" && !name.starts_with("ext-")))
            }
        };
        match stray {
            Some(stray) => bail!("{file} asks for `{stray}`, which runtimes/ does not pin"),
            None => Ok(()),
        }
    }
}

/// The requirements in a pip list, in lower case and without comments.
fn requirement_lines(text: &str) -> Vec<String> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    lines.filter(|line| !line.is_empty()).map(str::to_lowercase).collect()
}
