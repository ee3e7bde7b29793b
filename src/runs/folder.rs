//! The run folder: the answer key, the raw reports, each task's status and the result.

use std::fs::{self, File};
use std::io::Seek;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::domain::{Key, Scorecard, Shard, Suite, TaskId, TaskKind};
use crate::error::{OrAdvise, advise};
use crate::formats::ParseOptions;
use crate::gateway::TrafficLimits;
use crate::scanners::{Identity, ScanOutcome, Status};
use crate::{gateway, proof, stored, tasks};

pub const RECORD: &str = "run.json";
pub const KEY: &str = "key.json";
pub const RESULT: &str = "result.json";

/// What was run, on what. It is written first, and marks the folder as a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunRecord {
    pub format: u32,
    pub name: String,
    #[serde(default)]
    pub task: TaskKind,
    pub seed: u64,
    pub suites: Vec<Suite>,
    /// Empty when the scanner ran elsewhere.
    pub scanners: Vec<Identity>,
    /// The imported reports, when the scanner ran elsewhere.
    #[serde(default)]
    pub reports: Vec<StoredReport>,
    /// What the gateway did to a live scanner's requests.
    #[serde(flatten)]
    pub limits: TrafficLimits,
    pub shard: Option<Shard>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredReport {
    /// Relative to the run folder.
    pub file: String,
    pub task: Option<TaskId>,
    #[serde(flatten)]
    pub parse_options: ParseOptions,
}

pub struct RunFolder {
    pub path: PathBuf,
    /// Held until the run ends, or is killed.
    _lock: File,
}

/// Whether `path` is missing or empty, apart from the first write of a command that was killed.
fn is_unused(path: &Path) -> bool {
    let is_partial =
        |entry: std::io::Result<fs::DirEntry>| entry.is_ok_and(|entry| stored::is_partial_file(&entry.path()));
    stored::is_missing_or_empty(path) || fs::read_dir(path).is_ok_and(|mut entries| entries.all(is_partial))
}

pub fn not_empty(path: &Path) -> anyhow::Error {
    advise(format!("{} is not an empty folder", path.display()), "give --run-dir a new or empty folder")
}

/// The record of the run in `path`; `None` when the folder is new or empty.
pub fn record_in(path: &Path) -> Result<Option<RunRecord>> {
    if is_unused(path) {
        return Ok(None);
    }
    if !path.join(RECORD).exists() {
        return Err(advise(
            format!("{} is not empty and is not a run", path.display()),
            "give --run-dir a new or empty folder",
        ));
    }
    stored::read_json(&path.join(RECORD)).map(Some).or_advise("give --run-dir a new folder")
}

pub fn is_finished(path: &Path) -> bool {
    path.join(RESULT).exists()
}

pub fn has_work(path: &Path) -> bool {
    ["status", "replies"].iter().any(|name| path.join(name).exists())
}

/// Whether `path` holds the run that `record` describes. It is an error if it holds any work of another.
pub fn check_resumable(path: &Path, record: &RunRecord) -> Result<bool> {
    let Some(earlier) = record_in(path)? else { return Ok(false) };
    // A run that stopped before its first task, say on a mistake in the recipe, has nothing to lose.
    let is_empty = earlier.reports.is_empty() && !has_work(path);
    match earlier.difference(record) {
        Some(difference) if !is_empty => Err(advise(
            format!("{} holds a run with {difference}", path.display()),
            "repeat that run's command to resume it, or give --run-dir a new folder",
        )),
        difference => Ok(difference.is_none()),
    }
}

/// The first repeat is the run itself.
pub fn repeat_folder(run: &Path, number: usize) -> PathBuf {
    if number == 1 { run.to_owned() } else { run.join(format!("repeats/{number}")) }
}

pub fn replies_in(run: &Path, scanner: &str) -> PathBuf {
    run.join("replies").join(scanner)
}

fn status_file(run: &Path, scanner: &str, task: &TaskId) -> PathBuf {
    run.join(format!("status/{scanner}/{task}.json"))
}

