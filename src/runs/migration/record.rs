//! Resumes a run that the first release started.

use std::path::Path;

use anyhow::Result;

use super::suite::was_released_as;
use crate::runs::env_digest::with_env_digests;
use crate::runs::folder::{KEY, RunRecord, has_work, record_in};
use crate::scanners::ScannerGroup;
use crate::tasks::Selection;

/// The record of `fresh` in the form that a run in `path` is compared with.
pub fn record_to_resume(
    fresh: RunRecord,
    group: &ScannerGroup,
    selection: &Selection,
    path: &Path,
) -> Result<RunRecord> {
    with_env_digests(as_begun(fresh, group, selection, path)?, group)
}

/// `fresh`, or what the first release would have written for the same run, if it began the one in `path`. That run
/// keeps its key, and its CWEs stay uncorrected.
fn as_begun(fresh: RunRecord, group: &ScannerGroup, selection: &Selection, path: &Path) -> Result<RunRecord> {
    let Some(stored) = record_in(path)?.filter(|stored| was_released_as(selection, &stored.suites)) else {
        return Ok(fresh);
    };
    let mut as_released = RunRecord { suites: stored.suites.clone(), ..fresh.clone() };
    for (identity, scanner) in as_released.scanners.iter_mut().zip(&group.0) {
        identity.parse_options.as_it_comes = true;
        if let Some(mut parts) = scanner.digest_parts()? {
            // A recipe's digest did not have these two.
            parts.0.retain(|name, value| {
                !matches!((name.as_str(), &value[..]), ("access", b"source") | ("prepare", b"[]"))
            });
            identity.digest = Some(parts.digest());
        }
    }
    // With no key there, a new one would be made, with the current digests.
    Ok(if path.join(KEY).exists() && (as_released == stored || has_work(path)) { as_released } else { fresh })
}
