//! Loads cases and classes, builds patched twins and resolves symbols to lines. It runs nothing.

mod app;
mod auth;
mod case;
mod catalogue;
mod classes;
mod manifest;
mod proof_script;
mod setup;
mod symbols;
mod twin;

pub use app::App;
pub use auth::{Account, Auth, LoginKind};
pub use case::Case;
pub use catalogue::Corpus;
pub use classes::{Classes, CweEntry};
pub use manifest::Manifest;
pub use proof_script::{Derived, Expect, Exploit, ProofScript, Step, Upload, payload_runs};
pub use setup::{Plant, Setup};
pub use symbols::locations_in;
