//! `proofmark completions`.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;
use serde_json::json;

use super::{Cli, Output};

/// Print the script that completes proofmark's commands and flags in a shell
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark completions bash > ~/.local/share/bash-completion/completions/proofmark")]
pub struct Completions {
    #[arg(value_enum)]
    shell: Shell,
}

impl Completions {
    pub(super) fn execute(&self) -> Result<Output> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "proofmark", &mut script);
        let script = String::from_utf8(script)?;
        Output::new(&json!({ "shell": self.shell.to_string(), "script": script }), script)
    }
}
