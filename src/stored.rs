//! Reading and writing stored files: format numbers, errors that give the position, and atomic writes.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{OrAdvise, advise};
use crate::interrupt;

/// The newest format of every stored file.
pub const FORMAT: u32 = 1;

/// How the name of a file or folder starts while it is being written. A kill leaves it behind.
pub const PARTIAL: &str = ".proofmark-partial";

#[derive(Deserialize)]
#[serde(expecting = "an object with a `format` number")]
struct Header {
    format: u32,
}

impl Header {
    fn check(&self) -> Result<()> {
        if (1..=FORMAT).contains(&self.format) {
            return Ok(());
        }
        Err(advise(
            format!("`format` is {}, and this proofmark reads format {FORMAT}", self.format),
            "upgrade proofmark to the release that wrote the file",
        ))
    }
}

pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    Ok(decode(&bytes.or_advise("check the path, and that you may read the file")?))
}

/// Parses JSON. An error gives the field, line and column.
pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    read_tracked(serde_json::Deserializer::from_str(text))
}

/// The prefix for an error caused by a truncated file.
pub fn cut_off(error: &serde_json::Error) -> &'static str {
    if error.is_eof() { "the text is cut off: " } else { "" }
}

pub fn read_tracked<'de, T: Deserialize<'de>>(
    mut reader: serde_json::Deserializer<impl serde_json::de::Read<'de>>,
) -> Result<T> {
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        let field = error.path().to_string();
        let cut = cut_off(error.inner());
        match field.trim_end_matches(['.', '?']) {
            "" => anyhow!("{cut}{}", error.inner()),
            field => anyhow!("{cut}in `{field}`: {}", error.inner()),
        }
    })?;
    reader.end()?;
    Ok(value)
}

/// Parses one of proofmark's JSON files. `format` is checked first, so a newer file is not reported as malformed.
pub fn parse_numbered_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    anyhow::ensure!(!text.trim().is_empty(), "the file is empty");
    parse_json::<Header>(text)?.check()?;
    parse_json(text)
}

pub fn parse_numbered_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str::<Header>(text)?.check()?;
    Ok(toml::from_str(text)?)
}

/// For a short file that people write by hand, where a missing `format` means 1.
pub fn parse_typed_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    let is_numbered = toml::from_str::<toml::Table>(text)?.contains_key("format");
    if is_numbered { parse_numbered_toml(text) } else { Ok(toml::from_str(text)?) }
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse_numbered_json(&read_text(path)?).with_context(|| path.display().to_string())
}

pub fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

/// Writes a file that must not exist yet. Only its owner can read it.
pub fn create(path: &Path, content: impl Read) -> Result<()> {
    write_then(path, content, |temporary| temporary.persist_noclobber(path))
}

/// Writes or replaces a file that proofmark owns.
pub fn replace(path: &Path, content: impl Read) -> Result<()> {
    write_then(path, content, |temporary| temporary.persist(path))
}

fn write_then(
    path: &Path,
    mut content: impl Read,
    publish: impl FnOnce(tempfile::NamedTempFile) -> Result<std::fs::File, tempfile::PersistError>,
) -> Result<()> {
    let _until_whole = interrupt::postpone();
    let write = || -> Result<()> {
        let path = std::path::absolute(path)?;
        let folder = path.parent().context("it names no file")?;
        std::fs::create_dir_all(folder)?;
        let mut temporary = tempfile::NamedTempFile::with_prefix_in(PARTIAL, folder)?;
        std::io::copy(&mut content, &mut temporary)?;
        publish(temporary).map_err(|failure| failure.error)?;
        Ok(())
    };
    write()
        .with_context(|| format!("cannot write {}", path.display()))
        .or_advise("name a place where you may write, and check that the disk has room")
}

/// Whether a command may fill `folder` without touching anything of the user's.
pub fn is_missing_or_empty(folder: &Path) -> bool {
    match std::fs::read_dir(folder) {
        Ok(mut entries) => entries.next().is_none(),
        Err(_) => folder.symlink_metadata().is_err(),
    }
}

/// Whether `path` is the temporary file of a write that is under way, or was killed.
pub fn is_partial_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(PARTIAL.as_bytes())) && path.is_file()
}
