//! `proofmark export`.

use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::json;

use super::flags::{EditionFlag, LimitFlags, Selection, Shared, TaskFlag};
use super::output::Output;
use crate::domain::{Side, TaskKind};
use crate::error::advise;
use crate::gateway::{ComposeExport, TrafficLimits};
use crate::render::in_edition;
use crate::tasks;
use crate::tasks::{ExportDraft, TaskSet};
use crate::text::count;

/// Write the tasks (apps to scan) for a scanner that you run yourself, and the answer key to score it by
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark export tasks --key key.json --seed 7\n  proofmark export tasks --key key.json --edition\n  proofmark export tasks --key key.json --task triage"
)]
pub struct Export {
    /// A new or empty folder, for DIR/a/<id>/ and DIR/b/<id>/. An app and its patched twin go in different halves, a
    /// and b
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Where to write the answer key: a new file outside DIR. Keep it from the scanner
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    kind: TaskFlag,
    /// The seed for --edition. Task ids and halves do not depend on it: they are random for each export [default:
    /// random, recorded in the key]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    edition: EditionFlag,
    /// `flawed` exports only the vulnerable side. Without patched twins there is no headline score
    #[arg(long, value_enum, default_value = "both")]
    side: Sides,
    /// Make each task a Git repository of one commit
    #[arg(long)]
    git: bool,
    /// Also write a Dockerfile for each task, and DIR/compose.yaml to serve them. Canaries (secrets that prove an
    /// exploit) go beside the key
    #[arg(long, conflicts_with = "git")]
    compose: bool,
    /// With --compose: build the gateway from its source in the image, as is done on macOS. By default this program is
    /// copied in
    #[arg(long, requires = "compose")]
    gateway_from_source: bool,
    #[command(flatten)]
    limits: LimitFlags,
    /// The port of the first task
    #[arg(long, value_name = "PORT", default_value = "9001")]
    base_port: NonZeroU16,
}

#[derive(Clone, ValueEnum)]
enum Sides {
    Both,
    Flawed,
}

impl Export {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let kind = self.kind.task;
        if self.compose && kind != TaskKind::Scan {
            return Err(advise(format!("`{kind}` tasks have no running app"), "leave out --compose"));
        }
        let (corpus, names) = shared.select_for(kind, &self.selection, self.edition.edition)?;
        let sides: &[Side] = match self.side {
            Sides::Both => &Side::BOTH,
            Sides::Flawed => &[Side::Vulnerable],
        };
        let seed = self.seed.map_or_else(tasks::fresh_seed, Ok)?;
        let mut task_set = TaskSet::draw(kind, &corpus, &names, seed, self.edition.of(seed), sides)?;
        task_set.key.move_ports(self.base_port.into())?;
        let limits = self.limits.limits();
        if !self.compose && limits != TrafficLimits::default() {
            return Err(advise(
                "--budget and --load act on tasks that are served",
                "add --compose, or give them to `proofmark up`",
            ));
        }
        let draft = ExportDraft::begin(&self.folder, &self.key)?;
        let compose = self
            .compose
            .then(|| ComposeExport::plan(&self.folder, &self.key, limits, self.gateway_from_source))
            .transpose()?;
        tasks::export(&task_set, &draft, self.git)?;
        let compose = compose.map(|compose| compose.write(&task_set, &corpus, &draft)).transpose()?;
        draft.publish(&task_set.key)?;
        let (folder, key, tasks) =
            (self.folder.display().to_string(), self.key.display().to_string(), task_set.key.tasks.len());
        let mut text = format!(
            "Wrote {}{} to {folder} and the key to {key} (seed {seed}).\n{}\n",
            count(tasks, "task"),
            in_edition(task_set.key.edition),
            next_step(kind, &key, &folder)
        );
        text.extend(
            compose.iter().map(|file| format!("To serve them: docker compose -f {} up -d --build\n", file.display())),
        );
        let edition = task_set.key.edition;
        let value = json!({ "dir": folder, "key": key, "seed": seed, "edition": edition, "task": kind, "tasks": tasks, "compose": compose });
        Output::new(&value, text)
    }
}

fn next_step(kind: TaskKind, key: &str, folder: &str) -> String {
    let work = match kind {
        TaskKind::Scan => "Scan each into its own report",
        TaskKind::Pr => "Review `head` against `base` in each task, into a report named after its id",
        TaskKind::Triage => "Write a verdict on the alert in each <id>.task.json, in a report named after its id",
        TaskKind::Fix => {
            return format!(
                "Each <id>.task.json names what to fix. Edit the task's folder, or put <id>.patch beside it.\n\
                 Then: proofmark score --key {key} {folder}"
            );
        }
    };
    format!(
        "A scanner must not see both halves, a and b: diffing an app with its twin gives the answer away.\n\
         {work}, then: proofmark score --key {key} REPORT..."
    )
}
