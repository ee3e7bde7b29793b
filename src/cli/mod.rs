//! The command line. It alone prints results and errors and picks the exit code; nothing calls into it.

mod audit;
mod catalogue;
mod compare;
mod completions;
mod doctor;
mod export;
mod findings;
mod gate;
mod merge;
mod model_flags;
mod new;
mod report;
mod review;
mod run;
mod schema;
mod score;
mod served;
mod up;
mod verify;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};
use serde::Serialize;

use crate::blind;
use crate::corpus::Corpus;
use crate::domain::{CaseName, Edition};
use crate::{error, progress, stored, text};

/// Scores security scanners on small web apps, each with one proved flaw and a fixed twin.
#[derive(Parser)]
#[command(name = "proofmark", version, max_term_width = 120)]
#[command(
    after_help = "Example:\n  proofmark run bandit\n\nExit 0: done. Exit 1: a check failed, or a run is incomplete. Exit 2: a bad call, bad input or a missing prerequisite."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
struct Shared {
    /// Print only JSON on standard output
    #[arg(long, global = true)]
    json: bool,
    /// Use a private corpus in place of the shipped one
    #[arg(long, global = true, value_name = "DIR")]
    corpus: Option<PathBuf>,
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
    #[command(hide = true)]
    Gateway,
    Verify(verify::Verify),
    Audit(audit::AuditCommand),
    List(catalogue::List),
    Show(catalogue::Show),
    New(new::New),
    Doctor(doctor::Doctor),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

#[derive(Args)]
struct Selection {
    /// The suite; repeat it, or give `all` [default: classic]
    #[arg(long, value_name = "NAME")]
    suite: Vec<String>,
    /// Only this case; repeat it for more
    #[arg(long, value_name = "NAME")]
    case: Vec<String>,
}

#[derive(Args)]
struct EditionFlag {
    /// Rewrite the names, routes, data and layout of every app by the seed, so that memory of the corpus does not help
    #[arg(long)]
    edition: bool,
}

impl EditionFlag {
    fn of(&self, seed: u64) -> Option<Edition> {
        self.edition.then(|| Edition::new(seed))
    }
}

/// For a command that needs a seed only for an edition.
#[derive(Args)]
struct SeededEdition {
    #[command(flatten)]
    flag: EditionFlag,
    /// Decides the edition [default: a new one]
    #[arg(long, value_name = "N", requires = "edition")]
    seed: Option<u64>,
}

impl SeededEdition {
    fn draw(&self) -> Result<Option<Edition>> {
        Ok(self.flag.of(self.seed.map_or_else(blind::fresh_seed, Ok)?))
    }
}

/// The end of a sentence that says what was checked.
fn in_edition(edition: Option<Edition>) -> String {
    edition.map(|edition| format!(" in {edition}")).unwrap_or_default()
}

/// What a command has to say, in both forms.
struct Output {
    json: String,
    text: String,
    exit_code: u8,
}

const CHECK_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;

impl Output {
    fn new(value: &impl Serialize, text: String) -> Result<Self> {
        Ok(Self { json: stored::to_json(value)?, text, exit_code: 0 })
    }

    /// The JSON is a list only when there are several.
    fn one_or_several<T: Serialize>(items: &[T], text: impl Fn(&T) -> String) -> Result<Self> {
        let text = items.iter().map(text).collect::<Vec<_>>().join("\n");
        match items {
            [only] => Self::new(only, text),
            several => Self::new(&several, text),
        }
    }

    fn exit_unless(self, passed: bool, exit_code: u8) -> Self {
        if passed { self } else { Self { exit_code, ..self } }
    }
}

impl Shared {
    fn corpus(&self) -> Result<Corpus> {
        Corpus::open(self.corpus.as_deref())
    }

    fn select(&self, selection: &Selection) -> Result<(Corpus, Vec<CaseName>)> {
        let corpus = self.corpus()?;
        let names = corpus.select(&selection.suite, &selection.case)?;
        Ok((corpus, names))
    }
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
    match execute(&cli).and_then(|output| print(&output, cli.shared.json)) {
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
        Command::Completions(command) => command.execute(),
        Command::Review(command) => command.execute(),
        Command::Up(command) => command.execute(shared),
        Command::Status(command) => command.execute(),
        Command::Reset(command) => command.execute(),
        Command::Down(command) => command.execute(),
        Command::Brief(command) => command.execute(),
        Command::Gateway => up::gateway(),
        Command::Findings(command) => command.execute(shared),
        Command::Verify(command) => command.execute(shared),
        Command::Audit(command) => command.execute(shared),
        Command::List(command) => command.execute(shared),
        Command::Show(command) => command.execute(shared),
        Command::New(command) => command.execute(shared),
        Command::Doctor(command) => command.execute(shared),
        Command::Schema(command) => command.execute(),
    }
}

fn print(output: &Output, as_json: bool) -> Result<u8> {
    let shown = if as_json { &output.json } else { &text::printable(&output.text) };
    match std::io::stdout().write_all(shown.as_bytes()) {
        // A reader such as `head` may stop early.
        Err(failure) if failure.kind() != std::io::ErrorKind::BrokenPipe => Err(failure.into()),
        _ => Ok(output.exit_code),
    }
}

/// Runs `work` with `jobs` threads for its parallel parts; by default, one for each core.
fn with_jobs<T: Send>(jobs: Option<std::num::NonZeroUsize>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from)).build()?.install(work)
}
