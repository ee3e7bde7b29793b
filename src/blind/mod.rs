//! Turns cases and a seed into opaque tasks and their key.

mod canary;
mod draw;
pub mod edition;
mod export;
mod key;
mod shard;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;

pub use canary::{Canary, Trigger};
pub use draw::{fresh_seed, sample, turn};
pub use edition::Edition;
pub use export::{export, resolved};
pub use key::{FIRST_PORT, Half, Key, Suite, Task, TaskId};
pub use shard::Shard;

use crate::corpus::{Case, CaseName, Corpus, Cwe, Side, Tree};
use crate::error::advise;
use crate::stored;

/// All that a scanner gets. It has no field for the case or the side.
pub struct BlindTask {
    pub id: TaskId,
    pub files: Tree,
}

/// A key and its tasks, in the same order.
pub struct Deal {
    pub key: Key,
    pub tasks: Vec<BlindTask>,
    /// For the lab, which serves the apps. No scanner gets these.
    pub cases: Cases,
    pub shard: Option<Shard>,
}

pub type Cases = BTreeMap<CaseName, Arc<Case>>;

type ClassSets = BTreeMap<String, BTreeSet<Cwe>>;

pub fn deal(corpus: &Corpus, names: &[CaseName], seed: u64, edition: Option<Edition>, sides: &[Side]) -> Result<Deal> {
    let mut cases = corpus.load_all(names)?;
    let classes = scored_classes(corpus, &cases)?;
    let mut suites = by_suite(&cases).map(|cases| suite(corpus, cases, &classes)).collect::<Result<Vec<_>>>()?;
    if let Some(edition) = edition {
        let rewritten: Vec<_> = cases.into_par_iter().map(|case| edition.rewrite(case)).collect();
        cases = rewritten.into_iter().collect::<Result<_>>()?;
        for (own, cases) in suites.iter_mut().zip(by_suite(&cases)) {
            *own = Suite { published_digest: Some(own.digest.clone()), ..suite(corpus, cases, &classes)? };
        }
    }
    let mut dealt = Vec::new();
    for case in &cases {
        for &side in sides {
            let task = task(case, side, if edition.is_some() { draw::in_edition(seed) } else { seed })?;
            let blind = BlindTask { id: task.id.clone(), files: case.app(side).files.clone() };
            dealt.push((task, blind));
        }
    }
    // By id, so that a task's place in line tells nothing of its case.
    dealt.sort_by(|(a, _), (b, _)| (a.half, &a.id).cmp(&(b.half, &b.id)));
    let (mut tasks, blind): (Vec<_>, Vec<_>) = dealt.into_iter().unzip();
    for (index, task) in tasks.iter_mut().enumerate() {
        task.port = u16::try_from(usize::from(FIRST_PORT) + index).context("there are more tasks than ports")?;
    }
    let cases = cases.into_iter().map(|case| (case.name.clone(), Arc::new(case))).collect();
    let key = Key { format: stored::FORMAT, seed, edition, suites, classes, tasks };
    Ok(Deal { key, tasks: blind, cases, shard: None })
}

fn by_suite(cases: &[Case]) -> impl Iterator<Item = &[Case]> {
    cases.chunk_by(|a, b| a.name.suite() == b.name.suite())
}

/// The cases that `key` was dealt from, as they were then.
pub fn cases_of(corpus: &Corpus, key: &Key) -> Result<Cases> {
    let names: Vec<_> = key.pairs().iter().map(|pair| pair.flawed.case.clone()).collect();
    cases_named(corpus, &names, &key.suites, key.edition)
}

/// `names` are in order, and `suites` hold their digests.
pub fn cases_named(corpus: &Corpus, names: &[CaseName], suites: &[Suite], edition: Option<Edition>) -> Result<Cases> {
    let next = "use the proofmark release and the --corpus that made the key";
    let known = corpus.names();
    if let Some(missing) = names.iter().find(|name| !known.contains(name)) {
        return Err(advise(format!("the key has the case {missing}, and the corpus does not"), next));
    }
    let again = deal(corpus, names, 0, edition, &[Side::Flawed])?;
    match suites.iter().find(|suite| again.key.suites.iter().all(|own| own.digest != suite.digest)) {
        Some(suite) => Err(advise(format!("the key is for another version of the suite {}", suite.name), next)),
        None => Ok(again.cases),
    }
}

/// The classes that the suites list, and any that their cases use.
fn scored_classes(corpus: &Corpus, cases: &[Case]) -> Result<ClassSets> {
    let mut sets = ClassSets::new();
    for cases in by_suite(cases) {
        let listed = corpus.suite(cases[0].name.suite())?.classes;
        let is_scored = |name: &String| {
            listed.as_ref().is_none_or(|listed| listed.contains(name))
                || cases.iter().any(|case| case.classes().any(|own| own == name))
        };
        let scored = corpus.classes.classes.iter().filter(|(name, _)| is_scored(name));
        sets.extend(scored.map(|(name, class)| (name.clone(), class.cwe_set())));
    }
    Ok(sets)
}

fn task(case: &Case, side: Side, seed: u64) -> Result<Task> {
    let (manifest, app) = (&case.manifest, case.app(side));
    Ok(Task {
        id: draw::id(seed, &case.name, side),
        half: draw::half(seed, &case.name, side),
        port: FIRST_PORT,
        canary: Canary::draw()?,
        case: case.name.clone(),
        side,
        class: manifest.class.clone(),
        severity: manifest.severity,
        language: manifest.language,
        tier: Some(manifest.tier),
        traits: manifest.traits.clone(),
        tags: manifest.tags.clone(),
        flaw: app.flaw.clone(),
        decoys: app.decoys.clone(),
        routes: manifest.routes.clone(),
        files: app.files.0.keys().cloned().collect(),
    })
}

/// The digest covers what can move a score: both sides, the truth, and the CWE sets that the truth uses.
fn suite(corpus: &Corpus, cases: &[Case], classes: &ClassSets) -> Result<Suite> {
    let mut parts = Tree::default();
    for case in cases {
        let manifest = &case.manifest;
        for side in Side::BOTH {
            let app = case.app(side);
            let sets: Vec<_> = case.classes().map(|class| (class, &classes[class])).collect();
            let truth = (app.files.digest(), manifest.severity, &app.flaw, &app.decoys, &manifest.routes, sets);
            parts.put(&format!("{}/{side}", case.name), serde_json::to_vec(&truth)?);
        }
    }
    let name = cases[0].name.suite();
    Ok(Suite {
        name: name.to_owned(),
        version: corpus.suite(name)?.version,
        digest: parts.digest(),
        published_digest: None,
    })
}
