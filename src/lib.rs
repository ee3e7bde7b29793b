//! proofmark scores security scanners on small web apps, each with one vulnerability and a patched twin.
//!
//! The stable interface is the command line and its JSON. [`main`] gives a Rust program the same interface.

mod audit;
mod blind;
mod cli;
mod corpus;
mod domain;
mod error;
mod findings;
#[cfg(fuzzing)]
pub mod fuzzing;
mod lab;
mod live;
mod model;
mod progress;
mod proof;
mod report;
mod scanner;
mod scoring;
mod stored;
mod sync;
mod table;
mod text;

pub use cli::main;
