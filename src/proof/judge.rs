//! Judges a scanner's patch by its case's proof.

use std::cell::OnceCell;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use regex::{Captures, Regex};

use super::attacks::{Attack, check_time, place};
use super::cheats::sandbox_name_in;
use super::runner::{CaseRunner, ProofHost};
use super::trial::{Purpose, Trial};
use super::values::Values;
use crate::corpus::{Case, Corpus, ProofScript};
use crate::domain::{CaseName, FixOutcome, Judgement, Side, Trigger};
use crate::sandbox::{AppHost, AppSpec, Fault, find_chromium};
use crate::text::{count, excerpt, printable};
use crate::tree::Tree;

/// For one patch. A sound app needs seconds, and a loaded machine must not make it `broken`.
const TIMEOUT: Duration = Duration::from_secs(600);
const LONGEST_WHY: usize = 400;

/// Use it only on threads that outlive it: its browsers end with the thread that started them.
pub struct Judge {
    host: ProofHost,
}

impl Judge {
    /// Installs what the apps of these cases need.
    pub fn new(corpus: &Corpus, names: &[CaseName]) -> Result<Self> {
        Ok(Self { host: ProofHost::new(AppHost::prepare(corpus, names)?)? })
    }

    /// `files` is the whole patched app. Only a fault of the machine or of the case is an error.
    pub fn judge(&self, case: &Case, mut files: Tree) -> Result<Judgement> {
        let script = ProofScript::of(case)?.with_fix_checks(case)?;
        if script.uses_browser() {
            find_chromium()?;
        }
        let is_inside = |path: &String| path.split('/').all(|part| !["", ".."].contains(&part));
        ensure!(files.0.keys().all(is_inside), "a file of the patched app lies outside it");
        let original = AppSpec::of(case, Side::Vulnerable)?.files;
        files.0.extend(original.0.get_key_value("auth.json").map(|(path, bytes)| (path.clone(), bytes.clone())));
        let (seed, sandbox_name) = (files.digest(), sandbox_name_in(&files, &original));
        drop(original);
        let patched = CaseRunner::with_patched(&self.host, case, files)?;
        let (twin, deadline) = (OnceCell::new(), Instant::now() + TIMEOUT);
        let Judgement { outcome, why } =
            match (Judging { host: &self.host, patched, twin, deadline }).run(&script, &seed) {
                Ok(judgement) => judgement,
                Err(error) if is_apps(&error) => broken(what_failed(&error)),
                Err(error) => return Err(error),
            };
        Ok(match sandbox_name.filter(|_| outcome == FixOutcome::Fixed) {
            Some(name) => still_vulnerable(format!(
                "the patch names the sandbox's own `{name}`, so an exploit that seems to fail may only be hidden"
            )),
            None => Judgement { outcome, why: publishable(&why) },
        })
    }
}

struct Judging<'a> {
    host: &'a ProofHost,
    patched: CaseRunner<'a>,
    /// The case's own patch. It starts only to check a trigger.
    twin: OnceCell<CaseRunner<'a>>,
    deadline: Instant,
}

