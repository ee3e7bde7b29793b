//! Lays a result out. Every verdict and count comes from `scoring`.

mod audit;
mod catalogue;
mod comparison;
mod csv_files;
mod differences;
mod figures;
mod findings;
mod gate_files;
mod labels;
mod listing;
mod other_benchmarks;
mod pages;
mod prerequisites;
mod score_plots;
mod site;
mod site_folder;
mod site_sources;
mod terminal;
mod text_table;

pub use audit::audit;
pub use catalogue::{case_details, case_list};
pub use comparison::{comparison, ruling};
pub use figures::in_edition;
pub use findings::{findings_json, findings_table};
pub use gate_files::{append_summary, write_junit};
pub use other_benchmarks::benchmark_scores;
pub use prerequisites::prerequisites;
pub use site::site;
pub use site_folder::SiteFolder;
pub use site_sources::sources_by_edition;
pub use terminal::{disputes, estimate, scorecard};
pub use text_table::table;
