//! One case, loaded: both sides, and its ground truth resolved to lines on each.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::app::App;
use super::auth::Auth;
use super::change::{Change, apply};
use super::changed_app::{ChangedApp, Part};
use super::classes::Classes;
use super::codebase::Codebase;
use super::manifest::Manifest;
use super::pull_requests::PullRequests;
use super::twin;
use crate::domain::{CaseName, Side};
use crate::error::OrAdvise;
use crate::stored;
use crate::tree::Tree;

pub(super) const FIX_CHECKS_FILE: &str = "fix_checks.toml";

#[derive(Debug)]
pub struct Case {
    pub name: CaseName,
    pub manifest: Manifest,
    pub auth: Auth,
    pub fix: String,
    /// The text of `proof.toml`, which only `proof` reads.
    pub proof: String,
    /// The text of `fix_checks.toml`. It is apart from the proof, since an edition's names are drawn with that in view.
    pub fix_checks: Option<String>,
    /// The text of `edition.toml`, which only `editions` reads.
    pub edition_words: Option<String>,
    /// For each link of a chain, the app with only that link patched.
    pub with_link_patched: Vec<Tree>,
    /// What a case in a real codebase does to it.
    pub change: Option<Change>,
    pub pull_requests: PullRequests,
    vulnerable: App,
    patched: App,
}

impl Case {
    pub(super) fn load(name: CaseName, folder: &Tree, manifest: Manifest, classes: &Classes) -> Result<Self> {
        check_labels(&manifest, classes).and_then(|()| manifest.lab.check(manifest.language)).context("case.toml")?;
        let auth = stored::parse_numbered_json(&folder.text("app/auth.json")?).context("app/auth.json")?;
        let fix = folder.text("fix.patch")?;
        let files = folder.under("app");
        let twin = twin::apply(&files, &fix).context("fix.patch")?;
        let with_link_patched = link_fixes(folder, manifest.flaw.links.len(), &files, &twin)?;
        let pull_requests = PullRequests::load(folder, Some([&files, &twin]), false)?;
        let [vulnerable, patched] = App::both(files, twin, &manifest)?;
        let (proof, edition_words) = (folder.text("proof.toml")?, folder.text("edition.toml").ok());
        Ok(Self {
            name,
            manifest,
            auth,
            fix,
            proof,
            fix_checks: folder.text(FIX_CHECKS_FILE).ok(),
            edition_words,
            with_link_patched,
            change: None,
            pull_requests,
            vulnerable,
            patched,
        })
    }

    /// Its two sides are the codebase with this change alone.
    pub(super) fn load_in(
        codebase: Arc<Codebase>,
        name: CaseName,
        folder: &Tree,
        manifest: Manifest,
        classes: &Classes,
    ) -> Result<Self> {
        check_labels(&manifest, classes).context("case.toml")?;
        let auth =
            stored::parse_numbered_json(&codebase.site.text("auth.json")?).context("the codebase's app/auth.json")?;
        let change = Change::load(folder, codebase)?;
        ensure!(
            manifest.decoys.len() == usize::from(change.has_decoy()),
            "it has a decoy.toml and one decoy in case.toml, or neither"
        );
        let alone = |side| -> Result<App> {
            let changed = ChangedApp::of(&[Part { name: &name, manifest: &manifest, change: &change, side }]);
            let ChangedApp { files, mut truths } = changed.map_err(|error| anyhow!(name.trim(&error)))?;
            Ok(App { files, ..truths.remove(0) })
        };
        let (vulnerable, patched) = (alone(Side::Vulnerable)?, alone(Side::Patched)?);
        let (fix, proof) = (twin::difference(&vulnerable.files, &patched.files)?, folder.text("proof.toml")?);
        let pull_requests = PullRequests::load(folder, None, change.has_decoy())?;
        let (edition_words, with_link_patched, change) = (None, Vec::new(), Some(change));
        Ok(Self {
            name,
            manifest,
            auth,
            fix,
            proof,
            fix_checks: folder.text(FIX_CHECKS_FILE).ok(),
            edition_words,
            with_link_patched,
            change,
            pull_requests,
            vulnerable,
            patched,
        })
    }

    /// Cases of one codebase, each in the variant given.
    pub fn together(cases: &[(&Self, Side)]) -> Result<ChangedApp> {
        ChangedApp::of(&Self::parts(cases)?).or_advise("fix those cases; docs/codebases.md has the rules")
    }

    /// The files that `together` edits, without the parsing that locations need.
    pub fn edited_files(codebase: &Codebase, cases: &[(&Self, Side)]) -> Result<Tree> {
        let changes = Self::parts(cases)?.into_iter().map(|part| (part.name, part.change, part.side));
        Ok(apply(&*codebase.source()?, changes)?.0)
    }

