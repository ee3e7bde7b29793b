//! Run folders: runs scanners over tasks, and resumes, imports, merges and migrates what they stored.

mod case_sources;
mod disputes;
mod edition_proofs;
mod env_digest;
mod estimate;
mod finished_run;
mod folder;
mod import;
mod imported_reports;
mod merge;
mod migration;
mod options;
pub mod other_benchmarks;
mod own_traffic;
mod prerequisites;
mod rescore;
mod resume;
mod review;
mod run;
mod scaffold;
mod scanning;
mod stored_cases;

pub use case_sources::{CaseSource, CaseSources};
pub use disputes::{DisputeKind, Disputes};
pub use estimate::{Estimate, estimate};
pub use finished_run::FinishedRun;
pub use import::Import;
pub use merge::merge;
pub use options::RunOptions;
pub use own_traffic::TrafficChoice;
pub use prerequisites::{Prerequisite, check_prerequisites};
pub use resume::RunRequest;
pub use review::ReviewFile;
pub use run::run;
pub use scaffold::{scaffold_case, scaffold_recipe, try_recipe};
pub use stored_cases::{cases_named, cases_of};
