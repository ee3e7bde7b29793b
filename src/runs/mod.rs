//! Run folders: runs scanners over tasks, and resumes, imports, merges and migrates what they stored.

mod disputes;
mod estimate;
mod finished;
mod folder;
mod import;
mod imported_reports;
mod merge;
mod migration;
mod options;
pub mod other_benchmarks;
mod rescore;
mod resume;
mod run;
mod scanning;
mod sources;
mod stored_cases;

pub use disputes::{Disputes, Kind};
pub use estimate::{Estimate, estimate};
pub use finished::Finished;
pub use folder::RunFolder;
pub use import::Import;
pub use merge::merge;
pub use options::RunOptions;
pub use resume::RunRequest;
pub use run::run;
pub use sources::{Source, Sources};
pub use stored_cases::{cases_named, cases_of};
