//! A scanner that is a command, run in a sandbox.

mod definition;
#[cfg(test)]
mod guide;
mod launch;
mod limits;
mod live_app;
mod recipe_scanner;
mod rule_table;
mod rules;
mod scan;
mod usage;

pub use definition::Recipe;
pub use recipe_scanner::RecipeScanner;
pub use rules::rules_named;
