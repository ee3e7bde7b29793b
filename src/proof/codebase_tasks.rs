//! The two tasks of a codebase, drawn as an export draws them. The proofs of all its cases share their sandboxes.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use crate::corpus::{App, Case, Codebase, Setup};
use crate::domain::{Canary, CaseName, Half, Secret, Side, Task};
use crate::sandbox::{AppSpec, SandboxedApp};
use crate::tasks;

pub struct CodebaseTasks<'a> {
    codebase: &'a Codebase,
    cases: &'a [&'a Case],
    secret: Secret,
    /// What each case has planted while another is being proved.
    canaries: BTreeMap<&'a CaseName, Canary>,
    apps: BTreeMap<Half, Arc<SandboxedApp>>,
    tasks: BTreeMap<Half, Task>,
    truths: BTreeMap<(&'a CaseName, Side), App>,
}

impl<'a> CodebaseTasks<'a> {
    pub fn draw(
        codebase: &'a Arc<Codebase>,
        cases: &'a [&'a Case],
        new_app: impl Fn(AppSpec) -> Result<Arc<SandboxedApp>>,
    ) -> Result<Self> {
        let (secret, apps, truths) = (tasks::fresh_secret()?, BTreeMap::new(), BTreeMap::new());
        let canaries = cases.iter().map(|case| Ok((&case.name, tasks::fresh_canary()?))).collect::<Result<_>>()?;
        let mut drawn = Self { codebase, cases, secret, canaries, apps, tasks: BTreeMap::new(), truths };
        for half in Half::BOTH {
            let parts: Vec<_> =
                cases.iter().map(|case| (*case, tasks::side_in(&drawn.secret, &case.name, half))).collect();
            let changed = Case::together(&parts)?;
            let (files, setup) = (codebase.with(&changed.files)?, drawn.setup_for(&cases[0].name));
            let (language, codebase) = (codebase.manifest.language, Some(codebase.clone()));
            drawn.apps.insert(half, new_app(AppSpec { files, language, setup, codebase, is_traced: true })?);
            drawn.tasks.insert(half, tasks::codebase_task(drawn.codebase, &parts, &changed, half, &drawn.secret)?);
            drawn.truths.extend(parts.iter().map(|(case, side)| (&case.name, *side)).zip(changed.truths));
        }
        Ok(drawn)
    }

    /// The task that has this side of `case`, set to give the next start's canary to that case alone.
    pub fn app_for(&self, case: &CaseName, side: Side) -> Arc<SandboxedApp> {
        let app = &self.apps[&tasks::half(&self.secret, case, side)];
        app.replant(&self.setup_for(case));
        app.clone()
    }

    /// That task as a key has it.
    pub fn task(&self, case: &CaseName, side: Side) -> &Task {
        &self.tasks[&tasks::half(&self.secret, case, side)]
    }

    /// The ground truth, at the lines that it has in that task.
    pub fn truth(&self, case: &'a CaseName, side: Side) -> &App {
        &self.truths[&(case, side)]
    }

    /// The other cases in that task, each with its side there and its canary.
    pub fn beside(&self, case: &CaseName, side: Side) -> Vec<(&'a Case, Side, &Canary)> {
        let half = tasks::half(&self.secret, case, side);
        let others = self.cases.iter().filter(|other| other.name != *case);
        others
            .map(|other| (*other, tasks::side_in(&self.secret, &other.name, half), &self.canaries[&other.name]))
            .collect()
    }

    fn setup_for(&self, proved: &CaseName) -> Setup {
        let canary = |case: &Case| (case.name != *proved).then(|| self.canaries[&case.name].clone());
        self.codebase.manifest.lab.with_cases(self.cases.iter().map(|case| (&case.manifest.lab, canary(case))))
    }
}

impl Drop for CodebaseTasks<'_> {
    fn drop(&mut self) {
        // A sandbox ends even if its files cannot be removed.
        self.apps.values().for_each(|app| drop(app.close()));
    }
}
