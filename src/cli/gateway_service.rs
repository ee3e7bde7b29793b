//! `proofmark gateway`, which only `up` and Compose call.

use super::output::Output;
use crate::corpus::Corpus;
use crate::gateway::Daemon;
use crate::gateway::control::{DaemonPlan, READY};
use crate::{gateway, runs, tasks};
use anyhow::Result;
use clap::Args;

#[derive(Args)]
#[command(hide = true)]
pub struct GatewayCommand {
    /// Serve the containers of an export, in place of the plan on standard input
    #[arg(long)]
    compose: bool,
}

impl GatewayCommand {
    pub(super) fn execute(&self) -> Result<Output> {
        if self.compose {
            gateway::serve_containers()?;
        } else {
            let plan: DaemonPlan = serde_json::from_reader(std::io::stdin())?;
            let (corpus, key) = (Corpus::open(plan.corpus.as_deref())?, tasks::read_key(&plan.key)?);
            let cases = runs::cases_of(&corpus, &key)?;
            let daemon = Daemon::open(plan, &corpus, key, &cases)?;
            println!("{READY}");
            daemon.run()?;
        }
        Output::new(&(), String::new())
    }
}
