//! proofmark scores security scanners on web apps with proved vulnerabilities and their patched twins.
//!
//! The stable interface is the command line and its JSON. [`main`] gives a Rust program the same interface.

mod audit;
mod cli;
mod corpus;
mod domain;
mod editions;
mod error;
mod formats;
#[cfg(fuzzing)]
pub mod fuzzing;
mod gateway;
mod install;
mod interrupt;
mod languages;
mod patches;
mod processes;
mod progress;
mod proof;
mod render;
mod runs;
mod sandbox;
mod scanners;
mod scoring;
mod stored;
mod sync;
mod table;
mod tasks;
mod text;
mod tree;
mod words;

pub use cli::main;
pub use interrupt::clean_up_on_interrupt;
