//! Lays a result out. Every verdict and count comes from `scoring`.

mod comparison;
mod figures;
mod labels;
mod listing;
mod other_benchmarks;
mod pages;
mod sheets;
mod site;
mod site_folder;
mod site_texts;
mod terminal;
mod text_table;

pub use comparison::{comparison, ruling};
pub use other_benchmarks::benchmark_scores;
pub use pages::Pages;
pub use site::site;
pub use site_folder::SiteFolder;
pub use site_texts::texts;
pub use terminal::{estimate, scorecard};
pub use text_table::table;