    fn parts<'a>(cases: &[(&'a Self, Side)]) -> Result<Vec<Part<'a>>> {
        let parts = cases.iter().map(|&(Self { name, manifest, change, .. }, side)| {
            let change = change.as_ref().with_context(|| format!("{name} is in no codebase"))?;
            Ok(Part { name, manifest, change, side })
        });
        parts.collect()
    }

    pub fn codebase(&self) -> Option<&Arc<Codebase>> {
        self.change.as_ref().map(|change| &change.codebase)
    }

    /// What `app(side).files` are before the case's pull request, or its decoy's. In a codebase, each has the other in
    /// its base, so that what is reviewed is the app that is proved.
    pub fn base(&self, side: Side, of_decoy: bool) -> Result<Tree> {
        let Some(change) = &self.change else {
            return self.pull_requests.base.clone().with_context(|| format!("{} has no base", self.name));
        };
        let source = change.codebase.source()?;
        let (mut base, _) = apply(&source, [(&self.name, &change.only(!of_decoy), side)].into_iter())?;
        for (file, bytes) in self.app(side).files.0.keys().filter_map(|file| source.0.get_key_value(file)) {
            base.0.entry(file.clone()).or_insert_with(|| bytes.clone());
        }
        Ok(base)
    }

    /// What the case's author wrote: a small app, or the new text of a change.
    pub fn own_text(&self, side: Side) -> Cow<'_, Tree> {
        self.change.as_ref().map_or(Cow::Borrowed(&self.app(side).files), |change| Cow::Owned(change.new_text(side)))
    }

    /// A case that has no folder. `apps` are the vulnerable side, the patched twin, and one for each link.
    pub fn of_apps(name: CaseName, manifest: Manifest, mut apps: Vec<Tree>, proof: String) -> Result<Self> {
        let (with_link_patched, twin) = (apps.split_off(2), apps.remove(1));
        let [vulnerable, patched] = App::both(apps.remove(0), twin, &manifest)?;
        let auth = stored::parse_numbered_json(&vulnerable.files.text("auth.json")?).context("app/auth.json")?;
        let fix = twin::difference(&vulnerable.files, &patched.files)?;
        Ok(Self {
            name,
            manifest,
            auth,
            fix,
            proof,
            fix_checks: None,
            edition_words: None,
            with_link_patched,
            change: None,
            pull_requests: PullRequests::default(),
            vulnerable,
            patched,
        })
    }

    /// The classes of its decoys, its vulnerability and its links.
    pub fn classes(&self) -> impl Iterator<Item = &String> {
        let links = self.manifest.flaw.links.iter().map(|link| &link.class);
        self.manifest.decoys.iter().map(|decoy| &decoy.class).chain([&self.manifest.class]).chain(links)
    }

    pub fn app(&self, side: Side) -> &App {
        match side {
            Side::Vulnerable => &self.vulnerable,
            Side::Patched => &self.patched,
        }
    }
}

fn check_labels(manifest: &Manifest, classes: &Classes) -> Result<()> {
    let decoys = manifest.decoys.iter().map(|decoy| (&decoy.class, decoy.cwe, &decoy.endpoints));
    let vulnerability = &manifest.flaw;
    let links = vulnerability.links.iter().map(|link| (&link.class, link.cwe, &link.endpoints));
    for (name, cwe, endpoints) in decoys.chain([(&manifest.class, manifest.cwe, &vulnerability.endpoints)]).chain(links)
    {
        let class = classes.classes.get(name).with_context(|| format!("classes.toml has no class `{name}`"))?;
        ensure!(class.cwe_set().contains(&cwe), "{cwe} is not in the CWE set of `{name}`");
        if let Some(undeclared) = endpoints.iter().find(|endpoint| !manifest.routes.contains(endpoint)) {
            bail!("the endpoint `{undeclared}` is not among `routes`");
        }
    }
    let mut further = vulnerability.links.iter().flat_map(|link| &link.further_cwes).chain(&vulnerability.further_cwes);
    if let Some(unexplained) = further.find(|further| further.why.trim().is_empty()) {
        bail!("in `further_cwes`: {} needs a reason in `why`", unexplained.id);
    }
    if vulnerability.links.is_empty() {
        ensure!(!vulnerability.locations.is_empty(), "the vulnerability has no location");
        ensure!(!vulnerability.endpoints.is_empty(), "the vulnerability has no endpoint");
        return Ok(());
    }
    ensure!(vulnerability.links.len() > 1, "a chain needs at least two links");
    ensure!(
        vulnerability.locations.is_empty() && vulnerability.endpoints.is_empty(),
        "a chain's `locations` and `endpoints` go in its links"
    );
    ensure!(vulnerability.further_cwes.is_empty(), "a chain's `further_cwes` go in its links");
    let has_places = vulnerability.links.iter().all(|link| !link.locations.is_empty() && !link.endpoints.is_empty());
    ensure!(has_places, "each link needs a location and an endpoint");
    ensure!(
        vulnerability.links.iter().any(|link| link.class == manifest.class),
        "a chain must have the class of one of its links"
    );
    Ok(())
}

fn link_fixes(folder: &Tree, links: usize, app: &Tree, twin: &Tree) -> Result<Vec<Tree>> {
    let (mut patched_apps, mut fully_patched) = (Vec::new(), app.clone());
    for file in (1..=links).map(|number| format!("links/{number}.patch")) {
        let patch = folder.text(&file)?;
        patched_apps.push(twin::apply(app, &patch).with_context(|| file.clone())?);
        fully_patched =
            twin::apply(&fully_patched, &patch).with_context(|| format!("{file}, after the links before it"))?;
    }
    ensure!(links == 0 || fully_patched == *twin, "the patches in links/ do not add up to fix.patch");
    Ok(patched_apps)
}
