//! The files that `gate` writes for a CI job.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use super::kinds::words;
use super::pages::Pages;
use crate::error::OrAdvise;
use crate::scoring::comparison::gate::GateResult;

pub fn write_junit(ruling: &GateResult, file: &Path) -> Result<()> {
    write(file, &Pages::new()?.render("gate.xml", ruling)?, false)
}

/// Appends, since earlier steps of the job may have written to the same file.
pub fn append_summary(ruling: &GateResult, file: &Path) -> Result<()> {
    let mut context = serde_json::to_value(ruling)?;
    context["title"] = words(ruling.task).title.into();
    write(file, &Pages::new()?.render("gate.md", &context)?, true)
}

/// Keeps the default permissions, since a CI step that runs as another user may read the file.
fn write(path: &Path, text: &str, append: bool) -> Result<()> {
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let file = made
        .and_then(|()| std::fs::File::options().create(true).write(true).append(append).truncate(!append).open(path));
    let written = file.and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {}", path.display())).or_advise("name a place where you may write")
}
