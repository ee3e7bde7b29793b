//! Writes the site to disk, in place of an earlier one.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::error::{OrAdvise, advise};
use crate::stored;
use crate::tree::Tree;

const FILE_LIST: &str = ".proofmark-report.json";

/// What an earlier report wrote, so that a new one leaves no page of it behind and touches nothing else.
#[derive(Serialize, Deserialize)]
struct FileList {
    format: u32,
    files: Vec<String>,
}

pub struct SiteFolder<'a> {
    out: &'a Path,
    earlier: Vec<PathBuf>,
}

impl<'a> SiteFolder<'a> {
    /// Refuses a folder that holds anything but a report.
    pub fn open(out: &'a Path) -> Result<Self> {
        Ok(Self { out, earlier: earlier_files(out)? })
    }

    /// Returns the paths of the site's files.
    pub fn write(&self, mut site: Tree) -> Result<Vec<String>> {
        let files: Vec<_> = site.0.keys().cloned().collect();
        site.put(FILE_LIST, stored::to_json(&FileList { format: stored::FORMAT, files: files.clone() })?);

        let write = || -> Result<()> {
            self.earlier.iter().filter(|file| file.exists()).try_for_each(std::fs::remove_file)?;
            for (path, bytes) in &site.0 {
                let file = self.out.join(path);
                std::fs::create_dir_all(file.parent().unwrap_or(self.out))?;
                std::fs::write(file, bytes)?;
            }
            Ok(())
        };
        anyhow::Context::context(write(), format!("cannot write in {}", self.out.display()))
            .or_advise("give --out a folder where you may write")?;
        Ok(files)
    }
}

fn earlier_files(out: &Path) -> Result<Vec<PathBuf>> {
    if stored::is_missing_or_empty(out) {
        return Ok(Vec::new());
    }
    let contents: FileList = stored::read_json(&out.join(FILE_LIST)).map_err(|_| {
        advise(format!("{} is not empty and is not a report", out.display()), "give --out a new or empty folder")
    })?;
    let is_inside = |file: &&String| Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
    Ok(contents.files.iter().filter(is_inside).map(|file| out.join(file)).collect())
}
