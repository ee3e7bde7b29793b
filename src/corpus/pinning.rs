//! Writes into a private corpus the hashes of its edits, and the size of their codebase.

use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, value};

use super::catalogue::Corpus;
use super::codebase::{CODEBASE_FILE, Codebase};
use super::edits::{CHANGE_FILE, DECOY_FILE, Edits};
use crate::stored;

/// `folder` is the corpus's own. Returns the files that changed.
pub fn pin(corpus: &Corpus, folder: &Path, codebase: &Codebase) -> Result<Vec<String>> {
    let (source, mut changed) = (codebase.source()?, Vec::new());
    let mut rewrite = |path: String, edit: &dyn Fn(&str, &mut DocumentMut) -> Result<()>| -> Result<()> {
        let old = stored::read_text(&folder.join(&path))?;
        let mut document = old.parse().context(path.clone())?;
        edit(&old, &mut document).context(path.clone())?;
        if document.to_string() != old {
            stored::replace(&folder.join(&path), document.to_string().as_bytes())?;
            changed.push(path);
        }
        Ok(())
    };
    rewrite(format!("{}/{CODEBASE_FILE}", codebase.folder), &|_, document| {
        document["lines"] = value(i64::try_from(codebase.count_lines()?)?);
        Ok(())
    })?;
    let cases =
        corpus.names().into_iter().filter(|name| corpus.codebase_folder(name).as_ref() == Some(&codebase.folder));
    let files = cases.flat_map(|name| [CHANGE_FILE, DECOY_FILE].map(|file| format!("{name}/{file}")));
    for path in files.filter(|path| folder.join(path).exists()) {
        rewrite(path, &|text, document| {
            for (index, edit) in stored::parse_numbered_toml::<Edits>(text)?.edits.iter().enumerate() {
                if let Some(hash) = edit.hash_in(&source).with_context(|| format!("edit {}", index + 1))? {
                    let table = document["edits"][index].as_table_like_mut().context("an edit is not a table")?;
                    // The text stays last, where it is easiest to read.
                    let text = table.remove("text").unwrap_or_default();
                    table.insert("sha256", value(hash));
                    table.insert("text", text);
                }
            }
            Ok(())
        })?;
    }
    Ok(changed)
}
