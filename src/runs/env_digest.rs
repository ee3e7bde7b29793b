//! Ties a run to the values of its recipes' `env`, which may be secrets, without storing them.

use anyhow::{Result, anyhow};
use argon2::{Algorithm, Argon2, Params, Version};

use super::folder::RunRecord;
use crate::scanners::ScannerGroup;

/// The second setting that RFC 9106 recommends. Run folders get published, so each guess at a value must be costly.
const MEMORY_KIB: u32 = 64 << 10;
const PASSES: u32 = 3;
const LANES: u32 = 4;

pub fn with_env_digests(mut record: RunRecord, group: &ScannerGroup) -> Result<RunRecord> {
    for (identity, scanner) in record.scanners.iter_mut().zip(&group.0) {
        let Some(variables) = scanner.variables() else { continue };
        if variables.is_empty() {
            identity.add_env_digest("none");
        // With none of them set it cannot scan, but its run can still be estimated and scored.
        } else if variables.values().any(Option::is_some) {
            // The salt is the same for all shards of a run, so that `merge` can compare them.
            let salt = format!("{} {}", record.seed, identity.digest.as_deref().unwrap_or_default());
            // All values go in one hash, so that none can be guessed by itself.
            identity.add_env_digest(&slow_hash(&serde_json::to_vec(&variables)?, salt.as_bytes())?);
        }
    }
    Ok(record)
}

fn slow_hash(values: &[u8], salt: &[u8]) -> Result<String> {
    let mut hash = [0; 16];
    Params::new(MEMORY_KIB, PASSES, LANES, None)
        .and_then(|cost| {
            Argon2::new(Algorithm::Argon2id, Version::V0x13, cost).hash_password_into(values, salt, &mut hash)
        })
        .map_err(|error| anyhow!("cannot hash the values of `env`: {error}"))?;
    Ok(hex::encode(hash))
}
