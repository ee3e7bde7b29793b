//! What can scan a task: a recipe, a model or a baseline, each behind one trait. It records what happened and judges
//! nothing.

mod baseline;
mod group;
mod model;
mod model_settings;
mod prompt;
mod prompt_parts;
mod recipe;
mod reply_schema;
mod scanner;
mod status;
mod token_budget;
mod tools;

pub use group::{ScannerGroup, ensure_unique_names};
pub use model_settings::ModelSettings;
pub use prompt::{Prompt, fits_one_prompt};
pub use recipe::{Recipe, rules_named};
pub use scanner::{Identity, ScanContext, ScanRequest, Scanner, ScannerOptions};
pub use status::{ModelUsage, ScanOutcome, Status};
pub use token_budget::TokenBudget;