/// `None` while the task is unfinished.
pub fn status_in(run: &Path, scanner: &str, task: &TaskId) -> Result<Option<Status>> {
    let file = status_file(run, scanner, task);
    file.exists().then(|| stored::read_json(&file)).transpose().or_advise("delete that file to scan its task again")
}

impl RunFolder {
    pub fn lock(path: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(path).and_then(|()| File::open(path));
        let lock = lock
            .with_context(|| format!("cannot make {}", path.display()))
            .or_advise("give --run-dir a folder where you may write")?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(advise(
                format!("another run is using {}", path.display()),
                "wait for it, or give --run-dir another folder",
            ));
        }
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    /// Starts the run that `record` describes, or resumes it. Returns the run's key: `fresh`, or the one stored.
    pub fn open(path: &Path, record: &RunRecord, fresh: &Key) -> Result<(Self, Key)> {
        Self::lock(path)?.start(record, fresh)
    }

    /// For a run that is copied from elsewhere, and so has its key. `path` must be new or empty, or hold the same run,
    /// so that a copy which was killed can be made again.
    pub fn open_for_copy(path: &Path, record: &RunRecord, key: &Key) -> Result<Self> {
        let folder = Self::lock(path)?;
        let is_same_run = || {
            record_in(path).is_ok_and(|earlier| earlier.is_some_and(|earlier| earlier.difference(record).is_none()))
                && (!path.join(KEY).exists() || tasks::read_key(&path.join(KEY)).is_ok_and(|earlier| earlier == *key))
        };
        if !is_unused(path) && !is_same_run() {
            return Err(not_empty(path));
        }
        Ok(folder.start(record, key)?.0)
    }

    fn start(self, record: &RunRecord, fresh: &Key) -> Result<(Self, Key)> {
        let path = &self.path;
        if !check_resumable(path, record)? {
            // The old key goes first and the new one last, so that a kill in between leaves none of another run.
            let _ = fs::remove_file(path.join(KEY));
            stored::replace(&path.join(RECORD), stored::to_json(record)?.as_bytes())?;
        } else if let Some(completed) = record_in(path)?.and_then(|earlier| earlier.with_env_digests_of(record)) {
            stored::replace(&path.join(RECORD), stored::to_json(&completed)?.as_bytes())?;
        }
        for entry in walkdir::WalkDir::new(path).into_iter().flatten() {
            if stored::is_partial_file(entry.path()) {
                fs::remove_file(entry.path())?;
            }
        }
        if !path.join(KEY).exists() {
            stored::create(&path.join(KEY), stored::to_json(fresh)?.as_bytes())?;
        }
        let key = tasks::read_key(&path.join(KEY))?;
        Ok((self, key))
    }

    /// Where a model's replies are saved, before they are read.
    pub fn replies(&self, scanner: &str) -> PathBuf {
        replies_in(&self.path, scanner)
    }

    pub fn report(&self, scanner: &str, task: &TaskId) -> PathBuf {
        self.path.join(format!("reports/{scanner}/{task}.report"))
    }

    pub fn traffic(&self) -> PathBuf {
        gateway::folder_for(&self.path.join(KEY))
    }

    pub fn replays(&self) -> PathBuf {
        self.path.join(proof::REPLAYS)
    }

    pub fn status(&self, scanner: &str, task: &TaskId) -> Result<Option<Status>> {
        status_in(&self.path, scanner, task)
    }

    /// The status goes last: a task that has one is done, whenever the run is killed.
    pub fn save(&self, scanner: &str, task: &TaskId, status: &Status, report: Option<File>) -> Result<()> {
        // The report of a failed scan is kept apart, so that `reports/` can be scored again as it stands.
        let rejected = self.path.join(format!("rejected/{scanner}/{task}.report"));
        if let Some(report) = report {
            self.keep(
                report,
                &if status.ending == ScanOutcome::Finished { self.report(scanner, task) } else { rejected },
            )?;
        }
        stored::replace(&status_file(&self.path, scanner, task), stored::to_json(status)?.as_bytes())
    }

