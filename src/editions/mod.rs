//! Editions: a seeded rewrite of a case that keeps its behaviour and its vulnerability.
//!
//! Two rewrites work together. Syntax trees rename what only code refers to. What strings, templates, SQL and proofs
//! can refer to changes through the case's declared words, which are replaced everywhere alike.

mod apply;
mod choices;
mod code;
mod edits;
mod endpoints;
mod exposure;
mod ground_truth;
mod idioms;
mod layout;
mod lexicon;
mod naming;
mod order;
mod rename;
mod rewrite;
mod templates;
#[cfg(test)]
mod tests;
mod wording;

pub use apply::{apply_edition, load};
pub use lexicon::CaseWords;
