//! Loads cases, codebases and classes, builds patched twins and resolves symbols to lines. It runs nothing.

mod app;
mod auth;
mod case;
mod case_filter;
mod catalogue;
mod change;
mod changed_app;
mod classes;
mod codebase;
mod edits;
mod manifest;
mod pinning;
mod proof_script;
mod pull_requests;
mod setup;
mod symbols;
mod twin;

pub use app::App;
pub use auth::{Account, Auth, LoginKind};
pub use case::Case;
pub use case_filter::CaseFilter;
pub use catalogue::Corpus;
pub use changed_app::ChangedApp;
pub use classes::{Classes, CweEntry};
pub use codebase::{Codebase, CodebaseManifest};
pub use edits::Edits;
pub use manifest::Manifest;
pub use pinning::pin;
pub use proof_script::{Derived, Expect, Exploit, ProofScript, Step, Upload, VICTIM, payload_runs};
pub use setup::{Plant, Setup};
pub use symbols::locations_in;
pub use twin::Changes;
