//! `proofmark up`, and the gateway that it leaves running.

use std::num::{NonZeroU16, NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{EditionFlag, Output, Selection, Shared};
use crate::blind::{self, TaskSet};
use crate::corpus::Corpus;
use crate::domain::{Half, Key, Side, Task};
use crate::error::advise;
use crate::lab::Lab;
use crate::live::daemon::{Daemon, Plan};
use crate::live::{self, Rules, control};
use crate::stored;
use crate::text::count;

#[derive(Args)]
pub struct RuleFlags {
    /// The most requests that a live scanner may send to each task. Further ones get 429
    #[arg(long, value_name = "N")]
    budget: Option<NonZeroUsize>,
    /// Delay replies by up to 200 ms and refuse one request in ten with 503, drawn by the seed
    #[arg(long)]
    load: bool,
}

impl RuleFlags {
    pub fn rules(&self) -> Rules {
        Rules { budget: self.budget.map(usize::from), load: self.load }
    }
}

/// Serve the tasks in the background for a dynamic scanner, each on its own loopback port
#[derive(Args)]
#[command(
    after_help = "Examples:\n  proofmark up --key key.json\n  proofmark up --key key.json --half a --base-port 19001"
)]
pub struct Up {
    /// Written if it is new; an existing key is served, never replaced. Traffic is logged beside it, in NAME.traffic/
    #[arg(long, value_name = "FILE", default_value = "proofmark-key.json")]
    key: PathBuf,
    #[command(flatten)]
    selection: Selection,
    /// Decides any edition of a new key, and --load [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    edition: EditionFlag,
    /// Only this half
    #[arg(long, value_enum)]
    half: Option<Half>,
    /// The port of the first task [default: the key's, or 9001]
    #[arg(long, value_name = "PORT")]
    base_port: Option<NonZeroU16>,
    /// Admit requests that call this machine NAME, as a scanner in a container does; repeat it for more
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Stop an app after this long without a request. It keeps its data
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    idle: NonZeroU64,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Up {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let (address, corpus, is_new) = (live::bind_host()?, shared.corpus()?, !self.key.exists());
        let mut key = if is_new { self.new_key(&corpus)? } else { self.existing_key()? };
        key.move_ports(self.base_port.map_or(key.first_port(), u16::from))?;
        let tasks = self.narrowed(&corpus, &key)?;
        let plan = Plan {
            key: blind::resolved(&self.key)?,
            corpus: corpus.folder.as_deref().map(std::path::absolute).transpose()?,
            tasks: tasks.iter().map(|task| task.id.clone()).collect(),
            address,
            base_port: key.first_port(),
            allowed_hosts: self.allow_host.clone(),
            idle_seconds: self.idle.into(),
            rules: self.rules.rules(),
        };
        match control::running()?.iter().find(|notice| notice.plan.key == plan.key) {
            Some(notice) if notice.plan == plan && !is_new => {}
            Some(_) => {
                let cause = format!("{} is being served already, with other settings", self.key.display());
                return Err(advise(cause, format!("stop that first: proofmark down --key {}", self.key.display())));
            }
            None => {
                tasks.iter().try_for_each(|task| live::listen(address, task.port).map(drop))?;
                // Here, so that a first installation shows its progress.
                Lab::open(&corpus, key.tasks.iter().map(|task| &task.target().case))?;
                if is_new {
                    stored::create(&self.key, stored::to_json(&key)?.as_bytes())?;
                }
                control::start(&plan)?;
            }
        }
        announce(&self.key, &plan, &tasks)
    }

    fn new_key(&self, corpus: &Corpus) -> Result<Key> {
        let names = corpus.select(&self.selection.suite, &self.selection.case)?;
        let seed = self.seed.map_or_else(blind::fresh_seed, Ok)?;
        Ok(TaskSet::draw(corpus, &names, seed, self.edition.of(seed), &Side::BOTH)?.key)
    }

    fn existing_key(&self) -> Result<Key> {
        let key = blind::read_key(&self.key)?;
        if self.seed.is_some_and(|seed| seed != key.seed) {
            let cause = format!("{} exists, and has the seed {}", self.key.display(), key.seed);
            return Err(advise(cause, "leave out --seed to serve it, or give --key a new file name"));
        }
        if self.edition.edition && key.edition.is_none() {
            let cause = format!("{} exists, and is for the corpus as published", self.key.display());
            return Err(advise(cause, "leave out --edition to serve it, or give --key a new file name"));
        }
        Ok(key)
    }

    fn narrowed<'k>(&self, corpus: &Corpus, key: &'k Key) -> Result<Vec<&'k Task>> {
        let Selection { suite, case } = &self.selection;
        let names = (!suite.is_empty() || !case.is_empty()).then(|| corpus.select(suite, case)).transpose()?;
        if let Some(missing) =
            names.iter().flatten().find(|name| key.tasks.iter().all(|task| task.target().case != **name))
        {
            let cause = format!("{} exists, and does not have {missing}", self.key.display());
            return Err(advise(cause, "leave out --suite and --case to serve it, or give --key a new file name"));
        }
        let is_wanted = |task: &&Task| {
            self.half.is_none_or(|half| half == task.half)
                && names.as_ref().is_none_or(|names| names.contains(&task.target().case))
        };
        let tasks: Vec<_> = key.tasks.iter().filter(is_wanted).collect();
        if tasks.is_empty() {
            return Err(advise("the key has no task in that half", "leave out --half"));
        }
        Ok(tasks)
    }
}

fn announce(key: &Path, plan: &Plan, tasks: &[&Task]) -> Result<Output> {
    let (list, urls): (_, Vec<_>) =
        (key.with_extension("targets.txt"), tasks.iter().map(|task| plan.url(task)).collect());
    stored::replace(&list, urls.iter().map(|url| format!("{url}/\n")).collect::<String>().as_bytes())?;
    let (key, list, traffic) = (key.display(), list.display(), live::folder_for(key));
    let text = format!(
        "Serving {} from {} to {}. Each has /health, /auth.json and /_lab/brief.\n\
         Targets  {list}\nKey      {key} (keep it from the scanner)\nTraffic  {}\n\n\
         Scan them, then: proofmark score --key {key} REPORT...\nTo stop: proofmark down\n",
        count(tasks.len(), "task"),
        urls[0],
        urls[urls.len() - 1],
        traffic.display(),
    );
    let targets: Vec<_> = tasks.iter().zip(&urls).map(|(task, url)| json!({ "id": task.id, "url": url })).collect();
    let value =
        json!({ "key": key.to_string(), "targets": targets, "target_list": list.to_string(), "traffic": traffic });
    Output::new(&value, text)
}

/// Reads a plan on standard input, and serves until `down`.
pub(super) fn gateway() -> Result<Output> {
    let daemon = Daemon::open(serde_json::from_reader(std::io::stdin())?)?;
    println!("{}", control::READY);
    daemon.attend()?;
    Output::new(&(), String::new())
}
