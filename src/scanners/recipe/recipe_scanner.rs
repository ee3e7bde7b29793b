//! A recipe as a scanner.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};

use super::definition::Recipe;
use super::launch::Launcher;
use super::live_app::LiveApp;
use super::scan::{prepare, scan};
use crate::corpus::Corpus;
use crate::domain::{Access, Language};
use crate::gateway::{BrowserSource, Gateway, GatewaySettings};
use crate::progress;
use crate::sandbox::{AppHost, Bubblewrap};
use crate::scanners::prompt::Prompt;
use crate::scanners::scanner::{Identity, ScanContext, ScanFn, ScanRequest, Scanner, ScannerOptions};
use crate::tree::Tree;

/// A recipe's time limit is meant for a small app, so a codebase gets it once for each so many lines.
const LINES_FOR_EACH_TIMEOUT: usize = 50_000;

pub struct RecipeScanner {
    recipe: Recipe,
    prompt: Prompt,
}

impl RecipeScanner {
    /// A shipped recipe, or a file.
    pub fn find(name: &str, options: &ScannerOptions) -> Result<Option<Box<dyn Scanner>>> {
        let mut recipe = match Recipe::shipped()?.into_iter().find(|recipe| recipe.name == name) {
            Some(shipped) => shipped,
            None if name.contains('/') || name.ends_with(".toml") || Path::new(name).is_file() => {
                Recipe::read(Path::new(name))?
            }
            None => return Ok(None),
        };
        recipe.use_for(options.task)?;
        recipe.mount_inputs(&options.inputs)?;
        if !options.languages.is_empty() {
            recipe.languages = Some(options.languages.clone());
        }
        Ok(Some(Box::new(Self { recipe, prompt: options.model.prompt.clone() })))
    }

    fn launcher(&self, context: &ScanContext) -> Result<Launcher<'_>> {
        let bubblewrap = Bubblewrap::find().inspect_err(|error| {
            let name = &self.recipe.name;
            progress::warn(&format!("{error:#}. {name} runs without one, and the result records `isolation: none`"));
        });
        let (home, program) = (dirs::home_dir(), std::env::current_exe().ok());
        let hidden = [Some(context.run_folder), context.corpus, home.as_deref(), program.as_deref()];
        let hidden: Vec<_> = hidden.into_iter().filter_map(|path| path?.canonicalize().ok()).collect();
        Launcher::new(&self.recipe, bubblewrap.ok().as_ref(), &hidden, &self.prompt)
    }
}

impl Scanner for RecipeScanner {
    fn title(&self) -> String {
        self.recipe.name.clone()
    }

    fn access(&self) -> Access {
        self.recipe.access
    }

    fn identity(&self) -> Result<Identity> {
        Ok(Identity {
            name: self.name(),
            version: self.recipe.version.clone(),
            digest: Some(self.recipe.digest_parts()?.digest()),
            prompt: self.prompt().map(|prompt| prompt.mark().digest),
            parse_options: self.recipe.parse_options(),
        })
    }

    fn start<'a>(&'a self, context: ScanContext<'a>) -> Result<ScanFn<'a>> {
        let live = self.is_live().then(|| {
            let host = AppHost::prepare(&Corpus::open(context.corpus)?, context.cases.keys())?;
            let settings = GatewaySettings::of(context.key, context.limits.clone());
            anyhow::Ok((Gateway::new(settings, BrowserSource::Sandbox(host.clone()))?, host))
        });
        let (live, mut launcher) = (live.transpose()?, self.launcher(&context)?);
        let seconds = context.timeout.unwrap_or(self.recipe.timeout);
        prepare(&mut launcher, seconds)?;
        Ok(Box::new(move |ScanRequest { blind, task, .. }| {
            let size =
                task.codebase.as_ref().map_or(1, |codebase| codebase.lines.div_ceil(LINES_FOR_EACH_TIMEOUT).max(1));
            let seconds = context.timeout.unwrap_or(self.recipe.timeout.saturating_mul(size as u64));
            let (cases, logs) = (context.cases, &context.traffic);
            let app = live.as_ref().map(|(gateway, host)| LiveApp { gateway, host, task, cases, logs });
            scan(&launcher, blind, task.codebase.is_some(), seconds, app)
                .map(Some)
                .with_context(|| format!("cannot scan the task {}", task.id))
        }))
    }

    fn languages(&self) -> Option<&BTreeSet<Language>> {
        self.recipe.languages.as_ref()
    }

    fn has_network(&self) -> bool {
        self.recipe.network
    }

    fn is_live(&self) -> bool {
        self.recipe.access != Access::Source
    }

    fn prompt(&self) -> Option<&Prompt> {
        self.recipe.takes_prompt().then_some(&self.prompt)
    }

    fn inputs(&self) -> Option<Vec<&str>> {
        Some(self.recipe.inputs.keys().map(String::as_str).collect())
    }

    fn variables(&self) -> Option<BTreeMap<&str, Option<String>>> {
        let value = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        Some(self.recipe.env.iter().map(|name| (name.as_str(), value(name))).collect())
    }

    fn digest_parts(&self) -> Result<Option<Tree>> {
        self.recipe.digest_parts().map(Some)
    }
}
