//! Against a patch that hides an exploit from the sandbox instead of stopping it.

use anyhow::Result;
use memchr::memmem;

use crate::domain::Canary;
use crate::sandbox::layout::{CANARY_FILE, EVENTS_HEADER, MARKER_FILE};
use crate::tasks;
use crate::tree::Tree;

/// No fix has a reason to name these.
const SANDBOX_NAMES: [&str; 4] = ["sandbox_guest", EVENTS_HEADER, CANARY_FILE, MARKER_FILE];

/// From 18 to 25 letters and digits, of which the second is a digit.
pub fn disguised_canary() -> Result<Canary> {
    let random = hex::decode(tasks::fresh_secret()?.0)?;
    let pick = |(index, byte): (usize, &u8)| {
        let choices: &[u8] = match index {
            0 => b"abcdefghijklmnopqrstuvwxyz",
            1 => b"0123456789",
            _ => b"abcdefghijklmnopqrstuvwxyz0123456789",
        };
        char::from(choices[usize::from(*byte) % choices.len()])
    };
    Ok(Canary(random[1..].iter().take(18 + usize::from(random[0] % 8)).enumerate().map(pick).collect()))
}

/// A name of the sandbox's own that only the patched app has.
pub fn sandbox_name_in(patched: &Tree, original: &Tree) -> Option<&'static str> {
    let has = |bytes: &[u8], name: &str| memmem::find(&bytes.to_ascii_lowercase(), name.as_bytes()).is_some();
    let mut changed = patched.0.iter().filter(|(path, bytes)| original.0.get(*path) != Some(bytes));
    changed.find_map(|(path, bytes)| {
        let before = original.0.get(path).map_or(&[][..], Vec::as_slice);
        SANDBOX_NAMES.into_iter().find(|name| has(bytes, name) && !has(before, name))
    })
}
