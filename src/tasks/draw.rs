//! Random choices. The public seed picks the cases. Whatever could reveal a task's side derives from the key's secret.

use anyhow::{Result, anyhow};
use sha2::{Digest, Sha256};

use crate::domain::{Canary, CaseName, Half, Secret, Side, Task, TaskId};

/// No vowels, so that an id spells no word.
const LETTERS: &[u8] = b"bcdfghjkmnpqrstvwxz";
const DIGITS: &[u8] = b"23456789";

fn random<const BYTES: usize>() -> Result<[u8; BYTES]> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(|error| anyhow!("cannot get random bytes from the system: {error}"))?;
    Ok(bytes)
}

/// A seed that every JSON reader holds exactly.
pub fn fresh_seed() -> Result<u64> {
    Ok(u64::from_le_bytes(random()?) >> 16)
}

pub fn fresh_secret() -> Result<Secret> {
    Ok(Secret(hex::encode(random::<32>()?)))
}

pub fn fresh_canary() -> Result<Canary> {
    Ok(Canary(format!("k{}", hex::encode(random::<12>()?))))
}

/// A hash, so that no case's draw depends on another's.
fn draw(source: impl std::fmt::Display, purpose: &str, subject: impl std::fmt::Display) -> [u8; 32] {
    Sha256::digest(format!("{source}\0{purpose}\0{subject}")).into()
}

pub fn half(secret: &Secret, case: &CaseName, side: Side) -> Half {
    let vulnerable_first = draw(&secret.0, "half", case)[0].is_multiple_of(2);
    if vulnerable_first == (side == Side::Vulnerable) { Half::A } else { Half::B }
}

/// The side of `case` that lies in `wanted`.
pub fn side_in(secret: &Secret, case: &CaseName, wanted: Half) -> Side {
    if half(secret, case, Side::Vulnerable) == wanted { Side::Vulnerable } else { Side::Patched }
}

/// The side whose app a further task of `case` gets.
pub fn side_for(secret: &Secret, case: &CaseName, task: &str) -> Side {
    Side::BOTH[usize::from(draw(&secret.0, task, case)[0] % 2)]
}

/// Eight characters that start with a letter and a digit, so that an id is neither a number nor a word.
pub fn id(secret: &Secret, app: impl std::fmt::Display, variant: impl std::fmt::Display) -> TaskId {
    let any = [LETTERS, DIGITS].concat();
    let alphabets = [LETTERS, DIGITS].into_iter().chain([any.as_slice(); 6]);
    let picks = draw(&secret.0, &format!("id {variant}"), app).into_iter().zip(alphabets);
    TaskId(picks.map(|(byte, alphabet)| char::from(alphabet[usize::from(byte) % alphabet.len()])).collect())
}

/// Sorting tasks by this mixes the halves and the cases. The canary keeps the order unpredictable even for a key with
/// no secret.
pub fn scan_order(secret: &Secret, task: &Task) -> [u8; 32] {
    draw(&secret.0, "turn", &task.canary)
}

/// A seeded sample of at most `limit` cases, still in name order.
pub fn sample(seed: u64, names: &[CaseName], limit: usize) -> Vec<CaseName> {
    let mut names = names.to_vec();
    names.sort_by_cached_key(|name| draw(seed, "sample", name));
    names.truncate(limit);
    names.sort();
    names
}
