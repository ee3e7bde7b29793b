//! Asks a language model for a review over its provider's API. It knows nothing of tasks, keys or scores.

mod anthropic;
mod client;
mod endpoint;
mod error_reply;
mod list;
mod model_scanner;
mod openai;
mod provider;

pub use model_scanner::ModelScanner;
