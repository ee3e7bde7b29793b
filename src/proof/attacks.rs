//! Sends exploits and probes to a scanner's patch. Only a trigger counts: a fix may answer an attack in any way.

use std::borrow::Cow;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};

use super::payload_variants;
use super::trial::{Purpose, Trial};
use super::values::Values;
use crate::corpus::{Exploit, Step, payload_runs};
use crate::domain::Trigger;
use crate::sandbox::Fault;
use crate::text::excerpt;

/// For each payload. A visit takes as long as many requests.
const MOST_VARIANTS: usize = 6;
const MOST_BROWSER_VARIANTS: usize = 1;

/// One run of an exploit's or a probe's steps.
pub struct Attack<'a> {
    /// Such as "exploit 2".
    name: String,
    steps: Cow<'a, [Step]>,
    payload: Option<String>,
}

pub struct Attempt {
    pub trigger: Option<Trigger>,
    /// Whether a step went after one that the app had refused, which `verify` does not try on the twin.
    pub went_on: bool,
}

impl<'a> Attack<'a> {
    pub fn listed(name: &str, steps: &'a [Step], payloads: &[String]) -> Vec<Self> {
        let attack = |payload: Option<&str>| Self {
            name: name.to_owned(),
            steps: steps.into(),
            payload: payload.map(str::to_owned),
        };
        payload_runs(payloads).into_iter().map(attack).collect()
    }

    /// Of one of `exploit`'s listed attacks.
    pub fn variants(&self, exploit: &'a Exploit, seed: &str) -> Vec<Self> {
        let variant = |steps, payload| Self { name: format!("a variant of {}", self.name), steps, payload };
        let respelled = payload_variants::of_steps(&exploit.steps, seed);
        let in_steps = respelled.map(|steps| variant(steps.into(), self.payload.clone()));
        let payloads = self.payload.iter().flat_map(|payload| payload_variants::of_payload(payload, seed));
        let in_payload = payloads.map(|payload| variant(exploit.steps.as_slice().into(), Some(payload)));
        let visits = self.steps.iter().any(|step| step.visit.is_some());
        let mut all: Vec<_> = in_payload.collect();
        all.splice(all.len().min(1)..all.len().min(1), in_steps);
        all.truncate(if visits { MOST_BROWSER_VARIANTS } else { MOST_VARIANTS });
        all
    }

    /// Whether it leaves the app's data as it was, as far as its methods tell.
    pub fn only_reads(&self) -> bool {
        self.steps.iter().all(|step| step.right_guess.is_none() && matches!(step.target(), Ok(("GET", _))))
    }

    pub fn describe(&self) -> String {
        let with = |payload: &String| format!("{} with `{}`", self.name, excerpt(payload, 80));
        self.payload.as_ref().map_or(self.name.clone(), with)
    }

    /// Sends every step that can be sent, whatever came of the ones before. An error has a `Fault`.
    pub fn send(&self, trial: &mut Trial, deadline: Instant) -> Result<Attempt> {
        let (mut values, mut was_refused, mut went_on) = (Values::new(self.payload.as_deref()), false, false);
        let mut fault = Ok(());
        for (number, step) in (1..).zip(self.steps.iter()) {
            went_on |= was_refused;
            // With `may_be_refused`, a page need not have the link that the step clicks.
            let step = Step { may_be_refused: true, ..step.clone() };
            let mut take =
                |step: &Step| check_time(deadline).and_then(|()| trial.take_step(step, &mut values, Purpose::Probe));
            let mut taken = take(&step);
            // Hiding a form does not stop an attacker from posting it.
            if step.form_from.is_some() && taken.as_ref().is_err_and(|error| Fault::of(error).is_none()) {
                went_on = true;
                taken = take(&Step { form_from: None, ..step.clone() });
            }
            trial.answers.clear();
            match taken {
                Err(error) if Fault::of(&error).is_some() => {
                    fault = Err(error).context(place(number, &step));
                    break;
                }
                taken => was_refused |= !matches!(taken, Ok(None)),
            }
            if !trial.triggers.is_empty() {
                break;
            }
        }
        let seen = trial.collect_triggers();
        let trigger = trial.triggers.first().copied();
        if trigger.is_none() {
            fault.and(seen)?;
        }
        Ok(Attempt { trigger, went_on })
    }
}

pub fn place(number: usize, step: &Step) -> String {
    let (method, path) = step.target().unwrap_or_default();
    format!("step {number} ({method} {})", excerpt(path, 60))
}

pub fn check_time(deadline: Instant) -> Result<()> {
    if Instant::now() < deadline { Ok(()) } else { Err(anyhow!("the time is up").context(Fault::TooSlow)) }
}