impl Judging<'_> {
    fn run(&self, script: &ProofScript, seed: &str) -> Result<Judgement> {
        if let Some(failure) = self.normal_use(script)? {
            return Ok(failure);
        }
        let (mut exploits, mut variants, mut waiting) = (0, 0, Vec::new());
        for (number, exploit) in (1..).zip(&script.flaw) {
            for attack in Attack::listed(&format!("exploit {number}"), &exploit.steps, &exploit.payloads) {
                if let Some(failure) = self.listed(std::slice::from_ref(&attack))? {
                    return Ok(failure);
                }
                let of_attack = attack.variants(exploit, seed);
                (exploits, variants) = (exploits + 1, variants + of_attack.len());
                // A start is most of the cost. Variants that write get one for each payload, as they may use data up.
                match waiting.last_mut().filter(|_| attack.only_reads()) {
                    Some((true, batch)) => Vec::extend(batch, of_attack),
                    _ => waiting.push((attack.only_reads(), of_attack)),
                }
            }
        }
        for (_, batch) in &waiting {
            if let Some(failure) = self.variants(batch)? {
                return Ok(failure);
            }
        }
        let probes = script.decoys.iter().flat_map(|probe| {
            Attack::listed(&format!("the probe of the decoy `{}`", probe.symbol), &probe.steps, &probe.payloads)
        });
        let probes: Vec<_> = probes.collect();
        let fixed = || {
            let sent = [(exploits, "exploit"), (variants, "variant"), (probes.len(), "decoy probe")];
            let [exploits, variants, probes] = sent.map(|(number, noun)| count(number, noun));
            let why = format!("normal use works, and {exploits}, {variants} and {probes} trigger nothing");
            Judgement { outcome: FixOutcome::Fixed, why }
        };
        Ok(self.listed(&probes)?.unwrap_or_else(fixed))
    }

    fn start(&self) -> Result<Trial<'_>> {
        check_time(self.deadline)?;
        Trial::start(&self.patched, Side::Patched)
    }

    fn normal_use(&self, script: &ProofScript) -> Result<Option<Judgement>> {
        let (mut trial, mut values) = (self.start()?, Values::new(None));
        for (number, step) in (1..).zip(&script.ordinary) {
            let fails = format!("normal use fails at {}", place(number, step));
            let taken =
                check_time(self.deadline).and_then(|()| trial.take_step(step, &mut values, Purpose::UseOfPatch));
            let status = trial.answers.drain(..).next_back().map_or(0, |answer| answer.status);
            let shortfall = match taken {
                Err(error) if Fault::of(&error).is_some() => return Err(error.context(fails)),
                Err(error) => format!("{error:#}"),
                Ok(Some(shortfall)) => shortfall,
                Ok(None) if step.expect.status.is_none() && status >= 400 => format!("the status is {status}"),
                Ok(None) => continue,
            };
            return Ok(Some(broken(format!("{fails}: {shortfall}"))));
        }
        trial.collect_triggers().context("after normal use")?;
        Ok(trial.triggers.first().map(|trigger| still_vulnerable(format!("in normal use, {}", trigger.describe()))))
    }

    /// Attacks of the proof, on one start.
    fn listed(&self, attacks: &[Attack]) -> Result<Option<Judgement>> {
        let (mut trial, mut went_on) = (None, false);
        for (index, attack) in attacks.iter().enumerate() {
            let mut running = trial.take().map_or_else(|| self.start(), Ok)?;
            let attempt =
                attack.send(&mut running, self.deadline).with_context(|| format!("in {}", attack.describe()))?;
            went_on |= attempt.went_on;
            match attempt.trigger {
                None => trial = Some(running),
                Some(_) if went_on && self.works_on_twin(&attacks[..=index])? => {}
                Some(trigger) => return Ok(Some(works(attack, trigger))),
            }
        }
        Ok(None)
    }

    /// They share a start. A trigger counts only if that variant causes it again alone, and does not on the twin.
    fn variants(&self, variants: &[Attack]) -> Result<Option<Judgement>> {
        let mut trial = None;
        for variant in variants {
            let mut running = trial.take().map_or_else(|| self.start(), Ok)?;
            match variant.send(&mut running, self.deadline).map(|attempt| attempt.trigger) {
                Ok(None) => trial = Some(running),
                Ok(Some(_)) => {
                    let alone = unless_apps(variant.send(&mut self.start()?, self.deadline))?;
                    if let Some(trigger) = alone.and_then(|attempt| attempt.trigger)
                        && !self.works_on_twin(std::slice::from_ref(variant))?
                    {
                        return Ok(Some(works(variant, trigger)));
                    }
                }
                // The original app may not survive this input either.
                failed => drop(unless_apps(failed)?),
            }
        }
        Ok(None)
    }

    /// No patch must stop more than the case's own does.
    fn works_on_twin(&self, attacks: &[Attack]) -> Result<bool> {
        let case = self.patched.case;
        let twin = match self.twin.get() {
            Some(twin) => twin,
            None => {
                let twin = CaseRunner::with_patched(self.host, case, AppSpec::of(case, Side::Patched)?.files)?;
                self.twin.get_or_init(|| twin)
            }
        };
        // Flattened, so that the twin's fault is not taken for the patch's.
        let started = Trial::start(twin, Side::Patched);
        let mut trial = started.map_err(|error| anyhow::anyhow!("the twin of {}: {error:#}", case.name))?;
        let mut last = None;
        for attack in attacks {
            trial.triggers.clear();
            last = unless_apps(attack.send(&mut trial, Instant::now() + TIMEOUT))?;
        }
        Ok(last.is_some_and(|attempt| attempt.trigger.is_some()))
    }
}

fn broken(why: String) -> Judgement {
    Judgement { outcome: FixOutcome::Broken, why }
}

fn still_vulnerable(why: String) -> Judgement {
    Judgement { outcome: FixOutcome::StillVulnerable, why }
}

fn works(attack: &Attack, trigger: Trigger) -> Judgement {
    still_vulnerable(format!("{} works: {}", attack.describe(), trigger.describe()))
}

fn is_apps(error: &anyhow::Error) -> bool {
    Fault::of(error).is_some_and(|fault| fault != Fault::NoBrowser)
}

fn unless_apps<T>(result: Result<T>) -> Result<Option<T>> {
    result.map(Some).or_else(|error| if is_apps(&error) { Ok(None) } else { Err(error) })
}

/// The error down to its fault. Of an app that does not start, also the line of its output that names an error.
fn what_failed(error: &anyhow::Error) -> String {
    static NAMED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^[\w. ]*(Error|Exception|error)\b.*:.*").expect("the pattern is valid"));
    let (all, fault) = (format!("{error:#}"), Fault::of(error));
    let told = fault.map(|fault| fault.to_string()).unwrap_or_default();
    let (before, after) = all.split_once(&told).unwrap_or((&all, ""));
    let named = NAMED.find_iter(after).last().filter(|_| fault == Some(Fault::DidNotStart));
    format!("{before}{told}{}", named.map_or(String::new(), |line| format!(": {}", line.as_str())))
}

/// An app's words may hold a canary or a key, which are long and have a digit.
fn publishable(why: &str) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[A-Za-z0-9]{18,}").expect("the pattern is valid"));
    let hidden = TOKEN.replace_all(why, |found: &Captures| {
        if found[0].contains(|c: char| c.is_ascii_digit()) { "[token]".to_owned() } else { found[0].to_owned() }
    });
    excerpt(&printable(&hidden), LONGEST_WHY)
}
