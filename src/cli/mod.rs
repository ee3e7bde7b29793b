//! The command line. It alone prints results and errors and picks the exit code; nothing calls into it.

mod audit;
mod catalogue;
mod codebase;
mod compare;
mod completions;
mod doctor;
mod export;
mod findings;
mod flags;
mod gate;
mod gateway_service;
mod merge;
mod model_flags;
mod new;
mod output;
mod report;
mod review;
mod run;
mod schema;
mod score;
mod served;
mod up;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::{error, interrupt, progress};
use flags::Shared;
use output::{BAD_INPUT, Output, print};

/// Scores security scanners on web apps with proved vulnerabilities and their patched twins.
#[derive(Parser)]
#[command(name = "proofmark", version, max_term_width = 120)]
#[command(
    after_help = "Example:\n  proofmark run bandit\n\nExit 0: done. Exit 1: a check failed, or a run is incomplete. Exit 2: bad usage, bad input or a missing prerequisite."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Run>),
    Export(export::Export),
    Score(score::Score),
    Findings(findings::Findings),
    Compare(compare::Compare),
    Report(report::Report),
    Gate(gate::Gate),
    Merge(merge::Merge),
    Review(review::Review),
    Up(up::Up),
    Status(served::Status),
    Reset(served::Reset),
    Down(served::Down),
    Brief(served::Brief),
    Gateway(gateway_service::GatewayCommand),
    Verify(verify::Verify),
    Audit(audit::AuditCommand),
    List(catalogue::List),
    Show(catalogue::Show),
    New(new::New),
    Codebase(codebase::CodebaseCommand),
    Doctor(doctor::Doctor),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

/// Runs one proofmark command. The first of `arguments` is the program's name, as in [`std::env::args_os`].
pub fn main(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { BAD_INPUT } else { 0 });
        }
    };
    let outcome = execute(&cli);
    interrupt::stop_if_interrupted();
    match outcome.and_then(|output| print(&output, cli.shared.json)) {
        Ok(code) => ExitCode::from(code),
        Err(failure) => {
            progress::note(format!("error: {failure:#}").trim_end());
            progress::note(&format!(
                "next: {}",
                error::next_step(&failure).unwrap_or("check the machine with `proofmark doctor`")
            ));
            ExitCode::from(BAD_INPUT)
        }
    }
}

fn execute(Cli { command, shared }: &Cli) -> Result<Output> {
    match command {
        Command::Run(command) => command.execute(shared),
        Command::Export(command) => command.execute(shared),
        Command::Score(command) => command.execute(shared),
        Command::Compare(command) => command.execute(),
        Command::Report(command) => command.execute(shared),
        Command::Gate(command) => command.execute(),
        Command::Merge(command) => command.execute(shared),
        Command::Completions(command) => command.execute(Cli::command()),
        Command::Review(command) => command.execute(),
        Command::Up(command) => command.execute(shared),
        Command::Status(command) => command.execute(),
        Command::Reset(command) => command.execute(),
        Command::Down(command) => command.execute(),
        Command::Brief(command) => command.execute(),
        Command::Gateway(command) => command.execute(),
        Command::Findings(command) => command.execute(shared),
        Command::Verify(command) => command.execute(shared),
        Command::Audit(command) => command.execute(shared),
        Command::List(command) => command.execute(shared),
        Command::Show(command) => command.execute(shared),
        Command::New(command) => command.execute(shared),
        Command::Codebase(command) => command.execute(shared),
        Command::Doctor(command) => command.execute(shared),
        Command::Schema(command) => command.execute(),
    }
}
