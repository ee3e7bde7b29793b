//! `proofmark doctor`.

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::flags::Shared;
use super::output::{BAD_INPUT, Output};
use crate::{render, runs};

/// Check this machine's prerequisites, and say how to install any that are missing. It installs nothing
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark doctor")]
pub struct Doctor {}

impl Doctor {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let checks = runs::check_prerequisites(shared.corpus.as_deref());
        let ok = checks.iter().all(|check| check.ok || check.is_optional());
        Ok(Output::new(&json!({ "ok": ok, "checks": checks }), render::prerequisites(&checks))?
            .exit_unless(ok, BAD_INPUT))
    }
}
