//! proofmark scores security scanners on small web apps, each with one flaw and a fixed twin.
//!
//! The stable interface is the command line and its JSON. [`main`] gives a Rust program the same interface.

mod audit;
mod blind;
mod cli;
mod compare;
mod corpus;
mod error;
mod findings;
mod foreign;
#[cfg(fuzzing)]
pub mod fuzzing;
mod lab;
mod live;
mod model;
mod progress;
mod proof;
mod report;
mod scanner;
mod score;
mod stored;
mod sync;
mod table;
mod text;

pub use cli::main;
