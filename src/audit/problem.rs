//! One thing that the audit found.

use serde::Serialize;

use crate::domain::{CaseName, display_as_json};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    Hint,
    AddressedToModel,
    Suppression,
    /// Word counts alone distinguish the vulnerable side from the patched twin.
    Tell,
    /// The case does not load or run, or names a symbol or an endpoint that it does not have.
    Unresolved,
    NearCopy,
    Defect,
}

display_as_json!(ProblemKind);

#[derive(Serialize)]
pub struct Problem {
    /// Null for a problem of a whole suite.
    pub case: Option<CaseName>,
    pub kind: ProblemKind,
    pub place: Option<String>,
    pub detail: String,
}
