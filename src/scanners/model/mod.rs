//! Asks a language model for a review over its provider's API. It knows nothing of scores.

mod anthropic;
mod client;
mod conversation;
mod cost_bound;
mod endpoint;
mod error_reply;
mod list;
mod live_app;
mod model_scanner;
mod openai;
mod prompt_review;
mod provider;
mod reviewer;
mod tool_review;
mod transcript;

pub use model_scanner::ModelScanner;
