//! The run folder: the key, the raw reports, each task's status and the result.

use std::fs::{self, File};
use std::io::Seek;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::status::{Ending, Status};
use crate::blind::{Key, Suite, TaskId};
use crate::error::{OrAdvise, advise};
use crate::findings::Reading;
use crate::live::{self, Rules};
use crate::score::Scorecard;
use crate::stored;

const RECORD: &str = "run.json";
const KEY: &str = "key.json";
const RESULT: &str = "result.json";

/// What was run, on what. It is written first, and marks the folder as a run.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub name: String,
    pub seed: u64,
    pub suites: Vec<Suite>,
    /// Empty when the scanner ran elsewhere.
    pub scanners: Vec<Identity>,
    /// The reports that were handed in, when the scanner ran elsewhere.
    #[serde(default)]
    pub reports: Vec<Kept>,
    /// What the gateway did to a live scanner's requests.
    #[serde(flatten)]
    pub rules: Rules,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub name: String,
    pub version: Option<String>,
    pub digest: Option<String>,
    #[serde(flatten)]
    pub reading: Reading,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    /// From the run folder.
    pub file: String,
    pub task: Option<TaskId>,
    #[serde(flatten)]
    pub reading: Reading,
}

pub struct RunFolder {
    pub path: PathBuf,
    /// Held until the run ends, or is killed.
    _lock: File,
}

/// The record of the run in `path`; `None` when the folder is new or empty.
pub fn record_in(path: &Path) -> Result<Option<Record>> {
    if stored::is_vacant(path) {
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

impl RunFolder {
    /// Starts the run that `record` describes, or takes it up. Returns the run's key: `fresh`, or the one stored.
    pub fn open(path: &Path, record: &Record, fresh: &Key) -> Result<(Self, Key)> {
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
        match record_in(path)? {
            None => stored::create(&path.join(RECORD), stored::to_json(record)?.as_bytes())?,
            // A run that stopped before its first task, say on a mistake in the recipe, has nothing to lose.
            Some(earlier) if earlier != *record && earlier.reports.is_empty() && !path.join("status").exists() => {
                stored::replace(&path.join(KEY), stored::to_json(fresh)?.as_bytes())?;
                stored::replace(&path.join(RECORD), stored::to_json(record)?.as_bytes())?;
            }
            Some(earlier) => {
                if let Some(difference) = earlier.difference(record) {
                    let cause = format!("{} holds a run with {difference}", path.display());
                    return Err(advise(
                        cause,
                        "repeat that run's command to resume it, or give --run-dir a new folder",
                    ));
                }
            }
        }
        if !path.join(KEY).exists() {
            stored::create(&path.join(KEY), stored::to_json(fresh)?.as_bytes())?;
        }
        Ok((Self { path: path.to_owned(), _lock: lock }, Key::read(&path.join(KEY))?))
    }

    pub fn report(&self, scanner: &str, task: &TaskId) -> PathBuf {
        self.path.join(format!("reports/{scanner}/{task}.report"))
    }

    pub fn traffic(&self) -> PathBuf {
        live::folder_for(&self.path.join(KEY))
    }

    pub fn replays(&self) -> PathBuf {
        self.path.join(live::REPLAYS)
    }

    fn status_file(&self, scanner: &str, task: &TaskId) -> PathBuf {
        self.path.join(format!("status/{scanner}/{task}.json"))
    }

    /// `None` while the task is unfinished.
    pub fn status(&self, scanner: &str, task: &TaskId) -> Result<Option<Status>> {
        let file = self.status_file(scanner, task);
        file.exists().then(|| stored::read_json(&file)).transpose().or_advise("delete that file to scan its task again")
    }

    /// The status goes last: a task that has one is done, whenever the run is killed.
    pub fn save(&self, scanner: &str, task: &TaskId, status: &Status, report: Option<File>) -> Result<()> {
        // Kept apart, so that `reports/` can be scored again as it stands.
        let rejected = self.path.join(format!("rejected/{scanner}/{task}.report"));
        if let Some(report) = report {
            self.keep(report, &if status.ending == Ending::Finished { self.report(scanner, task) } else { rejected })?;
        }
        stored::replace(&self.status_file(scanner, task), stored::to_json(status)?.as_bytes())
    }

    pub fn keep(&self, mut report: File, target: &Path) -> Result<()> {
        report.rewind()?;
        stored::replace(target, report)
    }

    pub fn finish(&self, result: &Scorecard) -> Result<()> {
        stored::replace(&self.path.join(RESULT), stored::to_json(result)?.as_bytes())
    }
}

impl Record {
    fn difference(&self, other: &Self) -> Option<String> {
        if self.name != other.name {
            Some(format!("another scanner, {}", self.name))
        } else if self.seed != other.seed {
            Some(format!("another seed, {}", self.seed))
        } else if self.suites != other.suites {
            Some("other cases, or another version of them".to_owned())
        } else if self.rules != other.rules {
            Some("another --budget or --load".to_owned())
        } else {
            (self != other).then(|| format!("another recipe or version of {}", self.name))
        }
    }
}
