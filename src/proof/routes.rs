//! Checks the routes that a case declares against its running app.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};

use super::runner::RunningApp;
use crate::domain::Endpoint;
use crate::gateway::Exchange;

/// Against the app's own list, if its server has one.
pub fn check_listed(declared: &[Endpoint], app: &RunningApp) -> Result<()> {
    let Some(served) = &app.routes else { return Ok(()) };
    let served: BTreeSet<_> = served.iter().collect();
    let lines: Vec<_> = served.iter().map(ToString::to_string).collect();
    ensure!(served == declared.iter().collect(), "`routes` in case.toml is not what the app serves: {lines:?}");
    Ok(())
}

/// Against the requests that succeeded in normal use.
pub fn check_used(declared: &[Endpoint], served: &[Exchange]) -> Result<()> {
    let mut unused: BTreeSet<_> = declared.iter().collect();
    for Exchange { method, target, .. } in served.iter().filter(|exchange| exchange.status < 400) {
        let fitting = declared.iter().filter(|route| route.fits(Some(method), target));
        match fitting.max_by_key(|route| (route.literal_segments(), route.path.len())) {
            Some(route) => drop(unused.remove(route)),
            None if matches!(method.as_str(), "HEAD" | "OPTIONS") || (method == "GET" && names_a_file(target)) => {}
            None => bail!("the app serves `{method} {target}`, which is not among `routes` in case.toml"),
        }
    }
    let lines: Vec<_> = unused.iter().map(ToString::to_string).collect();
    ensure!(lines.is_empty(), "no request with a status under 400 shows that these routes exist: {lines:?}");
    Ok(())
}

fn names_a_file(target: &str) -> bool {
    target.split('?').next().and_then(|path| path.rsplit('/').next()).is_some_and(|name| name.contains('.'))
}
