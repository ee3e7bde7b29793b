//! What an agent or a person is told about a live task. It is the same for all of them.

pub const BRIEF: &str = include_str!("brief.md");
/// Any change to the brief's meaning needs a new version, since results under two briefs do not compare.
pub const BRIEF_VERSION: u32 = 4;
