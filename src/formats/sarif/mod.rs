//! SARIF 2.1. Only the fields that we need are declared: complete, strict types reject real reports.

mod invocations;
mod log;
mod places;
mod results;
mod results_stream;
mod rules;

pub use log::FORMAT;
