//! `proofmark schema`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use schemars::schema_for;

use super::output::Output;
use crate::{corpus, domain, editions, formats, scanners, stored, tasks};

/// Print the JSON Schema of one of proofmark's files
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark schema claims > claims.schema.json")]
pub struct Schema {
    #[arg(value_enum)]
    name: Name,
}

#[derive(Clone, ValueEnum)]
enum Name {
    Key,
    Task,
    Claims,
    Result,
    Case,
    Codebase,
    Change,
    Proof,
    Edition,
    Recipe,
}

impl Schema {
    pub(super) fn execute(&self) -> Result<Output> {
        let schema = match self.name {
            Name::Key => schema_for!(domain::Key),
            Name::Task => schema_for!(tasks::TaskFile),
            Name::Claims => schema_for!(formats::Claims),
            Name::Result => schema_for!(domain::Scorecard),
            Name::Case => schema_for!(corpus::Manifest),
            Name::Codebase => schema_for!(corpus::CodebaseManifest),
            Name::Change => schema_for!(corpus::Edits),
            Name::Proof => schema_for!(corpus::ProofScript),
            Name::Edition => schema_for!(editions::CaseWords),
            Name::Recipe => schema_for!(scanners::Recipe),
        };
        Output::new(&schema, stored::to_json(&schema)?)
    }
}
