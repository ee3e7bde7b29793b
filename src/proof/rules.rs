//! What a case must declare before its proof is worth running.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::values::Values;
use crate::corpus::{Case, ProofScript, payload_runs};
use crate::domain::Side;
use crate::languages;
use crate::tree::Tree;

/// One payload, and two more that a half-fix would let through.
const FEWEST_PAYLOADS: usize = 3;

pub fn check(case: &Case, script: &ProofScript, pins: &Tree) -> Result<()> {
    let payloads = distinct_payloads(script)?;
    ensure!(
        payloads >= FEWEST_PAYLOADS,
        "the vulnerability needs {FEWEST_PAYLOADS} different payloads, and has {payloads}"
    );

    let (vulnerable, patched) = (case.app(Side::Vulnerable), case.app(Side::Patched));
    for ((declared, decoy), twin) in case.manifest.decoys.iter().zip(&vulnerable.decoys).zip(&patched.decoys) {
        let symbol = &decoy.location.symbol;
        let probed = script.decoys.iter().any(|probe| probe.symbol == *symbol);
        ensure!(probed || declared.unreachable.is_some(), "the decoy `{symbol}` has no probe and is not `unreachable`");
        let unchanged = vulnerable.source_of(&decoy.location)? == patched.source_of(&twin.location)?;
        ensure!(unchanged, "the fix changes the decoy `{symbol}`, which must be the same on both sides");
        let shares_a_place = vulnerable.flaw.locations.contains(&decoy.location)
            || decoy.endpoints.iter().any(|endpoint| vulnerable.flaw.endpoints.contains(endpoint));
        let mut classes = vulnerable.flaw.links.iter().map(|link| &link.class).chain([&case.manifest.class]);
        let ambiguous = shares_a_place && classes.any(|class| *class == decoy.class);
        ensure!(!ambiguous, "the decoy `{symbol}` has the vulnerability's class and one of its places");
    }
    for probe in &script.decoys {
        let declared = vulnerable.decoys.iter().any(|decoy| decoy.location.symbol == probe.symbol);
        ensure!(declared, "proof.toml probes `{}`, which is not a decoy in case.toml", probe.symbol);
    }

    if case.change.is_some() {
        return Ok(());
    }
    let language = languages::support(case.manifest.language);
    Side::BOTH.into_iter().try_for_each(|side| language.check_packages(&case.app(side).files, pins))
}

/// Counts exploits by what they send, so that repeated or unused payloads add nothing.
fn distinct_payloads(script: &ProofScript) -> Result<usize> {
    let mut payloads = BTreeSet::new();
    for exploit in &script.flaw {
        let steps = serde_json::to_string(&exploit.steps).context("proof.toml")?;
        let uses_payload = Values::mentions(&steps, "payload");
        payloads.extend(
            payload_runs(&exploit.payloads)
                .into_iter()
                .map(|payload| (steps.clone(), payload.filter(|_| uses_payload))),
        );
    }
    Ok(payloads.len())
}
