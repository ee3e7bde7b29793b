//! `proofmark completions`.

use anyhow::Result;
use clap::Args;
use clap_complete::Shell;
use serde_json::json;

use super::output::Output;

/// Print the script that completes proofmark's commands and flags in a shell
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark completions bash > ~/.local/share/bash-completion/completions/proofmark")]
pub struct Completions {
    #[arg(value_enum)]
    shell: Shell,
}

impl Completions {
    pub(super) fn execute(&self, mut program: clap::Command) -> Result<Output> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "proofmark", &mut script);
        let script = String::from_utf8(script)?;
        Output::new(&json!({ "shell": self.shell.to_string(), "script": script }), script)
    }
}
