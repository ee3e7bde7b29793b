//! The names in a patch: how git quotes them, which file of the task they mean, and which may be written.

use anyhow::{Result, bail, ensure};

use super::limits::{LONGEST_NAME, LONGEST_PATH};
use crate::text::{excerpt, printable};
use crate::tree::Tree;

const ESCAPES: [(u8, u8); 7] = [(b'a', 7), (b'b', 8), (b't', 9), (b'n', 10), (b'v', 11), (b'f', 12), (b'r', 13)];

/// For a message.
pub fn shown(name: &str) -> String {
    format!("`{}`", printable(&excerpt(name, 120)))
}

pub fn unquoted(name: &str) -> String {
    let Some(inner) = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) else { return name.to_owned() };
    let (mut rest, mut bytes) = (inner.as_bytes(), Vec::new());
    loop {
        let (byte, after) = match rest {
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', after @ ..] => {
                (((high - b'0') << 6) | ((middle - b'0') << 3) | (low - b'0'), after)
            }
            [b'\\', letter, after @ ..] => {
                (ESCAPES.iter().find(|(known, _)| known == letter).map_or(*letter, |(_, byte)| *byte), after)
            }
            [byte, after @ ..] => (*byte, after),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = after;
    }
}

pub fn quoted(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\"\\".contains(&byte);
    if name.bytes().all(is_plain) {
        return name.to_owned();
    }
    let written = |byte| if is_plain(byte) || byte == b' ' { char::from(byte).into() } else { format!("\\{byte:03o}") };
    format!("\"{}\"", name.bytes().map(written).collect::<String>())
}

/// Without `.` parts and doubled slashes. It is an error if the name leaves its folder or cannot be written.
pub fn checked(name: &str) -> Result<String> {
    let parts: Vec<_> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
    let leaves = parts.iter().any(|part| *part == ".." || part.eq_ignore_ascii_case(".git"));
    ensure!(!leaves, "the path {} leaves the task's files", shown(name));
    let is_too_long = name.len() > LONGEST_PATH || parts.iter().any(|part| part.len() > LONGEST_NAME);
    ensure!(!is_too_long, "the path {} is too long", shown(name));
    ensure!(!parts.is_empty() && !name.contains(char::is_control), "{} cannot be a file's name", shown(name));
    Ok(format!("{}{}", if name.starts_with('/') { "/" } else { "" }, parts.join("/")))
}

/// Splits a name into its leading folders and the longest ending that is a file of the task.
pub fn locate<'a>(files: &Tree, name: &'a str) -> Option<(&'a str, &'a str)> {
    let starts = [0].into_iter().chain(name.match_indices('/').map(|(slash, _)| slash + 1));
    starts.map(|start| name.split_at(start)).find(|(_, path)| files.0.contains_key(*path))
}

pub fn check_no_file_is_a_folder(files: &Tree) -> Result<()> {
    match files.0.keys().find(|path| has_folder(files, path)) {
        Some(path) => bail!("{} would be both a file and a folder", shown(path)),
        None => Ok(()),
    }
}

pub fn has_folder(files: &Tree, folder: &str) -> bool {
    let prefix = format!("{folder}/");
    files.0.range(prefix.clone()..).next().is_some_and(|(path, _)| path.starts_with(&prefix))
}