    pub fn keep(&self, mut report: File, target: &Path) -> Result<()> {
        report.rewind()?;
        stored::replace(target, report)
    }

    pub fn finish(&self, result: &Scorecard) -> Result<()> {
        stored::replace(&self.path.join(RESULT), stored::to_json(result)?.as_bytes())
    }
}

impl RunRecord {
    /// For a scanner that ran elsewhere.
    pub fn of_import(name: &str, key: &Key, reports: Vec<StoredReport>) -> Self {
        Self {
            format: stored::FORMAT,
            name: name.to_owned(),
            task: key.task,
            seed: key.seed,
            suites: key.suites.clone(),
            scanners: Vec::new(),
            reports,
            limits: TrafficLimits::default(),
            shard: None,
        }
    }

    fn is_of_an_edition(&self) -> bool {
        self.suites.iter().any(|suite| suite.published_digest.is_some())
    }

    fn read_budget(&self) -> Option<&str> {
        self.scanners.iter().find_map(Identity::read_budget)
    }

    fn models_access(&self) -> &str {
        self.scanners.iter().find_map(Identity::live_access).unwrap_or("source")
    }

    /// How the run read the report at `file`, a path from its folder.
    pub fn parse_options_for(&self, file: &Path) -> Option<&ParseOptions> {
        let imported = self
            .reports
            .iter()
            .filter(|imported| Path::new(&imported.file) == file)
            .map(|imported| &imported.parse_options);
        let written = self.scanners.iter().filter(|scanner| file.starts_with(Path::new("reports").join(&scanner.name)));
        imported.chain(written.map(|scanner| &scanner.parse_options)).next()
    }

    pub fn difference(&self, other: &Self) -> Option<String> {
        if self.name != other.name {
            Some(format!("another scanner, {}", self.name))
        } else if self.task != other.task {
            Some(format!("another --task, {}", self.task))
        } else if self.seed != other.seed {
            Some(format!("another seed, {}", self.seed))
        } else if self.is_of_an_edition() != other.is_of_an_edition() {
            Some(if self.is_of_an_edition() { "--edition" } else { "no --edition" }.to_owned())
        } else if self.suites != other.suites {
            Some("other cases, or another version of them".to_owned())
        } else if self.models_access() != other.models_access() {
            Some(format!("another --access, {}", self.models_access()))
        } else if self.limits != other.limits {
            Some("another --budget or --load".to_owned())
        } else if self.shard != other.shard {
            Some(self.shard.map_or("no --shard".to_owned(), |shard| format!("another shard, {shard}")))
        } else if self.read_budget() != other.read_budget() {
            let another = |budget| format!("another --read-budget, {budget}");
            Some(self.read_budget().map_or("each task in one prompt, and no --read-budget".to_owned(), another))
        } else if self.scanners.iter().zip(&other.scanners).any(|(scanner, other)| scanner.prompt != other.prompt) {
            Some("another prompt".to_owned())
        } else if self.without_env_digests() != other.without_env_digests() {
            Some(format!("another recipe or version of {}, or other options", self.name))
        } else {
            let differs = |(scanner, other): &(&Identity, &Identity)| {
                scanner.env_digest().zip(other.env_digest()).is_some_and(|(one, other)| one != other)
            };
            let (scanner, _) = self.scanners.iter().zip(&other.scanners).find(differs)?;
            Some(format!("other values of the variables that {} names under `env`", scanner.name))
        }
    }

    fn without_env_digests(&self) -> Self {
        Self { scanners: self.scanners.iter().map(Identity::without_env_digest).collect(), ..self.clone() }
    }

    /// A run that has no digest of `env` yet takes that of the command which resumes it. `None` if nothing changes.
    fn with_env_digests_of(mut self, resuming: &Self) -> Option<Self> {
        let mut is_changed = false;
        for (scanner, resuming) in self.scanners.iter_mut().zip(&resuming.scanners) {
            if let (None, Some(digest)) = (scanner.env_digest(), resuming.env_digest()) {
                scanner.add_env_digest(digest);
                is_changed = true;
            }
        }
        is_changed.then_some(self)
    }
}
