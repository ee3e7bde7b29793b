//! Whether a case is fair to live scanners: its exploits earn evidence, and normal use and junk earn none.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::replay::replay;
use super::replay_plan::{Candidate, ReplayPlan};
use super::runner::CaseRunner;
use super::signs::{Sign, junk_for};
use super::trial::{Purpose, Trial};
use super::{as_scanner, inputs};
use crate::corpus::{Exploit, ProofScript, Step, payload_runs};
use crate::domain::{Side, Tag, Trigger};
use crate::gateway::TargetEvidence;

/// Beside junk of each value's own kind.
const JUNK: [&str; 4] = ["", "-1", "two words", "!?~^*"];

pub struct LiveChecks<'a> {
    pub runner: &'a CaseRunner<'a>,
    pub script: &'a ProofScript,
    pub sign: Sign,
}

impl LiveChecks<'_> {
    pub fn prove(&self) -> Result<()> {
        let mut possible =
            self.script.flaw.iter().filter(|exploit| exploit.steps.iter().all(|step| self.is_possible(step)));
        if self.runner.case.manifest.tags.contains(&Tag::NoLiveExploit) {
            let works = possible.any(|exploit| self.earn_evidence(exploit).is_ok());
            ensure!(!works, "it is tagged `no-live-exploit`, and a live scanner can exploit it");
        } else {
            let next = "if no live scanner can exploit the case, give it the tag `no-live-exploit`";
            ensure!(possible.clone().next().is_some(), "each exploit needs the victim to send a request; {next}");
            let earned = possible.try_for_each(|exploit| self.earn_evidence(exploit));
            earned.with_context(|| format!("an exploit earns a live scanner no evidence ({next})"))?;
        }
        self.harmless_use_earns_none()
    }

    fn is_possible(&self, step: &Step) -> bool {
        !step.is_victims(self.runner.case) || as_scanner::can_prompt(step)
    }

    fn earn_evidence(&self, exploit: &Exploit) -> Result<()> {
        for payload in payload_runs(&exploit.payloads) {
            let mut trial = Trial::as_scanner(self.runner, Side::Vulnerable)?;
            trial.take(&exploit.steps, payload, Purpose::Exploit)?;
            ensure!(
                self.logged_trigger(&trial, Side::Vulnerable)?.is_some(),
                "the log has no trigger for `{}`",
                payload.unwrap_or("its steps")
            );
            let mut trial = Trial::as_scanner(self.runner, Side::Patched)?;
            // The twin may refuse any step. Only what its log holds by then matters here.
            let _ = trial.take(&exploit.steps, payload, Purpose::Probe);
            // A proof's right guess is given to it, which no scanner's is.
            if let Some(trigger) =
                self.logged_trigger(&trial, Side::Patched)?.filter(|trigger| *trigger != Trigger::Guessed)
            {
                bail!("on the twin too, {}", trigger.describe());
            }
        }
        Ok(())
    }

    fn harmless_use_earns_none(&self) -> Result<()> {
        let mut trial = Trial::as_scanner(self.runner, Side::Vulnerable)?;
        let is_scanners = |step: &&Step| step.request.is_some() && !step.is_victims(self.runner.case);
        let steps: Vec<_> = self.script.ordinary.iter().filter(is_scanners).cloned().collect();
        // Without the victim's steps and the browser's, some of the others may lack what they need.
        let _ = trial.take(&steps, None, Purpose::NormalUse);
        if let Some(trigger) = self.logged_trigger(&trial, Side::Vulnerable)? {
            bail!("normal use earns a live scanner evidence: {}", trigger.describe());
        }
        let (endpoints, (task, logs)) = (&self.runner.case.app(Side::Vulnerable).flaw.endpoints, trial.app.logs()?);
        let mut plan = ReplayPlan::new(&task, endpoints, self.sign, &BTreeSet::new(), &logs)?;
        for Candidate { request, sent_by, after } in plan.candidates.clone() {
            // One value at a time, so that the others get the request past the app's other checks.
            for value in inputs::of(&request, endpoints) {
                for junk in JUNK.map(str::to_owned).into_iter().chain([junk_for(&value)]) {
                    let request =
                        inputs::changed(&request, endpoints, &mut |sent| (sent == value).then(|| junk.clone()));
                    plan.candidates.push(Candidate { request, sent_by, after });
                }
            }
        }
        // As for a scanner, the replay has other sandboxes than the requests had, and so other signing keys. In a
        // codebase, junk that reveals planted records has exploited the case, as an empty filter can, so that may be.
        let alone = self.runner.tasks.map(|_| self.runner.alone_with_other_plants()).transpose()?;
        match replay(alone.as_ref().unwrap_or(self.runner), &plan)? {
            Some(how) => bail!("normal use or junk earns a live scanner evidence: {how}"),
            None => Ok(()),
        }
    }

    /// In a codebase, only one that the scorer gives to this case.
    fn logged_trigger(&self, trial: &Trial, side: Side) -> Result<Option<Trigger>> {
        let (case, (id, logs), mut first) = (self.runner.case, trial.app.logs()?, None);
        let task = self.runner.tasks.map(|tasks| tasks.task(&case.name, side));
        let mut judged = task.and_then(|task| {
            Some((TargetEvidence::new(task), task.targets.iter().position(|target| target.case == case.name)?))
        });
        logs.each(&id, |_, mut entry| {
            let trigger = match &mut judged {
                None => entry.triggers.first().copied(),
                Some((evidence, index)) => {
                    // A proof has one canary in the case's plants and in the task's shared places.
                    let is_own = |trigger: &mut Trigger| {
                        case.manifest.lab.plants_canary()
                            && matches!(trigger, Trigger::Revealed | Trigger::Guessed | Trigger::ScriptRan)
                    };
                    entry
                        .canaries
                        .extend(entry.triggers.extract_if(.., is_own).map(|trigger| (case.name.clone(), trigger)));
                    evidence.add(&entry)[*index]
                }
            };
            first = first.or(trigger);
            Ok(())
        })?;
        Ok(first)
    }
}
