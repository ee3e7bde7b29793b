//! Turns cases into opaque tasks and their answer key.

mod alerts;
mod blind_task;
mod case_tasks;
mod digest;
mod draw;
mod export;
mod export_draft;
mod git;
mod selection;
mod task_app;
mod task_set;

pub use blind_task::{BlindTask, TaskFile};
pub use case_tasks::codebase_task;
pub use digest::{class_sets, of_each_side};
pub use draw::{fresh_canary, fresh_secret, fresh_seed, half, sample, scan_order, side_in};
pub use export::export;
pub use export_draft::{COMPOSE_FILE, ExportDraft, WRITE_ADVICE, private_folder_for, resolved};
pub use git::require_git;
pub use selection::{Cases, Selection, by_app};
pub use task_app::TaskApp;
pub use task_set::{TaskSet, read_key};
