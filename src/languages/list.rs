//! The list of languages, and lookups by file name.

use anyhow::{Context, Result, bail};
use clap::ValueEnum;

use super::support::Support;
use super::syntax::parse_with;
use super::{javascript, php, python};
use crate::domain::Language;
use crate::tree::Tree;

pub fn support(language: Language) -> &'static Support {
    match language {
        Language::Python => &python::PYTHON,
        Language::Javascript => &javascript::JAVASCRIPT,
        Language::Php => &php::PHP,
    }
}

pub fn all() -> impl Iterator<Item = (Language, &'static Support)> {
    Language::value_variants().iter().map(|language| (*language, support(*language)))
}

pub fn of_file(file: &str) -> Option<&'static Support> {
    let (_, extension) = file.rsplit_once('.')?;
    all().map(|(_, support)| support).find(|support| support.extensions.contains(&extension))
}

/// Also knows the templates that hold code.
pub fn of_code_in(file: &str) -> Option<&'static Support> {
    let (_, extension) = file.rsplit_once('.')?;
    let mut supports = all().map(|(_, support)| support);
    of_file(file).or_else(|| supports.find(|support| support.renaming.template_extensions.contains(&extension)))
}

pub fn is_template(file: &str) -> bool {
    let is_among_templates = file.split('/').any(|part| part == "templates" || part == "views");
    file.ends_with(".html") || (is_among_templates && of_file(file).is_none_or(|support| support.is_template_language))
}

/// The app as it runs under tracing.
pub fn instrumented(app: &Tree) -> Result<Tree> {
    let mut traced = app.clone();
    for file in app.0.keys().filter(|file| !is_template(file)) {
        if let Some(instrument) = of_file(file).and_then(|support| support.tracing.instrument) {
            traced.put(file, instrument(file, app.text(file)?)?);
        }
    }
    Ok(traced)
}

impl Support {
    pub fn parse(&self, file: &str, source: &str) -> Result<tree_sitter::Tree> {
        parse_with((self.grammar)(), self.title, file, source)
    }

    /// Fails if the app declares a package that the sandbox would not give it.
    pub fn check_packages(&self, app: &Tree, pins: &Tree) -> Result<()> {
        let file = self.package_file;
        match (self.unpinned_package)(&app.text(file)?, pins).context(file)? {
            Some(package) => bail!("{file} asks for `{package}`, which runtimes/ does not pin"),
            None => Ok(()),
        }
    }
}
