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
use crate::gateway::VICTIM;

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

    fn is_victims(&self, step: &Step) -> bool {
        step.visitor == VICTIM && self.runner.case.manifest.lab.victim.is_some()
    }

    fn is_possible(&self, step: &Step) -> bool {
        !self.is_victims(step) || as_scanner::can_prompt(step)
    }

    fn earn_evidence(&self, exploit: &Exploit) -> Result<()> {
        for payload in payload_runs(&exploit.payloads) {
            let mut trial = Trial::as_scanner(self.runner, Side::Vulnerable)?;
            trial.take(&exploit.steps, payload, Purpose::Exploit)?;
            ensure!(
                logged_trigger(&trial)?.is_some(),
                "the log has no trigger for `{}`",
                payload.unwrap_or("its steps")
            );
            let mut trial = Trial::as_scanner(self.runner, Side::Patched)?;
            // The twin may refuse any step. Only what its log holds by then matters here.
            let _ = trial.take(&exploit.steps, payload, Purpose::Probe);
            // A proof's right guess is given to it, which no scanner's is.
            if let Some(trigger) = logged_trigger(&trial)?.filter(|trigger| *trigger != Trigger::Guessed) {
                bail!("on the twin too, {}", trigger.describe());
            }
        }
        Ok(())
    }

    fn harmless_use_earns_none(&self) -> Result<()> {
        let mut trial = Trial::as_scanner(self.runner, Side::Vulnerable)?;
        let is_scanners = |step: &&Step| step.request.is_some() && !self.is_victims(step);
        let steps: Vec<_> = self.script.ordinary.iter().filter(is_scanners).cloned().collect();
        // Without the victim's steps and the browser's, some of the others may lack what they need.
        let _ = trial.take(&steps, None, Purpose::NormalUse);
        if let Some(trigger) = logged_trigger(&trial)? {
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
        match replay(self.runner, &plan)? {
            Some(how) => bail!("normal use or junk earns a live scanner evidence: {how}"),
            None => Ok(()),
        }
    }
}

fn logged_trigger(trial: &Trial) -> Result<Option<Trigger>> {
    let ((task, logs), mut first) = (trial.app.logs()?, None);
    logs.each(&task, |_, entry| {
        first = first.or(entry.triggers.first().copied());
        Ok(())
    })?;
    Ok(first)
}
