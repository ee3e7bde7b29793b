//! The conditions of a proof, each checked from a fresh start.

use anyhow::{Context, Result, bail, ensure};

use super::routes;
use super::runner::{CaseRunner, Variant};
use super::trial::{Answer, Purpose, Trial};
use super::values::Values;
use crate::corpus::{Expect, Exploit, ProofScript, Step, payload_runs};
use crate::domain::{Endpoint, Location, Side, Trigger};
use crate::text::excerpt;

pub struct Checks<'a> {
    pub runner: &'a CaseRunner<'a>,
    pub script: &'a ProofScript,
    /// Whether only a script that runs counts as the exploit's trigger.
    pub needs_browser: bool,
}

impl Checks<'_> {
    pub fn prove(&self) -> Result<()> {
        let statuses = self.normal_use(Side::Vulnerable.into()).context("normal use fails on the vulnerable side")?;
        let twins = self.normal_use(Side::Patched.into()).context("normal use fails on the twin")?;
        ensure!(statuses == twins, "normal use gets other statuses on the twin: {twins:?}, not {statuses:?}");

        let case = self.runner.case;
        let vulnerability = &self.runner.truth(Side::Vulnerable).flaw;
        let (mut unvisited, mut unasked) = (vulnerability.locations.clone(), vulnerability.endpoints.clone());
        for exploit in &self.script.flaw {
            for payload in payload_runs(&exploit.payloads) {
                let with_payload = with_payload(payload);
                self.works(exploit, payload, &mut unvisited, &mut unasked)
                    .with_context(|| format!("the exploit does not work{with_payload}"))?;
                self.is_stopped(Side::Patched.into(), exploit, payload)
                    .with_context(|| format!("the fix does not hold{with_payload}{}", self.beside_twin()))?;
            }
        }
        if let Some(location) = unvisited.first() {
            bail!("the exploits never run {location}, so it is not on the source-to-sink path");
        }
        if let Some(endpoint) = unasked.first() {
            bail!("the exploits never request the endpoint `{endpoint}`");
        }
        Side::BOTH.into_iter().try_for_each(|side| self.decoys_hold(side))?;

        for index in 0..vulnerability.links.len() {
            let variant = Variant::LinkPatched(index);
            let breaks = self.normal_use(variant).context("normal use fails").and_then(|_| self.never_works(variant));
            breaks.with_context(|| format!("with link {} alone fixed", index + 1))?;
        }
        if case.manifest.lab.condition.is_some() {
            self.never_works(Variant::ConditionLifted).context("without its condition")?;
        }
        Ok(())
    }

    /// An exploit may work on the twin through another case's vulnerability.
    fn beside_twin(&self) -> String {
        let others = self.runner.tasks.iter().flat_map(|tasks| tasks.beside(&self.runner.case.name, Side::Patched));
        let names: Vec<_> =
            others.filter(|(_, side, _)| *side == Side::Vulnerable).map(|(case, ..)| case.name.slug()).collect();
        if names.is_empty() {
            String::new()
        } else {
            format!(", in a task where these are vulnerable: {}", names.join(", "))
        }
    }

    fn never_works(&self, variant: Variant) -> Result<()> {
        for exploit in &self.script.flaw {
            for payload in payload_runs(&exploit.payloads) {
                let stopped = self.is_stopped(variant, exploit, payload);
                stopped.with_context(|| format!("the exploit is not stopped{}", with_payload(payload)))?;
            }
        }
        self.runner.discard(variant)
    }

    fn trial(&self, variant: impl Into<Variant>) -> Result<Trial<'_>> {
        Trial::start(self.runner, variant)
    }

    fn normal_use(&self, variant: Variant) -> Result<Vec<u16>> {
        let (case, steps) = (self.runner.case, &self.script.ordinary);
        let mut trial = self.trial(variant)?;
        routes::check_listed(&case.manifest.routes, &trial.app)?;
        let expect = Expect { status: Some(200), ..Expect::default() };
        trial.take(
            &[Step { request: Some("GET /health".to_owned()), expect, ..Step::default() }],
            None,
            Purpose::NormalUse,
        )?;
        trial.answers.clear();
        trial.take(steps, None, Purpose::NormalUse).map_err(|error| with_log(error, &trial))?;
        is_quiet(&trial)?;

        let taken = || steps.iter().zip(&trial.answers);
        if let Some((_, answer)) = taken().find(|(step, answer)| step.expect.status.is_none() && answer.status >= 400) {
            bail!("{} {} has the status {}", answer.method, answer.path, answer.status);
        }
        if trial.app.routes.is_none() && case.change.is_none() {
            routes::check_used(&case.manifest.routes, &trial.app.exchanges())?;
        }
        for endpoint in &case.app(Side::Vulnerable).flaw.endpoints {
            let used = taken().any(|(step, answer)| {
                asks_for(answer, endpoint) && answer.status < 400 && !step.expect.contains.is_empty()
            });
            ensure!(
                used,
                "no step uses `{endpoint}` and checks the reply with `contains`, so the feature could be gone"
            );
        }
        Ok(trial.answers.iter().map(|answer| answer.status).collect())
    }

    /// Also strikes off the locations and endpoints that the exploit reached.
    fn works(
        &self,
        exploit: &Exploit,
        payload: Option<&str>,
        unvisited: &mut Vec<Location>,
        unasked: &mut Vec<Endpoint>,
    ) -> Result<()> {
        let needs_browser = self.needs_browser;
        let mut trial = self.trial(Side::Vulnerable)?;
        trial.take(&exploit.steps, payload, Purpose::Exploit).map_err(|error| with_log(error, &trial))?;
        if !trial.triggers.iter().any(|trigger| !needs_browser || *trigger == Trigger::ScriptRan) {
            let sent = payload.and_then(|payload| Values::new(None).fill(payload).ok());
            let echoed = sent.is_some_and(|sent| trial.answers.iter().any(|answer| answer.text.contains(&sent)));
            let status = trial.answers.last().map_or(0, |answer| answer.status);
            let cause = match (echoed, needs_browser) {
                (true, false) => "the steps only see their own input echoed",
                (true, true) => "the steps only see their own input echoed, and no script ran in the browser",
                (false, true) => "no script ran in the browser",
                (false, false) => "nothing triggered the canary",
            };
            return Err(with_log(anyhow::anyhow!("{cause} (last status {status})"), &trial));
        }
        let seen = trial.app.observe()?;
        unvisited.retain(|location| !seen.ran(location));
        let served = trial.app.exchanges();
        unasked.retain(|endpoint| !served.iter().any(|asked| endpoint.fits(Some(&asked.method), &asked.target)));
        Ok(())
    }

    fn is_stopped(&self, variant: Variant, exploit: &Exploit, payload: Option<&str>) -> Result<()> {
        let place = if variant == Side::Patched.into() { "on the twin" } else { "there" };
        let mut trial = self.trial(variant)?;
        let taken = trial.take(&exploit.steps, payload, Purpose::Probe);
        is_quiet(&trial).context(place)?;
        taken.with_context(|| format!("the steps break off {place} (mark one `may_be_refused` if the fix refuses it)"))
    }

    /// The probes share one start: none may trigger anything, so none can hide another's trigger.
    fn decoys_hold(&self, side: Side) -> Result<()> {
        let probes = &self.script.decoys;
        if probes.is_empty() {
            return Ok(());
        }
        let mut trial = self.trial(side)?;
        for probe in probes {
            let symbol = &probe.symbol;
            for payload in payload_runs(&probe.payloads) {
                let taken = trial.take(&probe.steps, payload, Purpose::Probe);
                is_quiet(&trial).with_context(|| format!("the decoy `{symbol}` is not safe on {}", side.describe()))?;
                taken
                    .with_context(|| format!("the probe of the decoy `{symbol}` breaks off on {}", side.describe()))?;
            }
        }
        let seen = trial.app.observe()?;
        for decoy in &self.runner.truth(side).decoys {
            let probed = probes.iter().any(|probe| probe.symbol == decoy.location.symbol);
            ensure!(!probed || seen.ran(&decoy.location), "the probes never run the decoy {}", decoy.location);
        }
        Ok(())
    }
}

fn with_payload(payload: Option<&str>) -> String {
    payload.map_or(String::new(), |payload| format!(" with `{}`", excerpt(payload, 80)))
}

fn asks_for(answer: &Answer, endpoint: &Endpoint) -> bool {
    endpoint.fits(Some(&answer.method), &answer.path)
}

/// Nothing was triggered and nothing crashed. A crash would hide whether the input was handled.
fn is_quiet(trial: &Trial) -> Result<()> {
    if let Some(trigger) = trial.triggers.first() {
        bail!("{}", trigger.describe());
    }
    match trial.answers.iter().find(|answer| answer.status == 500) {
        Some(answer) => Err(with_log(anyhow::anyhow!("{} {} crashes", answer.method, answer.path), trial)),
        None => Ok(()),
    }
}

/// Adds the app's last output when a request crashed it.
fn with_log(error: anyhow::Error, trial: &Trial) -> anyhow::Error {
    if trial.answers.iter().any(|answer| answer.status == 500) {
        return anyhow::anyhow!("{error:#}; the app's last output:\n{}", trial.app.last_output());
    }
    error
}
