//! All that the seed decides. Each draw is a hash of the seed and a name, so no case's draw depends on another's.

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::{Half, TaskId};
use crate::corpus::{CaseName, Side};

/// No vowels, so that an id spells no word.
const LETTERS: &[u8] = b"bcdfghjkmnpqrstvwxz";
const DIGITS: &[u8] = b"23456789";

/// A seed that every JSON reader holds exactly.
pub fn fresh_seed() -> Result<u64> {
    Ok(getrandom::u64().map_err(|error| anyhow::anyhow!("the system gives no randomness: {error}"))? >> 16)
}

/// For the ids and halves of an edition, which must not be those that the seed has published.
pub fn in_edition(seed: u64) -> u64 {
    !seed
}

fn draw(seed: u64, purpose: &str, case: &CaseName) -> [u8; 32] {
    Sha256::digest(format!("{seed}\0{purpose}\0{case}")).into()
}

pub fn half(seed: u64, case: &CaseName, side: Side) -> Half {
    let flawed_first = draw(seed, "half", case)[0].is_multiple_of(2);
    if flawed_first == (side == Side::Flawed) { Half::A } else { Half::B }
}

/// Eight characters that start with a letter and a digit, so that an id is neither a number nor a word.
pub fn id(seed: u64, case: &CaseName, side: Side) -> TaskId {
    let any = [LETTERS, DIGITS].concat();
    let alphabets = [LETTERS, DIGITS].into_iter().chain([any.as_slice(); 6]);
    let picks = draw(seed, &format!("id {side}"), case).into_iter().zip(alphabets);
    TaskId(picks.map(|(byte, alphabet)| char::from(alphabet[usize::from(byte) % alphabet.len()])).collect())
}

/// Sorting tasks by this mixes the halves and the cases.
pub fn turn(seed: u64, task: &TaskId) -> [u8; 32] {
    Sha256::digest(format!("{seed}\0turn\0{task}")).into()
}

/// A seeded sample of at most `limit` cases, still in name order.
pub fn sample(seed: u64, names: &[CaseName], limit: usize) -> Vec<CaseName> {
    let mut names = names.to_vec();
    names.sort_by_cached_key(|name| draw(seed, "sample", name));
    names.truncate(limit);
    names.sort();
    names
}
